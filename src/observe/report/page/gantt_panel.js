// One schedule of a Gantt chart, as it is in view.
'use strict';

/**
 * The name, or else the part of it that the colour does not tell. Empty if nothing useful fits.
 * @param {string} name @param {string} kind @param {number} room @param {number} size
 */
function barLabel(name, kind, room, size) {
  const text = fitText(name, room, size);
  if (text === name) {
    return name;
  }
  const rest = name.startsWith(kind) ? name.slice(kind.length).replace(/^[-_.: ]/, '') : '';
  if (rest && textWidth(rest, size) <= room) {
    return rest;
  }
  return text.length >= 10 ? text : '';
}

class GanttPanel {
  /**
   * @param {Gantt} gantt @param {Schedule} schedule @param {Box} box @param {number[] | null} visible Null for bands.
   */
  constructor(gantt, schedule, box, visible) {
    this.gantt = gantt;
    this.lanes = gantt.lanes;
    this.schedule = schedule;
    this.box = box;
    this.visible = visible;
    this.x = d3.scaleLinear().domain([gantt.time.from, gantt.time.to]).range([box.left, box.right]);
    this.y = d3.scaleLinear().domain([gantt.cores.from, gantt.cores.to]).range([box.top, box.bottom]);
    this.laneHeight = this.y(1) - this.y(0);
  }

  /**
   * A stretch of time and lanes, cut to the panel. Null if nothing is left.
   * @param {number} start @param {number} end @param {number} top @param {number} size @returns {Box | null}
   */
  boxOf(start, end, top, size) {
    const { box, x, y } = this;
    const cut = {
      left: Math.max(x(start), box.left),
      right: Math.min(x(end), box.right),
      top: Math.max(y(top), box.top),
      bottom: Math.min(y(top + size), box.bottom),
    };
    return cut.left <= cut.right && cut.top < cut.bottom ? cut : null;
  }

  /** @param {number} bar */
  boxesOf(bar) {
    const { schedule } = this;
    return schedule
      .rangesOf(bar)
      .flatMap(
        ([first, size]) => this.boxOf(schedule.start[bar], schedule.end[bar], this.lanes.top(first), size) || [],
      );
  }

  /**
   * With a hairline to its neighbours, and at least `least` pixels each way.
   * @param {Box} box
   */
  static shape({ left, right, top, bottom }, least = 0.8) {
    const [across, down] = [right - left, bottom - top];
    const width = Math.max(across - Math.min(1, across * 0.2), least);
    const height = Math.max(down > 3 ? down - Math.min(2, down * 0.14) : down, least);
    return rectPath(left + (across - width) / 2, top + (down - height) / 2, width, height);
  }

  /** @param {number} bar */
  outlineOf(bar, least = 0.8) {
    return this.boxesOf(bar)
      .map((box) => GanttPanel.shape(box, least))
      .join('');
  }

  /**
   * With that of the attempt that it raced.
   * @param {number} bar
   */
  outlineWithRival(bar, least = 0.8) {
    const rival = this.schedule.rivals.get(bar);
    return this.outlineOf(bar, least) + (rival === undefined ? '' : this.outlineOf(rival, least));
  }

  /**
   * Where a bar's marks go: on the bar, or at the top of its band.
   * @param {number} bar @returns {Box | undefined}
   */
  anchorOf(bar) {
    if (this.visible) {
      return this.boxesOf(bar)[0];
    }
    const { schedule, lanes } = this;
    const band = lanes.bands[lanes.bandOf(schedule.firstCore(bar))];
    const box = this.boxOf(schedule.start[bar], schedule.end[bar], band.top, band.size);
    return box ? { ...box, bottom: box.top + 3 } : undefined;
  }

  /** @param {number} bar */
  colourOf(bar) {
    const { bars } = this.schedule;
    if (bars.outcome[bar] === FAILED || bars.isBackup[bar]) {
      return bars.outcome[bar] === FAILED ? FAILED_STYLE.fill : BACKUP_STYLE.fill;
    }
    return this.gantt.coloursJobs ? KIND_COLOURS[(bars.job[bar] - 1) % 7] : this.gantt.colours[bars.kind[bar]];
  }

