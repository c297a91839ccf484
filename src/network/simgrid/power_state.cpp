#include "network/simgrid/power_state.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <simgrid/s4u/Host.hpp>

#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {

std::size_t power_state_of(const std::string& host) {
  // SimGrid is not shown every host of a <cluster>, but a <cluster> cannot set a pstate.
  const simgrid::s4u::Host* known = simgrid::s4u::Host::by_name_or_null(host);
  return known == nullptr ? 0 : known->get_pstate();
}

std::string wattage_of_older_form(const std::string& states, int cores) {
  std::string result;
  for (const std::string_view state : split(states, ',')) {
    const std::vector<std::string_view> watts = split(state, ':');
    const double one = watts.size() == 3 ? parse_number(watts[1]).value_or(-1) : -1;
    const std::optional<double> all = parse_number(watts.back());
    if (one >= 0 && all) {
      const double epsilon = cores == 1 ? *all : one - ((*all - one) / (cores - 1));
      result += fmt::format("{}:{}:{},", watts.front(), std::max(epsilon, 0.0), *all);
    } else {
      result += fmt::format("{},", state);
    }
  }
  result.pop_back();
  return result;
}

}  // namespace echelon
