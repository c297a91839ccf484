#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/ids.hpp"
#include "model/task_kind.hpp"
#include "model/units.hpp"

namespace echelon {

/// What a slave says of a running attempt at a heartbeat. It does not know the phases' true shares.
struct ProgressReport {
  AttemptId attempt{};
  TaskKind kind = TaskKind::kOrdinary;
  HostId host{};
  Seconds elapsed;  ///< Above zero.
  std::size_t phase = 0;
  double fraction = 0;  ///< Of that phase.
  double weight = 1;    ///< Scales its rate: an ordinary task's estimated work.
  bool is_backup = false;
  bool may_be_backed_up = true;
  TaskId task{};
};

struct FinishReport {
  JobId job{};
  TaskKind kind = TaskKind::kOrdinary;
  HostId host{};
  std::array<Seconds, kMostPhases> phase_times{};
  double weight = 1;
  TaskId task{};
  bool is_backup = false;

  Seconds elapsed() const { return phase_times[0] + phase_times[1] + phase_times[2]; }
};

/// One job, as one level sees it.
struct JobReport {
  JobId job{};
  Seconds elapsed;  ///< Since its first task started.
  std::span<const ProgressReport> running;
  std::size_t hosts = 0;    ///< Of the level.
  std::size_t cores = 0;    ///< Of the level, that are up.
  std::size_t backups = 0;  ///< That run on the level, over all jobs.
  Seconds time = {};
};

/// What a speculator asks for.
struct Proposal {
  std::vector<const ProgressReport*> stragglers;  ///< The most urgent first.
  /// By kind of task, where no backup is to go. Sorted.
  std::array<std::vector<HostId>, kTaskKinds> slow_hosts;
  /// If set, backups go to these hosts only. Sorted.
  std::optional<std::vector<HostId>> proven_hosts;
};

/// Picks tasks to back up, at one level. docs/speculation.md gives the rules.
class Speculator {
 public:
  virtual ~Speculator() = default;

  /// `tasks_of_kind` counts those of its job that this level can expect.
  virtual void finished(const FinishReport& report, double tasks_of_kind) = 0;
  virtual void forget(JobId job) = 0;

  /// From 0 to 1, by the weights that this policy believes in.
  virtual double progress(const ProgressReport& report) const;
  virtual Proposal propose(const JobReport& job) = 0;
  /// The most backups at once, on a level with so many slots.
  virtual std::size_t cap(std::size_t slots) const = 0;

  /// What is left, at the mean rate so far; kNever before any progress.
  Seconds time_to_end(const ProgressReport& report) const;

 protected:
  /// Progress per second, scaled by the report's weight.
  double rate(const ProgressReport& report) const {
    return progress(report) * report.weight / report.elapsed.value();
  }
  void sort_by_time_to_end(std::vector<const ProgressReport*>& stragglers) const;
};

double weighted_progress(const ProgressReport& report, const PhaseShares& weights);
/// Rates that differ by rounding alone are equal.
constexpr bool is_clearly_below(double value, double threshold) {
  return value < threshold * (1 - 1e-9);
}
/// A share of the slots, and at least one.
std::size_t share_of_slots(double share, std::size_t slots);

struct HadoopSettings {
  double gap = 0;
  Seconds after;
};
struct LateSettings {
  double slow_task = 0;  ///< A percentile, from 0 to 1, like `slow_host`.
  double slow_host = 0;
  double cap = 0;
  Seconds after;
};
struct LearnedLateSettings {
  double slow_task = 0;  ///< How far below the mean rate, like `slow_host`.
  double slow_host = 0;
  double cap = 0;
  double test_share = 0;
  Seconds after;
};

std::unique_ptr<Speculator> make_hadoop(const HadoopSettings& settings);
std::unique_ptr<Speculator> make_late(const LateSettings& settings);
std::unique_ptr<Speculator> make_learned_late(const LearnedLateSettings& settings);

}  // namespace echelon