  /** @param {Element} parent @param {Ticks} ticks */
  draw(parent, ticks) {
    const { gantt, schedule } = this;
    const panel = addSvg(parent, 'g', { class: this.visible ? 'panel tasks' : 'panel bands' });
    for (const band of this.lanes.bands) {
      const box = this.boxOf(gantt.time.from, gantt.time.to, band.top, band.size);
      if (box) {
        const d = rectPath(box.left, box.top, box.right - box.left, box.bottom - box.top);
        addSvg(panel, 'path', { d, fill: '#f3f4f7' });
      }
    }
    drawUprightGrid(panel, this.box, ticks);
    const found = gantt.found.get(schedule);
    const work = addSvg(panel, 'g', { opacity: found ? 0.22 : 1 });
    if (this.visible) {
      this.drawBars(work, this.visible, 0.8);
      this.drawSlowdowns(work);
      this.drawNames(work, this.visible);
    } else {
      this.lanes.bands.forEach((band) => drawBand(this, work, band));
    }
    if (gantt.showsPath) {
      this.drawPath(work);
    }
    this.drawMarks(work);
    if (found) {
      const shown = gantt.inView(schedule, Infinity, found).slice(0, gantt.mostBars());
      const group = addSvg(panel, 'g', { class: 'found', stroke: INK, 'stroke-width': shown.length > 200 ? 0 : 1 });
      this.drawBars(group, shown, shown.length > 200 ? 1 : 4);
      this.drawNames(panel, shown);
    }
    this.drawRowLabels(panel);
  }

  /** @param {Element} parent @param {number[]} bars @param {number} least */
  drawBars(parent, bars, least) {
    const [fills, hatches] = [new Layers(), new Layers()];
    for (const bar of bars) {
      const outline = this.outlineOf(bar, least);
      fills.add(this.colourOf(bar), outline);
      if (this.schedule.bars.outcome[bar] === KILLED) {
        hatches.add(KILLED_STYLE.fill, outline);
      }
    }
    fills.draw(parent);
    hatches.draw(parent);
  }

  /** @param {Element} parent @param {number[]} bars */
  drawNames(parent, bars) {
    const { name, kind, outcome, isBackup } = this.schedule.bars;
    let named = 0;
    for (const bar of bars) {
      const box = this.boxesOf(bar)[0];
      if (!box || box.bottom - box.top < 12 || box.right - box.left < 16) {
        continue;
      }
      const room = box.right - box.left - 6;
      const size = clamp(Math.floor(box.bottom - box.top - 4), 10, FONT_SIZE - 1);
      const text = barLabel(name[bar], this.schedule.data.kinds[kind[bar]], room, size);
      if (text && ++named < 1000) {
        const isDark = outcome[bar] === FAILED || (isBackup[bar] && outcome[bar] !== KILLED);
        const style = { 'font-size': size, 'text-anchor': 'middle', fill: isDark ? 'white' : INK };
        addText(parent, (box.left + box.right) / 2, (box.top + box.bottom) / 2, text, style);
      }
    }
  }

  /** @param {ScheduleData['slowdowns'][0]} slowdown */
  slowdownBox([first, cores, start, end]) {
    const { lanes } = this;
    return this.boxOf(start, end, lanes.top(first), lanes.rank(first + cores) - lanes.rank(first));
  }

  /** @param {Element} parent */
  drawSlowdowns(parent) {
    const layers = new Layers();
    for (const slowdown of this.schedule.data.slowdowns) {
      const box = this.slowdownBox(slowdown);
      if (box) {
        layers.add(slowdown[4] === 0 ? DOWN_STYLE.fill : SLOWED_STYLE.fill, GanttPanel.shape(box));
      }
    }
    layers.draw(parent);
  }

  spans() {
    return this.schedule.spans(this.gantt.time.from, this.gantt.time.to, (this.box.right - this.box.left) / 2);
  }

  /** @param {Element} parent */
  drawPath(parent) {
    const { schedule, box } = this;
    const links = schedule.critical.flatMap((bar) => {
      const anchor = this.anchorOf(bar);
      return anchor ? [{ bar, ...anchor, middle: hundredths((anchor.top + anchor.bottom) / 2) }] : [];
    });
    const group = addSvg(parent, 'g', { class: 'critical-path' });
    let [outlines, lines, joins] = ['', '', ''];
    links.forEach((link, i) => {
      if (this.visible && link.bottom - link.top >= 6 && link.right - link.left >= 3) {
        outlines += this.outlineOf(link.bar);
      } else {
        lines += `M${hundredths(link.left)} ${link.middle}h${hundredths(Math.max(link.right - link.left, 1))}`;
      }
      const before = links[i - 1];
      if (before && before.bar === link.bar - schedule.bars.causeBack[link.bar]) {
        const left = schedule.bars.holdup[link.bar] === STRAGGLER ? Math.min(before.right, link.left) : before.right;
        const reached = Math.max(left, link.left);
        joins += `M${hundredths(left)} ${before.middle}L${hundredths(reached)} ${link.middle}`;
      }
    });
    addSvg(group, 'path', { d: outlines, ...CRITICAL_STYLE });
    addSvg(group, 'path', { d: lines, ...CRITICAL_STYLE, 'stroke-width': 3 });
    if (links.length < (box.right - box.left) / 8) {
      addSvg(group, 'path', { d: joins, stroke: 'black', 'stroke-width': 1.2, 'stroke-dasharray': '3 2' });
    }
  }

