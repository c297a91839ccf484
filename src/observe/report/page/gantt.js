// Schedules above each other on one time axis.
'use strict';

class Gantt {
  /** @param {Element} parent @param {Schedule[]} schedules */
  constructor(parent, schedules) {
    this.all = schedules;
    this.shown = schedules;
    this.lanes = new Lanes(schedules);
    this.colours = kindColours(schedules[0].data);
    this.time = this.wholeTime();
    this.cores = new Stretch(0, this.lanes.length, 2);
    /** @type {'auto' | 'tasks' | 'bands'} */
    this.detail = 'auto';
    this.showsPath = true;
    this.coloursJobs = false;
    /**
     * What a search found; empty without one.
     * @type {Map<Schedule, number[]>}
     */
    this.found = new Map();
    /** @type {GanttPanel[]} */
    this.panels = [];
    this.margin = { bandRoom: 0, hostRoom: 0, left: 0 };
    /**
     * Charts that show the same stretch of time.
     * @type {Chart[]}
     */
    this.followers = [];
    this.frame = 0;
    this.chart = new Chart(parent, 'Gantt chart', (_, width) => this.draw(width));
    this.chart.element.classList.add('gantt');
    this.status = addHtml(parent, 'p', { class: 'note', id: 'gantt-status' });
  }

  wholeTime() {
    const start = this.all[0].data.start;
    const length = (d3.max(this.shown, (schedule) => schedule.data.end) || 0) - start || 1;
    // Without its bars, a schedule has nothing finer than its steps to show.
    const steps = this.shown.map((schedule) => (schedule.isComplete ? 0 : 16 * schedule.data.step));
    return new Stretch(start, start + length, Math.max(length * 1e-7, ...steps));
  }

  /**
   * Keeps a zoom, even to a time at which those that stay have ended.
   * @param {Schedule[]} schedules
   */
  showOnly(schedules) {
    const { from, to, isZoomed } = this.time;
    this.shown = schedules;
    this.time = this.wholeTime();
    if (isZoomed) {
      this.time.most = Math.max(this.time.most, to);
      this.time.show(from, to - from);
    }
    this.render();
  }

  resetZoom() {
    this.time = this.wholeTime();
    this.cores.reset();
  }

  render() {
    cancelAnimationFrame(this.frame);
    this.chart.unpick();
    [this.chart, ...this.followers].forEach((chart) => chart.render());
  }

  renderSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.render());
  }

  /** Beyond this many in a panel, bars are too small to tell apart, and slow to move. */
  mostBars() {
    return Math.floor(24000 / Math.max(3, this.shown.length));
  }

  /**
   * The bars in view. It gives up once it has more than `most`.
   * @param {Schedule} schedule @param {number} most @param {number[]} [among]
   * @param {{from: number, to: number}} time
   */
  inView(schedule, most, among, time = this.time) {
    const { cores, lanes } = this;
    const { ranges } = schedule.bars;
    const bars = [];
    const count = among ? among.length : schedule.count;
    for (let i = among ? 0 : d3.bisectLeft(schedule.end, time.from); i < count && bars.length <= most; ++i) {
      const bar = among ? among[i] : i;
      if (schedule.start[bar] > time.to || schedule.end[bar] < time.from) {
        continue;
      }
      for (let at = schedule.rangesAt[bar]; at < schedule.rangesAt[bar + 1]; at += 2) {
        const top = lanes.top(ranges[at]);
        if (top < cores.to && top + ranges[at + 1] > cores.from) {
          bars.push(bar);
          break;
        }
      }
    }
    return bars;
  }

  /**
   * For each panel; null where it is to show bands, which all do or none.
   * @param {{from: number, to: number}} time
   */
  visibleBars(time = this.time) {
    const most = this.detail === 'tasks' ? 60000 / this.shown.length : this.mostBars();
    const canShow = this.detail !== 'bands' && this.shown.every((schedule) => schedule.isComplete);
    const bars = canShow ? this.shown.map((schedule) => this.inView(schedule, most, undefined, time)) : [];
    return canShow && bars.every((some) => some.length <= most) ? bars : null;
  }

  panelHeight() {
    const count = this.shown.length;
    const room = Math.max(count === 1 ? 480 : clamp(800 / count, 120, 280), 14 * this.lanes.bands.length);
    return Math.round(clamp(this.lanes.length * (count > 3 ? 20 : 30), 40, room));
  }

  /** @param {number} width @param {boolean} showsBars */
  marginFor(width, showsBars) {
    const { hosts } = this.all[0].data;
    const hostHeight = (this.panelHeight() / this.cores.length) * (d3.max(hosts, (host) => host[1]) || 1);
    const hostNames = hosts.filter((_, i) => i % Math.ceil(hosts.length / 50) === 0 || i === hosts.length - 1);
    const namesHosts = showsBars && hostHeight >= 11 && this.cores.length < 5000;
    const hostRoom = namesHosts ? Math.min(widestText(hostNames.map((host) => host[2])) * 0.87 + 6, width * 0.14) : 0;
    const bandRoom = Math.min(
      widestText(this.lanes.bands.flatMap((band) => [band.name, showsBars ? '' : numberText(band.size)])),
      width * 0.16,
    );
    // The queue's chart has the same margin, for its numbers.
    const longestQueue = d3.max(this.all, ({ data }) => d3.max(data.queues.flatMap((queue) => queue.peaks)) || 0) || 0;
    const numberRoom = textWidth(numberText(Math.max(100, Math.ceil(2 * longestQueue))));
    return { bandRoom, hostRoom, left: Math.ceil(32 + Math.max(bandRoom + hostRoom, numberRoom)) };
  }

  /**
   * The time in view, in the makespan's unit until it is zoomed so far that a smaller one suits.
   * @returns {{unit: Unit, axis: Axis}}
   */
  timeAxis() {
    const [usual, suited] = [unitOf('makespan'), timeUnit(this.time.length)];
    const unit = this.time.isZoomed && suited.size < usual.size ? suited : usual;
    const domain = [this.time.from / unit.size, this.time.to / unit.size];
    return { unit, axis: { label: withUnit('Time', unit), domain } };
  }

  /** @param {boolean} showsBars */
  legendEntries(showsBars) {
    const { data } = this.all[0];
    /** @param {(schedule: Schedule, bar: number) => boolean} test */
    const hasBar = (test) => this.shown.some((schedule) => schedule.troubled.some((bar) => test(schedule, bar)));
    /** @param {boolean} isDown */
    const hasSlowdown = (isDown) =>
      this.shown.some(({ data: { slowdowns } }) => slowdowns.some((one) => !one[4] === isDown));
    /** @param {string} name @param {Attributes} style @returns {LegendEntry} */
    const sign = (name, style) => ({ name, draw: (sample) => addSvg(sample, 'path', style) });
    const kinds = data.kinds.flatMap((name, kind) =>
      data.bands.some((band) => band.busy[kind].length > 0) ? [swatch(name, { fill: this.colours[kind] })] : [],
    );
    const areBarsTall = showsBars && this.panelHeight() / this.cores.length >= 8;
    /** @type {[boolean, LegendEntry][]} */
    const others = [
      [this.showsPath && areBarsTall, swatch('critical path', CRITICAL_STYLE)],
      [this.showsPath && !areBarsTall, sign('critical path', { d: 'M-9 0H9', ...CRITICAL_STYLE, 'stroke-width': 3 })],
      [
        hasBar(({ bars }, bar) => bars.isBackup[bar] > 0),
        areBarsTall ? swatch('backup', BACKUP_STYLE) : sign('backup', { d: `M0 0${WEDGE}`, ...BACKUP_STYLE }),
      ],
      [showsBars && hasBar(({ bars }, bar) => bars.outcome[bar] === KILLED), swatch('killed', KILLED_STYLE)],
      [
        hasBar(({ bars }, bar) => bars.outcome[bar] === FAILED),
        areBarsTall
          ? swatch('failed', FAILED_STYLE)
          : sign('failed', { d: `M0 0${CROSS}`, stroke: FAILED_STYLE.fill, 'stroke-width': 1.8 }),
      ],
      [hasSlowdown(true), swatch('host down', DOWN_STYLE)],
      [hasSlowdown(false), swatch('host slowed', SLOWED_STYLE)],
    ];
    return [
      ...(showsBars && this.coloursJobs ? [] : kinds),
      ...others.filter(([has]) => has).map(([, entry]) => entry),
    ];
  }

  /** @param {number} width @returns {number} */
  draw(width) {
    const { svg } = this.chart;
    const visible = this.visibleBars();
    this.margin = this.marginFor(width, visible !== null);
    const [left, right] = [this.margin.left, width - 18];
    const { axis } = this.timeAxis();
    const ticks = ticksOf(scaleFor(axis, [], [left, right]), 90);
    definePatterns(svg);
    const top = drawLegend(svg, this.legendEntries(visible !== null), left, width) + 4;
    let y = top;
    this.panels = this.shown.map((schedule, i) => {
      if (this.all.length > 1) {
        const { start, end } = schedule.data;
        const title = addText(svg, left, y + 14, schedule.name, { 'font-weight': 'bold', 'font-size': 14 });
        const aside = addSvg(title, 'tspan', { dx: 12, 'font-weight': 'normal', 'font-size': FONT_SIZE, fill: MUTED });
        aside.textContent = `makespan ${figureText('makespan', [end - start, null])}`;
        y += 26;
      }
      const box = { left, right, top: y, bottom: y + this.panelHeight() };
      const panel = new GanttPanel(this, schedule, box, visible && visible[i]);
      panel.draw(svg, ticks);
      y = box.bottom + 4;
      // A tall chart repeats its axis, so that one is always on the screen.
      if (i % 4 === 3 && i + 2 < this.shown.length) {
        drawBottomAxis(svg, { ...box, bottom: y }, ticks, '');
        y += 24;
      }
      return panel;
    });
    const whole = { left, right, top, bottom: y };
    drawBottomAxis(svg, whole, ticks, axis.label);
    drawSideLabel(
      svg,
      whole,
      visible ? `${this.lanes.shown ? 'Used cores' : 'Cores'}, by cluster` : 'Busy cores, by cluster',
    );
    this.status.textContent = this.statusText(visible !== null);
    return y + 46;
  }

  zoomAdvice() {
    const { middle, shortest } = this.time;
    if (this.visibleBars({ from: middle - shortest / 2, to: middle + shortest / 2 })) {
      return 'Zoom in on the time to see single tasks.';
    }
    return this.cores.length > this.cores.shortest * (1 + 1e-9)
      ? 'Too many tasks run at once here. Zoom in on the cores to see single ones.'
      : 'The tasks here are too short to tell apart.';
  }

  /** @param {boolean} showsBars */
  statusText(showsBars) {
    const { cores, attempts } = this.all[0].data;
    const sentences = [];
    if (!showsBars) {
      sentences.push('A band fills as its cores get busy. A mark at its top edge is of a task within it.');
    }
    if (!this.shown.every((schedule) => schedule.isComplete)) {
      sentences.push(
        `Of ${counted(attempts, 'attempt')}, the page keeps only the critical path, failures and backups,` +
          ' or some of them where there are thousands. --chrome-trace writes every one.',
      );
    } else if (!showsBars && this.detail !== 'bands') {
      sentences.push(this.zoomAdvice());
    }
    if (this.lanes.shown) {
      sentences.push(
        `${numberText(cores - this.lanes.count)} of ${counted(cores, 'core')} are never used, and are left out.`,
      );
    }
    if (this.shown.some(({ data }) => data.slowdowns.length < data.allSlowdowns)) {
      sentences.push('Hosts fail or slow down too often to show each time: only the earliest are drawn.');
    }
    return sentences.join(' ');
  }

  /**
   * Brings bars into view, large enough to see, and shows the details of the first.
   * @param {Schedule} schedule @param {number[]} bars
   * @param {[number, number]} range Of the first bar's cores: those to centre on.
   */
  reveal(schedule, bars, range = schedule.rangesOf(bars[0])[0]) {
    const { time, cores } = this;
    const start = Math.min(...bars.map((bar) => schedule.start[bar]));
    const end = Math.max(...bars.map((bar) => schedule.end[bar]));
    const tops = [range[0], ...bars.slice(1).map((bar) => schedule.firstCore(bar))].map((core) => this.lanes.top(core));
    const [top, bottom] = [Math.min(...tops), Math.max(...tops) + 1];
    const isTiny = (end - start) * 100 < time.length || !this.visibleBars();
    if (schedule.isComplete && (isTiny || start < time.from || end > time.to)) {
      time.centre((start + end) / 2, isTiny ? (end - start) * 12 : Math.max(time.length, 1.2 * (end - start)));
    }
    const needed = 1.2 * (bottom - top);
    const length = Math.max(needed, Math.min(cores.length, Math.max(this.panelHeight() / 14, 2 * range[1])));
    if (schedule.isComplete && (length < cores.length / 3 || top < cores.from || bottom > cores.to)) {
      cores.centre((top + bottom) / 2, length);
    }
    this.render();
    const panel = this.panels[this.shown.indexOf(schedule)];
    const box = panel.anchorOf(bars[0]) || panel.box;
    const above = this.chart.svg.getBoundingClientRect().top + box.top;
    window.scrollBy(0, above - clamp(above, 60, window.innerHeight - 60));
    const tip = schedule.tipOf(bars[0], this.timeAxis().unit);
    this.chart.point(tip, (box.left + box.right) / 2, box.bottom, panel.outlineWithRival(bars[0], 4));
  }
}
