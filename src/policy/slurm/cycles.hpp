#pragma once

#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// When slurmctld runs its main loop and its backfill. A cycle that would find all as the last one
/// left it is skipped.
class Cycles {
 public:
  struct Due {
    bool is_quick = false;  ///< The main loop, down to default_queue_depth.
    bool is_full = false;   ///< The main loop over all jobs.
    bool is_backfill = false;
  };

  /// With `is_prompt`, both follow every change at once.
  Cycles(const SchedulerSettings& settings, const Phases& phases, bool is_prompt)
      : settings_(settings), phases_(phases), is_prompt_(is_prompt) {}

  void job_submitted(Seconds now);
  void job_ended(Seconds now);
  /// Anything else that may let a job start.
  void changed(Seconds now);

  Due take_due(Seconds now);
  Seconds next() const { return std::min({quick_, full_, backfill_}); }

 private:
  void ask_for_loop(Seconds now, Seconds lag, Seconds least_gap);

  SchedulerSettings settings_;
  Phases phases_;
  bool is_prompt_;
  Seconds quick_ = kNever;
  Seconds full_ = kNever;
  Seconds backfill_ = kNever;
  Seconds last_loop_{-1e9};
};

}  // namespace echelon::slurm
