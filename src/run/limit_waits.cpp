#include "run/limit_waits.hpp"

#include <fmt/core.h>

namespace echelon {

void weigh_limits(const WaitingByLimit& waiting, Metrics& metrics, Warnings& warnings) {
  Seconds all;
  Seconds limited;
  std::pair<Seconds, std::string_view> chief;
  for (const auto& [limit, time] : waiting) {
    all += time;
    if (!limit.empty()) {
      limited += time;
      chief = std::max(chief, {time, limit});
    }
  }
  if (all == Seconds()) {
    return;
  }
  metrics.limit_wait_share = limited / all;
  if (limited / all > 0.5) {
    warnings.add(
        fmt::format("jobs spend most of their wait held by limits, above all {}; more nodes would "
                    "not shorten that part of the wait",
                    chief.second));
  }
}

}  // namespace echelon
