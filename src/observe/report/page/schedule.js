// One run's attempts.
'use strict';

/** @typedef {{from: number, to: number, value: number, mean?: number}} Level With a mean, the value is a peak. */

// Up to here, the program writes waits in full.
const MOST_BARS_WITH_EXACT_LOAD = 500;
const KILLED = 1;
const FAILED = 2;
/** By the enum Holdup. Those after the first and before NEW_PLAN go on with another task's name. */
const HOLDUPS = [
  'its job’s arrival',
  'input from',
  'a core, held by',
  'memory or GPUs, held by',
  'the failure of',
  'its turn, after the end of',
  'the last map,',
  'a new plan',
  'its host’s repair',
  'the order to start it',
  'its files from the master',
  'the loss of its earlier outputs',
  'the decision to back it up',
];
const NEW_PLAN = 7;
const STRAGGLER = 12;

/** @param {string} packed @returns {Promise<ScheduleData>} */
function unpackSchedule(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; ++i) {
    bytes[i] = text.charCodeAt(i);
  }
  const stream = /** @type {ReadableStream} */ (new Response(bytes).body);
  return new Response(stream.pipeThrough(new DecompressionStream('deflate'))).json();
}

class Schedule {
  /** @param {string} name @param {number} style @param {ScheduleData} data */
  constructor(name, style, data) {
    this.name = name;
    this.style = style;
    this.data = data;
    this.bars = data.bars;
    this.count = data.bars.name.length;
    this.isComplete = this.count === data.attempts;
    this.hostFirsts = data.hosts.map(([first]) => first);
    this.start = new Float64Array(this.count);
    this.end = new Float64Array(this.count);
    /** Where each bar's ranges begin in `bars.ranges`, and one more. */
    this.rangesAt = new Uint32Array(this.count + 1);
    /** @type {number[]} */
    this.critical = [];
    /**
     * Backups, and attempts that failed or were killed.
     * @type {number[]}
     */
    this.troubled = [];
    /**
     * The attempt that a backup raced, and the other way round.
     * @type {Map<number, number>}
     */
    this.rivals = new Map();
    let ticks = 0;
    for (let bar = 0; bar < this.count; ++bar) {
      ticks += this.bars.endGap[bar];
      this.end[bar] = data.start + ticks / data.ticksPerSecond;
      this.start[bar] = data.start + (ticks - this.bars.length[bar]) / data.ticksPerSecond;
      this.rangesAt[bar + 1] = this.rangesAt[bar] + 2 * this.bars.rangeCount[bar];
      if (this.bars.isCritical[bar]) {
        this.critical.push(bar);
      }
      if (this.bars.isBackup[bar] || this.bars.outcome[bar]) {
        this.troubled.push(bar);
      }
      if (this.bars.racedAt[bar]) {
        const raced = bar + this.bars.racedAt[bar];
        this.rivals.set(bar, raced);
        // A backup that has a backup of its own stays paired with its first rival.
        if (!this.bars.racedAt[raced]) {
          this.rivals.set(raced, bar);
        }
      }
    }
    // On the path, a straggler comes before its backup, though it may end after it.
    const backups = this.critical.filter((bar) => this.bars.causeBack[bar] < 0);
    const places = new Map(backups.map((bar) => [bar - this.bars.causeBack[bar], bar - 0.5]));
    this.critical.sort((a, b) => (places.get(a) ?? a) - (places.get(b) ?? b));
    this.busy = d3.range(data.steps).map(() => 0);
    for (const series of data.bands.flatMap((band) => band.busy)) {
      series.forEach((cores, step) => (this.busy[step] += cores));
    }
  }

  /** @param {number} bar */
  firstCore(bar) {
    return this.bars.ranges[this.rangesAt[bar]];
  }

  /** @param {number} bar @returns {[first: number, size: number][]} */
  rangesOf(bar) {
    const { ranges, rangeCount } = this.bars;
    const at = this.rangesAt[bar];
    return d3.range(rangeCount[bar]).map((i) => [ranges[at + 2 * i], ranges[at + 2 * i + 1]]);
  }

  /**
   * Null if the page does not name it.
   * @param {number} core
   */
  hostOf(core) {
    const host = this.data.hosts[d3.bisectRight(this.hostFirsts, core) - 1];
    return host && core < host[0] + host[1] ? host : null;
  }

