// The page of `fit`.
'use strict';

const FIT_PARTS = /** @type {const} */ ([
  { key: 'size', noun: 'sizes', title: 'Job size', label: 'Cores' },
  { key: 'runtime', noun: 'run times', title: 'Run time', label: 'Run time (s)' },
  { key: 'gap', noun: 'gaps', title: 'Gap between jobs', label: 'Gap (s)' },
]);

// Values are whole numbers, so on a logarithmic axis zero can stand one step before 1.
const PLACE_OF_ZERO = 0.3;

/**
 * The log's series and the model's.
 * @param {Curve} curve @param {number} factor @param {(value: number) => string} titleOf @param {string} unit
 * @returns {Series[]}
 */
function fitSeries(curve, factor, titleOf, unit) {
  return ['log', 'model'].map((name, style) => ({
    name,
    style,
    line: 'steps',
    isFilled: style === 0,
    points: curve.map(([x, ...shares]) => {
      const rows = [
        ['Log', numberText(shares[0] * factor) + unit],
        ['Model', numberText(shares[1] * factor) + unit],
      ];
      return { x, y: shares[style] * factor, tip: () => ({ title: titleOf(x), rows }) };
    }),
  }));
}

/** @param {Curve} curve @param {string} label @returns {Plot} */
function distributionPlot(curve, label) {
  const series = fitSeries(curve, 100, (value) => `${label}: at most ${numberText(value)}`, '%');
  series.forEach(({ points }) => points.forEach((point) => (point.x = point.x || PLACE_OF_ZERO)));
  const hasZeros = curve.some(([value, observed, fitted]) => value === 0 && observed + fitted > 0);
  const [least, most] = [hasZeros ? PLACE_OF_ZERO : 1, Math.max(2, curve[curve.length - 1][0])];
  const values = most <= 128 ? d3.range(8).map((i) => 2 ** i) : d3.range(12).map((i) => 10 ** i);
  /** @type {Ticks} */
  const ticks = [0, ...values].map((value) => [value || PLACE_OF_ZERO, numberText(value)]);
  return {
    x: { label: `${label}, on a log scale`, isLog: true, domain: [least, most], ticks },
    y: { label: 'Jobs with at most this (%)', domain: [0, 100] },
    series: series.map((each) => ({ ...each, points: each.points.filter((point) => point.x >= least) })),
    height: 230,
  };
}

/**
 * @param {Element} section @param {FitCurves} curves @param {FitQuality} quality @param {FitGrades} grades
 * @param {string} ending Of the charts' titles.
 */
function addDistributions(section, curves, quality, grades, ending) {
  const holder = addHtml(section, 'div', { class: 'charts three' });
  const charts = FIT_PARTS.map(({ key, title, label }) => {
    const plot = distributionPlot(curves[key], label);
    const chart = new Chart(holder, title + ending, (own, width) => drawPlot(own, width, plot));
    const apart = `${(100 * quality[key].ks).toFixed(quality[key].ks < 0.1 ? 1 : 0)} percentage points apart`;
    const grade = grades[key];
    chart.caption.after(addHtml(chart.element, 'p', { class: `note grade ${grade}` }, `${apart}: ${grade}`));
    return chart;
  });
  charts.forEach((chart) => chart.render());
}

/** @param {Curve} curve @param {number} most @returns {Plot} */
function dailyPlot(curve, most) {
  const series = fitSeries(curve, 1, (hour) => `From ${hour}:00`, ' jobs per hour');
  series.forEach(({ points }) => points.push({ ...points[points.length - 1], x: curve[curve.length - 1][0] + 1 }));
  return {
    x: { label: 'Hour of the day', domain: [0, 24], ticks: d3.range(9).map((i) => [3 * i, String(3 * i)]) },
    y: { label: 'Jobs per hour', domain: d3.scaleLinear().domain([0, most]).nice(4).domain() },
    series,
    height: 200,
  };
}

