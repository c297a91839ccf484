// How the pointer, the keyboard and the toolbar move a Gantt chart.
'use strict';

const GANTT_HELP =
  'Zoom the time with Ctrl and the wheel, or + and −; zoom the cores with Shift and the wheel, or ] and [. ' +
  'Pan by dragging or with the arrow keys. 0 resets. ' +
  'N and P step along the critical path, or through what a search found.';
// A finger never stays quite still, and up to this many pixels it taps and does not drag.
const TAP_SLACK = 6;

class GanttControls {
  /** @param {Gantt} gantt */
  constructor(gantt) {
    this.gantt = gantt;
    /** The place in a tour of the matches or of the critical path. */
    this.stop = -1;
    /** @type {{x: number, y: number, box: Box, hasDragged: boolean} | null} */
    this.grip = null;
    /**
     * The host that a search names in full.
     * @type {HostRow | undefined}
     */
    this.host = undefined;
    /** @type {Map<Schedule, HTMLInputElement>} */
    this.ticks = new Map();

    const { element, svg, caption } = gantt.chart;
    const toolbar = addHtml(element, 'div', { class: 'toolbar' });
    caption.prepend(toolbar);
    this.search = addHtml(toolbar, 'input', {
      type: 'search',
      name: 'search',
      placeholder: 'Find a task or host',
      'aria-label': 'Find a task or host',
    });
    this.matches = addHtml(toolbar, 'output', { id: 'matches' });
    this.search.addEventListener('input', () => this.find(this.search.value));
    this.search.addEventListener('keydown', (event) => event.key === 'Enter' && this.tour(event.shiftKey ? -1 : 1));
    this.addViewChoices(toolbar);

    addHtml(element, 'p', { class: 'note help' }, GANTT_HELP);
    svg.setAttribute('role', 'application');
    svg.setAttribute('aria-description', GANTT_HELP);
    svg.addEventListener('wheel', (event) => this.onWheel(event), { passive: false });
    svg.addEventListener('pointerdown', (event) => this.onPress(event));
    svg.addEventListener('pointermove', (event) => this.onMove(event));
    svg.addEventListener('lostpointercapture', () => (this.grip = null));
    svg.addEventListener('keydown', (event) => this.onKey(event));
  }

  /** @param {Element} toolbar */
  addViewChoices(toolbar) {
    const { gantt } = this;
    /** @param {() => void} change */
    const apply = (change) => {
      change();
      gantt.render();
    };
    for (const axis of /** @type {const} */ (['time', 'cores'])) {
      const zoom = addHtml(toolbar, 'span', { class: 'joined' }, capitalized(axis));
      addButton(zoom, '+', () => apply(() => gantt[axis].zoom(2)), `Zoom in on the ${axis}`);
      addButton(zoom, '−', () => apply(() => gantt[axis].zoom(0.5)), `Zoom out of the ${axis}`);
      if (axis === 'cores') {
        // A finger that moves up or down scrolls the page, so it needs these.
        addButton(zoom, '↑', () => apply(() => gantt.cores.pan(-0.5)), 'Show the cores above').className = 'panning';
        addButton(zoom, '↓', () => apply(() => gantt.cores.pan(0.5)), 'Show the cores below').className = 'panning';
      }
    }
    addButton(toolbar, 'Reset', () => apply(() => gantt.resetZoom()));
    if (gantt.all.every((schedule) => schedule.isComplete)) {
      const details = /** @type {const} */ (['auto', 'tasks', 'bands']);
      addSelect(toolbar, 'Show', [...details], 0, (choice) => apply(() => (gantt.detail = details[choice])));
      if (gantt.all[0].bars.job.some((job) => job > 1)) {
        addSelect(toolbar, 'Colour by', ['kind', 'job'], 0, (choice) => apply(() => (gantt.coloursJobs = choice > 0)));
      }
    }
    addCheckbox(toolbar, 'Critical path', gantt.showsPath, (isOn) => apply(() => (gantt.showsPath = isOn)));
    if (gantt.all.length === 1) {
      return;
    }
    const choices = addHtml(toolbar, 'div', { class: 'toolbar variants' });
    const chosen = new Set(gantt.all);
    for (const schedule of gantt.all) {
      const tick = addCheckbox(choices, schedule.name, true, (isOn) => {
        chosen[isOn ? 'add' : 'delete'](schedule);
        gantt.showOnly(gantt.all.filter((each) => chosen.size === 0 || chosen.has(each)));
        this.countMatches();
      });
      this.ticks.set(schedule, tick);
    }
  }

  /**
   * A whole name finds that task or host alone. Any other text, or one that ends in *, is a part of names.
   * @param {string} text
   */
  find(text) {
    const { gantt } = this;
    const wanted = text.trim().toLowerCase();
    const part = wanted.replace(/\*$/, '');
    /** @param {string} name */
    const isExact = (name) => name.toLowerCase() === wanted;
    /** @param {string} name */
    const holdsPart = (name) => name.toLowerCase().includes(part);
    // A large page does not name idle hosts, and the search for an idle c5 must not find c58.
    /** @param {string} name */
    const holdsWholeNumber = (name) =>
      name
        .toLowerCase()
        .split(part)
        .slice(1)
        .some((rest) => !/\d$/.test(wanted) || !/^\d/.test(rest));
    this.host = gantt.all.flatMap(({ data }) => data.hosts).find((host) => isExact(host[2]));
    const [isTask, isHost] =
      this.host || gantt.all.some(({ bars }) => bars.name.some(isExact))
        ? [isExact, isExact]
        : [holdsPart, holdsWholeNumber];
    this.mark(new Map(part ? gantt.all.map((schedule) => [schedule, schedule.search(isTask, isHost)]) : []));
    gantt.render();
  }

