#pragma once

#include <memory_resource>
#include <optional>
#include <vector>

#include "policy/targets.hpp"

namespace echelon {

/// A time during which a slot is idle.
struct Gap {
  Seconds from;
  Seconds until;
  TargetId slot{};

  /// A little over the length, so that no gap that holds a task after rounding is pruned.
  Seconds padded_length() const { return until - from + (until * 1e-15); }
};

/// The gaps of many slots, in a treap ordered by (from, slot) whose nodes know the latest end and
/// the greatest length below them. Changes and best_fit() take logarithmic time.
class GapIndex {
 public:
  explicit GapIndex(std::pmr::memory_resource* memory) : nodes_(memory) {}

  void insert(const Gap& gap);
  /// The gap must be there.
  void erase(Seconds from, TargetId slot);

  /// The gap in which a task can start first. Among those that let it start when it is ready, the
  /// one that opened last; then the lowest slot. Adds the nodes it visits to `examined`.
  std::optional<Gap> best_fit(Seconds ready, Seconds duration, std::uint64_t& examined) const;

  /// The same where no gap ends and there is one, which needs no step back.
  Gap best_endless(Seconds ready, std::uint64_t& examined) const;

  /// The gap that ends last among those that open before `limit` and last at least `length`; of
  /// several, the longest.
  std::optional<Gap> last_ending(Seconds limit, Seconds length) const;

  bool empty() const { return root_ == kNone; }
  // These need a gap.
  Seconds earliest_from() const;
  Seconds latest_until() const { return nodes_[root_].latest_until; }
  Seconds longest() const { return nodes_[root_].longest; }

 private:
  using Link = std::uint32_t;
  static constexpr Link kNone = ~Link{0};

  struct Node {
    Gap gap;
    Seconds latest_until;
    Seconds longest;
    Link left = kNone;
    Link right = kNone;
  };

  struct Query {
    Seconds ready;
    Seconds duration;
    std::uint64_t* examined;
  };

  struct LastEnding {
    Seconds limit;
    Seconds length;
    std::optional<Gap> best;

    bool is_beaten_by(Seconds from, Seconds until) const {
      return !best || until > best->until || (until == best->until && from < best->from);
    }
  };

  /// Returns whether that changed the node.
  bool refresh(Link link);
  void split(Link link, const Gap& at, Link& before, Link& after);
  Link join(Link before, Link after);
  /// Returns whether the nodes above need a refresh.
  bool erase_from(Link& link, const Gap& gap);
  Link last_open_when_ready(Link link, const Query& query) const;
  Link first_fit(Link link, Seconds from, const Query& query) const;
  void find_last_ending(Link link, Seconds least_from, LastEnding& search) const;

  std::pmr::vector<Node> nodes_;
  Link root_ = kNone;
  Link free_ = kNone;  ///< Unused nodes, chained through `left`.
};

}  // namespace echelon
