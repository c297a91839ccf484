// The page of `run` and `compare`.
'use strict';

const MOST_PATH_ROWS = 100;

/**
 * Those of `wanted` that some variant has something to say of.
 * @param {Variant[]} variants @param {string[]} wanted
 */
function nonzeroFigures(variants, wanted) {
  return wanted.filter((figure) => variants.some((variant) => meanOf(variant.figures, figure) !== 0));
}

/** @param {RunsBody} body */
function leadingFigures({ scenario, variants }) {
  const slowdown = variants.length > 1 ? 'mean_slowdown_over_flat' : 'mean_slowdown';
  const slowdowns = scenario.workload ? [] : nonzeroFigures(variants, [slowdown]);
  const usual =
    tellingFigure(scenario) === 'makespan'
      ? ['makespan', ...nonzeroFigures(variants, ['planned_makespan'])]
      : ['mean_turnaround', 'mean_wait', 'p95_wait', slowdowns[0] || 'mean_bounded_slowdown'];
  const extra = ['master_busy', 'cost', 'attempts_failed', 'backups_started', 'backups_won', 'failed', 'rejected'];
  const stored = scenario.storage || scenario.system ? ['bytes_moved', 'io_time', 'peak_storage_bytes'] : [];
  return [...usual, 'utilization', ...nonzeroFigures(variants, [...stored, ...extra])];
}

/** @param {Element} main @param {RunsBody} body */
function addRanking(main, body) {
  const { scenario, variants } = body;
  const figure = tellingFigure(scenario);
  const order = ranked(body);
  const baseline = variants.find((variant) => variant.name === 'flat') || order[0];
  /** @param {Variant} variant */
  const change = (variant) => (variant === baseline ? '–' : changeText(percentOver(body, variant, baseline)));
  const shown = [...leadingFigures(body), ...(variesModes(variants) ? ['master_state_bytes'] : [])];
  const isReplicated = Number(scenario.replications) > 1;
  const note = isReplicated
    ? 'Means with 95% intervals. Each dot is a replication, and changes are paired by instance.'
    : '';
  const section = addSection(main, 'Ranking', note);

  const rows = order.map((variant) => ({
    name: variant.name,
    style: variants.indexOf(variant),
    estimate: variant.figures[figure] || /** @type {Estimate} */ ([0, null]),
    runs: variant.runs[figure],

    tip: { title: variant.name, rows: shown.map((each) => [labelOf(each), figureText(each, variant.figures[each])]) },
  }));
  const bound = figure === 'makespan' ? meanOf(baseline.figures, 'lower_bound') : 0;
  new Chart(section, labelOf(figure), (chart, width) => drawRanking(chart, width, figure, rows, bound)).render();

  const columns = shown.map((each) =>
    figureCells(
      each,
      order.map((variant) => variant.figures[each]),
    ),
  );
  columns.splice(1, 0, [`Over ${baseline.name}`, ...order.map(change)]);
  if (figure === 'makespan' && !variesModes(variants)) {
    columns.splice(
      2,
      0,
      ['Speed-up', ...order.map(({ speedup }) => (speedup ? d3.format(',.2f')(speedup[0]) : '–'))],
      ['Over the bound', ...order.map((variant) => changeText(variant.percentOverBound))],
    );
  }
  columns.unshift([variesModes(variants) ? 'Mode' : 'Scheduler', ...order.map((variant) => variant.name)]);
  addTable(
    section,
    columns.map((cells) => cells[0]),
    order.map((_, row) => columns.map((cells) => cells[row + 1])),
  );
}

/** @param {Schedule} schedule */
function pathSummary({ data }) {
  const { attempts, start, running, io, holdups } = data.path;
  const reasons = [
    ...['', 'an input', 'a core', 'memory or GPUs', 'a retry', 'a queue', 'the maps', 'a new plan', 'a repair'],
    ...['an order', 'the master’s files', 'lost files', 'a decision to back it up'],
  ];
  const waits = holdups.flatMap((count, i) => (i > 0 && count > 0 ? [`${numberText(count)} for ${reasons[i]}`] : []));
  const length = data.end - start;
  const share =
    length > 0 ? `, running for ${percentText(Math.min(running / length, 1))} of ${spanText(length)}` : '';
  const inIo = io > 0 ? `, with ${spanText(io)} of that in I/O` : '';
  return `${counted(attempts, 'attempt')}${share}${inIo}${waits.length > 0 ? `; waits: ${listed(waits)}` : ''}`;
}

