#pragma once

#include <functional>
#include <optional>
#include <vector>

namespace echelon {

/// How many values on each side of an answer are tried.
constexpr std::size_t kNeighbours = 3;

struct Verdict {
  bool meets = false;
  double shortfall = 0;  ///< The less, the nearer to meeting the goals.
};

/// Judges several places at once, and is never asked about a place twice.
using Judge = std::function<std::vector<Verdict>(const std::vector<std::size_t>& places)>;

/// Looks for the first of `count` places that meets the goals, starting from the last.
///
/// It bisects, and then goes on until the neighbours before its answer all fail. If the last place
/// fails, it looks for where the shortfall is least, since goals that pull in opposite directions
/// leave a window in the middle.
std::optional<std::size_t> find_first(std::size_t count, const Judge& judge);

/// Says whether a place meets the goals. It is never asked about one twice.
using Probe = std::function<bool(std::size_t place)>;

/// The first place that meets the goals, where that is likely to be near the start and all later
/// ones meet them too. It doubles its step, and then bisects.
std::optional<std::size_t> gallop_from_start(std::size_t count, const Probe& meets_at);
/// The same where chance blurs the edge: the two places after the answer must meet the goals too.
/// If none is like that, it is the first that was seen to meet them.
std::optional<std::size_t> first_steady_place(std::size_t count, const Probe& meets_at);
/// For places in any order: it tries one after another.
std::optional<std::size_t> scan_from_start(std::size_t count, const Probe& meets_at);

}  // namespace echelon