  /**
   * Marks keep short attempts from vanishing. Where they crowd, one stands for its neighbours.
   * @param {Element} parent
   */
  drawMarks(parent) {
    const { bars, troubled } = this.schedule;
    const cell = troubled.length > MOST_MARKS ? 12 : 1;
    const [crosses, wedges] = [new Map(), new Map()];
    /** @param {Map<string, string>} marks @param {number} x @param {number} y @param {string} shape */
    const mark = (marks, x, y, shape) =>
      marks.set(`${Math.round(x / cell)} ${Math.round(y / cell)}`, `M${hundredths(x)} ${hundredths(y)}${shape}`);
    for (const bar of troubled) {
      const box = this.anchorOf(bar);
      if (box && (!this.visible || box.right - box.left < 8 || box.bottom - box.top < 8)) {
        const middle = (box.top + box.bottom) / 2 + (this.visible ? 0 : 7);
        if (bars.outcome[bar] === FAILED) {
          mark(crosses, box.right, middle, CROSS);
        } else if (bars.isBackup[bar]) {
          mark(wedges, box.left, middle, WEDGE);
        }
      }
    }
    addSvg(parent, 'path', { class: 'backups', d: [...wedges.values()].join(''), ...BACKUP_STYLE });
    const d = [...crosses.values()].join('');
    addSvg(parent, 'path', { class: 'failures', d, stroke: FAILED_STYLE.fill, 'stroke-width': 1.8 });
  }

  /** @param {Element} parent */
  drawRowLabels(parent) {
    const { gantt, lanes, box } = this;
    const { bandRoom, hostRoom } = gantt.margin;
    let taken = -Infinity;
    for (const band of lanes.bands) {
      const [top, bottom] = [Math.max(this.y(band.top), box.top), Math.min(this.y(band.top + band.size), box.bottom)];
      const middle = (top + bottom) / 2;
      if (top < bottom && middle >= taken + 12) {
        const right = box.left - hostRoom - 7;
        // A band that is all in view gets its scale.
        const hasScale = !this.visible && bottom - top >= Math.max(32, band.size * this.laneHeight - 0.5);
        addText(parent, right - 2, middle - (hasScale ? 7 : 0), fitText(band.name, bandRoom), { 'text-anchor': 'end' });
        if (hasScale) {
          addText(parent, right - 2, middle + 8, numberText(band.size), {
            'text-anchor': 'end',
            'font-size': 11,
            fill: MUTED,
          });
        }
        addSvg(parent, 'path', { d: `M${right + 3} ${hundredths(top)}V${hundredths(bottom)}`, stroke: MUTED });
        taken = middle;
      }
    }
    if (hostRoom === 0) {
      return;
    }
    let previous = null;
    for (const core of lanes.coresWithin(gantt.cores.from, gantt.cores.to)) {
      const host = this.schedule.hostOf(core);
      const middle = this.y(lanes.top(core) + 0.5);
      if (host && host !== previous && (previous === null || middle >= taken + 11)) {
        const style = { 'text-anchor': 'end', 'font-size': 11, fill: MUTED };
        addText(parent, box.left - 5, middle, fitText(host[2], hostRoom - 4, 11), style);
        [previous, taken] = [host, middle];
      }
    }
  }

  /**
   * What lies under the pointer.
   * @param {number} x @param {number} y @returns {{tip: Tip, outline: string} | null}
   */
  probe(x, y) {
    const { schedule, gantt } = this;
    /** @param {Box | null | undefined} box */
    const distance = (box) => (box ? Math.max(box.left - x, x - box.right, box.top - y, y - box.bottom, 0) : Infinity);
    const { unit } = gantt.timeAxis();
    const marked = [...(gantt.showsPath ? schedule.critical : []), ...schedule.troubled];
    const [from, to] = [this.x.invert(x - 4), this.x.invert(x + 4)];
    const near = (this.visible || marked).filter((bar) => schedule.start[bar] <= to && schedule.end[bar] >= from);
    const distances = near.map((bar) =>
      this.visible ? Math.min(...this.boxesOf(bar).map(distance)) : distance(this.anchorOf(bar)),
    );
    const least = Math.min(4, ...distances);
    const slowdown =
      this.visible && least > 0 && schedule.data.slowdowns.find((one) => !distance(this.slowdownBox(one)));
    if (slowdown) {
      const [first, , start, end, share] = slowdown;
      const rows = [[share ? `At ${percentText(share)} of its speed` : 'Down', stretchText(start, end, unit)]];
      const title = /** @type {HostRow} */ (schedule.hostOf(first))[2];
      return { tip: { title, rows }, outline: GanttPanel.shape(/** @type {Box} */ (this.slowdownBox(slowdown))) };
    }
    if (least < 4) {
      const bar = near[distances.indexOf(least)];
      return { tip: schedule.tipOf(bar, unit), outline: this.visible ? this.outlineWithRival(bar) : '' };
    }
    return this.visible ? null : probeBand(this, this.x.invert(x), this.y.invert(y));
  }
}
