// The page of `backtest` on a log.
'use strict';

const WAIT_SIDES = /** @type {const} */ (['logged', 'simulated']);
const WAIT_TABLES = /** @type {const} */ ([
  ['by_size', 'Cores'],
  ['by_time_limit', 'Time limit'],
  ['by_account', 'Account'],
  ['by_partition', 'Partition'],
  ['by_qos', 'QOS'],
  ['by_user', 'User'],
]);
const MOST_WAIT_ROWS = 12;

/** @param {Element} parent @param {string} heading @param {WaitClass[]} rows @param {Unit} unit */
function addWaitTable(parent, heading, rows, unit) {
  const figures = /** @type {const} */ (['mean_wait', 'p95_wait']);
  const headings = ['Logged mean', 'Logged 95%'].flatMap((label) => [withUnit(label, unit), 'Simulated', 'Error']);
  addTable(
    parent,
    [heading, ...headings, 'Jobs'],
    rows.map((row) => [
      row.name,
      ...figures.flatMap((figure) => {
        const error = row.error[figure];
        const waits = WAIT_SIDES.map((side) => numberText(row[side][figure] / unit.size));
        return [...waits, error === null ? '–' : errorText(error)];
      }),
      numberText(row.measured),
    ]),
  );
}

/** @param {Element} parent @param {string} heading @param {WaitClass[]} rows @param {Unit} unit */
function addWaitClasses(parent, heading, rows, unit) {
  if (rows.length <= MOST_WAIT_ROWS) {
    addWaitTable(parent, heading, rows, unit);
    return;
  }
  /** @param {WaitClass} row */
  const gap = (row) => Math.abs(row.logged.mean_wait - row.simulated.mean_wait) * row.measured;
  const sorted = [...rows].sort((a, b) => gap(b) - gap(a));
  addWaitTable(parent, heading, sorted.slice(0, MOST_WAIT_ROWS), unit);
  const others = addDetails(parent, `${numberText(rows.length - MOST_WAIT_ROWS)} more, with less of the gap`);
  addWaitTable(others, heading, sorted.slice(MOST_WAIT_ROWS), unit);
}

/** @param {WaitsBody} body @returns {{axis: Axis, unit: Unit, end: number}} */
function submitAxis({ over_time: periods, step, first_submit: date }) {
  const end = periods[periods.length - 1].start + step;
  const unit = timeUnit(end);
  const label = withUnit(`Since ${date || 'the first job'}`, unit);
  return { axis: { label, domain: [0, end / unit.size] }, unit, end };
}

/** @param {WaitsBody} body @param {Unit} unit @returns {Plot} */
function waitsOverTimePlot(body, unit) {
  const time = submitAxis(body);
  /** @type {Series[]} */
  const series = WAIT_SIDES.map((name, style) => ({
    name,
    style,
    line: 'straight',
    marks: style === 0 ? 'solid' : 'hollow',
    points: body.over_time.map((period) => ({
      x: (period.start + body.step / 2) / time.unit.size,
      y: period[name].mean_wait / unit.size,
      tip: () => ({
        title: `${counted(period.measured, 'job')} from ${figureText('mean_wait', [period.start, null], time.unit)} on`,
        rows: WAIT_SIDES.map((side) => [
          capitalized(side),
          figureText('mean_wait', [period[side].mean_wait, null], unit),
        ]),
      }),
    })),
  }));
  return { x: time.axis, y: { label: withUnit('Mean wait', unit) }, series, height: 260, left: 60 };
}

/** @param {WaitsBody} body @returns {Plot} */
function stallsPlot(body) {
  const time = submitAxis(body);
  const points = d3.range(Math.round(time.end / body.step)).map((period) => {
    const [from, to] = [period * body.step, (period + 1) * body.step];
    const parts = body.stalls.map(({ start, end }) => clamp(end, from, to) - clamp(start, from, to));
    const stalled = parts.reduce((sum, part) => sum + part, 0);
    const tip = () => ({ title: `Stalled for ${durationText(stalled)} of ${durationText(body.step)}`, rows: [] });
    return { x: from / time.unit.size, y: (100 * stalled) / body.step, tip };
  });
  points.push({ ...points[points.length - 1], x: time.end / time.unit.size });
  return {
    x: time.axis,
    y: { label: 'Of the time (%)' },
    series: [{ name: '', style: 0, line: 'steps', isFilled: true, points }],
    height: 130,
    left: 60,
  };
}

/** @param {WaitsBody['starts_by_hour']} starts @returns {Plot} */
function startHoursPlot(starts) {
  return {
    x: { label: 'Hour of the day', domain: [0, 24], ticks: d3.range(9).map((i) => [3 * i, String(3 * i)]) },
    y: { label: 'Jobs', isWhole: true },
    series: WAIT_SIDES.map((name, style) => ({
      name,
      style,
      line: 'steps',
      points: d3.range(25).map((x) => {
        const hour = Math.min(x, 23);
        const rows = WAIT_SIDES.map((side) => [capitalized(side), numberText(starts[side][hour])]);
        return { x, y: starts[name][hour], tip: () => ({ title: `From ${hour}:00`, rows }) };
      }),
    })),
    height: 200,
    left: 60,
  };
}

/** @param {Element} main @param {WaitsBody} body @param {AddHeader} addHeader */
function addWaitsPage(main, body, addHeader) {
  const { workload, platform, scheduler } = body.scenario;
  addHeader(body.summary, `${workload} on ${platform} · scheduler ${scheduler}`);
  const unit = timeUnit(Math.max(body.logged.mean_wait, body.simulated.mean_wait));
  addWaitTable(addSection(main, 'Waits'), 'Jobs', [{ ...body, name: 'all' }], unit);
  if (body.causes.length > 0) {
    const list = addHtml(addSection(main, 'Likely causes'), 'ul', { class: 'causes' });
    body.causes.forEach((cause) => addHtml(list, 'li', {}, cause.text));
  }

  const overTime = addSection(main, 'Over time', `A point has the jobs submitted in ${durationText(body.step)}.`);
  /** @param {string} title @param {Plot} plot */
  const addChart = (title, plot) => new Chart(overTime, title, (chart, width) => drawPlot(chart, width, plot)).render();
  addChart('Mean wait', waitsOverTimePlot(body, unit));
  if (body.stalls.length > 0) {
    addChart('The real machine had idle cores and started no job', stallsPlot(body));
  }
  if (WAIT_SIDES.some((side) => body.starts_by_hour[side].some((jobs) => jobs > 0))) {
    addChart('Starts after a wait of an hour or more', startHoursPlot(body.starts_by_hour));
  }

  const tables = WAIT_TABLES.filter(([key]) => body[key].length > 1);
  if (tables.length > 0) {
    const classes = addSection(main, 'By class');
    tables.forEach(([key, heading]) => addWaitClasses(classes, heading, body[key], unit));
  }
}