  /** @param {Map<Schedule, number[]>} found */
  mark(found) {
    this.gantt.found = found;
    this.stop = -1;
    this.countMatches();
  }

  countMatches() {
    const { all, shown, found } = this.gantt;
    const among = all.every((schedule) => schedule.isComplete) ? '' : ' among those kept';
    const limit = all.every(({ data }) => data.namesEveryHost) ? '' : '; not every host of a wide job is known';
    const counts = shown.map((schedule) => `${numberText(found.get(schedule)?.length ?? 0)} in ${schedule.name}`);
    const each = shown.length > 1 ? ` (${counts.join(', ')})` : '';
    this.matches.textContent = found.size > 0 ? `${numberText(this.stops().length)} found${among}${each}${limit}` : '';
  }

  /**
   * Marks backups and the attempts that they raced, as a search would, and goes to the first.
   * @param {Schedule} schedule @param {number[]} backups
   */
  showRaces(schedule, backups) {
    const { gantt } = this;
    const tick = this.ticks.get(schedule);
    if (tick && !gantt.shown.includes(schedule)) {
      tick.click();
    }
    const races = backups.map((bar) => distinct([bar, schedule.rivals.get(bar) ?? bar]));
    this.search.value = backups.length === 1 ? schedule.bars.name[backups[0]] : 'backups';
    this.host = undefined;
    this.mark(new Map(gantt.all.map((each) => [each, each === schedule ? distinct(races.flat()) : []])));
    gantt.resetZoom();
    gantt.chart.svg.focus();
    if (races.length === 1) {
      gantt.reveal(schedule, races[0]);
    } else {
      gantt.render();
    }
  }

  stops() {
    const { shown, found } = this.gantt;
    return shown.flatMap((schedule) => (found.get(schedule) || schedule.critical).map((bar) => ({ schedule, bar })));
  }

  /** @param {number} step */
  tour(step) {
    const stops = this.stops();
    if (stops.length > 0) {
      this.stop = (Math.max(this.stop + step, -1) + stops.length) % stops.length;
      const { schedule, bar } = stops[this.stop];
      const [first, cores] = this.host || [0, Infinity];
      const onHost = schedule.rangesOf(bar).find(([from, size]) => from < first + cores && from + size > first);
      this.gantt.reveal(schedule, [bar], onHost && [Math.max(onHost[0], first), Math.min(onHost[1], cores)]);
    }
  }

  /** @param {number} x @param {number} y */
  panelAt(x, y) {
    return this.gantt.panels.find(({ box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    const { gantt } = this;
    const [x, y] = gantt.chart.pointOf(event);
    const panel = this.panelAt(x, y);
    if (!panel) {
      return;
    }
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (event.shiftKey) {
      gantt.cores.zoom(2 ** ((-(event.deltaY || event.deltaX) * pixels) / 250), panel.y.invert(y));
    } else if (event.ctrlKey || event.metaKey) {
      // Browsers report a pinch on a touchpad as this too.
      gantt.time.zoom(2 ** ((-event.deltaY * pixels) / 250), panel.x.invert(x));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY) && gantt.time.isZoomed) {
      gantt.time.pan((event.deltaX * pixels) / (panel.box.right - panel.box.left));
    } else {
      // The wheel alone scrolls the page.
      return;
    }
    event.preventDefault();
    gantt.renderSoon();
  }

  /** @param {PointerEvent} event */
  onPress(event) {
    const [x, y] = this.gantt.chart.pointOf(event);
    const panel = this.panelAt(x, y);
    if (panel && event.button === 0) {
      this.onMove(event);
      this.grip = { x, y, box: panel.box, hasDragged: false };
      this.gantt.chart.svg.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  onMove(event) {
    const { gantt, grip } = this;
    const [x, y] = gantt.chart.pointOf(event);
    if (grip && (grip.hasDragged || Math.hypot(x - grip.x, y - grip.y) > TAP_SLACK)) {
      gantt.time.pan((grip.x - x) / (grip.box.right - grip.box.left));
      gantt.cores.pan((grip.y - y) / (grip.box.bottom - grip.box.top));
      this.grip = { ...grip, x, y, hasDragged: true };
      gantt.renderSoon();
      return;
    }
    const panel = this.panelAt(x, y);
    const thing = panel && panel.probe(x, y);
    if (thing) {
      gantt.chart.point(thing.tip, x, y, thing.outline);
    }
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { time, cores } = this.gantt;
    /** @type {Record<string, (() => unknown) | undefined>} */
    const moves = {
      '+': () => time.zoom(2),
      '=': () => time.zoom(2),
      '-': () => time.zoom(0.5),
      ']': () => cores.zoom(2),
      '[': () => cores.zoom(0.5),
      0: () => this.gantt.resetZoom(),
      ArrowLeft: () => time.pan(-0.2),
      ArrowRight: () => time.pan(0.2),
      ArrowUp: () => cores.pan(-0.2),
      ArrowDown: () => cores.pan(0.2),
    };
    const move = moves[event.key];
    // The browser's own shortcuts stay its own. AltGr, which some keyboards need for [, is Ctrl+Alt.
    if (event.metaKey || event.ctrlKey !== event.altKey) {
      return;
    }
    if (move) {
      if (move() === false) {
        return;
      }
      this.gantt.render();
    } else if (/^[np]$/i.test(event.key)) {
      this.tour(event.key.toLowerCase() === 'n' ? 1 : -1);
    } else if (event.key === '/') {
      this.search.focus();
    } else {
      return;
    }
    event.preventDefault();
  }
}
