#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/ids.hpp"
#include "model/resources.hpp"

namespace echelon {

/// The times at which hosts gain room, in order. A search for the earliest start goes through
/// those that may have enough, and not through all hosts.
class Openings {
 public:
  using Opening = std::pair<Seconds, HostId>;
  /// No task finds more than this there. It may only shrink until clear().
  using Room = std::function<Resources(Opening)>;

  explicit Openings(Room room) : room_(std::move(room)) {}

  void clear();
  void add(Opening opening);
  /// The first whose room covers `wanted`, and that `fits`.
  std::optional<Opening> first(const Resources& wanted, const std::function<bool(Opening)>& fits);

 private:
  /// Its amounts may be too high.
  struct Known {
    Opening opening;
    Resources room;
    Resources most;  ///< Of the rooms up to here.
  };

  bool learn_next();

  Room room_;
  std::vector<Known> known_;
  std::vector<Opening> later_;  ///< A heap, once a search has reached it.
  bool is_heap_ = false;
};

}  // namespace echelon
