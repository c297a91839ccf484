// Numbers, times and figures in words.
'use strict';

/** @typedef {{name: string, size: number}} Unit */

/**
 * Each figure's label, and what it measures. Any other is a plain number under its own name.
 * @type {Record<string, [string, ('time' | 'share' | 'bytes')?] | undefined>}
 */
const FIGURES = {
  makespan: ['Makespan', 'time'],
  planned_makespan: ['Planned makespan', 'time'],
  lower_bound: ['Lower bound', 'time'],
  utilization: ['Utilization', 'share'],
  energy_kwh: ['Energy (kWh)'],
  master_state_bytes: ['Master’s state', 'bytes'],
  master_peak_bytes: ['Master’s peak state', 'bytes'],
  master_busy: ['Master busy', 'share'],
  submaster_busy: ['Busiest submaster', 'share'],
  master_longest_inbox: ['Master’s longest inbox'],
  agent_peak_bytes: ['Most memory of an agent', 'bytes'],
  busy: ['Busy share of the makespan', 'share'],
  wasted_core_seconds: ['Wasted core time', 'time'],
  time_to_end_error: ['Error of time to end', 'time'],
  local_map_share: ['Maps with local input', 'share'],
  collection_time: ['Time collecting', 'time'],
  collection_path_time: ['Time collecting on one path', 'time'],
  mean_information_age: ['Age of information', 'time'],
  bytes_moved: ['Data moved', 'bytes'],
  bytes_read: ['Data read', 'bytes'],
  bytes_written: ['Data written', 'bytes'],
  io_time: ['Time in I/O, over all tasks', 'time'],
  staging_time: ['Time on cores before starting', 'time'],
  peak_storage_bytes: ['Peak storage', 'bytes'],
  peak_host_storage_bytes: ['Peak storage on one host', 'bytes'],
  storage_overflow_bytes: ['Storage beyond a capacity', 'bytes'],
  tasks_redone: ['Tasks redone for lost files'],
  attempts_spread: ['Attempts with threads on several hosts'],
  longest_queue: ['Longest single queue (tasks or rigid jobs)'],
  mean_queue_length: ['Mean queue length (jobs)'],
  final_backlog: ['Final backlog (jobs)'],
  completed: ['Jobs completed'],
  failed: ['Jobs given up'],
  rejected: ['Jobs rejected'],
  skipped: ['Records skipped'],
  measured: ['Jobs measured'],
  mean_wait: ['Mean wait', 'time'],
  p50_wait: ['Median wait', 'time'],
  p95_wait: ['95th-percentile wait', 'time'],
  p95_turnaround: ['95th-percentile turnaround', 'time'],
  p50_turnaround: ['Median turnaround', 'time'],
  p99_turnaround: ['99th-percentile turnaround', 'time'],
  max_turnaround: ['Longest turnaround', 'time'],
  p99_wait: ['99th-percentile wait', 'time'],
  max_wait: ['Longest wait', 'time'],
  mean_turnaround: ['Mean turnaround', 'time'],
  agent_down_time: ['Time agents were down', 'time'],
  time_alone: ['Time alone', 'time'],
  max_slowdown: ['Largest slowdown'],
  slr: ['Schedule length ratio'],
  schedule_speedup: ['Speed-up'],
};

/** @param {string} text */
function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} figure */
function labelOf(figure) {
  return (FIGURES[figure] || [capitalized(figure.replace(/_/g, ' '))])[0];
}

/**
 * For the middle of a sentence.
 * @param {string} figure
 */
function nounOf(figure) {
  return labelOf(figure).replace(/^./, (letter) => letter.toLowerCase());
}

/**
 * With at least `digits` significant ones, less any zeros at the end.
 * @param {number} value
 */
