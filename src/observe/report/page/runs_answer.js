// The answer of `run` and `compare`, in one sentence.
'use strict';

/**
 * Under arrivals, the makespan tells little more than when the last job came.
 * @param {Scenario} scenario
 */
function tellingFigure(scenario) {
  return scenario.arrivals || scenario.workload ? 'mean_turnaround' : 'makespan';
}

/**
 * From the best on.
 * @param {RunsBody} body
 */
function ranked({ scenario, variants }) {
  const figure = tellingFigure(scenario);
  return [...variants].sort((a, b) => meanOf(a.figures, figure) - meanOf(b.figures, figure));
}

/** @param {RunsBody} body @param {Variant} variant @param {Variant} baseline */
function percentOver(body, variant, baseline) {
  return variant.percentOver[tellingFigure(body.scenario)][body.variants.indexOf(baseline)];
}

/** @param {Estimate | null | undefined} change */
function isWithinNoise(change) {
  return Boolean(change && change[1] && change[1] >= change[0]);
}

/** @param {Variant[]} variants */
function namesText(variants) {
  const names = variants.map((variant) => variant.name);
  return listed(names.length > 3 ? [...names.slice(0, 2), `${names.length - 2} others`] : names);
}

/** @param {RunsBody} body @param {Figures} figures @param {number} cores */
function runAnswer({ scenario }, figures, cores) {
  /** @param {string} figure */
  const text = (figure) => figureText(figure, figures[figure]);
  const busy = `${text('utilization')} of ${counted(cores, 'core')} busy`;
  if (tellingFigure(scenario) === 'makespan') {
    const [tasks, bound] = [meanOf(figures, 'tasks'), meanOf(figures, 'lower_bound')];
    const ratio = bound > 0 ? numberText(meanOf(figures, 'makespan') / bound) : '';
    const versus = ratio && (ratio === '1' ? ', about the lower bound' : `, ${ratio} times the lower bound`);
    return `${counted(tasks, 'task')} ${tasks === 1 ? 'takes' : 'take'} ${text('makespan')}${versus}, with ${busy}.`;
  }
  const lost = meanOf(figures, 'failed') + meanOf(figures, 'rejected');
  const losses = lost > 0 ? `; ${counted(lost, 'job')} could not be done` : '';
  const jobs = meanOf(figures, 'measured');
  if (jobs === 0) {
    return `No job was completed and measured${losses}.`;
  }
  const waits = `the mean wait is ${text('mean_wait')} and 95% wait at most ${text('p95_wait')}`;
  return `Over ${counted(jobs, 'job')}, ${waits}, with ${busy}${losses}.`;
}

/** @param {RunsBody} body */
function comparisonAnswer(body) {
  const figure = tellingFigure(body.scenario);
  const order = ranked(body);
  const least = meanOf(order[0].figures, figure);
  const winners = order.filter((variant) => meanOf(variant.figures, figure) <= least * (1 + 1e-9));
  const losers = order.slice(winners.length);
  const value = figureText(figure, [least, null]);
  const subject = namesText(winners);
  const verb = winners.length === 1 ? 'has' : 'have';
  if (losers.length === 0) {
    return `${subject} ${verb} ${winners.length === 1 ? 'a' : 'the same'} ${nounOf(figure)} of ${value}.`;
  }
  const behind = distinct([losers[0], losers[losers.length - 1]]).map((variant, i) => {
    const change = percentOver(body, variant, order[0]);
    const percent = change ? change[0] : NaN;
    const amount =
      percent > 0
        ? `${numberText(percent, percent < 10 ? 2 : 3)}% longer`
        : figureText(figure, variant.figures[figure]);
    const doubt = isWithinNoise(change) ? ' (within the noise)' : '';
    return `${variant.name}${i === 0 ? ' takes' : ''} ${amount}${doubt}`;
  });
  return `${subject} ${verb} the shortest ${nounOf(figure)}, ${value}; ${behind.join(', and ')}.${lossCaveat(order)}`;
}

/**
 * Figures leave out the jobs that are lost, which can put a variant ahead.
 * @param {Variant[]} order From the best on.
 */
function lossCaveat(order) {
  const losses = order.map(({ figures }) => meanOf(figures, 'failed') + meanOf(figures, 'rejected'));
  const fewest = losses.indexOf(Math.min(...losses));
  const more = counted(losses[0] - losses[fewest], 'more job');
  return fewest > 0 ? ` But ${order[0].name} loses ${more} than ${order[fewest].name}, so that is no fair win.` : '';
}

/** @param {RunsBody} body @param {boolean} compares */
function runsSubject({ scenario, variants }, compares) {
  const work = [scenario.workflow || scenario.arrivals, scenario.workload].filter(Boolean).join(' and ');
  const replications = compares ? Number(scenario.replications) : 1;
  const details = [
    `${work} on ${scenario.platform}`,
    compares && variesModes(variants) ? '' : `mode ${variants[0].mode}`,
    scenario.scheduler && (!compares || variesModes(variants)) ? `scheduler ${scenario.scheduler}` : '',
    scenario.speculation === 'none' ? '' : `speculation ${scenario.speculation}`,
    scenario.dynamics ? `dynamics ${scenario.dynamics}` : '',
    ...['control', 'placement', 'execution', 'summary', 'storage', 'system'].map((key) =>
      scenario[key] ? `${key} ${scenario[key]}` : '',
    ),
    replications > 1 ? `${replications} replications from seed ${scenario.seed}` : `seed ${scenario.seed}`,
  ];
  return details.filter(Boolean).join(' · ');
}

/**
 * Otherwise the variants are schedulers.
 * @param {Variant[]} variants
 */
function variesModes(variants) {
  return variants.every((variant) => variant.name === variant.mode);
}
