#include "study/capacity/search.hpp"

#include <algorithm>
#include <map>

namespace echelon {
namespace {

class FirstPlaceSearch {
 public:
  FirstPlaceSearch(std::size_t count, const Judge& judge) : count_(count), judge_(judge) {}

  std::optional<std::size_t> run() {
    visit({count_ - 1});
    if (!first_met()) {
      look_for_a_window();
    }
    while (first_met() && (bisect() || visit_neighbours(*first_met()))) {
    }
    return first_met();
  }

 private:
  /// Returns whether any place was new.
  bool visit(std::vector<std::size_t> places) {
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    std::erase_if(places, [&](std::size_t place) { return known_.contains(place); });
    if (places.empty()) {
      return false;
    }
    const std::vector<Verdict> verdicts = judge_(places);
    for (std::size_t number = 0; number < places.size(); ++number) {
      known_.emplace(places[number], verdicts[number]);
    }
    return true;
  }

  bool visit_neighbours(std::size_t centre) {
    std::vector<std::size_t> places;
    for (std::size_t place = centre - std::min(centre, kNeighbours);
         place <= std::min(centre + kNeighbours, count_ - 1); ++place) {
      places.push_back(place);
    }
    return visit(places);
  }

  std::optional<std::size_t> first_met() const {
    const auto met = std::ranges::find_if(known_, [](const auto& at) { return at.second.meets; });
    return met == known_.end() ? std::nullopt : std::optional(met->first);
  }

  bool bisect() {
    const auto met = known_.find(*first_met());
    const std::size_t unknown = met == known_.begin() ? 0 : std::prev(met)->first + 1;
    return visit({(unknown + met->first) / 2});
  }

  void look_for_a_window() {
    std::vector<std::size_t> ladder;
    for (std::size_t step = 1; step <= count_; step *= 2) {
      ladder.push_back(step - 1);
    }
    visit(ladder);
    while (!first_met()) {
      const auto best =
          std::ranges::min_element(known_, {}, [](const auto& at) { return at.second.shortfall; });
      const auto before = best == known_.begin() ? best : std::prev(best);
      const auto after = std::next(best) == known_.end() ? best : std::next(best);
      if (!visit({(before->first + best->first) / 2, (best->first + after->first) / 2}) &&
          !visit_neighbours(best->first)) {
        return;
      }
    }
  }

  std::size_t count_;
  const Judge& judge_;
  std::map<std::size_t, Verdict> known_;
};

}  // namespace

std::optional<std::size_t> find_first(std::size_t count, const Judge& judge) {
  return FirstPlaceSearch(count, judge).run();
}

std::optional<std::size_t> gallop_from_start(std::size_t count, const Probe& meets_at) {
  std::size_t unknown = 0;  // All before it miss.
  std::size_t met = 0;
  while (!meets_at(met)) {
    unknown = met + 1;
    if (unknown == count) {
      return std::nullopt;
    }
    met = std::min((2 * met) + 1, count - 1);
  }
  while (unknown < met) {
    const std::size_t middle = (unknown + met) / 2;
    if (meets_at(middle)) {
      met = middle;
    } else {
      unknown = middle + 1;
    }
  }
  return met;
}

std::optional<std::size_t> first_steady_place(std::size_t count, const Probe& meets_at) {
  constexpr std::size_t kConfirming = 2;
  std::map<std::size_t, bool> known;
  const auto meets = [&](std::size_t place) {
    return known.contains(place) ? known[place]
                                 : known.emplace(place, meets_at(place)).first->second;
  };
  std::optional<std::size_t> first_met;
  for (std::size_t start = 0; start < count;) {
    const std::optional<std::size_t> step =
        gallop_from_start(count - start, [&](std::size_t later) { return meets(start + later); });
    if (!step) {
      break;
    }
    const std::size_t met = start + *step;
    first_met = first_met.value_or(met);
    const std::size_t end = std::min(count, met + 1 + kConfirming);
    std::size_t next = met + 1;
    while (next < end && meets(next)) {
      ++next;
    }
    if (next == end) {
      return met;
    }
    start = next + 1;
  }
  return first_met;
}

std::optional<std::size_t> scan_from_start(std::size_t count, const Probe& meets_at) {
  for (std::size_t place = 0; place < count; ++place) {
    if (meets_at(place)) {
      return place;
    }
  }
  return std::nullopt;
}

}  // namespace echelon
