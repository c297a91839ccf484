// What all charts share: a frame that follows the window, details on demand, and saving as SVG.
'use strict';

/** @typedef {{title: string, rows: string[][]}} Tip */
/** @typedef {{x: number, y: number, tip: () => Tip}} Target */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */
/** @typedef {{name: string, draw: (sample: SVGGElement) => void}} LegendEntry */

// 18 cm, at which the labels are of 10 points.
const PAPER_WIDTH = 680;

/** @param {Tip} tip @param {number} x @param {number} y In the window. */
function showTip(tip, x, y) {
  const box = elementOf('#tooltip');
  box.replaceChildren();
  addHtml(box, 'strong', {}, tip.title);
  addPairs(box, tip.rows, 'pairs');
  box.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = x + 16 + box.offsetWidth < clientWidth ? x + 16 : x - 16 - box.offsetWidth;
  const top = y + 16 + box.offsetHeight < clientHeight ? y + 16 : y - 16 - box.offsetHeight;
  box.style.left = `${Math.max(left, 0) + window.scrollX}px`;
  box.style.top = `${Math.max(top, 0) + window.scrollY}px`;
}

function hideTip() {
  elementOf('#tooltip').hidden = true;
}

class Chart {
  /**
   * `draw` fills the empty picture at a width, and returns its height. It styles by attributes
   * alone, so that the picture looks the same outside the page.
   * @param {Element} parent @param {string} title @param {(chart: Chart, width: number) => number} draw
   */
  constructor(parent, title, draw) {
    this.title = title;
    this.draw = draw;
    this.width = 0;
    this.paperWidth = PAPER_WIDTH;
    /**
     * What the pointer and the arrow keys can pick.
     * @type {Target[]}
     */
    this.targets = [];
    this.picked = -1;
    /** @type {Element | null} */
    this.highlight = null;

    this.element = addHtml(parent, 'figure');
    this.caption = addHtml(this.element, 'figcaption');
    addHtml(this.caption, 'h3', {}, title);
    addButton(this.caption, 'Save SVG', () => this.save(), `Save SVG: ${title}`);
    this.svg = addSvg(this.element, 'svg', {
      role: 'img',
      tabindex: 0,
      'aria-label': title,
      'font-family': FONT,
      'font-size': FONT_SIZE,
      fill: INK,
    });
    this.svg.addEventListener('pointermove', (event) => this.pickNear(...this.pointOf(event)));
    this.svg.addEventListener('pointerdown', (event) => this.pickNear(...this.pointOf(event)));
    // A finger leaves as it lifts, so its details stay until it scrolls or taps elsewhere.
    this.svg.addEventListener('pointerleave', (event) => event.pointerType === 'touch' || this.unpick());
    this.svg.addEventListener('pointercancel', () => this.unpick());
    document.addEventListener('pointerdown', () => this.unpick(), { capture: true });
    this.svg.addEventListener('blur', () => this.unpick());
    this.svg.addEventListener('keydown', (event) => this.pickByKey(event));
    // Drawing changes the height, which an observer may not do to what it observes.
    new ResizeObserver(() => {
      if (this.element.clientWidth !== this.width) {
        requestAnimationFrame(() => this.render());
      }
    }).observe(this.element);
  }

  render(width = this.element.clientWidth) {
    this.width = width;
    this.targets = [];
    this.svg.replaceChildren();
    const height = this.draw(this, Math.max(width, 280));
    setAttributes(this.svg, { width, height, viewBox: `0 0 ${Math.max(width, 280)} ${height}` });
    return this;
  }

  save() {
    this.render(this.paperWidth);
    const text = new XMLSerializer().serializeToString(this.svg);
    this.render();
    const link = document.createElement('a');
    link.href = URL.createObjectURL(new Blob([text], { type: 'image/svg+xml' }));
    link.download = `${this.title.toLowerCase().replace(/[^a-z0-9]+/g, '-')}.svg`;
    link.click();
  }