function numberText(value, digits = 3) {
  const size = Math.abs(value);
  if (size >= 1e15 || (size < 1e-6 && size > 0)) {
    return value.toPrecision(digits);
  }
  const decimals = size === 0 ? 0 : clamp(digits - 1 - Math.floor(Math.log10(size)), 0, 15);
  return d3.format(`,.${decimals}~f`)(value);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${numberText(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/**
 * "a, b and c".
 * @param {string[]} words
 */
function listed(words) {
  const last = words[words.length - 1];
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} and ${last}` : words.join('');
}

/** @param {number} seconds @returns {Unit} */
function timeUnit(seconds) {
  if (seconds >= 5 * 86400) {
    return { name: 'days', size: 86400 };
  }
  if (seconds >= 2 * 3600) {
    return { name: 'h', size: 3600 };
  }
  return seconds >= 1000 ? { name: 'min', size: 60 } : { name: 's', size: 1 };
}

/**
 * A figure has one unit wherever it stands on the page.
 * @type {Map<string, Unit>}
 */
const PAGE_UNITS = new Map();

/**
 * A plan and a bound are read against the makespan, and so share its unit.
 * @param {string} figure
 */
function leaderOf(figure) {
  return figure === 'planned_makespan' || figure === 'lower_bound' ? 'makespan' : figure;
}

/**
 * Gives each figure that has no unit yet the one that suits its middle value.
 * @param {Figures[]} all
 */
function settleUnits(all) {
  for (const figure of distinct(all.flatMap((figures) => Object.keys(figures).map(leaderOf)))) {
    const means = all.map((figures) => meanOf(figures, figure)).filter((mean) => mean > 0);
    PAGE_UNITS.set(figure, unitOf(figure, means.sort((a, b) => a - b)[Math.floor(means.length / 2)] || 0));
  }
}

/**
 * The figure's unit on this page, or else one that suits values up to `largest`.
 * @param {string} figure @returns {Unit}
 */
function unitOf(figure, largest = 0) {
  const settled = PAGE_UNITS.get(leaderOf(figure));
  if (settled) {
    return settled;
  }
  switch ((FIGURES[figure] || [])[1]) {
    case 'time':
      return timeUnit(largest);
    case 'share':
      return { name: '%', size: 0.01 };
    case 'bytes': {
      const power = clamp(Math.floor(Math.log10(largest) / 3), 0, 3);
      return { name: ['B', 'kB', 'MB', 'GB'][power], size: 1000 ** power };
    }
    default:
      return { name: '', size: 1 };
  }
}

/**
 * "Makespan (h)".
 * @param {string} label @param {Unit} unit
 */
function withUnit(label, unit) {
  return unit.name ? `${label} (${unit.name})` : label;
}

/** @param {string} figure @param {Estimate | undefined} estimate */
function figureText(figure, estimate, unit = unitOf(figure, estimate ? estimate[0] : 0)) {
  if (!estimate) {
    return '–';
  }

  const interval = estimate[1] ? `\u00a0±\u00a0${numberText(estimate[1] / unit.size, 2)}` : '';
  const suffix = unit.name && unit.name !== '%' ? `\u00a0${unit.name}` : unit.name;
  return numberText(estimate[0] / unit.size) + interval + suffix;
}

/** @param {number} seconds */
function durationText(seconds) {
  return figureText('', [seconds, null], timeUnit(seconds));
}

/**
 * In the unit that makespans have on this page.
 * @param {number} seconds
 */
function spanText(seconds) {
  return figureText('makespan', [seconds, null]);
}

/**
 * "3.597 h to 3.612 h", with the decimals that tell the two apart.
 * @param {number} from @param {number} to @param {Unit} unit
 */
function stretchText(from, to, unit) {
  const length = (to - from || to || unit.size) / unit.size;
  const format = d3.format(`,.${clamp(2 - Math.floor(Math.log10(length)), 0, 12)}~f`);
  return [from, to].map((time) => `${format(time / unit.size)} ${unit.name}`).join(' to ');
}

/**
 * For a column of times up to `last`.
 * @param {number} last @param {Unit} unit
 */
function instantFormat(last, unit) {
  const format = d3.format(`,.${clamp(4 - Math.floor(Math.log10(last / unit.size || 1)), 1, 12)}f`);
  return (/** @type {number} */ time) => format(time / unit.size);
}

/** @param {number} share */
function percentText(share) {
  return figureText('utilization', [share, null]);
}

/** @param {Estimate | null | undefined} percent */
function changeText(percent) {
  if (!percent) {
    return '–';
  }
  return `${d3.format('+,.1f')(percent[0])}%${percent[1] ? ` ± ${percent[1].toFixed(1)}` : ''}`;
}

/**
 * A figure's heading and cells for a table, all to the same place.
 * @param {string} figure @param {(Estimate | undefined)[]} estimates
 */
function figureCells(figure, estimates) {
  const unit = unitOf(figure);
  const means = estimates.map((estimate) => (estimate ? estimate[0] / unit.size : 0));
  const least = d3.min(means.filter((mean) => mean > 0)) || 1;
  const most = d3.max(means) || 0;
  const isWhole = estimates.every((estimate, i) => Number.isInteger(means[i]) && !(estimate && estimate[1]));
  // The least value gets two digits and the largest four.
  const decimals = Math.max(1 - Math.floor(Math.log10(least)), 3 - Math.floor(Math.log10(most || 1)));
  const format = d3.format(`,.${isWhole ? 0 : clamp(decimals, 1, 9)}f`);
  /** @param {Estimate} estimate */
  const cell = ([mean, interval]) => format(mean / unit.size) + (interval ? ` ± ${format(interval / unit.size)}` : '');
  return [withUnit(labelOf(figure), unit), ...estimates.map((each) => (each ? cell(each) : '–'))];
}

/** @param {Figures} figures @param {string} figure */
function meanOf(figures, figure) {
  return (figures[figure] || [0])[0];
}
