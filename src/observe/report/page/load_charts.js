// Busy cores and waiting work, over the time that the Gantt chart has in view.
'use strict';

/**
 * @typedef {object} Load
 * @property {string} title
 * @property {Axis} axis
 * @property {(schedule: Schedule, most: number) => Level[]} levels At about `most` levels.
 */

/** @param {Element} parent @param {Gantt} gantt @param {Load} load */
function addLoadChart(parent, gantt, { title, axis: y, levels }) {
  /** @param {Chart} chart @param {number} width */
  const draw = (chart, width) => {
    const { unit, axis } = gantt.timeAxis();
    const series = gantt.shown.map((schedule) => {
      const spans = levels(schedule, width / (gantt.shown.length > 1 ? 4 : 2));
      const points = spans.map(({ from, to, value, mean }) => {
        const amount = mean === undefined ? numberText(value) : `up to ${numberText(value)}, mean ${numberText(mean)}`;
        const tip = () => ({
          title: schedule.name,
          rows: [
            ['Time', stretchText(from, to, unit)],
            [y.label, amount],
          ],
        });
        return { x: from / unit.size, y: value, tip };
      });
      const last = points[points.length - 1];
      if (last) {
        const end = spans[spans.length - 1].to;
        points.push({ ...last, x: end / unit.size, y: end < gantt.time.to - gantt.time.length / 1000 ? 0 : last.y });
      }
      const name = gantt.all.length > 1 ? schedule.name : '';
      return {
        name,
        style: schedule.style,
        points,
        line: /** @type {const} */ ('steps'),
        isFilled: gantt.shown.length === 1,
      };
    });
    const { left } = gantt.marginFor(
      width,
      gantt.panels.some((panel) => panel.visible),
    );
    return drawPlot(chart, width, { x: axis, y, series, left, height: gantt.all.length > 1 ? 170 : 130 });
  };
  gantt.followers.push(new Chart(parent, title, draw));
}

/**
 * Says how the chart's peak and the figure longest_queue differ.
 * @param {Queue[]} queues @param {Figures} figures
 */
function queueNote(queues, figures) {
  const peaks = queues.map(({ noun, peaks: all }) => counted(d3.max(all) || 0, noun));
  const longest = meanOf(figures, 'longest_queue');
  const noun = queues.length > 1 ? 'tasks and jobs' : `${queues[0].noun}${longest === 1 ? '' : 's'}`;
  const single =
    ` The figure “Longest single queue” is ${numberText(longest)} ${noun}. It is for one queue alone, and it also ` +
    'counts those that start the moment they join it.';
  const differs = longest > 0 && (queues.length > 1 || longest !== d3.max(queues[0].peaks));
  return `On the whole platform, the most that wait at one time is ${listed(peaks)}.${differs ? single : ''}`;
}

/** @param {Element} parent @param {Gantt} gantt @param {Figures} figures Of the first schedule. */
function addLoadCharts(parent, gantt, figures) {
  addLoadChart(parent, gantt, {
    title: 'Utilization',
    axis: { label: 'Busy cores (%)' },
    levels: (schedule, most) =>
      schedule
        .busyLevels(gantt.time.from, gantt.time.to, most)
        .map((level) => ({ ...level, value: Math.min((100 * level.value) / schedule.data.cores, 100) })),
  });
  const nouns = distinct(gantt.all.flatMap(({ data }) => data.queues.map((queue) => queue.noun)));
  for (const noun of nouns) {
    addLoadChart(parent, gantt, {
      title: nouns.length > 1 ? `Queue of ${noun === 'job' ? 'rigid jobs' : 'workflow tasks'}` : 'Queue length',
      axis: { label: `${capitalized(noun)}s waiting`, isWhole: true },
      levels: (schedule, most) => schedule.waitingLevels(noun, gantt.time.from, gantt.time.to, most),
    });
  }
  if (gantt.all.length === 1) {
    addHtml(parent, 'p', { class: 'note', id: 'queue-note' }, queueNote(gantt.all[0].data.queues, figures));
  }
}