  /** @param {MouseEvent} event @returns {[number, number]} */
  pointOf(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {Tip} tip @param {number} x @param {number} y @param {string} outline A path. */
  point(tip, x, y, outline) {
    this.unpick();
    const style = { fill: 'none', stroke: '#0050c8', 'stroke-width': 2.5 };
    this.highlight = addSvg(this.svg, 'path', { d: outline, 'pointer-events': 'none', ...style });
    const { left, top } = this.svg.getBoundingClientRect();
    showTip(tip, left + x, top + y);
  }

  unpick() {
    if (this.highlight) {
      this.highlight.remove();
      this.highlight = null;
      hideTip();
    }
  }

  /** @param {number} number */
  pick(number) {
    const { x, y, tip } = this.targets[number];
    this.picked = number;
    this.point(tip(), x, y, `M${x - 7} ${y}a7 7 0 1 0 14 0a7 7 0 1 0 -14 0`);
  }

  /** @param {number} x @param {number} y */
  pickNear(x, y) {
    const distances = this.targets.map((target) => Math.hypot(target.x - x, (target.y - y) / 2));
    const least = d3.min(distances);
    if (least !== undefined && least < 120) {
      this.pick(distances.indexOf(least));
    } else {
      this.unpick();
    }
  }

  /** @param {KeyboardEvent} event */
  pickByKey(event) {
    const count = this.targets.length;
    if (event.key === 'Escape') {
      this.unpick();
    } else if (count > 0 && (event.key === 'ArrowRight' || event.key === 'ArrowLeft')) {
      const step = (event.key === 'ArrowRight' ? 1 : -1) * (event.shiftKey ? 10 : 1);
      this.pick(clamp(this.picked + step, 0, count - 1));
      event.preventDefault();
    }
  }
}

/**
 * In as many lines as it needs. Returns its height.
 * @param {Element} parent @param {LegendEntry[]} entries @param {number} left @param {number} right
 */
function drawLegend(parent, entries, left, right) {
  const legend = addSvg(parent, 'g', { class: 'legend' });
  let [x, y] = [left, 10];
  for (const entry of entries) {
    const name = fitText(entry.name, Math.min(260, right - left - 26));
    const width = 26 + textWidth(name);
    if (x > left && x + width > right) {
      [x, y] = [left, y + 20];
    }
    entry.draw(addSvg(legend, 'g', { transform: `translate(${hundredths(x + 10)} ${y})` }));
    addText(legend, x + 25, y, name);
    x += width + 16;
  }
  return entries.length > 0 ? y + 14 : 0;
}

/** @param {string} name @param {Attributes} style @returns {LegendEntry} */
function swatch(name, style) {
  return { name, draw: (sample) => addSvg(sample, 'path', { d: rectPath(-9, -6, 18, 12), ...style }) };
}

/** @typedef {[position: number, text: string][]} Ticks */

/**
 * Round values, as many as have room.
 * @param {d3.Scale} scale @param {number} spacing @returns {Ticks}
 */
function ticksOf(scale, spacing) {
  const [from, to] = scale.range();
  const count = Math.max(2, Math.floor(Math.abs(to - from) / spacing));
  const format = scale.tickFormat(count, ',~f');
  return scale.ticks(count).map((value) => [scale(value), format(value)]);
}

/** @param {Element} parent @param {Box} box @param {Ticks} ticks */
function drawUprightGrid(parent, box, ticks) {
  const d = ticks.map(([x]) => `M${hundredths(x)} ${box.top}V${box.bottom}`).join('');
  addSvg(parent, 'path', { d, stroke: GRID });
}

/**
 * Takes 46 pixels below the box, or 24 without a label.
 * @param {Element} parent @param {Box} box @param {Ticks} ticks @param {string} label
 */
function drawBottomAxis(parent, box, ticks, label) {
  const axis = addSvg(parent, 'g', { class: 'x-axis', 'text-anchor': 'middle' });
  const marks = ticks.map(([x]) => `M${hundredths(x)} ${box.bottom}v5`).join('');
  addSvg(axis, 'path', { d: `M${box.left} ${box.bottom}H${box.right}${marks}`, stroke: MUTED });
  let taken = -Infinity;
  for (const [x, text] of ticks) {
    const half = textWidth(text) / 2;
    if (x - half > taken + 6 && x + half < box.right + 18) {
      addText(axis, x, box.bottom + 15, text, { fill: MUTED });
      taken = x + half;
    }
  }
  addText(axis, (box.left + box.right) / 2, box.bottom + 35, fitText(label, box.right - box.left));
}

/** @param {Element} parent @param {Box} box @param {string} label */
function drawSideLabel(parent, box, label) {
  const transform = `translate(8 ${hundredths((box.top + box.bottom) / 2)}) rotate(-90)`;
  addText(parent, 0, 0, label, { class: 'y-label', transform, 'text-anchor': 'middle' });
}
