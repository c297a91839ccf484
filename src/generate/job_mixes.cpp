#include "generate/job_mixes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "io/limits.hpp"
#include "stats/random.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostOfType = 10'000'000;
constexpr std::size_t kMostMixCores = 1'000'000'000;
constexpr SpecParameter kSubmitGap{"gap", "0", "time from one submission to the next"};

constexpr auto kMixParameters = std::to_array<SpecParameter>(
    {{"counts", "100", "jobs of each type, such as 20/10/10"},
     {"runtimes", "60", "seconds at the reference speed: one for all types, or one for each"},
     {"cores", "1", "cores of a job: one number for all types, or one for each"},
     {"order", "given", "given, or shuffled"},
     kSubmitGap});
constexpr auto kEspParameters =
    std::to_array<SpecParameter>({{"cores", "",
                                   "the size of the machine, of which each job takes a fixed share "
                                   "(default: the widest cluster)"},
                                  kSubmitGap});
constexpr auto kMixSchemas =
    std::to_array<SpecSchema>({{"mix", "a fixed set of jobs of a few types", kMixParameters},
                               {"esp",
                                "the 230 jobs of NERSC's ESP-2 benchmark, shuffled; nothing starts "
                                "while a job for the whole machine waits",
                                kEspParameters}});

struct EspType {
  char name;
  double share;
  std::size_t count;
  double seconds;
};

// ESP version 2.2, without the Z jobs.
constexpr auto kEspTypes = std::to_array<EspType>({{'A', .03125, 75, 267},
                                                   {'B', .0625, 9, 322},
                                                   {'C', .5, 3, 534},
                                                   {'D', .25, 3, 616},
                                                   {'E', .5, 3, 315},
                                                   {'F', .0625, 9, 1846},
                                                   {'G', .125, 6, 1334},
                                                   {'H', .1582, 6, 1067},
                                                   {'I', .03125, 24, 1432},
                                                   {'J', .0625, 24, 725},
                                                   {'K', .0957, 15, 487},
                                                   {'L', .125, 36, 366},
                                                   {'M', .25, 15, 187}});

}  // namespace

class JobMix::Source final : public JobSource {
 public:
  Source(const JobMix& mix, Speed reference_speed, std::uint64_t seed)
      : reference_speed_(reference_speed) {
    std::vector<Entry> urgent;
    for (const Type& type : mix.types_) {
      std::vector<Entry>& list = type.urgent_at ? urgent : entries_;
      list.insert(list.end(), type.count, {type.urgent_at.value_or(Seconds()), &type});
    }
    RandomStream random(seed, "workload.order");
    for (std::size_t at = 0; at < entries_.size() && mix.is_shuffled_; ++at) {
      std::swap(entries_[at], entries_[random.below(at + 1)]);
    }
    for (std::size_t at = 0; at < entries_.size(); ++at) {
      entries_[at].arrival = mix.gap_ * static_cast<double>(at);
    }
    entries_.insert(entries_.end(), urgent.begin(), urgent.end());
    std::ranges::stable_sort(entries_, std::less(), &Entry::arrival);
  }

  std::optional<Job> next() override {
    if (given_ == entries_.size()) {
      return std::nullopt;
    }
    const auto [arrival, type] = entries_[given_];
    auto workflow = std::make_shared<Workflow>(Workflow{{}, {}, single_task_});
    workflow->names.add(fmt::format("{}{}", type->name, given_ + 1));
    workflow->runtimes.add(type->runtime);
    workflow->widths.add(type->cores);
    workflow->is_urgent = type->urgent_at.has_value();
    return Job{to_id<JobId>(given_++), arrival, std::move(workflow), reference_speed_, true};
  }

 private:
  struct Entry {
    Seconds arrival;
    const Type* type;
  };

  Speed reference_speed_;
  TaskGraph single_task_{1, {}};
  std::vector<Entry> entries_;
  std::size_t given_ = 0;
};

std::span<const SpecSchema> mix_schemas() {
  return kMixSchemas;
}

std::optional<JobMix> JobMix::parse(std::string_view text, std::size_t cores) {
  const auto* const schema =
      std::ranges::find(kMixSchemas, spec_name(text).value_or(""), &SpecSchema::name);
  if (schema == kMixSchemas.end()) {
    return std::nullopt;
  }
  const Spec spec(text, *schema);
  JobMix mix;
  mix.gap_ = spec["gap"].time();
  if (schema->name == "esp") {
    mix.read_esp(spec.has("cores") ? spec["cores"].count(1, kMostMixCores) : cores);
  } else {
    mix.read_mix(spec);
  }
  return mix;
}

void JobMix::read_mix(const Spec& spec) {
  const std::vector<SpecValue> counts = spec["counts"].split('/');
  const auto list = [&](std::string_view name) {
    std::vector<SpecValue> values = spec[name].split('/');
    if (values.size() != 1 && values.size() != counts.size()) {
      spec[name].reject(
          counts.size() == 1
              ? "one value, since counts has one"
              : fmt::format("one value, or one for each of the {} counts", counts.size()));
    }
    return values;
  };
  const std::vector<SpecValue> cores = list("cores");
  const std::vector<SpecValue> runtimes = list("runtimes");
  for (std::size_t type = 0; type < counts.size(); ++type) {
    types_.push_back(
        {"", counts[type].count(0, kMostOfType),
         static_cast<std::uint32_t>(cores[type % cores.size()].count(1, kMostMixCores)),
         runtimes[type % runtimes.size()].time()});
  }
  if (job_count() > limits::kJobsInMemory) {
    spec.reject(fmt::format("the limit is {} jobs", limits::kJobsInMemory));
  }
  is_shuffled_ = spec["order"].is_second_of("given", "shuffled");
}

void JobMix::read_esp(std::size_t cores) {
  for (const EspType& type : kEspTypes) {
    const double width = std::max(1.0, std::round(type.share * static_cast<double>(cores)));
    types_.push_back(
        {{type.name}, type.count, static_cast<std::uint32_t>(width), Seconds(type.seconds)});
  }
  for (const double arrival : {2400, 7200}) {
    types_.push_back({"Z", 1, static_cast<std::uint32_t>(cores), Seconds(100), Seconds(arrival)});
  }
  is_shuffled_ = true;
}

std::size_t JobMix::job_count() const {
  std::size_t count = 0;
  for (const Type& type : types_) {
    count += type.count;
  }
  return count;
}

std::unique_ptr<JobSource> JobMix::open(Speed reference_speed, std::uint64_t seed) const {
  return std::make_unique<Source>(*this, reference_speed, seed);
}

}  // namespace echelon
