#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "model/job.hpp"

namespace echelon {

enum class Outcome : std::uint8_t { kDone, kKilled, kFailed };

constexpr std::string_view name_of(Outcome outcome) {
  return std::to_array<std::string_view>({"done", "killed", "failed"}).at(index(outcome));
}

using SlotRanges = std::vector<IdRange<SlotId>>;

template <class Visit>
void for_each_slot(const SlotRanges& ranges, const Visit& visit) {
  for (const IdRange<SlotId> range : ranges) {
    for (const SlotId slot : range) {
      visit(slot);
    }
  }
}

/// Appends a slot, to the last range if it follows on.
inline void append(SlotRanges& ranges, SlotId slot) {
  if (!ranges.empty() && ranges.back().offset_of(slot) == ranges.back().size()) {
    ranges.back() = {ranges.back().front(), ranges.back().size() + 1};
  } else {
    ranges.emplace_back(slot, 1);
  }
}

/// One execution of a task, over the half-open interval [start, end).
struct Attempt {
  TaskId task{};
  std::uint32_t number = 1;  ///< Among the attempts of its task.
  HostId host{};             ///< That of its first core, where its inputs go and its outputs stay.
  std::uint32_t cores = 1;
  Seconds ready;  ///< When the last input had reached the host, or else the job's arrival.
  Seconds start;
  Seconds end;
  Outcome outcome = Outcome::kDone;
  bool is_backup = false;
  SlotRanges slots = {};  ///< All its cores.
};

/// Receives a run's events in order of simulated time.
class TraceSink {
 public:
  virtual ~TraceSink() = default;
  /// In place of all other events, for a job that is wider than every cluster.
  virtual void job_rejected(const Job& /*job*/) {}
  virtual void job_arrived(const Job& /*job*/) {}
  virtual void attempt_ended(const Job& /*job*/, const Attempt& /*attempt*/) {}
  virtual void job_ended(const Job& /*job*/) {}
  /// In place of job_ended(), for a job that is given up because `task` failed too often.
  virtual void job_failed(const Job& /*job*/, TaskId /*task*/) {}
  /// The host's true speed from `time` on: zero while it is down.
  virtual void host_changed(HostId /*host*/, Seconds /*time*/, Speed /*speed*/) {}
};

/// Passes each event to several sinks, which must outlive it.
class TraceSinks final : public TraceSink {
 public:
  void add(TraceSink& sink) { sinks_.push_back(&sink); }

  void job_rejected(const Job& job) override { tell(&TraceSink::job_rejected, job); }
  void job_arrived(const Job& job) override { tell(&TraceSink::job_arrived, job); }
  void attempt_ended(const Job& job, const Attempt& attempt) override {
    tell(&TraceSink::attempt_ended, job, attempt);
  }
  void job_ended(const Job& job) override { tell(&TraceSink::job_ended, job); }
  void job_failed(const Job& job, TaskId task) override { tell(&TraceSink::job_failed, job, task); }
  void host_changed(HostId host, Seconds time, Speed speed) override {
    tell(&TraceSink::host_changed, host, time, speed);
  }

 private:
  template <class Event, class... Details>
  void tell(Event event, const Details&... details) {
    for (TraceSink* sink : sinks_) {
      (sink->*event)(details...);
    }
  }

  std::vector<TraceSink*> sinks_;
};

}  // namespace echelon
