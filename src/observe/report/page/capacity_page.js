// The page of `capacity`. Its sentences, tables and units are those that the program prints.
'use strict';

const MOST_MONTH_ROWS = 16;

/** @param {Element} parent @param {TrialTable} table */
function addTrialTable(parent, { columns, variables, verdicts, answerRow }) {
  const all = verdicts.some(Boolean) ? [...columns, { title: 'Goals', cells: verdicts }] : columns;
  const rows = (all === columns ? addTable : addVerdictTable)(
    parent,
    all.map((column) => column.title),
    verdicts.map((_, row) => all.map((column) => column.cells[row])),
    variables,
  );
  rows.forEach((row, i) => row.classList.toggle('answer', i === answerRow));
}

/**
 * A bar for each point's share of like months, with its interval. Returns the height.
 * @param {Chart} chart @param {number} width @param {MonthsMet[]} rows @param {string} periods
 */
function drawMonthsMet(chart, width, rows, periods) {
  const { svg } = chart;
  /** @param {MonthsMet} row */
  const tally = (row) => `${row.met} of ${row.of}`;
  /** @param {MonthsMet} row */
  const name = (row) => row.words.replace(/ \([^(]*\)$/, '');
  const pitch = 28;
  const left = 12 + Math.min(widestText(rows.map(name)) * 1.1, width * 0.45);
  const box = { left, right: Math.min(width, left + 720) - 22 - widestText(rows.map(tally)), top: 22, bottom: 0 };
  box.bottom = box.top + pitch * rows.length;
  const x = d3.scaleLinear().domain([0, 100]).range([box.left, box.right]);
  drawUprightGrid(svg, box, ticksOf(x, 70));
  rows.forEach((row, i) => {
    const y = box.top + pitch * (i + 0.5);
    const [share, low, high] = [row.met / row.of, ...row.interval].map((each) => hundredths(x(100 * each)));
    const weight = { 'font-weight': row.isAnswer ? 700 : 400 };
    addText(svg, left - 8, y, fitText(name(row), left - 10), { 'text-anchor': 'end', ...weight });
    const d = rectPath(left, y - pitch * 0.34, share - left, pitch * 0.68);
    addSvg(svg, 'path', { class: 'months', d, fill: lineColour(row.meets ? 0 : 1), 'fill-opacity': 0.6 });
    const whisker = `M${low} ${y - 5}v10m0 -5H${high}m0 -5v10`;
    addSvg(svg, 'path', { class: 'intervals', d: whisker, fill: 'none', stroke: INK, 'stroke-width': 1.5 });
    addText(svg, box.right + 10, y, tally(row), weight);
    const range = row.interval.map((end) => `${Math.round(100 * end)}%`).join(' to ');
    const facts = [
      ['Met in', tally(row)],
      ['95% interval', range],
    ];
    chart.targets.push({ x: share, y, tip: () => ({ title: row.words, rows: facts }) });
  });
  addSvg(svg, 'path', { class: 'rule', d: `M${hundredths(x(90))} ${box.top - 4}V${box.bottom}`, ...RULE_STYLE });
  addText(svg, x(90), 9, '9 of 10', { 'text-anchor': 'middle', fill: MUTED });
  drawBottomAxis(svg, box, ticksOf(x, 70), `Share of ${periods} (%)`);
  return box.bottom + 46;
}

/** @param {Element} main @param {CapacityBody} body */
function addLikeMonths(main, { months, monthsTable, periods }) {
  const section = addSection(
    main,
    capitalized(periods),
    'Each is drawn from the weeks of the log, and simulated on its own. The lines are 95% intervals.',
  );
  const middle = Math.max(
    months.findIndex((row) => row.isAnswer),
    0,
  );
  const first = clamp(middle - MOST_MONTH_ROWS / 2, 0, months.length - MOST_MONTH_ROWS);
  const rows = months.slice(first, first + MOST_MONTH_ROWS);
  new Chart(section, 'How often the goals hold', (chart, width) => drawMonthsMet(chart, width, rows, periods)).render();
  if (monthsTable) {
    addTrialTable(section, monthsTable);
    addHtml(section, 'p', { class: 'note' }, monthsTable.note);
  }
}

/** @param {Element} main @param {CapacityBody} body @param {AddHeader} addHeader */
function addCapacityPage(main, body, addHeader) {
  const { scenario, points, trade } = body;
  Object.entries(body.units).forEach(([figure, unit]) => PAGE_UNITS.set(figure, unit));
  Object.entries(body.labels).forEach(([figure, label]) => (FIGURES[figure] = [label]));
  const work = [scenario.workflow || scenario.arrivals, scenario.workload].filter(Boolean).join(' and ');
  addHeader(body.headline, `${work} on ${scenario.platform} · ${counted(body.runs, 'run')}`);
  if (body.remarks.length > 0) {
    const list = addHtml(addSection(main, 'How sure this is'), 'ul', { class: 'remarks' });
    body.remarks.forEach((remark) => addHtml(list, 'li', {}, remark));
  }
  if (body.months.length > 0) {
    addLikeMonths(main, body);
  }
  const which = body.monthsTable ? ', for the log as it was' : '';
  const note = points.some((point) => point.runs > 1) ? 'Means with 95% intervals.' : '';
  if (trade) {
    const title = `${labelOf(trade[1])} against ${nounOf(trade[0])}`;
    new Chart(addSection(main, `Front${which}`, note), title, (chart, width) =>
      drawPlot(chart, width, frontPlot(body, trade)),
    ).render();
  }
  new StudyCurves(addSection(main, `Curves${which}`, note), body);
  addTrialTable(addSection(main, `Points${which}`, body.table.note), body.table);
}
