// The rows of cores of a Gantt chart, and the part of an axis that is in view.
'use strict';

/** The rows of a Gantt chart: a lane for each core, with a gap between bands. */
class Lanes {
  /** @param {Schedule[]} schedules */
  constructor(schedules) {
    const { bands, cores } = schedules[0].data;
    /** The cores that get a lane; null for all. */
    this.shown = Lanes.fewUsed(schedules, cores);
    this.count = this.shown ? this.shown.length : cores;
    /** @param {Band} band */
    const sizeOf = (band) => this.rank(band.first + band.cores) - this.rank(band.first);
    const numbers = d3.range(bands.length).filter((number) => sizeOf(bands[number]) > 0);
    this.gap = Math.min(0.02, 0.15 / numbers.length) * this.count;
    this.bands = numbers.map((number, i) => ({
      number,
      name: bands[number].name,
      top: this.rank(bands[number].first) + i * this.gap,
      size: sizeOf(bands[number]),
    }));
    this.firsts = numbers.map((number) => bands[number].first);
    this.length = this.count + (numbers.length - 1) * this.gap;
  }

  /**
   * A few tasks on a large platform would be hairlines.
   * @param {Schedule[]} schedules @param {number} cores
   */
  static fewUsed(schedules, cores) {
    if (cores <= 24 || !schedules.every((schedule) => schedule.isComplete)) {
      return null;
    }
    const used = new Set();
    for (const { ranges } of schedules.map((schedule) => schedule.bars)) {
      for (let at = 0; at < ranges.length; at += 2) {
        for (let core = ranges[at]; core < ranges[at] + ranges[at + 1]; ++core) {
          used.add(core);
        }
        if (used.size > Math.min(cores / 2, 20000)) {
          return null;
        }
      }
    }
    return used.size > 0 ? Float64Array.from(used).sort() : null;
  }

  /**
   * How many lanes come before a core's.
   * @param {number} core
   */
  rank(core) {
    return this.shown ? d3.bisectLeft(this.shown, core) : core;
  }

  /** @param {number} core */
  bandOf(core) {
    return Math.max(0, d3.bisectRight(this.firsts, core) - 1);
  }

  /** @param {number} core */
  top(core) {
    return this.rank(core) + this.bandOf(core) * this.gap;
  }

  /**
   * The cores whose lanes lie within a stretch.
   * @param {number} from @param {number} to
   */
  coresWithin(from, to) {
    return this.bands.flatMap((band, i) => {
      const first = Math.max(0, Math.ceil(from - band.top - 0.5));
      const end = Math.min(band.size, Math.floor(to - band.top + 0.5));
      const ranks = d3.range(end - first).map((k) => this.rank(this.firsts[i]) + first + k);
      return ranks.map((rank) => (this.shown ? this.shown[rank] : rank));
    });
  }
}

/** The part of an axis that is in view. */
class Stretch {
  /** @param {number} least @param {number} most @param {number} shortest */
  constructor(least, most, shortest) {
    this.least = least;
    this.most = most;
    this.shortest = Math.min(shortest, most - least);
    this.from = least;
    this.to = most;
  }

  get length() {
    return this.to - this.from;
  }

  get isZoomed() {
    return this.length < (this.most - this.least) * (1 - 1e-9);
  }

  get middle() {
    return (this.from + this.to) / 2;
  }

  /**
   * As near as the limits allow. Returns whether it moved.
   * @param {number} from @param {number} length
   */
  show(from, length) {
    const before = [this.from, this.to];
    const allowed = clamp(length, this.shortest, this.most - this.least);
    this.from = clamp(from, this.least, this.most - allowed);
    this.to = Math.min(this.from + allowed, this.most);
    return Math.abs(this.from - before[0]) + Math.abs(this.to - before[1]) > allowed * 1e-9;
  }

  /**
   * Keeps `anchor` where it is.
   * @param {number} factor
   */
  zoom(factor, anchor = this.middle) {
    const length = clamp(this.length / factor, this.shortest, this.most - this.least);
    return this.show(anchor - ((anchor - this.from) * length) / this.length, length);
  }

  /** @param {number} share Of the length in view. */
  pan(share) {
    return this.show(this.from + share * this.length, this.length);
  }

  /** @param {number} middle @param {number} length */
  centre(middle, length) {
    const allowed = Math.max(length, this.shortest);
    this.show(middle - allowed / 2, allowed);
  }

  reset() {
    this.show(this.least, Infinity);
  }
}
