// What the modes of a comparison mean, and why one won.
'use strict';

/**
 * By the enum PathPart: a column's heading, and the end of "the largest part is".
 * @type {[string, string][]}
 */
const PATH_PARTS = [
  ['Before its job came', 'before the first job of its critical path came'],
  ['Running needed tasks', 'in running the tasks whose results it needed'],
  ['Waiting for cores', 'in waiting for cores that other tasks held'],
  ['Transfers', 'in waiting for data'],
  ['Orders', 'in waiting for the master’s or a submaster’s orders'],
  ['Failures and stragglers', 'in failures, stragglers and new plans'],
  ['Reading and writing', 'in reading and writing files'],
  ['Slowed hosts', 'on hosts that had slowed down'],
];
// Those in which hosts compute.
const COMPUTING_PARTS = [1, 2];

/**
 * These hold for plans and queues alike.
 * @type {Record<string, string | undefined>}
 */
const MODE_MEANINGS = {
  flat: 'There are no submasters. The master knows every core, and chooses one itself.',
  hierarchical: 'The master knows each cluster’s summed speed and number of cores, and chooses only the cluster.',
  'hierarchical-eft': 'The master hears when each cluster has cores free, and chooses only the cluster.',
  'sum-only': 'The master knows only each cluster’s summed speed, and takes the cluster for one fast processor.',
  'no-slave-info': 'The master knows nothing of the slaves, and takes each submaster for one processor.',
  delegated: 'The master hands whole groups of tasks to the submasters, which schedule them on their own.',
};

/**
 * Under HEFT, modes also differ in how a submaster chooses a core.
 * @param {Scenario} scenario @param {Variant} variant
 */
function placementText(scenario, { name }) {
  if (name === 'flat' || scenario.scheduler !== 'heft' || scenario.execution === 'greedy') {
    return '';
  }
  const usual = ['hierarchical-eft', 'delegated'].includes(name) ? 'earliest-finish' : 'least-load';
  return (scenario.placement || usual) === 'least-load'
    ? ' A submaster gives a task to the core with the least load.'
    : ' A submaster gives a task to the core that would finish it first.';
}

/** @param {Element} main @param {RunsBody} body */
function addModeMeanings(main, body) {
  const note =
    'The hosts that run tasks are slaves. Each cluster of them has a submaster, and one master is above all. ' +
    'A mode says what the master knows when it places a task.';
  const list = ranked(body).map((variant) => [
    variant.name,
    (MODE_MEANINGS[variant.name] || '') + placementText(body.scenario, variant),
  ]);
  addPairs(addSection(main, 'What the modes mean', note), list, 'pairs meanings');
}

/** @param {number} speed */
function speedText(speed) {
  return d3.format('.3~s')(speed).replace(/[\d.]+/, '$&\u00a0') + 'flop/s';
}

/**
 * "c4 (61%) and c1 (22%)".
 * @param {ScheduleData['path']} path
 */
function placesText({ places, running }) {
  const shares = places.map(([name, time]) => `${name} (${numberText((100 * time) / running, 2)}%)`);
  const isAll = d3.sum(places, ([, time]) => time) > 0.995 * running;
  return running > 0 ? listed(isAll ? shares : [...shares, 'others']) : '–';
}

/**
 * A sentence if the replications do not tell a variant from the winner.
 * @param {RunsBody} body @param {Variant} variant @param {Variant} winner
 */
function noiseCaveat(body, variant, winner) {
  const change = percentOver(body, variant, winner);
  return isWithinNoise(change) ? ' Over all replications, the gap is within the noise.' : '';
}

/** @param {Schedule} loser @param {Schedule} winner */
function pathReason(loser, winner) {
  const [own, best] = [loser.data.path, winner.data.path];
  const gaps = own.parts.map((time, part) => time - best.parts[part]);
  const gap = d3.sum(gaps);
  if (Math.abs(gap) <= 1e-9 * d3.sum(best.parts)) {
    return `${loser.name} ends at the same time as ${winner.name}.`;
  }
  if (gap < 0) {
    return `${loser.name} ends ${spanText(-gap)} sooner than ${winner.name} in this replication, but not on average.`;
  }
  const [part, next] = d3.range(gaps.length).sort((a, b) => gaps[b] - gaps[a]);
  const named = gaps[next] > gaps[part] / 3 ? [part, next] : [part];
  const more = named.length > 1 ? `, and ${spanText(gaps[next])} ${PATH_PARTS[next][1]}` : '';
  const hosts =
    named.some((each) => COMPUTING_PARTS.includes(each)) && own.speed > 0 && own.speed < 0.99 * best.speed
      ? ` Its path ran in ${placesText(own)}, on slower hosts: ${speedText(own.speed)} on average, against ` +
        `${speedText(best.speed)}.`
      : '';
  const saved = d3.sum(named, (each) => gaps[each]) > 1.01 * gap ? ' It makes up some of that elsewhere.' : '';
  return (
    `${loser.name} ends ${spanText(gap)} later than ${winner.name}. It loses the most, ${spanText(gaps[part])}, ` +
    `${PATH_PARTS[part][1]}${more}.${saved}${hosts}`
  );
}

