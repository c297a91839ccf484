#include "policy/slurm/cycles.hpp"

#include <cmath>

namespace echelon::slurm {
namespace {

// The controller looks once a second whether a loop has been asked for.
constexpr Seconds kMeanLag{0.5};

/// The first after `now`. Beats fall on whole seconds.
Seconds next_beat(Seconds now, double interval, double phase) {
  const double first = std::floor((1 - phase) * interval);
  return Seconds(((std::floor((now.value() - first) / interval) + 1) * interval) + first);
}

}  // namespace

void Cycles::changed(Seconds now) {
  full_ = std::min(full_,
                   is_prompt_ ? now : next_beat(now, settings_.sched_interval, phases_.main_loop));
  if (settings_.backfills) {
    backfill_ = std::min(
        backfill_, is_prompt_ ? now : next_beat(now, settings_.bf_interval, phases_.backfill));
  }
}

void Cycles::ask_for_loop(Seconds now, Seconds lag, Seconds least_gap) {
  changed(now);
  if (is_prompt_) {
    return;
  }
  // A full loop that was skipped has still run.
  const Seconds last_full = next_beat(now, settings_.sched_interval, phases_.main_loop) -
                            Seconds(settings_.sched_interval);
  const Seconds last = last_full > Seconds() ? std::max(last_full, last_loop_) : last_loop_;
  quick_ = std::min(
      quick_,
      std::max(now + lag, last + std::max(least_gap, Seconds(settings_.sched_min_interval / 1e6))));
}

void Cycles::job_submitted(Seconds now) {
  ask_for_loop(now, kMeanLag, Seconds(settings_.batch_sched_delay));
}

// The end of an epilog starts the loop at once. Without one, an end is treated like a submission.
void Cycles::job_ended(Seconds now) {
  if (settings_.has_epilog && !settings_.defer) {
    ask_for_loop(now, {}, {});
  } else {
    job_submitted(now);
  }
}

Cycles::Due Cycles::take_due(Seconds now) {
  const Due due{quick_ <= now, full_ <= now, backfill_ <= now};
  if (due.is_quick || due.is_full) {
    quick_ = kNever;
    last_loop_ = now;
  }
  full_ = due.is_full ? kNever : full_;
  backfill_ = due.is_backfill ? kNever : backfill_;
  return due;
}

}  // namespace echelon::slurm
