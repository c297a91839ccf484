#include "generate/paced_arrivals.hpp"

#include <array>
#include <cmath>

#include <fmt/core.h>

#include "io/dates.hpp"
#include "io/heading.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "stats/random.hpp"

namespace echelon {
namespace {

constexpr Seconds kLongestArrivals{1e11};

constexpr auto kPaceParameters = std::to_array<SpecParameter>({
    {"jobs", "100",
     "how many jobs arrive in all; with a log, the default is as many as arrive while it lasts"},
    {"for", "", "in place of jobs: for how long they arrive, such as 30d"},
    {"rate", "", "jobs per time, such as 10/d, 2/h or 96/8h"},
    {"gap", "", "in place of rate: the mean time from one batch to the next, such as 8h"},
    {"utilization", "",
     "in place of rate: the share of the platform that the jobs are to fill, such as 0.7"},
    {"batch", "1", "jobs that arrive together; the last batch takes what is left"},
    {"draw", "job",
     "job: each job gets a random workflow, by weight; batch: a whole batch gets the same one"},
});

/// What stands after the slash of a rate: "8h", "d", "day" or "week".
std::optional<Seconds> period_named(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "week") {
    return Seconds(7 * kSecondsPerDay);
  }
  if (const std::optional<Seconds> time = parse_time(word)) {
    return time;
  }
  if (const std::optional<Seconds> time = parse_time('1' + word); time && !word.empty()) {
    return time;
  }
  const std::optional<Seconds> unit = time_unit_named(word);
  return unit || word.empty() ? unit : time_unit_named(word + 's');
}

Seconds time_per_job(const SpecValue& rate) {
  const std::vector<std::string_view> parts = split(rate.text(), '/');
  const std::optional<double> jobs = parse_number(parts.front());
  const std::optional<Seconds> period = parts.size() == 1 ? Seconds(1) : period_named(parts.back());
  if (parts.size() > 2 || !jobs || *jobs <= 0 || !period || *period <= Seconds()) {
    rate.reject("a number of jobs above zero per time, such as 10/d, 2/h or 96/8h");
  }
  return *period / *jobs;
}

}  // namespace

SpecSchema poisson_schema() {
  return {"poisson", "a Poisson process: the gaps are exponential", kPaceParameters};
}

SpecSchema every_schema() {
  return {"every", "jobs arrive at equal intervals, starting at time zero", kPaceParameters};
}

PacedArrivals::PacedArrivals(const Spec& spec, bool is_poisson)
    : is_poisson_(is_poisson),
      jobs_(spec["jobs"].count(1, limits::kGeneratedJobs)),
      batch_(spec["batch"].count(1, limits::kGeneratedJobs)),
      states_gap_(spec.has("gap")),
      states_jobs_(spec.has("jobs")),
      draws_by_batch_(spec["draw"].is_second_of("job", "batch")) {
  if (spec.has("for")) {
    if (states_jobs_) {
      spec.reject("give either jobs or for");
    }
    length_ = spec["for"].period();
  }
  const std::array given{spec.has("rate"), spec.has("gap"), spec.has("utilization")};
  if (std::ranges::count(given, true) != 1) {
    spec.reject("give one of rate, gap and utilization, such as rate=10/d");
  }
  if (spec.has("utilization")) {
    utilization_ = spec["utilization"].number(1e-6, 10);
  } else {
    gap_ =
        states_gap_ ? spec["gap"].time() : time_per_job(spec["rate"]) * static_cast<double>(batch_);
  }
  check_length();
}

void PacedArrivals::check_length() const {
  if (std::max(gap_, span()) > kLongestArrivals) {
    throw InputError("at this rate the jobs would take more than 3,000 years to arrive");
  }
}

ArrivalModel::Stream PacedArrivals::open(std::uint64_t seed) const {
  return [this, gaps = std::make_shared<RandomStream>(seed, "arrivals.gaps"), time = Seconds(),
          given = std::size_t{0}]() mutable {
    const std::size_t batches = given / batch_;
    const bool starts_batch = given++ % batch_ == 0;
    if (starts_batch) {
      time =
          is_poisson_ ? time + (gap_ * gaps->exponential(1)) : gap_ * static_cast<double>(batches);
    }
    return Arrival{time, std::nullopt, draws_by_batch_ && !starts_batch};
  };
}

Seconds PacedArrivals::span() const {
  return jobs_ <= batch_ ? Seconds()
                         : gap_ * static_cast<double>(jobs_) / static_cast<double>(batch_);
}

std::shared_ptr<const ArrivalModel> PacedArrivals::calibrated(Seconds service) const {
  if (service == Seconds()) {
    throw InputError("utilization= needs work, and the jobs take no time");
  }
  auto result = std::make_shared<PacedArrivals>(*this);
  result->gap_ = service * static_cast<double>(batch_) / utilization_.value_or(1);
  result->check_length();
  return result;
}

std::shared_ptr<const ArrivalModel> PacedArrivals::lasting(std::optional<Seconds> other_work,
                                                           std::uint64_t seed) const {
  const std::optional<Seconds> length = length_ ? length_ : other_work;
  if (states_jobs_ || !length || (gap_ == Seconds() && !length_)) {
    return nullptr;
  }
  if (*length * static_cast<double>(batch_) > gap_ * static_cast<double>(limits::kGeneratedJobs)) {
    throw InputError(fmt::format("at this rate, more than the limit of {} jobs would arrive",
                                 limits::kGeneratedJobs));
  }
  auto result = std::make_shared<PacedArrivals>(*this);
  // The first batch always comes, and one that is due just at the end does not.
  result->batch_ = 1;
  const Stream batches = result->open(seed);
  std::size_t count = 0;
  while (batches().time < *length * (1 - 1e-12)) {
    ++count;
  }
  result->batch_ = batch_;
  result->jobs_ = std::max<std::size_t>(count, 1) * batch_;
  return result;
}

std::shared_ptr<const ArrivalModel> PacedArrivals::faster(double factor) const {
  const double jobs = std::max(1.0, std::round(static_cast<double>(jobs_) * factor));
  if (jobs > static_cast<double>(limits::kGeneratedJobs)) {
    throw InputError(
        fmt::format("more than the limit of {} jobs would arrive", limits::kGeneratedJobs));
  }
  auto result = std::make_shared<PacedArrivals>(*this);
  result->gap_ = gap_ / factor;
  result->jobs_ = static_cast<std::size_t>(jobs);
  result->check_length();
  return result;
}

std::string PacedArrivals::parameter_for(double factor) const {
  const Seconds gap = gap_ / factor;
  if (utilization_) {
    return fmt::format("utilization={:.3g}", *utilization_ * factor);
  }
  if (states_gap_) {
    return gap < Seconds(kSecondsPerHour)
               ? fmt::format("gap={:.4g}", gap.value())
               : fmt::format("gap={:.3g}h", gap / Seconds(kSecondsPerHour));
  }
  const double daily = static_cast<double>(batch_) * (Seconds(kSecondsPerDay) / gap);
  return daily < 1000 ? fmt::format("rate={:.3g}/d", daily) : fmt::format("rate={:.0f}/d", daily);
}

}  // namespace echelon
