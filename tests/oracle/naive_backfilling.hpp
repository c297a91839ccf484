#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

// Batch scheduling on equal cores, second by second. Times are whole, and run times above zero.
namespace echelon::oracle {

struct RigidJob {
  double submit = 0;
  std::size_t cores = 1;
  double runtime = 0;
  double requested = 0;

  double estimate() const { return std::max(runtime, requested); }
};

struct NaiveMachine {
  const std::vector<RigidJob>& jobs;
  std::size_t cores;
  std::vector<double> starts = std::vector<double>(jobs.size(), -1);
  std::vector<std::size_t> running = {};

  /// The first time at which a job fits, going by the estimates.
  double first_chance(std::size_t job, double time) const {
    std::size_t used = jobs[job].cores;
    for (const std::size_t other : running) {
      used += starts[other] + jobs[other].estimate() > time ? jobs[other].cores : 0;
    }
    return used <= cores ? time : first_chance(job, time + 1);
  }

  void start_unless_it_delays(std::size_t job, std::optional<std::size_t> first, double now) {
    const double promised = first ? first_chance(*first, now) : 0;
    starts[job] = now;
    running.push_back(job);
    if (first && first_chance(*first, now) > promised) {
      starts[job] = -1;
      running.pop_back();
    }
  }
};

/// First come, first served, or EASY: a job may go ahead if the first one could then still start at
/// the same time.
inline std::vector<double> queue_starts(const std::vector<RigidJob>& jobs, std::size_t cores,
                                        bool backfills) {
  NaiveMachine machine{jobs, cores};
  for (long second = 0; std::ranges::count(machine.starts, -1) > 0; ++second) {
    const auto now = static_cast<double>(second);
    std::erase_if(machine.running,
                  [&](std::size_t job) { return machine.starts[job] + jobs[job].runtime <= now; });
    std::optional<std::size_t> first;
    for (std::size_t job = 0; job < jobs.size() && jobs[job].submit <= now; ++job) {
      if (machine.starts[job] >= 0) {
        continue;
      }
      if (machine.first_chance(job, now) > now) {
        first = first.value_or(job);
      } else if (!first || backfills) {
        machine.start_unless_it_delays(job, first, now);
      }
    }
  }
  return machine.starts;
}

/// With exact estimates, each job starts at the first time that the jobs before it leave room for.
inline std::vector<double> conservative_starts(const std::vector<RigidJob>& jobs,
                                               std::size_t cores) {
  std::vector<double> starts;
  std::vector<std::size_t> used;
  for (const RigidJob& job : jobs) {
    const auto length = static_cast<std::size_t>(job.runtime);
    auto start = static_cast<std::size_t>(job.submit);
    for (std::size_t second = start; second < start + length; ++second) {
      used.resize(std::max(used.size(), second + 1));
      start = used[second] + job.cores > cores ? second + 1 : start;
    }
    for (std::size_t second = start; second < start + length; ++second) {
      used[second] += job.cores;
    }
    starts.push_back(static_cast<double>(start));
  }
  return starts;
}

/// Conservative backfilling where jobs take `stretch` times their run time, and so end before or
/// after their estimates. It keeps a reservation for each of the first `depth` jobs at all times.
class NaiveConservative {
 public:
  NaiveConservative(const std::vector<RigidJob>& jobs, std::size_t cores, double stretch,
                    std::size_t depth)
      : jobs_(jobs), cores_(cores), stretch_(stretch), depth_(depth) {
    for (; std::ranges::count(starts_, -1) > 0; ++now_) {
      const bool has_end = end_jobs();
      if (has_end || std::ranges::count(jobs, now_, &RigidJob::submit) > 0 ||
          std::ranges::count(alarms_, now_) > 0) {
        decide();
        set_alarm();
      }
    }
  }

  const std::vector<double>& starts() const { return starts_; }

 private:
  struct Hold {
    std::size_t job;
    double from;
    double until;
  };

  double expected_end(std::size_t job) const { return starts_[job] + jobs_[job].estimate(); }

  bool end_jobs() {
    return std::erase_if(running_, [&](const Hold& run) {
             const bool ends = run.from + (jobs_[run.job].runtime * stretch_) == now_;
             was_early_ = was_early_ || (ends && now_ < expected_end(run.job));
             was_late_ = was_late_ || (ends && now_ > expected_end(run.job));
             return ends;
           }) > 0;
  }

  void reserve(Hold& own) {
    own.until = own.from;
    std::vector<std::size_t> used;
    for (const std::vector<Hold>* holds : {&running_, &reserved_}) {
      for (const Hold& hold : *holds) {
        used.resize(std::max(used.size(), static_cast<std::size_t>(hold.until - now_)));
        const auto first = static_cast<std::size_t>(std::max(hold.from - now_, 0.0));
        for (auto second = first; second < static_cast<std::size_t>(hold.until - now_); ++second) {
          used[second] += jobs_[hold.job].cores;
        }
      }
    }
    const auto length = static_cast<std::size_t>(jobs_[own.job].estimate());
    std::size_t wait = 0;
    for (std::size_t second = 0; second < std::min(used.size(), wait + length); ++second) {
      wait = used[second] + jobs_[own.job].cores > cores_ ? second + 1 : wait;
    }
    own.from = now_ + static_cast<double>(wait);
    own.until = own.from + jobs_[own.job].estimate();
  }

  void revise() {
    for (Hold& run : running_) {
      was_late_ = was_late_ || expected_end(run.job) <= now_;
      run.until = expected_end(run.job) <= now_ ? now_ + 60 : run.until;
    }
    if (std::exchange(was_late_, false)) {
      reserved_.clear();
    }
    if (std::exchange(was_early_, false)) {
      std::ranges::stable_sort(reserved_, {}, &Hold::from);
      std::ranges::for_each(reserved_, [&](Hold& hold) { reserve(hold); });
    }
  }

  void decide() {
    revise();
    do {
      for (std::size_t job = 0; job < jobs_.size() && reserved_.size() < depth_; ++job) {
        if (jobs_[job].submit <= now_ && starts_[job] < 0 &&
            std::ranges::count(reserved_, job, &Hold::job) == 0) {
          reserve(reserved_.emplace_back(Hold{job, now_, now_}));
        }
      }
    } while (std::erase_if(reserved_, [&](const Hold& hold) {
               if (hold.from == now_) {
                 starts_[hold.job] = now_;
                 running_.push_back(hold);
               }
               return hold.from == now_;
             }) > 0);
  }

  // It waits for the job that the first reservation follows, and for any that is overdue.
  void set_alarm() {
    const auto first = std::ranges::min_element(reserved_, {}, &Hold::from);
    if (first != reserved_.end() &&
        std::ranges::none_of(running_,
                             [&](const Hold& run) {
                               return expected_end(run.job) <= now_ ||
                                      expected_end(run.job) == first->from;
                             }) &&
        (alarms_.empty() || alarms_.back() <= now_ || first->from < alarms_.back())) {
      alarms_.push_back(first->from);
    }
  }

  const std::vector<RigidJob>& jobs_;
  std::size_t cores_;
  double stretch_;
  std::size_t depth_;
  std::vector<double> starts_ = std::vector<double>(jobs_.size(), -1);
  std::vector<Hold> running_;
  std::vector<Hold> reserved_;
  std::vector<double> alarms_;
  double now_ = 0;
  bool was_early_ = false;
  bool was_late_ = false;
};

}  // namespace echelon::oracle