/** @param {Element} section @param {Schedule[]} schedules The winner first. */
function addPathTable(section, schedules) {
  const paths = schedules.map(({ data }) => data.path);
  const unit = unitOf('makespan');
  const timeCell = instantFormat(d3.max(paths, (path) => d3.sum(path.parts)) || 0, unit);
  const parts = d3
    .range(PATH_PARTS.length)
    .filter((part) => paths.some((path) => /[1-9]/.test(timeCell(path.parts[part]))));
  const speeds = paths.map((path) => (path.speed > 0 ? speedText(path.speed) : '–'));
  const showsSpeeds = distinct(speeds).length > 1;
  addTable(
    section,
    [
      'Path of',
      'Where it ran',
      ...parts.map((part) => withUnit(PATH_PARTS[part][0], unit)),
      ...(showsSpeeds ? ['Mean speed of its hosts'] : []),
    ],
    paths.map((path, i) => [
      schedules[i].name,
      placesText(path),
      ...parts.map((part) => timeCell(path.parts[part])),
      ...(showsSpeeds ? [speeds[i]] : []),
    ]),
    2,
  );
}

/**
 * The share of all cores that a waiting job sees idle, on average.
 * @param {Schedule} schedule
 */
function idleText({ data, busy }) {
  const waiting = busy.map((_, step) => d3.sum(data.queues, (queue) => queue.means[step] || 0));
  const idle = d3.sum(busy.map((cores, step) => waiting[step] * (1 - cores / data.cores)));
  return d3.sum(waiting) > 0 ? `about ${Math.round(Math.max(0, (100 * idle) / d3.sum(waiting)))}%` : '–';
}

/**
 * "c0 61% and c1 67%": the least and the most busy.
 * @param {Schedule} schedule
 */
function balanceText({ data }) {
  const loads = data.bands.map((band) => ({
    name: band.name,
    share: d3.sum(band.busy, (series) => d3.sum(series)) / data.steps / band.cores,
  }));
  loads.sort((a, b) => a.share - b.share);
  return listed(distinct([loads[0], loads[loads.length - 1]]).map((load) => `${load.name} ${percentText(load.share)}`));
}

/** @param {Variant} variant @param {Variant} winner */
function turnaroundReason(variant, winner) {
  /** @param {string} figure */
  const gapIn = (figure) => meanOf(variant.figures, figure) - meanOf(winner.figures, figure);
  /** @param {number} gap */
  const amount = (gap) => `${figureText('mean_turnaround', [Math.abs(gap), null])} ${gap < 0 ? 'less' : 'more'}`;
  const [gap, wait] = [gapIn('mean_turnaround'), gapIn('mean_wait')];
  /** @param {number} part */
  const partText = (part) => (Math.abs(part) < 1e-6 * gap ? 'the same time' : amount(part));
  return (
    `The mean job takes ${amount(gap)} under ${variant.name} than under ${winner.name}: ` +
    `${partText(wait)} before it starts, and ${partText(gap - wait)} from then on.`
  );
}

/** @param {Element} section @param {Schedule[]} schedules The winner first. */
function addLoadTable(section, schedules) {
  addTable(
    section,
    ['First replication of', 'Least and most busy cluster', 'Cores idle while work waited', 'Most waiting at once'],
    schedules.map((schedule) => [
      schedule.name,
      balanceText(schedule),
      idleText(schedule),
      listed(schedule.data.queues.map(({ noun, peaks }) => counted(d3.max(peaks) || 0, noun))),
    ]),
    2,
  );
}

/** @param {Element} main @param {RunsBody} body @param {Schedule[]} schedules */
function addReasons(main, body, schedules) {
  const order = ranked(body);
  const figure = tellingFigure(body.scenario);
  const [least, most] = [order[0], order[order.length - 1]].map((variant) => meanOf(variant.figures, figure));
  if (most <= least * (1 + 1e-9) || schedules.some(({ data }) => data.attempts === 0)) {
    return;
  }
  const inOrder = order.map((variant) => schedules[body.variants.indexOf(variant)]);
  const winners = order.filter((variant) => meanOf(variant.figures, figure) <= least * (1 + 1e-9));
  const title = `Why ${namesText(winners)} ${winners.length > 1 ? 'are' : 'is'} ahead`;
  const which = Number(body.scenario.replications) > 1 ? ' These are the paths of the first replication.' : '';
  const note = `The critical path is the chain of tasks that ends last. Its parts add up to the makespan.${which}`;
  const byPath = figure === 'makespan';
  const section = addSection(main, title, byPath ? note : '');
  const list = addHtml(section, 'ul', { class: 'reasons' });
  for (let i = winners.length; i < order.length; ++i) {
    const reason = byPath ? pathReason(inOrder[i], inOrder[0]) : turnaroundReason(order[i], order[0]);
    addHtml(list, 'li', {}, reason + noiseCaveat(body, order[i], order[0]));
  }
  (byPath ? addPathTable : addLoadTable)(section, inOrder);
}
