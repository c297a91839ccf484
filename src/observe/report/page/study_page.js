// The page of `sweep` and `merge`.
'use strict';

const MOST_POINT_ROWS = 500;
const MOST_TIES_NAMED = 5;

/** @param {StudyBody} body */
function goalsText(body) {
  return listed(body.goals.map((goal) => goal.words));
}

/**
 * The end of a headline; empty if no run failed.
 * @param {StudyBody} body
 */
function failuresClause({ points }) {
  const failed = points.filter((point) => point.failures > 0);
  if (failed.length === 0) {
    return '';
  }
  const which = failed.every((point) => point.runs === 0) ? 'every run' : 'some runs';
  const where = `${numberText(failed.length)} of ${counted(points.length, 'point')}`;
  return `; ${which} failed${points.length > 1 ? ` at ${where}` : ''}`;
}

/**
 * A goal's figure takes the unit that the goal is written in.
 * @param {StudyBody} body
 */
function settleStudyUnits({ goals, points }) {
  /** @type {Record<string, Unit | undefined>} */
  const written = { s: timeUnit(1), m: timeUnit(1000), h: timeUnit(7200), d: timeUnit(Infinity) };
  for (const { figure, text, limit } of goals) {
    const letter = (/[\d.] *([smhd])$/.exec(text) || [])[1];
    if (limit > 0) {
      PAGE_UNITS.set(leaderOf(figure), written[letter] || unitOf(figure, limit));
    }
  }
  settleUnits(points.map((point) => point.figures));
}

/**
 * Those that the best point does not beat, the nearest first.
 * @param {StudyBody} body
 */
function tiesOf({ points, best }) {
  const ties = points.filter(({ standing }, i) => best && i !== best.point && standing && !standing.isBeaten);
  return ties.sort((a, b) => meanOf(a.figures, best ? best.figure : '') - meanOf(b.figures, best ? best.figure : ''));
}

/**
 * Names the best point and those that tie with it.
 * @param {Element} main @param {StudyBody} body
 */
function addBestPoint(main, body) {
  const { best, points } = body;
  if (!best) {
    return;
  }
  const point = points[best.point];
  const ties = tiesOf(body);
  const labels = ties.slice(0, MOST_TIES_NAMED).map((tie) => pointLabel(body, tie));
  const more = ties.length > labels.length ? `; and ${numberText(ties.length - labels.length)} more` : '';
  const sentences = [
    `The least ${nounOf(best.figure)}${body.goals.length > 0 ? ' that meets the goals' : ''} is ` +
      `${figureText(best.figure, point.figures[best.figure])}, at ${pointLabel(body, point)}` +
      `${point.loss ? `, which ${point.loss}` : ''}.`,
    ties.length > 0 ? `Tied with it: ${labels.join('; ')}${more}.` : '',
    best.mayBeChance ? 'With one replication, that may be chance.' : '',
  ];
  addHtml(main, 'p', { class: 'lead' }, sentences.filter(Boolean).join(' '));
}

/**
 * The end of a headline; empty if every point counts.
 * @param {StudyBody} body
 */
function leftOutClause({ points }) {
  const leftOut = points.filter((point) => point.isLeftOut);
  const reasons = distinct(leftOut.map((point) => (point.loss ? 'losing jobs' : 'measuring no job')));
  const verb = leftOut.length === 1 ? 'is' : 'are';
  return leftOut.length > 0 ? `; ${counted(leftOut.length, 'point')} ${verb} left out for ${reasons.join(' or ')}` : '';
}

/** @param {StudyBody} body */
function sweepAnswer(body) {
  const figure = body.columns[0];
  const points = body.points.filter((point) => point.figures[figure] && !point.isLeftOut);
  if (points.length === 0) {
    return `No run gave a value for the ${nounOf(figure)}${leftOutClause(body)}`;
  }
  points.sort((a, b) => meanOf(a.figures, figure) - meanOf(b.figures, figure));
  const [least, most] = [points[0], points[points.length - 1]];
  /** @param {StudyPoint} point */
  const at = (point) => {
    const mean = meanOf(point.figures, figure);
    const isBest = body.best && body.best.figure === figure && body.points[body.best.point] === point;
    const equals = points.filter((other) => other !== point && meanOf(other.figures, figure) === mean);
    const ties = (isBest ? tiesOf(body) : equals).length;
    const others = ties > 0 ? `, tied with ${counted(ties, 'other')}` : '';
    return `${figureText(figure, [mean, null])} (${pointLabel(body, point)}${others})`;
  };
  const met = body.points.filter((point) => point.meets).length;
  const goals =
    body.goals.length > 0
      ? `; at ${numberText(met)} of ${counted(body.points.length, 'point')}, ${goalsText(body)}`
      : '';
  if (meanOf(least.figures, figure) === meanOf(most.figures, figure)) {
    let where = points.length > 1 ? ' at every point' : '';
    if (points.length < body.points.length) {
      const several = `the ${counted(points.length, 'point')} ${leftOutClause(body) ? 'that count' : 'with a value'}`;
      where = ` at ${points.length > 1 ? several : pointLabel(body, least)}`;
    }
    return `${labelOf(figure)} is ${figureText(figure, least.figures[figure])}${where}${goals}${leftOutClause(body)}`;
  }
  return `${labelOf(figure)} ranges from ${at(least)} to ${at(most)}${goals}${leftOutClause(body)}`;
}

