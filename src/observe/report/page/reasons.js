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
  ['Transfers', 'in waiting for data and messages'],
  ['Orders', 'in waiting for the agents’ orders'],
  ['Failures and stragglers', 'in failures, stragglers and new plans'],
];
const WORK_PART = 1;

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

/** @param {Element} main @param {RunsBody} body */
function addModeMeanings(main, body) {
  const note =
    'The hosts that run tasks are slaves. Each cluster of them has a submaster, and one master is above all. ' +
    'A mode says what the master knows when it places a task.';
  const list = ranked(body).map(({ name }) => [name, MODE_MEANINGS[name] || '']);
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
function placesText({ clusters, running }) {
  const shares = clusters.map(([name, time]) => `${name} (${numberText((100 * time) / running, 2)}%)`);
  const isAll = d3.sum(clusters, ([, time]) => time) > 0.995 * running;
  return running > 0 ? listed(isAll ? shares : [...shares, 'others']) : '–';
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
    return `${loser.name} ends ${spanText(-gap)} sooner than ${winner.name} here, and loses on other replications.`;
  }
  const part = gaps.indexOf(Math.max(...gaps));
  const hosts =
    part === WORK_PART && own.speed < 0.99 * best.speed
      ? ` They ran on slower hosts: ${speedText(own.speed)} on average, against ${speedText(best.speed)}.`
      : '';
  const saved = gaps[part] > 1.01 * gap ? ' It makes up some of that elsewhere.' : '';
  return (
    `${loser.name} ends ${spanText(gap)} later than ${winner.name}. It loses the most, ${spanText(gaps[part])}, ` +
    `${PATH_PARTS[part][1]}.${hosts}${saved}`
  );
}

/** @param {Element} section @param {Schedule[]} schedules The winner first. */
function addPathReasons(section, schedules) {
  const list = addHtml(section, 'ul', { class: 'reasons' });
  schedules.slice(1).forEach((loser) => addHtml(list, 'li', {}, pathReason(loser, schedules[0])));
  const paths = schedules.map(({ data }) => data.path);
  const parts = d3.range(PATH_PARTS.length).filter((part) => paths.some((path) => path.parts[part] > 0));
  const unit = unitOf('makespan');
  const timeCell = instantFormat(d3.max(paths, (path) => d3.sum(path.parts)) || 0, unit);
  addTable(
    section,
    ['Path of', 'Ran in', ...parts.map((part) => withUnit(PATH_PARTS[part][0], unit)), 'Hosts of needed tasks'],
    paths.map((path, i) => [
      schedules[i].name,
      placesText(path),
      ...parts.map((part) => timeCell(path.parts[part])),
      path.speed > 0 ? speedText(path.speed) : '–',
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

/** @param {Element} section @param {Variant[]} variants The winner first. @param {Schedule[]} schedules Likewise. */
function addTurnaroundReasons(section, variants, schedules) {
  /** @param {Variant} variant @param {string} figure */
  const gapIn = (variant, figure) => meanOf(variant.figures, figure) - meanOf(variants[0].figures, figure);
  /** @param {number} gap */
  const amount = (gap) => `${figureText('mean_turnaround', [Math.abs(gap), null])} ${gap < 0 ? 'less' : 'more'}`;
  const list = addHtml(section, 'ul', { class: 'reasons' });
  for (const variant of variants.slice(1)) {
    const [gap, wait] = [gapIn(variant, 'mean_turnaround'), gapIn(variant, 'mean_wait')];
    const rest = Math.abs(gap - wait) < 1e-6 * Math.abs(gap) ? 'the same time' : amount(gap - wait);
    const text =
      gap <= 1e-9 * meanOf(variant.figures, 'mean_turnaround')
        ? `The mean job takes as long under ${variant.name} as under ${variants[0].name}.`
        : `The mean job takes ${amount(gap)} under ${variant.name} than under ${variants[0].name}: ` +
          `${amount(wait)} before it starts, and ${rest} from then on.`;
    addHtml(list, 'li', {}, text);
  }
  addTable(
    section,
    ['First replication of', 'Least and most busy cluster', 'Idle cores during a wait', 'Most waiting at once'],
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
  const title = `Why ${order[0].name} is ahead`;
  if (figure !== 'makespan') {
    addTurnaroundReasons(addSection(main, title), order, inOrder);
    return;
  }
  const which = Number(body.scenario.replications) > 1 ? ' These are the paths of the first replication.' : '';
  const note = `The critical path is the chain of tasks that ends last. Its parts add up to the makespan.${which}`;
  addPathReasons(addSection(main, title, note), inOrder);
}
