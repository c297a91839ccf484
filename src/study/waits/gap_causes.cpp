#include "study/waits/gap_causes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "io/phrases.hpp"
#include "io/plural.hpp"

namespace echelon {
namespace {

Seconds length_of(std::span<const Stall> stalls) {
  Seconds length;
  for (const Stall& stall : stalls) {
    length += stall.end - stall.start;
  }
  return length;
}

/// Each test gives a sentence or two, or nothing.
class CauseFinder {
 public:
  CauseFinder(const LogBacktest& backtest, const GapEvidence& evidence)
      : backtest_(backtest),
        evidence_(evidence),
        is_too_short_(backtest.all.missing() > Seconds()),
        is_mean_off_(!backtest.all.mean_gap().is_within(WaitGap::kClose) &&
                     !backtest.is_within_chance()) {}

  std::string chance() const {
    return backtest_.is_within_chance() && !backtest_.all.mean_gap().is_within(WaitGap::kClose)
               ? "The logged mean wait lies within the range of the replays, so the gap may be "
                 "chance. A longer period would tell more."
               : "";
  }

  std::string cores() const {
    const auto own = static_cast<double>(evidence_.platform.slot_count());
    const auto real = static_cast<double>(evidence_.machine_cores);
    const bool is_stated = evidence_.log.header().machine_cores == evidence_.machine_cores;
    // The peak can miss the size either way: idle cores lower it, and overlapping records raise it.
    const bool is_larger = own > real * (is_stated ? 1 : 1.1);
    const bool is_smaller = own * (is_stated ? 1 : 1.1) < real;
    // A preempted job seems to run from its first start on, which inflates the peak.
    const bool is_known = is_stated || !evidence_.log.header().has_parts;
    if (!is_known || !(is_too_short_ ? is_larger : is_smaller)) {
      return {};
    }
    return fmt::format("The platform has {}, and the log {} {}.", counted(own, "core"),
                       is_stated ? "states" : "has a peak use of", real);
  }

  std::string rejected() const {
    if (backtest_.rejected == 0) {
      return {};
    }
    return fmt::format(
        "The replay rejects {} of the jobs that really ran, so their load is missing. The warnings "
        "say why.",
        backtest_.rejected);
  }

  std::string unfinished() const {
    const auto& skipped = evidence_.log.header().skipped;
    const auto running = skipped.find("not finished");
    if (!is_too_short_ || running == skipped.end()) {
      return {};
    }
    return fmt::format(
        "The replay lacks the jobs that still ran when the log was exported, {} of them. End the "
        "--window before they started, or export the log again.",
        running->second);
  }

  std::string split_queue() const {
    const std::size_t clusters = evidence_.platform.cluster_count();
    if (is_too_short_ || clusters == 1 || !evidence_.settings.mode.has_submasters()) {
      return {};
    }
    return fmt::format(
        "The replay routes each job to one of {} queues. If the machine had one, pass --mode flat.",
        clusters);
  }

  std::string scheduler() const {
    const Settings& settings = evidence_.settings;
    if (evidence_.log.header().format != "sacct") {
      return {};
    }
    if (!settings.has_slurm_platform) {
      return "The log is Slurm's, and the platform has none of the cluster's partitions, "
             "priorities "
             "and limits. Give its slurm.conf as --platform, with --associations and --qos.";
    }
    if (settings.rules.scheduler.name != "slurm") {
      return fmt::format("The log is Slurm's, and the replay's scheduler is {}.",
                         printable(settings.rules.scheduler.name));
    }
    if (settings.scenario.associations.empty() || settings.scenario.qos.empty()) {
      return "Without both --associations and --qos, the cluster's shares or limits are missing.";
    }
    return {};
  }

  std::string stalls() const {
    if (!is_too_short_ || backtest_.stalls.empty()) {
      return {};
    }
    // Memory, partitions and limits also hold jobs back, and the replay may have those already.
    std::vector<Stay> stays(evidence_.jobs.size());
    std::ranges::transform(evidence_.jobs, stays.begin(), &ComparedJob::simulated);
    const Seconds simulated =
        length_of(find_stalls(stays, evidence_.platform.slot_count(), StallRule::kEveryJob));
    const Seconds logged = length_of(backtest_.stalls);
    if (logged <= simulated * 2 || !evidence_.settings.scenario.outages.empty()) {
      return {};
    }
    return fmt::format(
        "For {:.1f} h in all, the real machine started no job though it had idle cores for any "
        "that "
        "waited; the replay does so for {:.1f} h. That points to outages, or to jobs on hold.",
        logged.value() / 3600, simulated.value() / 3600);
  }