/** @param {StudyBody} body */
function inOrderOfValues(body) {
  const ranks = body.variables.map((_, variable) => new Map(valuesOf(body, variable).map((value, i) => [value, i])));
  /** @param {StudyPoint} point @param {number} variable */
  const rank = (point, variable) => ranks[variable].get(point.values[variable]) || 0;
  return [...body.points].sort((a, b) => ranks.map((_, each) => rank(a, each) - rank(b, each)).find(Boolean) || 0);
}

/** @param {Element} main @param {StudyBody} body */
function addPointsTable(main, body) {
  const best = body.best && body.points[body.best.point];
  const ties = new Set(tiesOf(body));
  const points = inOrderOfValues(body).filter((point, i) => i < MOST_POINT_ROWS || point === best);
  const hasBaseline = body.baseline !== undefined && body.points.length > 1;
  const notes = [
    hasBaseline ? `The change is in the ${nounOf(body.columns[0])}, seed by seed, from ${body.baseline}.` : '',
    best ? `A lead of up to ${body.tiePercent}%, or one that chance could explain, is a tie.` : '',
    points.length < body.points.length ? `These are the first ${MOST_POINT_ROWS}; --json gives all.` : '',
  ];
  const columns = body.columns.map((figure) =>
    figureCells(
      figure,
      points.map((point) => point.figures[figure]),
    ),
  );
  if (hasBaseline) {
    columns.splice(1, 0, [
      'Change',
      ...points.map((point) => (point.isBaseline ? 'baseline' : changeText(point.change))),
    ]);
  }
  columns.unshift([
    'Runs',
    ...points.map((point) => numberText(point.runs) + (point.failures > 0 ? ` (${point.failures} failed)` : '')),
  ]);
  const verdicts = points.map((point) => {
    const place = point === best ? 'best' : ties.has(point) ? 'tied' : '';
    return [verdictOf(body, point), place].filter(Boolean).join(': ');
  });
  const hasVerdicts = verdicts.some(Boolean);
  if (hasVerdicts) {
    columns.push(['Verdict', ...verdicts]);
  }
  const rows = (hasVerdicts ? addVerdictTable : addTable)(
    addSection(main, 'Points', notes.join(' ').trim()),
    [...body.variables, ...columns.map((cells) => cells[0])],
    points.map((point, row) => [...point.values, ...columns.map((cells) => cells[row + 1])]),
    body.variables.length,
  );
  rows.forEach((row, i) => {
    row.classList.toggle('answer', points[i] === best);
    row.classList.toggle('tied', ties.has(points[i]));
  });
}

/** @param {Element} main @param {StudyBody} body @param {AddHeader} addHeader */
function addStudyPage(main, body, addHeader) {
  const { scenario, points } = body;
  Object.assign(FIGURES, body.askedFigures);
  settleStudyUnits(body);
  const work = [scenario.workflow || scenario.arrivals, scenario.workload].filter(Boolean).join(' and ');
  const runs = `${counted(
    d3.sum(points, (point) => point.runs + point.failures),
    'run',
  )} of ${counted(points.length, 'point')}`;
  const map = body.map && new WinnerMap(body, body.map);
  const answer = map ? map.answer() : sweepAnswer(body);
  addHeader(`${answer}${failuresClause(body)}.`, (work ? `${work} on ${scenario.platform} · ` : '') + runs);
  addBestPoint(main, body);
  if (map) {
    map.addTo(main);
  }
  let note = '';
  if (points.some((point) => point.runs > 1)) {
    const often = points.some((point) => point.runs >= 10) ? '9 of 10' : 'all the';
    const where = body.areLikeMonths ? `in ${often} like months` : 'at the interval’s worse end';
    note = `Means with 95% intervals${body.goals.length > 0 ? `; a goal must hold ${where}` : ''}.`;
  }
  if (body.variables.length > 0 && points.some((point) => point.runs > 0)) {
    new StudyCurves(addSection(main, 'Curves', note), body);
  }
  addPointsTable(main, body);
}
