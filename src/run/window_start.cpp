#include "run/window_start.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/core.h>

#include "generate/job_sources.hpp"
#include "policy/slurm/admission.hpp"

namespace echelon {
namespace {

bool has_earlier_jobs(const Log& log) {
  return log.totals().jobs > 0 && log.first_submit() < log.totals().first_submit;
}

/// Their submit times count from the window's first job, and so are negative.
template <class Visit>
void for_each_earlier_job(const Log& log, const Visit& visit) {
  const Seconds zero = log.totals().first_submit;
  const std::unique_ptr<RecordSource> records = log.open_whole_file();
  for (auto record = records->next(); record && record->submit < zero; record = records->next()) {
    record->submit -= zero;
    visit(std::move(*record));
  }
}

/// An unknown wait counts as none.
Seconds start_of(const LogRecord& record) {
  return record.submit + Seconds(std::max(record.wait, 0.0F));
}

class WhatIsLeft final : public RecordSource {
 public:
  explicit WhatIsLeft(std::span<const LogRecord> records) : records_(records) {}

  std::optional<LogRecord> next() override {
    if (records_.empty()) {
      return std::nullopt;
    }
    LogRecord record = records_.front();
    records_ = records_.subspan(1);
    const Seconds past = std::max(Seconds(), Seconds() - start_of(record));
    record.requested = record.estimate() - past;
    record.runtime -= past;
    return record;
  }

 private:
  std::span<const LogRecord> records_;
};

}  // namespace

class CarriedJobs::Source final : public JobSource {
 public:
  Source(std::span<const LogRecord> records, Speed reference_speed)
      : jobs_(std::make_unique<WhatIsLeft>(records), reference_speed, Seconds()) {}

  std::optional<Job> next() override {
    std::optional<Job> job = jobs_.next();
    if (job) {
      job->waited_before = Seconds() - std::exchange(job->arrival, Seconds());
    }
    return job;
  }

 private:
  RigidJobs jobs_;
};

CarriedJobs::CarriedJobs(const Log& log, Warnings& warnings) {
  if (!has_earlier_jobs(log)) {
    return;
  }
  bool lacks_waits = false;
  for_each_earlier_job(log, [&](LogRecord record) {
    lacks_waits = lacks_waits || record.wait < 0;
    if (record.wait >= 0 && start_of(record) + record.runtime > Seconds()) {
      records_.push_back(std::move(record));
    }
  });
  const std::size_t waiting = std::ranges::stable_partition(records_, [](const LogRecord& record) {
                                return start_of(record) < Seconds();
                              }).size();
  // The log does not say where they ran. With the widest first, they most surely all fit again.
  std::ranges::stable_sort(std::span(records_).first(records_.size() - waiting), std::greater(),
                           &LogRecord::cores);
  if (!records_.empty()) {
    warnings.add(log.path(), kWholeFile,
                 fmt::format("the window starts with earlier jobs, {} running and {} waiting; they "
                             "count as completed, and their waits are left out",
                             records_.size() - waiting, waiting));
  }
  if (lacks_waits) {
    warnings.add(log.path(), kWholeFile,
                 "the log gives no waits for earlier jobs, so the window starts without them and "
                 "its first waits are too short; start the window sooner, and give --warmup");
  }
}

std::unique_ptr<JobSource> CarriedJobs::open(Speed reference_speed) const {
  return std::make_unique<Source>(records_, reference_speed);
}

void add_earlier_usage(const Log& log, SlurmSite& site) {
  if (!has_earlier_jobs(log) || site.priority.fair_share_weight == 0) {
    return;
  }
  const Seconds half_life = site.priority.half_life;
  const auto left_from = [&](Seconds time) {
    return half_life > Seconds() ? std::exp2(time / half_life) : 1;
  };
  // What is left at time zero of one unit that was used from `from` to `to`.
  const auto left_of = [&](Seconds from, Seconds to) {
    return half_life > Seconds()
               ? (left_from(to) - left_from(from)) * half_life.value() / std::numbers::ln2
               : (to - from).value();
  };
  for (const slurm::AssociationId id : site.associations.ids()) {
    site.associations[id].usage *= left_from(log.first_submit() - log.totals().first_submit);
  }
  slurm::Admission admission(site, [](const std::string& /*told_in_the_run*/) {});
  const JobRequest plain;
  for_each_earlier_job(log, [&](const LogRecord& record) {
    const Seconds start = start_of(record);
    const Terms* terms =
        admission.admit(record.request ? *record.request : plain, record.cores).terms;
    if (terms != nullptr && start < Seconds()) {
      Seconds end = std::min(Seconds(), start + record.runtime);
      // Unless it enforces limits, Slurm forgets what a job used after the last calculation.
      if (const Seconds period = site.priority.period; !site.enforces_limits) {
        end = std::max(start, period * std::floor(end / period));
      }
      site.associations[terms->association].usage += terms->tres[slurm::Tres::kBilling] *
                                                     site.qos[terms->qos].usage_factor *
                                                     left_of(start, end);
    }
  });
}

}  // namespace echelon