  std::string time_of_day() const {
    constexpr double kLeastStarts = 30;
    constexpr double kLeastShare = 0.15;
    const auto& [logged, simulated] = backtest_.starts;
    const auto hour = static_cast<std::size_t>(std::ranges::max_element(logged) - logged.begin());
    const auto share = [&](const auto& counts) {
      const std::uint64_t all = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
      return static_cast<double>(counts.at(hour)) / std::max(1.0, static_cast<double>(all));
    };
    // One start of many jobs is no rule, so it takes several days.
    std::set<std::int64_t> days;
    for (const ComparedJob& job : evidence_.jobs) {
      const WallTime start = evidence_.log.wall_time(job.simulated.submit + job.logged_wait);
      if (job.logged_wait >= Seconds(3600) && hour_of_day(start) == hour) {
        days.insert(whole_units(start, kSecondsPerDay));
      }
    }
    if (days.size() < 5 || static_cast<double>(logged.at(hour)) < kLeastStarts ||
        share(logged) < std::max(kLeastShare, 2 * share(simulated))) {
      return {};
    }
    return fmt::format(
        "Of the jobs that waited an hour or more, {:.0f}% started in the hour from {}:00, and in "
        "the replay {:.0f}%. That points to a rule by time of day, which is not simulated.",
        100 * share(logged), hour, 100 * share(simulated));
  }

  std::string few_jobs() const {
    const std::size_t few = evidence_.jobs.size() / 100;
    if (!is_too_short_ || !is_mean_off_ || few == 0) {
      return {};
    }
    std::vector<Seconds> gaps;
    for (const ComparedJob& job : evidence_.jobs) {
      gaps.push_back(std::max(Seconds(), job.logged_wait - job.simulated_wait()));
    }
    const auto rest = gaps.begin() + static_cast<std::ptrdiff_t>(few);
    std::ranges::nth_element(gaps, rest, std::greater());
    const Seconds theirs = std::accumulate(gaps.begin(), rest, Seconds());
    const double share = theirs / std::accumulate(rest, gaps.end(), theirs);
    if (share < 0.5) {
      return {};
    }
    return fmt::format(
        "One job in a hundred has {:.0f}% of the waiting that the replay lacks. Such jobs may have "
        "been held, or waited for others; of Slurm, export the column Eligible.",
        100 * share);
  }

  std::string one_class() const {
    if (!is_mean_off_) {
      return {};
    }
    std::string text;
    double most = 0;
    for (const WaitTable& table : backtest_.tables) {
      for (const auto& [name, waits] : table.rows) {
        const double of_gap = waits.missing() / backtest_.all.missing();
        const double of_jobs =
            static_cast<double>(waits.jobs) / static_cast<double>(backtest_.all.jobs);
        if (of_gap >= std::max(0.4, 2 * of_jobs) && of_gap - of_jobs > most) {
          most = of_gap - of_jobs;
          text = fmt::format(
              "The jobs with the {} {} are {:.0f}% of all, and make {} of the gap: their mean wait "
              "is {}. Look for a limit, a priority or nodes of their own.",
              table.heading, in_quotes(name), 100 * of_jobs,
              of_gap < 1 ? share_in_percent(of_gap) : "all", waits.mean_gap().text());
        }
      }
    }
    return text;
  }

 private:
  const LogBacktest& backtest_;
  const GapEvidence& evidence_;
  bool is_too_short_;
  bool is_mean_off_;
};

struct CauseTest {
  std::string_view kind;
  std::string (CauseFinder::*text)() const;
};

constexpr auto kCauseTests = std::to_array<CauseTest>({{"cores", &CauseFinder::cores},
                                                       {"rejected", &CauseFinder::rejected},
                                                       {"split_queue", &CauseFinder::split_queue},
                                                       {"scheduler", &CauseFinder::scheduler},
                                                       {"unfinished", &CauseFinder::unfinished},
                                                       {"chance", &CauseFinder::chance},
                                                       {kStallsCause, &CauseFinder::stalls},
                                                       {"time_of_day", &CauseFinder::time_of_day},
                                                       {"few_jobs", &CauseFinder::few_jobs},
                                                       {"one_class", &CauseFinder::one_class}});

}  // namespace

std::vector<GapCause> gap_causes(const LogBacktest& backtest, const GapEvidence& evidence) {
  const CauseFinder finder(backtest, evidence);
  std::vector<GapCause> causes;
  for (const CauseTest& test : kCauseTests) {
    if (std::string text = (finder.*test.text)(); !text.empty()) {
      causes.push_back({std::string(test.kind), std::move(text)});
    }
  }
  if (causes.empty()) {
    causes.push_back({"unknown",
                      "Nothing in the log points to a cause. Check the scheduler's priorities and "
                      "limits, and whether some nodes were down."});
  }
  return causes;
}

}  // namespace echelon