/** @param {Element} main @param {ModelReplay} replay */
function addModelReplay(main, { cores, replications, log, model, resampled }) {
  const unit = timeUnit(Math.max(log.mean_wait, model.mean_wait));
  /** @param {{mean_wait: number, ci95?: number} | null} wait */
  const cell = (wait) => figureText('mean_wait', wait ? [wait.mean_wait, wait.ci95 || null] : undefined, unit);
  const note = `Under EASY on ${counted(cores, 'core')}, with 95% intervals over ${replications} seeds.`;
  const row = ['Wait', ...[log, model, resampled].map(cell)];
  addTable(addSection(main, 'Waits', note), ['Mean', 'Log', 'Model', 'Resampled'], [row]);
}

/** @param {Element} main @param {FitBody} body @param {AddHeader} addHeader */
function addFitPage(main, body, addHeader) {
  const { result } = body;
  const { grades } = result;
  addHeader(result.summary, `${body.log} · form ${result.form} · seed ${result.seed}`);
  if (body.advice) {
    addHtml(main, 'p', { class: 'lead' }, body.advice);
  }
  if (body.heldBack && result.held_back && grades.held_back) {
    const note =
      `The last ${counted(result.held_back.jobs, 'job')}, against a model fitted to the others. ` +
      'This shows how well the past predicts what comes next.';
    const section = addSection(main, 'Jobs that the model has not seen', note);
    addDistributions(section, body.heldBack, result.held_back, grades.held_back, ', held back');
  }
  const note = `All ${counted(result.in_sample.jobs, 'job')}, against the saved model, which was fitted to them.`;
  const seen = addSection(main, 'Fitted against observed', note);
  addDistributions(seen, body.inSample, result.in_sample, grades.in_sample, '');

  const charts = [];
  const cycle = addHtml(addSection(main, 'Daily cycle'), 'div', { class: 'charts' });
  const most = d3.max([...body.workday, ...body.weekend], ([, observed, fitted]) => Math.max(observed, fitted)) || 1;
  for (const [title, curve] of /** @type {const} */ ([
    ['Workdays', body.workday],
    ['Weekends and holidays', body.weekend],
  ])) {
    if (curve.length > 0) {
      charts.push(new Chart(cycle, title, (chart, width) => drawPlot(chart, width, dailyPlot(curve, most))));
    }
  }
  charts.forEach((chart) => chart.render());

  const demand = ['Jobs per hour', 'Core-seconds per job', 'Busy cores'].map((label, i) => [
    label,
    ...body.demand[i].map((value) => (value === null ? '–' : numberText(value, 4))),
  ]);
  addTable(addSection(main, 'Demand'), ['Mean', 'Log', 'Model'], demand);
  if (result.replay) {
    addModelReplay(main, result.replay);
  }

  /** @param {string} which @param {FitQuality} quality @param {FitGrades} own */
  const rowsOf = (which, quality, own) =>
    FIT_PARTS.map((part) => {
      const { ks, ad, ks_p_value: p } = quality[part.key];
      return [
        `${which} ${numberText(quality.jobs)}`,
        part.noun,
        ks.toFixed(3),
        d3.format(',.1f')(ad),
        p === null ? '–' : Math.max(p, 0.001).toFixed(3),
        own[part.key],
      ];
    });
  const notes = [
    'The Kolmogorov–Smirnov distance is the widest upright distance between the two curves.',
    'Up to 0.05 is close, up to 0.10 rough, and more is far; where chance can explain it, the verdict is unsure.',
    'There is no valid p-value for jobs that a model was fitted to, or for the gaps between arrivals.',
  ];
  const unseen = result.held_back && grades.held_back ? rowsOf('the last', result.held_back, grades.held_back) : [];
  addVerdictTable(
    addSection(main, 'Distances', notes.join(' ')),
    ['Jobs', 'Of', 'Kolmogorov–Smirnov', 'Anderson–Darling', 'p at most', 'Verdict'],
    [...rowsOf('all', result.in_sample, grades.in_sample), ...unseen],
    2,
  );
}
