#include "config/job_class.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "io/diagnostics.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// The first four are in the order of kOwnerNames.
constexpr auto kClassKeys =
    std::to_array<std::string_view>({"user", "account", "partition", "qos", "workflow", "kind"});

/// A name for each key, or an empty one.
using ClassNames = std::array<std::string_view, kClassKeys.size()>;

std::string_view kind_name(bool is_rigid) {
  return is_rigid ? "rigid" : "workflow";
}

ClassNames class_names(const Owner& owner, std::string_view workflow, std::string_view kind) {
  return {owner.user, owner.account, owner.partition, owner.qos, workflow, kind};
}

ClassNames class_names(const JobClass& jobs) {
  return class_names(jobs.owner, jobs.workflow, jobs.is_rigid ? kind_name(*jobs.is_rigid) : "");
}

ClassNames class_names(const Job& job, const Owner& unnamed) {
  return class_names(job.request && job.request->owner != Owner() ? job.request->owner : unnamed,
                     job.workflow_class ? job.workflow_class->name : std::string_view(),
                     kind_name(job.is_rigid));
}

void add_condition(JobClass& jobs, std::string_view condition) {
  const std::size_t equals = condition.find('=');
  if (equals == std::string_view::npos || trimmed(condition.substr(equals + 1)).empty()) {
    throw InputError(
        fmt::format("a class is KEY=NAME, such as account=genomics, not {}", in_quotes(condition)));
  }
  const std::string key = lower_case(trimmed(condition.substr(0, equals)));
  const std::string_view name = trimmed(condition.substr(equals + 1));
  const auto place =
      static_cast<std::size_t>(std::ranges::find(kClassKeys, key) - kClassKeys.begin());
  if (place == kClassKeys.size()) {
    throw InputError(unknown_name("class", key, kClassKeys));
  }
  if (!class_names(jobs).at(place).empty()) {
    throw InputError(fmt::format("a class names one {}, and not two", key));
  }
  if (place < kOwnerNames.size()) {
    jobs.owner.*kOwnerNames.at(place) = name;
  } else if (key == "workflow") {
    jobs.workflow = name;
  } else {
    const std::array kinds{kind_name(false), kind_name(true)};
    if (std::ranges::count(kinds, lower_case(name)) == 0) {
      throw InputError(unknown_name("kind", name, kinds));
    }
    jobs.is_rigid = lower_case(name) == kind_name(true);
  }
}

std::string some_of(const std::set<std::string, std::less<>>& names) {
  constexpr std::size_t kMostListed = 8;
  std::vector<std::string> first(names.begin(), names.end());
  first.resize(std::min(first.size(), kMostListed));
  return printable(fmt::to_string(fmt::join(first, ", "))) +
         (names.size() > kMostListed ? fmt::format(" and {} more", names.size() - kMostListed)
                                     : "");
}

}  // namespace

JobClass JobClass::parse(std::string_view text) {
  JobClass jobs;
  for (const std::string_view condition : split(text, ',')) {
    add_condition(jobs, condition);
  }
  return jobs;
}

bool JobClass::holds(const Job& job, const Owner& unnamed) const {
  return is_all() || std::ranges::equal(class_names(*this), class_names(job, unnamed),
                                        [](std::string_view wanted, std::string_view own) {
                                          return wanted.empty() || wanted == own;
                                        });
}

std::string JobClass::text() const {
  const ClassNames names = class_names(*this);
  std::vector<std::string> conditions;
  for (std::size_t place = 0; place < names.size(); ++place) {
    if (!names.at(place).empty()) {
      conditions.push_back(fmt::format("{}={}", kClassKeys.at(place), names.at(place)));
    }
  }
  return fmt::to_string(fmt::join(conditions, ","));
}

void ClassCensus::look_through(JobSource& jobs) {
  while (!has_found_all()) {
    const std::optional<Job> job = jobs.next();
    if (!job) {
      return;
    }
    std::erase_if(empty_, [&](const JobClass& each) { return each.holds(*job, unnamed_); });
    const ClassNames names = class_names(*job, unnamed_);
    for (std::size_t place = 0; place < names.size(); ++place) {
      if (!names.at(place).empty()) {
        names_[kClassKeys.at(place)].emplace(names.at(place));
      }
    }
  }
}

void ClassCensus::require_all() const {
  if (has_found_all()) {
    return;
  }
  const std::string fault = "no job has " + printable(empty_.front().text());
  const ClassNames wanted = class_names(empty_.front());
  for (std::size_t place = 0; place < wanted.size(); ++place) {
    const std::string_view name = wanted.at(place);
    const auto known = names_.find(kClassKeys.at(place));
    if (!name.empty() && known == names_.end()) {
      throw InputError(fmt::format("{}: the jobs name no {}", fault, kClassKeys.at(place)));
    }
    if (!name.empty() && !known->second.contains(name)) {
      throw InputError(fmt::format("{} (they have {}){}", fault, some_of(known->second),
                                   did_you_mean(name, known->second)));
    }
  }
  throw InputError(fault + ", though some have each of these");
}

}  // namespace echelon