  /**
   * Those that the page names.
   * @param {number} bar
   */
  hostsOf(bar) {
    const rows = this.rangesOf(bar).flatMap(([first, size]) => {
      const from = d3.bisectRight(this.hostFirsts, first) - (this.hostOf(first) ? 1 : 0);
      return this.data.hosts.slice(from, d3.bisectLeft(this.hostFirsts, first + size));
    });
    return distinct(rows);
  }

  /** @param {number} bar */
  hostText(bar) {
    const hosts = this.hostsOf(bar);
    if (hosts.length === 0) {
      return '';
    }
    const names = hosts.map((host) => host[2]);
    const some = names.length > 4 ? [...names.slice(0, 3), `${numberText(names.length - 3)} more`] : names;
    const isPartial = !this.data.namesEveryHost && this.coresOf(bar) > hosts[0][1];
    const clusters = distinct(hosts.map((host) => host[3]));
    const where = clusters.length > 2 ? counted(clusters.length, 'cluster') : listed(clusters);
    return `${listed(isPartial ? [names[0], 'others'] : some)} in ${where}`;
  }

  /** @param {number} bar */
  coresOf(bar) {
    return d3.sum(this.rangesOf(bar), ([, size]) => size);
  }

  /**
   * How an attempt of a race fared.
   * @param {number} bar
   */
  raceText(bar) {
    const { outcome } = this.bars;
    const rival = this.rivals.get(bar);
    // A backup that is killed before its rival ends has made way for another task.
    const hasLost =
      outcome[bar] === KILLED && rival !== undefined && !outcome[rival] && this.end[rival] <= this.end[bar];
    return hasLost ? 'lost' : ['won', 'killed', 'failed'][outcome[bar]];
  }

  /** @param {number} bar */
  holdupText(bar) {
    const { holdup, causeBack, name, outcome } = this.bars;
    const cause = causeBack[bar] ? name[bar - causeBack[bar]] : 'another task';
    if (holdup[bar] === NEW_PLAN && causeBack[bar] && outcome[bar - causeBack[bar]] === FAILED) {
      return `${HOLDUPS[NEW_PLAN]}, after the failure of ${cause}`;
    }
    return HOLDUPS[holdup[bar]] + (holdup[bar] > 0 && holdup[bar] < NEW_PLAN ? ` ${cause}` : '');
  }

  /**
   * The bars that have a core of one of the hosts.
   * @param {HostRow[]} hosts By rising core.
   */
  barsOn(hosts) {
    const ends = hosts.map(([first, cores]) => first + cores);
    const { ranges } = this.bars;
    return d3.range(hosts.length > 0 ? this.count : 0).filter((bar) => {
      for (let at = this.rangesAt[bar]; at < this.rangesAt[bar + 1]; at += 2) {
        const host = hosts[d3.bisectRight(ends, ranges[at])];
        if (host && host[0] < ranges[at] + ranges[at + 1]) {
          return true;
        }
      }
      return false;
    });
  }

  /**
   * The bars whose task or host has a name that passes the test, by their starts.
   * @param {(name: string) => boolean} isTask @param {(name: string) => boolean} isHost
   */
  search(isTask, isHost) {
    const named = d3.range(this.count).filter((bar) => isTask(this.bars.name[bar]));
    const found = distinct([...named, ...this.barsOn(this.data.hosts.filter((host) => isHost(host[2])))]);
    return found.sort((a, b) => this.start[a] - this.start[b]);
  }

  /**
   * The least share of its stated speed that a host of the bar had while it ran.
   * @param {number} bar
   */
  slowestShare(bar) {
    const ranges = this.rangesOf(bar);
    const own = this.data.slowdowns.filter(
      ([core, cores, start, end, share]) =>
        share > 0 &&
        start < this.end[bar] &&
        end > this.start[bar] &&
        ranges.some(([first, size]) => first < core + cores && core < first + size),
    );
    return d3.min(own, (slowdown) => slowdown[4]) ?? 1;
  }

