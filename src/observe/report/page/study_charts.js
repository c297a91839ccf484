// The curves of a sweep or a search.
'use strict';

const MOST_CURVES = 12;
const MOST_VALUE_TICKS = 16;
// A step that decides gets about this part of its axis, and a value that decides no less than this part of its own.
const MOST_STEPS_IN_VIEW = 20;
const MOST_TIMES_THE_DECIDING = 10;

/** @param {StudyBody} body @param {StudyPoint} point */
function pointLabel({ variables }, point) {
  return variables.map((name, i) => `${name}=${point.values[i]}`).join(', ') || 'the only point';
}

/** @param {StudyBody} body */
function answerLabel(body) {
  const answer = body.points.find((point) => point.isAnswer);
  return answer && `${body.answerName || 'answer'}: ${pointLabel(body, answer)}`;
}

/** @param {StudyBody} body @param {StudyPoint} point */
function verdictOf(body, point) {
  const goals = body.goals.length > 0 ? ['missed', 'met'][Number(point.meets)] : '';
  return point.flaw || [goals, point.remark].filter(Boolean).join(': ');
}

/** @param {StudyBody} body @param {StudyPoint} point @param {string[]} figures @returns {Tip} */
function pointTip(body, point, figures) {
  const rows = distinct([...figures, ...body.columns]).map((figure) => [
    labelOf(figure),
    figureText(figure, point.figures[figure]),
  ]);
  rows.push(['Runs', numberText(point.runs) + (point.failures > 0 ? `, and ${point.failures} failed` : '')]);
  return {
    title: pointLabel(body, point),
    rows: verdictOf(body, point) ? [...rows, ['Verdict', verdictOf(body, point)]] : rows,
  };
}

/**
 * Amounts go by their size.
 * @param {StudyBody} body @param {number} variable
 */
function valuesOf(body, variable) {
  const amounts = body.amounts[variable];
  return amounts
    ? [...amounts].sort((a, b) => a[1] - b[1]).map(([value]) => value)
    : distinct(body.points.map((point) => point.values[variable]));
}

/**
 * An axis for some values of a variable, and where each lies on it.
 * @param {string} label @param {string[]} values @param {StudyBody['amounts'][0]} amounts
 */
function variableAxis(label, values, amounts) {
  const isAmount = amounts !== null && values.length > 1;
  const places = new Map(isAmount ? amounts : values.map((value, i) => [value, i]));
  /** @type {Ticks} */
  const ticks = values.map((value) => [places.get(value) || 0, value]);
  if (!isAmount) {
    return { axis: { label, ticks, isLog: false, domain: [-0.5, values.length - 0.5] }, places, isAmount };
  }
  // Values that grow by factors would crowd at one end.
  const [least, median, most] = [0, Math.floor(ticks.length / 2), ticks.length - 1].map((i) => ticks[i][0]);
  const isLog = least > 0 && most >= 4 * least && median < (Math.sqrt(least * most) + (least + most) / 2) / 2;
  const areManyNumbers = values.length > MOST_VALUE_TICKS && ticks.every(([place, value]) => place === Number(value));
  const some = ticks.filter((_, i) => i % Math.ceil(values.length / MOST_VALUE_TICKS) === 0);
  const axis = { label: label + (isLog ? ', on a log scale' : ''), isLog, ticks: areManyNumbers ? undefined : some };
  return { axis, places, isAmount };
}

/**
 * The values near those between which a curve starts to meet the goals. Null if they have room among all values.
 * @param {StudyPoint[][]} curves @param {number} variable @param {string[]} values
 * @param {ReturnType<typeof variableAxis>} whole
 */
function decidingValues(curves, variable, values, { axis, places, isAmount }) {
  /** @param {string} value */
  const place = (value) => (axis.isLog ? Math.log : Number)(places.get(value) || 0);
  const steps = curves.flatMap((points) => {
    const stops = points.map((point) => ({ at: place(point.values[variable]), meets: point.meets }));
    stops.sort((a, b) => a.at - b.at);
    return stops.slice(1).flatMap((stop, i) => (stop.meets === stops[i].meets ? [] : [[stops[i].at, stop.at]]));
  });
  const step = d3.min(steps, ([from, to]) => to - from);
  if (!isAmount || !step || step * MOST_STEPS_IN_VIEW >= place(values[values.length - 1]) - place(values[0])) {
    return null;
  }
  const reach = (step * (MOST_STEPS_IN_VIEW - 1)) / 2;
  const [from, to] = [(d3.min(steps.flat()) || 0) - reach, (d3.max(steps.flat()) || 0) + reach];
  const near = values.filter((value) => place(value) >= from && place(value) <= to);
  return near.length < values.length ? near : null;
}

