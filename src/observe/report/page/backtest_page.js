// The pages of `backtest` and `calibrate`.
'use strict';

/** @typedef {{name: string, predictions: Prediction[], errors: PooledErrors}} Predictor */

const SYSTEM_PARAMETERS = /** @type {const} */ (['start_up', 'dispatch', 'bandwidth']);

/** @param {keyof SystemData} parameter @param {number | null} value */
function parameterText(parameter, value) {
  if (value === null) {
    return 'no limit';
  }
  return parameter === 'bandwidth' ? `${numberText(value / 1e6)} MB/s` : `${numberText(value)} s`;
}

/** @param {number} share */
function errorText(share) {
  return d3.format('+.1%')(share);
}

/** @param {RecordedRun[]} runs */
function settleRecordedUnit(runs) {
  settleUnits(runs.map((run) => ({ makespan: [run.logged.makespan, null] })));
}

/** @param {Prediction} prediction */
function predictionCells({ makespan, error }) {
  return [numberText(makespan / unitOf('makespan').size), errorText(error)];
}

/** @param {PooledErrors} errors */
function errorsText(errors) {
  return `${percentText(errors.median)} in the median and ${percentText(errors.worst)} at worst`;
}

/** @param {RecordedRun[]} runs @param {Predictor[]} predictors @returns {Plot} */
function predictionPlot(runs, predictors) {
  const unit = unitOf('makespan');
  /** @type {Series[]} */
  const series = predictors.map(({ name, predictions }, style) => ({
    name,
    style,
    marks: style === 0 ? 'solid' : 'hollow',
    points: runs.map((run, i) => ({
      x: run.logged.makespan / unit.size,
      y: predictions[i].makespan / unit.size,
      isRinged: style === 0 && run.doubts.length > 0,
      tip: () => ({
        title: run.file,
        rows: [
          ['Recorded', spanText(run.logged.makespan)],
          [capitalized(name), `${spanText(predictions[i].makespan)} (${errorText(predictions[i].error)})`],
        ],
      }),
    })),
  }));
  const times = series.flatMap(({ points }) => points.flatMap(({ x, y }) => [x, y])).filter((time) => time > 0);
  const domain = [Math.min(...times) / 1.3, Math.max(...times) * 1.3];
  const tip = () => ({ title: 'On this line a prediction is exact', rows: [] });
  series.unshift({ name: 'exact', style: 6, line: 'straight', points: domain.map((x) => ({ x, y: x, tip })) });
  return {
    x: { label: `${withUnit('Recorded makespan', unit)}, on a log scale`, isLog: true, domain },
    y: { label: withUnit('Predicted makespan', unit), isLog: true, domain },
    series,
    ring: 'doubtful record',
    height: 380,
  };
}

/** @param {Element} main @param {RecordedRun[]} runs @param {Predictor[]} predictors @param {string} note */
function addPredictions(main, runs, predictors, note) {
  const section = addSection(main, 'Predicted against recorded', note);
  const unit = unitOf('makespan');
  const plot = predictionPlot(runs, predictors);
  const holder = addHtml(section, 'div', { class: 'charts' });
  new Chart(holder, 'Makespan', (chart, width) => drawPlot(chart, width, plot)).render();
  addTable(
    section,
    ['Error', 'Median', '90th percentile', 'Worst', 'Bias'],
    predictors.map(({ name, errors }) => [
      name,
      ...[errors.median, errors.p90, errors.worst].map(d3.format('.1%')),
      errorText(errors.bias),
    ]),
  );
  addTable(
    addSection(main, 'Runs', 'A doubtful record counts like the others. The warnings say more of each doubt.'),
    ['Run', 'Doubts', 'Tasks', 'Cores', withUnit('Recorded', unit)].concat(
      predictors.flatMap(({ name }) => [withUnit(capitalized(name), unit), 'Error']),
    ),
    runs.map((run, i) => [
      run.file,
      distinct(run.doubts.map((doubt) => doubt.kind.replace(/_/g, ' '))).join(', '),
      ...[run.tasks, run.cores, run.logged.makespan / unit.size].map((value) => numberText(value)),
      ...predictors.map(({ predictions }) => predictions[i]).flatMap(predictionCells),
    ]),
    2,
  );
}

/** @param {Element} main @param {BacktestBody} body @param {AddHeader} addHeader */
function addBacktestPage(main, { system, errors, runs }, addHeader) {
  const [{ logged, simulated }] = runs;
  settleRecordedUnit(runs);
  const outcome =
    runs.length === 1
      ? `the run takes ${spanText(simulated.makespan)}, and it really took ${spanText(logged.makespan)}`
      : `${counted(runs.length, 'run')} are off by ${errorsText(errors)}`;
  const known = runs.filter((run) => run.calibrated_on).length;
  addHeader(
    `Simulated ${system ? 'with' : 'without'} the installation’s overheads, ${outcome}.`,
    system ? SYSTEM_PARAMETERS.map((name) => `${name} ${parameterText(name, system[name])}`).join(' · ') : '',
  );
  const predictions = runs.map((run) => run.simulated);
  const note = known > 0 ? `The system was calibrated on ${known} of these runs, which are no test of it.` : '';
  addPredictions(main, runs, [{ name: 'simulated', predictions, errors }], note);
}

/** @param {Element} main @param {CalibrationBody} body @param {AddHeader} addHeader */
function addCalibrationPage(main, { system, ranges, errors, runs }, addHeader) {
  settleRecordedUnit(runs);
  addHeader(
    errors.left_out
      ? `On runs that were left out of the fit, the calibration is off by ${errorsText(errors.left_out)}.`
      : 'A single run was fitted, so nothing tests this calibration.',
    `Calibrated on ${counted(runs.length, 'run')}`,
  );
  addVerdictTable(
    addSection(main, 'Parameters', 'Within its plausible range the runs fit about as well, once the others adapt.'),
    ['Parameter', 'Value', 'Plausible', 'Determined'],
    SYSTEM_PARAMETERS.map((name) => {
      const { low, high, determined, confounded_with: others } = ranges[name];
      const doubt = others.length > 0 ? `no, cannot be told apart from ${listed(others)}` : 'no';
      const range = `${parameterText(name, low)} to ${parameterText(name, high)}`;
      return [name, parameterText(name, system[name]), range, determined ? 'yes' : doubt];
    }),
    4,
  );
  const predictors = /** @type {const} */ (['left_out', 'regression', 'fitted']).flatMap((key) => {
    const pooled = errors[key];
    const predictions = runs.flatMap((run) => run[key] || []);
    return pooled ? [{ name: key.replace('_', ' '), predictions, errors: pooled }] : [];
  });
  const note =
    '“Left out” is the simulation calibrated without the run and its repeats, and “regression” a sum over ' +
    'tasks and bytes fitted likewise. “Fitted” has seen the run, and is no test.';
  addPredictions(main, runs, predictors, note);
}
