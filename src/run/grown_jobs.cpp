#include "run/grown_jobs.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numbers>

#include <fmt/core.h>

#include "generate/job_sources.hpp"
#include "io/diagnostics.hpp"

namespace echelon {
namespace {

constexpr std::int64_t kMostCopies = 10'000'000;

/// When the copy with this number, from 0, of a job comes. The whole weeks from zero to `end` form
/// a ring, and each copy goes round it by another number of weeks, so it keeps its time of the
/// week. The whole days that are left form a second ring, and the rest a third.
Seconds time_of_copy(Seconds time, std::size_t copy, Seconds end, Seconds day) {
  Seconds start;
  for (const Seconds step : {day * 7, day}) {
    const auto steps = static_cast<std::size_t>((end - start) / step);
    if (steps < 2) {
      continue;
    }
    const Seconds ring = step * static_cast<double>(steps);
    if (time < start + ring) {
      // The first copy goes half the way round, and only the last of a round stays in place.
      const std::size_t turn = copy % steps;
      const std::size_t moved =
          turn + 1 == steps ? 0 : 1 + ((((steps - 1) / 2) + turn) % (steps - 1));
      const Seconds later = time + (step * static_cast<double>(moved));
      return later < start + ring ? later : later - ring;
    }
    start += ring;
  }
  if (end <= start) {
    return time;
  }
  // Multiples of the golden ratio stay well apart, however many there are.
  const double share =
      ((time - start) / (end - start)) + (static_cast<double>(copy + 1) * std::numbers::phi);
  return start + ((end - start) * (share - std::floor(share)));
}

class CopiedJobs final : public JobSource {
 public:
  explicit CopiedJobs(std::deque<Job> jobs) : jobs_(std::move(jobs)) {}

  std::optional<Job> next() override {
    if (jobs_.empty()) {
      return std::nullopt;
    }
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

 private:
  std::deque<Job> jobs_;
};

}  // namespace

/// Rounds each job's factor to a whole number of jobs. What that leaves over is owed to the next
/// job of about the same size, so both the count and the work come out near the factor.
class Grower::Portions {
 public:
  explicit Portions(const Grower& grower) : grower_(grower) {}

  std::size_t of(const Job& job) {
    const double factor = grower_.factor_of(job);
    if (grower_.leaves_workflows_ && !job.is_rigid && factor > 0) {
      return 1;
    }
    const double whole = std::floor(factor);
    if (factor == whole) {
      return static_cast<std::size_t>(whole);
    }
    const double work = std::max(1.0, core_seconds(*job.workflow).value());
    double& owed =
        owed_[{factor, job.workflow_class ? job.workflow_class->name : "", std::ilogb(work)}];
    owed += (factor - whole) * work;
    const bool is_due = owed >= work / 2;
    owed -= is_due ? work : 0;
    return static_cast<std::size_t>(whole) + (is_due ? 1 : 0);
  }

 private:
  const Grower& grower_;
  /// Core-seconds, by factor, workflow and power of two of a job's own.
  std::map<std::tuple<double, std::string, int>, double> owed_;
};

class Grower::Kept final : public JobSource {
 public:
  Kept(const Grower& grower, std::unique_ptr<JobSource> jobs)
      : portions_(grower), jobs_(std::move(jobs)) {}

  std::optional<Job> next() override {
    std::optional<Job> job = jobs_->next();
    while (job && portions_.of(*job) == 0) {
      job = jobs_->next();
    }
    return job;
  }

 private:
  Portions portions_;
  std::unique_ptr<JobSource> jobs_;
};

double Grower::factor_of(const Job& job) const {
  double factor = 1;
  for (const Growth& growth : growth_) {
    factor *= growth.jobs.holds(job, unnamed_) ? growth.factor : 1;
  }
  return factor;
}

ClassCensus Grower::census() const {
  std::vector<JobClass> classes;
  for (const Growth& growth : growth_) {
    if (!growth.jobs.is_all()) {
      classes.push_back(growth.jobs);
    }
  }
  return ClassCensus(std::move(classes), unnamed_);
}

Grower::Change Grower::change_to(JobSource& jobs, std::size_t widest_cluster) const {
  Change change;
  std::int64_t before = 0;
  std::int64_t copies = 0;
  Portions portions(*this);
  while (const std::optional<Job> job = jobs.next()) {
    const std::int64_t added = static_cast<std::int64_t>(portions.of(*job)) - 1;
    ++before;
    copies += std::max<std::int64_t>(added, 0);
    if (copies > kMostCopies) {
      throw InputError(fmt::format("--grow can add at most {} jobs", kMostCopies));
    }
    change.jobs += added;
    change.tasks += added * static_cast<std::int64_t>(job->workflow->graph.task_count());
    if (widest_task(*job->workflow) <= widest_cluster) {
      change.core_seconds += core_seconds(*job->workflow) * static_cast<double>(added);
    }
  }
  if (before > 0 && before + change.jobs == 0) {
    throw InputError("this leaves no job");
  }
  return change;
}

std::unique_ptr<JobSource> Grower::open(const Opener& jobs) const {
  std::deque<Job> copies;
  std::vector<std::size_t> numbers;
  Seconds end;
  Portions portions(*this);
  const std::unique_ptr<JobSource> originals = jobs();
  while (std::optional<Job> job = originals->next()) {
    end = job->arrival;
    job->logged_start.reset();
    for (std::size_t copy = 1, count = portions.of(*job); copy < count; ++copy) {
      copies.push_back(*job);
      numbers.push_back(copy - 1);
    }
  }
  for (std::size_t place = 0; place < copies.size(); ++place) {
    copies[place].arrival = time_of_copy(copies[place].arrival, numbers[place], end, day_);
  }
  std::ranges::stable_sort(copies, std::less(), &Job::arrival);
  auto all = std::make_unique<MergedJobs>();
  all->add(std::make_unique<Kept>(*this, jobs()));
  all->add(std::make_unique<CopiedJobs>(std::move(copies)));
  return all;
}

}  // namespace echelon