/**
 * @param {StudyBody} body
 * @param {StudyPoint} point
 * @param {string} figure
 * @param {Unit} unit
 * @param {number} x
 * @returns {PlotPoint}
 */
function plotted(body, point, figure, unit, x) {
  const [mean, interval] = point.figures[figure] || [0, null];

  return {
    x,
    y: mean / unit.size,
    interval: (interval || 0) / unit.size,
    isRinged: point.isAnswer,
    isHollow: point.isLeftOut || Boolean(point.flaw),
    tip: () => pointTip(body, point, [figure]),
  };
}

/** @param {StudyBody} body @param {string} figure @param {Unit} unit */
function goalRules(body, figure, unit) {
  const goals = body.goals.filter((goal) => goal.figure === figure);
  return goals.map((goal) => ({ y: goal.limit / unit.size, label: `goal: ${goal.words}` }));
}

/** One variable along the axis, a second as the curves, and any others held at a value each. */
class StudyCurves {
  /** @param {Element} parent @param {StudyBody} body */
  constructor(parent, body) {
    this.body = body;
    this.values = body.variables.map((_, variable) => valuesOf(body, variable));
    /** @param {number} variable */
    const merit = (variable) => this.values[variable].length * (body.amounts[variable] ? 1000 : 1);
    this.along = d3.range(this.values.length).sort((a, b) => merit(b) - merit(a))[0];
    this.across = -1;
    this.held = [...(body.points.find((point) => point.isAnswer) || body.points[0]).values];
    this.isNear = true;
    /**
     * Until the reader says otherwise, a figure gets a log scale if its goal would be lost at the foot of the chart.
     * @type {boolean | null}
     */
    this.isLog = null;
    this.figures = body.columns.slice(0, 6);
    this.toolbar = addHtml(parent, 'div', { class: 'toolbar' });
    this.charts = addHtml(parent, 'div', { class: 'charts' });
    this.build('');
  }

  /** @param {string} focused The name of the control to leave the keyboard in. */
  build(focused) {
    const { body, toolbar } = this;
    const others = d3.range(this.values.length).filter((variable) => variable !== this.along);
    const few = others.filter((variable) => this.values[variable].length <= MOST_CURVES);
    this.across = few.includes(this.across) ? this.across : [-1, ...few][few.length];
    /**
     * @param {string} label @param {string[]} choices @param {number} chosen @param {(choice: number) => void} change
     */
    const offer = (label, choices, chosen, change) => {
      if (choices.length > 1) {
        addSelect(toolbar, label, choices, chosen, (choice) => {
          change(choice);
          this.build(label);
        });
      }
    };
    toolbar.replaceChildren();
    const figures = distinct([...body.columns, ...body.points.flatMap((point) => Object.keys(point.figures))]);
    offer('First chart', figures.map(labelOf), figures.indexOf(this.figures[0]), (choice) => {
      this.figures = distinct([figures[choice], ...body.columns]).slice(0, 6);
    });
    offer('Along', body.variables, this.along, (choice) => (this.along = choice));
    offer(
      'Curves by',
      few.map((variable) => body.variables[variable]),
      few.indexOf(this.across),
      (choice) => (this.across = few[choice]),
    );
    for (const variable of others.filter((each) => each !== this.across)) {
      const values = this.values[variable];
      offer(
        `At ${body.variables[variable]}`,
        values,
        values.indexOf(this.held[variable]),
        (choice) => (this.held[variable] = values[choice]),
      );
    }
    const { near } = this.inView();
    if (near) {
      addCheckbox(toolbar, 'Only near the goal', this.isNear, (isOn) => {
        this.isNear = isOn;
        this.build('Only near the goal');
      });
    }
    const hasLog = this.figures.some((figure) => this.plot(figure).y.isLog);
    addCheckbox(toolbar, 'Log scale', this.isLog === null ? hasLog : this.isLog, (isOn) => {
      this.isLog = isOn;
      this.build('Log scale');
    });
    toolbar.querySelectorAll('select, input').forEach((control) => {
      if (control instanceof HTMLElement && control.getAttribute('name') === focused) {
        control.focus();
      }
    });
    this.charts.replaceChildren();
    const charts = this.figures.map(
      (figure) => new Chart(this.charts, labelOf(figure), (chart, width) => drawPlot(chart, width, this.plot(figure))),
    );
    charts.forEach((chart) => chart.render());
  }