/** @param {Element} main @param {Schedule[]} schedules */
function addCriticalPaths(main, schedules) {
  const note =
    'The chain that ends at the last finish. Each attempt on it was the last one that the next waited for.';
  const section = addSection(main, 'Critical path', note);
  for (const schedule of schedules) {
    const details = addDetails(section, (schedules.length > 1 ? `${schedule.name}: ` : '') + pathSummary(schedule));
    const bars = schedule.critical.slice(-MOST_PATH_ROWS);
    details.open = schedules.length === 1 && bars.length <= 12;
    if (bars.length < schedule.data.path.attempts) {
      addHtml(details, 'p', { class: 'note' }, `The last ${bars.length}:`);
    }
    const unit = unitOf('makespan');
    const rows = bars.map((bar) => [
      schedule.bars.name[bar] + (schedule.bars.isBackup[bar] ? ' (backup)' : ''),
      schedule.hostText(bar),
      schedule.holdupText(bar),
      ...[schedule.start[bar], schedule.end[bar]].map(instantFormat(schedule.data.end, unit)),
    ]);
    addTable(details, ['Task', 'Host', 'Last awaited', withUnit('Start', unit), withUnit('End', unit)], rows, 3);
  }
}

/** @param {Element} main @param {RunsBody} body @param {Schedule[]} schedules @param {boolean} compares */
function addSchedules(main, { scenario, variants }, schedules, compares) {
  const which =
    compares && Number(scenario.replications) > 1 ? `The first replication, with seed ${scenario.seed}.` : '';
  const section = addSection(main, compares ? 'Schedules' : 'Schedule', which);
  const gantt = new Gantt(section, schedules);
  const controls = new GanttControls(gantt);
  addLoadCharts(section, gantt, variants[0].figures);
  gantt.render();
  addBackups(main, controls);
}

/** @param {Element} main @param {RunsBody} body @param {boolean} compares @param {AddHeader} addHeader */
async function addRunsPage(main, body, compares, addHeader) {
  const { variants } = body;
  const unpacked = await Promise.all(variants.map((variant) => unpackSchedule(variant.schedule)));
  const schedules = unpacked.map((data, i) => new Schedule(variants[i].name, i, data));
  const { figures } = variants[0];
  settleUnits(variants.map((variant) => variant.figures));
  settleUnits(variants.flatMap((variant) => variant.workflows.map((workflow) => workflow.figures)));
  addHeader(
    compares ? comparisonAnswer(body) : runAnswer(body, figures, unpacked[0].cores),
    runsSubject(body, compares),
  );
  if (compares) {
    addRanking(main, body);
    if (variesModes(variants)) {
      addModeMeanings(main, body);
    }
    addReasons(main, body, schedules);
    addOverheadSplit(main, body);
  } else {
    const shown = leadingFigures(body);
    shown.splice(1, 0, ...(shown[0] === 'makespan' ? nonzeroFigures(variants, ['lower_bound']) : []));
    addPairs(
      main,
      shown.map((figure) => [labelOf(figure), figureText(figure, figures[figure])]),
      'tiles',
    );
  }

  addWorkflowFigures(main, body, compares);
  if (unpacked.some((data) => data.attempts > 0)) {
    addSchedules(main, body, schedules, compares);
    addCriticalPaths(main, schedules);
  }
  addAgents(main, body, compares);
  const { graph } = unpacked[0];
  if (graph) {
    const isFolded = graph.folds.some((fold) => fold.tasks > 1);
    const note = isFolded
      ? 'Like tasks are folded into one node, with their number and their mean run time at the reference speed.'
      : 'Each task, with its run time at the reference speed.';
    const section = addSection(main, 'Workflow', note);
    new Chart(section, 'Task graph', (chart, width) => drawGraph(chart, width, unpacked[0], !compares)).render();
  }
  const rows = nonzeroFigures(variants, distinct(variants.flatMap((variant) => Object.keys(variant.figures)))).map(
    (figure) =>
      figureCells(
        figure,
        variants.map((variant) => variant.figures[figure]),
      ),
  );
  const details = addDetails(addSection(main, 'Figures'), 'Every figure that is not zero');
  addTable(details, ['Figure', ...variants.map((variant) => variant.name)], rows);
}
