#include "run/narrator.hpp"

#include <cmath>

#include <spdlog/spdlog.h>

#include "io/diagnostics.hpp"
#include "io/plural.hpp"

namespace echelon {
namespace {

constexpr std::size_t kStepsPerLook = 16;
constexpr std::chrono::milliseconds kTimeBetweenUpdates{20};
constexpr auto kEndings = std::to_array<std::string_view>({"ends", "is killed", "fails"});

std::shared_ptr<spdlog::logger> logger_for(spdlog::level::level_enum level) {
  const std::shared_ptr<spdlog::logger> log = spdlog::get("echelon");
  return log && log->should_log(level) ? log : nullptr;
}

}  // namespace

std::string rough_time(Seconds time) {
  if (time < Seconds(100)) {
    return fmt::format("{:.0f} s", std::ceil(time.value()));
  }
  return time < Seconds(6000) ? fmt::format("{:.0f} min", time.value() / 60)
                              : fmt::format("{:.1f} h", time.value() / 3600);
}

// Planning and running differ too much for the pace of one to tell of the other.
std::string run_progress_text(std::size_t tasks, std::size_t placed, std::size_t done,
                              Seconds spent) {
  std::string text = fmt::format("{}% placed, {}% done", 100 * std::min(placed, tasks) / tasks,
                                 100 * std::min(done, tasks) / tasks);
  if (const std::size_t behind = done > 0 ? done : placed;
      spent >= Seconds(1) && behind > 0 && behind < tasks) {
    const Seconds left = spent / static_cast<double>(behind) * static_cast<double>(tasks - behind);
    text += fmt::format(", about {} {}", rough_time(left), done > 0 ? "left" : "more to plan");
  }
  return text;
}

void announce(const RunOptions& options, std::string_view step) {
  if (const auto log = logger_for(spdlog::level::info)) {
    log->info("{}", printable(step));
  }
  if (options.progress) {
    options.progress(printable(step));
  }
}

Narrator::Narrator(const Platform& platform, const RunOptions& options, std::string label,
                   std::size_t tasks)
    : platform_(platform),
      options_(options),
      log_(logger_for(spdlog::level::debug)),
      label_(std::move(label)),
      tasks_(tasks) {}

void Narrator::job_arrived(const Job& job) {
  if (log_) {
    jobs_.add(job.id, job);
    log_->debug("[t={:.6f}] job {} arrives with {}", job.arrival.value(), index(job.id) + 1,
                counted(job.workflow->graph.task_count(), "task"));
  }
}

void Narrator::decided(const Decision& decision) {
  if (const Job* job = jobs_.find(decision.job)) {
    const HostId host = platform_.host_of_slot[decision.slot];
    const std::string target =
        decision.submaster ? printable(platform_.nodes[*decision.submaster].name)
                           : fmt::format("{} core {}", printable(platform_.host_names[host]),
                                         platform_.hosts[host].slots.offset_of(decision.slot));
    std::string why = decision.finish ? fmt::format("to finish at {:.6f}", decision.finish->value())
                                      : "the least loaded";
    if (decision.deadline != kNever) {
      why += fmt::format(", unless it would pass {:.6f}", decision.deadline.value());
    }
    log_->debug("[t={:.6f}] {} gives task {} of job {} to {}, {}", decision.time.value(),
                printable(platform_.nodes[decision.level].name),
                in_quotes(job->workflow->names[decision.task]), index(job->id) + 1, target, why);
  }
  if (!decision.submaster) {
    ++placed_;
    show_progress();
  }
}

void Narrator::attempt_ended(const Job& job, const Attempt& attempt) {
  if (log_) {
    log_->trace("[t={:.6f}] task {} of job {} {} on {}, where it started at {:.6f}",
                attempt.end.value(), in_quotes(job.workflow->names[attempt.task]),
                index(job.id) + 1, kEndings.at(index(attempt.outcome)),
                printable(platform_.host_names[attempt.host]), attempt.start.value());
  }
  if (attempt.outcome == Outcome::kDone && ++done_ == 1) {
    since_ = Clock::now();
  }
  show_progress();
}

void Narrator::job_ended(const Job& job) {
  if (log_) {
    jobs_.erase(job.id);
  }
}

void Narrator::host_changed(HostId host, Seconds time, Speed speed) {
  if (log_) {
    log_->debug("[t={:.6f}] {} {}", time.value(), printable(platform_.host_names[host]),
                speed == Speed() ? "fails" : fmt::format("runs at {:g} flop/s", speed.value()));
  }
}

void Narrator::show_progress() {
  if (!options_.progress || (placed_ + done_) % kStepsPerLook != 0) {
    return;
  }
  if (const Clock::time_point now = Clock::now(); now >= next_update_) {
    next_update_ = now + kTimeBetweenUpdates;
    const Seconds spent(std::chrono::duration<double>(now - since_).count());
    options_.progress(label_ + ": " + run_progress_text(tasks_, placed_, done_, spent));
  }
}

}  // namespace echelon