  /** The points of each curve, and the values along the axis that decide if those need more room. */
  inView() {
    const { body, along, across } = this;
    const held = d3.range(this.values.length).filter((variable) => variable !== along && variable !== across);
    const points = body.points.filter(({ values }) => held.every((each) => values[each] === this.held[each]));
    /** @param {string} value */
    const curveAt = (value) => points.filter(({ values }) => values[across] === value);
    const curves = across < 0 ? [points] : this.values[across].map(curveAt);
    const whole = variableAxis('', this.values[along], body.amounts[along]);
    const near = body.goals.length > 0 ? decidingValues(curves, along, this.values[along], whole) : null;
    return { held, curves, near };
  }

  /** @param {string} figure @returns {Plot} */
  plot(figure) {
    const { body, along, across } = this;
    const { held, curves, near } = this.inView();
    const values = (this.isNear && near) || this.values[along];
    const where = held.map((variable) => `${body.variables[variable]}=${this.held[variable]}`);
    const label =
      body.variables[along] +
      (where.length > 0 ? `, at ${where.join(', ')}` : '') +
      (values === near ? `: ${values.length} of ${counted(this.values[along].length, 'value')}` : '');
    const { axis, places, isAmount } = variableAxis(label, values, body.amounts[along]);
    const unit = unitOf(figure);
    const shown = new Set(values);
    /** @type {Series[]} */
    const series = curves.map((points, style) => {
      // Without a line to follow, the curves' points stand side by side.
      const shift = isAmount ? 0 : ((style - (curves.length - 1) / 2) * 0.5) / curves.length;
      const own = points
        .filter((point) => point.figures[figure] && shown.has(point.values[along]))
        .map((point) => plotted(body, point, figure, unit, (places.get(point.values[along]) || 0) + shift));
      return {
        name: across < 0 ? '' : `${body.variables[across]}=${this.values[across][style]}`,
        style,
        points: own.sort((a, b) => a.x - b.x),
        marks: 'solid',
        line: isAmount ? 'straight' : undefined,
      };
    });
    const rules = goalRules(body, figure, unit);
    const most = d3.max(series, ({ points }) => d3.max(points, (point) => point.y) || 0) || 0;
    const wantsLog = this.isLog === null ? rules.some((rule) => isDwarfed(rule.y, most)) : this.isLog;
    return {
      x: axis,
      y: figureAxis(figure, wantsLog && most > 0),
      series,
      rules,
      ring: answerLabel(body),
      hollow: 'does not count',
    };
  }
}

/** @param {number} deciding @param {number} most */
function isDwarfed(deciding, most) {
  return deciding > 0 && most > MOST_TIMES_THE_DECIDING * deciding;
}

/** @param {string} figure @param {boolean} isLog @returns {Axis} */
function figureAxis(figure, isLog) {
  return { label: withUnit(labelOf(figure), unitOf(figure)) + (isLog ? ', log scale' : ''), isLog };
}

/**
 * Every configuration by its two figures.
 * @param {StudyBody} body @param {[string, string]} trade @returns {Plot}
 */
function frontPlot(body, [objective, traded]) {
  const points = body.points.filter(({ figures }) => figures[objective] && figures[traded]);
  const [xUnit, yUnit] = [unitOf(objective), unitOf(traded)];
  const chosen = points.find((point) => point.isAnswer || point.isNearest);
  /** @param {string} figure */
  const dwarfsAnswer = (figure) =>
    isDwarfed(chosen ? meanOf(chosen.figures, figure) : 0, d3.max(points, (each) => meanOf(each.figures, figure)) || 0);
  /** @param {(point: StudyPoint) => unknown} test */
  const those = (test) =>
    points
      .filter(test)
      .map((point) => plotted(body, point, traded, yUnit, meanOf(point.figures, objective) / xUnit.size))
      .sort((a, b) => a.x - b.x);
  const hasGoals = body.goals.length > 0;
  /** @type {Series[]} */
  const series = [
    {
      name: 'front: none is better in both',
      style: 2,
      line: 'steps',
      points: those((point) => point.isOnFront).map((point) => ({ ...point, isRinged: false })),
    },
    {
      name: hasGoals ? 'misses a goal' : 'does not count',
      style: 1,
      marks: 'hollow',
      points: those((point) => !point.meets),
    },
    {
      name: hasGoals ? 'meets the goals' : 'configuration',
      style: 0,
      marks: 'solid',
      points: those((point) => point.meets),
    },
  ];
  return {
    x: figureAxis(objective, dwarfsAnswer(objective) && points.every(({ figures }) => meanOf(figures, objective) > 0)),
    y: figureAxis(traded, dwarfsAnswer(traded)),
    series: series.filter((each) => each.points.length > 0),
    rules: goalRules(body, traded, yUnit),
    ring: answerLabel(body),
  };
}
