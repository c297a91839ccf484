#include "config/growth.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr double kMostGrowth = 100;

Growth growth_of(std::string_view item) {
  const std::size_t colon = item.rfind(':');
  const bool has_class = colon != std::string_view::npos;
  const std::optional<double> factor = parse_number(item.substr(has_class ? colon + 1 : 0));
  if (!factor || *factor < 0 || *factor > kMostGrowth) {
    throw InputError(
        fmt::format("growth is a factor from 0 to {}, for all jobs or after a class: 1.5 or "
                    "account=genomics:1.5 is half as much again; not {}",
                    kMostGrowth, in_quotes(item)));
  }
  const std::string_view jobs = has_class ? trimmed(item.substr(0, colon)) : "all";
  return {lower_case(jobs) == "all" ? JobClass() : JobClass::parse(jobs), *factor};
}

}  // namespace

std::vector<Growth> parse_growth(std::string_view list) {
  std::vector<Growth> all;
  for (const std::string_view item : split(list, ';')) {
    if (item.empty()) {
      continue;
    }
    Growth growth = growth_of(item);
    if (std::ranges::count(all, growth.jobs, &Growth::jobs) > 0) {
      throw InputError(
          fmt::format("the growth of {} is given twice",
                      growth.jobs.is_all() ? "all jobs" : printable(growth.jobs.text())));
    }
    all.push_back(std::move(growth));
  }
  return all;
}

}  // namespace echelon