  /** @param {number} bar @param {Unit} unit That of the axis. @returns {Tip} */
  tipOf(bar, unit) {
    const { bars } = this;
    const host = this.hostOf(this.firstCore(bar));
    const traits = [
      ['done', 'killed', 'failed'][bars.outcome[bar]],
      bars.isBackup[bar] ? 'a backup' : '',
      bars.isCritical[bar] ? 'on the critical path' : '',
    ];
    const share = this.slowestShare(bar);
    const rows = [
      ['Host', this.hostText(bar)],
      ['Cores', `${numberText(this.coresOf(bar))}${host ? ` at ${speedText(host[4])}` : ''}`],
      ...(share < 1 ? [['Slowed to', percentText(share)]] : []),
      ['Job', numberText(bars.job[bar])],
      ['Runs', stretchText(this.start[bar], this.end[bar], unit)],
      ['Takes', durationText(this.end[bar] - this.start[bar])],
      ...(bars.io[bar] > 0 ? [['Of it in I/O', durationText(bars.io[bar])]] : []),
      ['Waited', durationText(bars.wait[bar])],
      ['Last awaited', this.holdupText(bar)],
      [`Attempt ${bars.number[bar]}`, traits.filter(Boolean).join(', ')],
    ];
    const rival = this.rivals.get(bar);
    if (rival !== undefined) {
      rows.push(['Raced', `attempt ${bars.number[rival]} on ${this.hostText(rival)}, and ${this.raceText(bar)}`]);
    }
    return { title: bars.name[bar], rows };
  }

  get hasExactLoad() {
    return this.isComplete && this.count <= MOST_BARS_WITH_EXACT_LOAD;
  }

  /**
   * How many cores are busy within the times, at about `most` levels.
   * @param {number} from @param {number} to @param {number} most @returns {Level[]}
   */
  busyLevels(from, to, most) {
    if (!this.hasExactLoad) {
      return this.spans(from, to, most).map((span) => ({ from: span.from, to: span.to, value: span.mean(this.busy) }));
    }
    const intervals = d3.range(this.count).map((bar) => [this.start[bar], this.end[bar], this.coresOf(bar)]);
    // What is far briefer than a pixel would only be a stray line.
    return this.exactLevels(intervals, from, to, (to - from) / most / 8);
  }

  /**
   * How many wait within the times. Where levels are joined, the highest stays, so no width loses a peak.
   * @param {Queue['noun']} noun @param {number} from @param {number} to @param {number} most @returns {Level[]}
   */
  waitingLevels(noun, from, to, most) {
    const { queues, workflowKinds, ticksPerSecond } = this.data;
    const queue = queues.find((each) => each.noun === noun);
    if (!queue) {
      return [];
    }
    if (!this.hasExactLoad) {
      return this.spans(from, to, most).map((span) => ({
        ...span,
        value: span.peak(queue.peaks),
        mean: span.mean(queue.means),
      }));
    }
    const own = d3.range(this.count).filter((bar) => this.bars.kind[bar] >= workflowKinds === (noun === 'job'));
    const intervals = own.map((bar) => [this.start[bar] - this.bars.wait[bar], this.start[bar], 1]);
    // Times are rounded to a tick, so waits that only touch can overlap by a few.
    return this.exactLevels(intervals, from, to, 3 / ticksPerSecond);
  }

  /**
   * The sums of the amounts that hold within the times, but for those that last no longer than `briefest`.
   * @param {number[][]} intervals Each has a start, an end and an amount.
   * @param {number} from @param {number} to @param {number} briefest
   */
  exactLevels(intervals, from, to, briefest) {
    const changes = intervals.flatMap(([start, end, amount]) => [
      [start, amount],
      [end, -amount],
    ]);
    const levels = [];
    let [since, value] = [this.data.start, 0];
    for (const [time, change] of [...changes.sort((a, b) => a[0] - b[0]), [this.data.end, 0]]) {
      const level = { from: Math.max(since, from), to: Math.min(time, to), value };
      if (level.to - level.from > briefest) {
        levels.push(level);
      }
      [since, value] = [time, value + change];
    }
    return levels;
  }

  /**
   * The steps of a series that lie within the times, joined into at most about `most` spans.
   * @param {number} from @param {number} to @param {number} most
   */
  spans(from, to, most) {
    const { start, step, steps } = this.data;
    const joined = Math.ceil((to - from) / step / most);
    const spans = [];
    const first = Math.max(0, Math.floor((from - start) / step / joined) * joined);
    for (let low = first; low < steps && start + low * step < to; low += joined) {
      const high = Math.min(low + joined, steps);
      spans.push({
        from: Math.max(from, start + low * step),
        to: Math.min(to, start + high * step),
        mean: (/** @type {number[]} */ series) => d3.sum(series.slice(low, high)) / (high - low),
        peak: (/** @type {number[]} */ series) => d3.max(series.slice(low, high)) || 0,
      });
    }
    return spans;
  }
}
