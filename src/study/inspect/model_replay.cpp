#include "study/inspect/model_replay.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "config/settings.hpp"
#include "generate/job_sources.hpp"
#include "generate/resampling.hpp"
#include "io/plural.hpp"
#include "observe/logged_waits.hpp"
#include "run/simulation.hpp"
#include "stats/descriptive.hpp"

namespace echelon {
namespace {

// Of each imitation, over all its replications.
constexpr std::size_t kMostReplayedJobs = 100'000;
constexpr std::size_t kMostReplays = 20;
constexpr std::size_t kLeastReplays = 2;
constexpr std::uint64_t kMostPoolCores = 1'000'000;
// Assumed of a machine whose size the log does not state.
constexpr double kUsualLoad = 0.7;

std::uint64_t pool_cores(const Log& log) {
  const Log::Totals& totals = log.totals();
  const double busy = totals.core_seconds / (totals.last_submit - totals.first_submit);
  const std::uint64_t stated = log.header().machine_cores.value_or(0);
  const double assumed = std::min(std::ceil(busy / kUsualLoad), kMostPoolCores + 1.0);
  return std::max<std::uint64_t>(totals.widest, static_cast<double>(stated) > busy
                                                    ? stated
                                                    : static_cast<std::uint64_t>(assumed));
}

Seconds mean_runtime_of(const Log& log) {
  Seconds sum;
  const std::unique_ptr<RecordSource> records = log.open();
  while (const std::optional<LogRecord> record = records->next()) {
    sum += record->runtime;
  }
  return sum / static_cast<double>(log.totals().jobs);
}

Scenario pool_scenario(std::uint64_t cores) {
  Scenario scenario;
  scenario.platform = fmt::format("clusters:count=1,hosts=1,cores={}", cores);
  // Only its kind counts, as the jobs come from elsewhere.
  scenario.workload = "genseq:jobs=1";
  scenario.scheduler = "easy";
  scenario.mode = "flat";
  return scenario;
}

class CorePoolReplay {
 public:
  explicit CorePoolReplay(std::uint64_t cores)
      : settings_(pool_scenario(cores)),
        testbed_(ClusterSpec(settings_.scenario.platform), settings_.transfer, std::nullopt,
                 warnings_) {}

  Seconds mean_wait(std::unique_ptr<RecordSource> records, Seconds zero = {}) const {
    RigidJobs jobs(std::move(records), settings_.reference_speed, zero);
    Simulation simulation(testbed_, settings_.rules, HostSpeeds(testbed_.platform(), {}, {}, 0),
                          jobs);
    simulation.run();
    return Seconds(simulation.result().jobs.mean_wait);
  }

  /// `open` makes the jobs of a seed.
  template <class Open>
  Estimate over_seeds(std::uint64_t first, std::size_t count, const Open& open) const {
    std::vector<double> waits;
    while (waits.size() < count) {
      waits.push_back(mean_wait(open(first + waits.size())).value());
    }
    return {mean(waits), half_width_95(waits)};
  }

 private:
  Settings settings_;
  Warnings warnings_;
  Testbed testbed_;
};

void judge_imitations(const Log& log, ModelReplay& replay, Warnings& warnings) {
  const Seconds mean_runtime = mean_runtime_of(log);
  const auto is_far = [&](const Estimate& wait) {
    return !WaitGap{replay.log, Seconds(wait.mean), mean_runtime}.is_within(WaitGap::kRough) &&
           std::abs(wait.mean - replay.log.value()) > wait.ci95.value_or(0);
  };
  const auto judge = [&](std::string_view what, const Estimate& wait, std::string_view why) {
    if (!is_far(wait)) {
      return FitGrade::kClose;
    }
    // The log is one draw, and single draws spread more widely than their mean does.
    const bool is_sure = std::abs(wait.mean - replay.log.value()) >
                         wait.ci95.value_or(0) * std::sqrt(replay.replications + 1);
    const std::string how = replay.log > Seconds()
                                ? fmt::format("their mean is {:+.0f}% from the log's",
                                              100 * (wait.mean / replay.log.value() - 1))
                                : "its jobs wait, and the log's do not";
    warnings.add(log.path(), kWholeFile,
                 fmt::format("{} {} off in waits: on {} {}{}; {}", what,
                             is_sure ? "is far" : "may be", counted(replay.cores, "core"), how,
                             is_sure ? "" : ", which chance can explain", why));
    return is_sure ? FitGrade::kFar : FitGrade::kUnsure;
  };
  replay.model_grade =
      judge("the model", replay.model,
            "the model ignores time limits, and that one user's jobs resemble each other");
  if (replay.resampled) {
    judge("--resample", *replay.resampled,
          "resampling assumes that users and weeks are independent");
  }
}

}  // namespace

std::optional<ModelReplay> replay_model(const Log& log, const WorkloadModel& model,
                                        Calendar calendar, std::uint64_t seed, Warnings& warnings) {
  const Log::Totals& totals = log.totals();
  const std::uint64_t cores = pool_cores(log);
  const std::size_t replications = std::min(kMostReplays, kMostReplayedJobs / totals.jobs);
  if (replications < kLeastReplays || cores > kMostPoolCores) {
    return std::nullopt;
  }
  const CorePoolReplay pool(cores);
  calendar.start = log.wall_time(totals.first_submit);
  ArrivalSpec spec;
  spec.jobs = totals.jobs;
  spec.calendar = std::move(calendar);
  spec.model = std::make_shared<const WorkloadModel>(model);
  ModelReplay replay{cores, replications, pool.mean_wait(log.open(), totals.first_submit),
                     pool.over_seeds(seed, replications,
                                     [&](std::uint64_t own) {
                                       return std::make_unique<GeneratedRecords>(spec, own);
                                     }),
                     std::nullopt};
  if (Resampler::can_resample(log)) {
    Warnings told_on_use;
    const Resampler resampler(log, std::nullopt, told_on_use);
    replay.resampled =
        pool.over_seeds(seed, replications, std::bind_front(&Resampler::open, &resampler));
  }
  judge_imitations(log, replay, warnings);
  return replay;
}

}  // namespace echelon
