#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

#include "model/small_vector.hpp"
#include "model/units.hpp"

namespace echelon {

enum class LinkId : std::uint32_t {};
enum class FlowId : std::uint64_t {};  ///< In the order of their starts.

/// Moves flows over links at their weighted max-min fair rates, as SimGrid's model CM02 does.
///
/// The flows that one link holds back all have the same rate per unit of weight, the link's
/// *level*. So they share one counter of progress, and the other links need only the sum of their
/// weights. A change costs time for the links that it can reach, and for the flows whose bottleneck
/// it changes, but none for the other flows.
class LinkSharing {
 public:
  /// A link that is not shared is a fat pipe, whose bandwidth limits only its heaviest flow.
  LinkId add_link(Bandwidth bandwidth, bool is_shared);
  void set_bandwidth(LinkId link, Bandwidth bandwidth);
  /// A flow counts until it has told of its end.
  bool has_flows(LinkId link) const { return links_[link].users > 0; }

  /// Over one link or more. It needs shape() at once, and lasts until it has told of its end or is
  /// stopped.
  FlowId start(std::span<const LinkId> route, std::function<void()> ended);
  /// Flows that meet on a full link get rates in proportion to their weights.
  void shape(FlowId id, Bytes left, double weight);
  /// Zero for a flow that has ended but not yet told of it.
  Bytes left_of(FlowId id) const;
  void stop(FlowId id);

  Seconds now() const { return now_; }
  /// It may be kNever.
  Seconds next_end();
  /// `time` must lie between now() and next_end().
  void advance_to(Seconds time);
  /// The oldest flow tells first.
  void tell_ends();

 private:
  /// Bytes per unit of weight. A heavy flow may join a counter that a light one has run up.
  using Progress = long double;
  struct Flow;
  struct Share;

  struct Crossing {
    LinkId link{};
    Flow* flow = nullptr;
    Share* share = nullptr;
    std::size_t place = 0;  ///< In the share.
  };

  struct Flow {
    FlowId id{};
    SmallVector<Crossing, 4> crossings;
    std::function<void()> ended;
    double weight = 0;
    std::optional<LinkId> bottleneck;  ///< While it moves.
    Progress mark = 0;                 ///< That of its bottleneck, at which it ends.
  };

  /// The flows on one link that have the same bottleneck, and on a fat pipe the same weight.
  struct Share {
    LinkId link{};
    LinkId bottleneck{};
    long double weight = 0;  ///< Of all together, or on a fat pipe of each.
    std::size_t place = 0;   ///< Among those that the bottleneck holds.
    std::vector<Crossing*> crossings = {};
  };

  struct Link {
    double bandwidth = 0;
    bool is_shared = true;
    bool is_listed = false;  ///< In changed_.
    bool is_open = false;    ///< Its level is still to be found.
    double level = 0;
    std::size_t users = 0;
    std::vector<std::unique_ptr<Share>> shares = {};

    // As a bottleneck.
    std::vector<Share*> held = {};
    std::set<std::pair<Progress, FlowId>> marks = {};
    Progress progress = 0;
    Seconds since = {};    ///< When it had that progress.
    Seconds end = kNever;  ///< Its entry in ends_.
  };

  Progress progress_of(const Link& link) const;
  double left_of(const Flow& flow) const;
  Seconds first_end(const Link& link) const;
  LinkId likely_bottleneck(const Flow& flow) const;
  void attach(Flow& flow, LinkId bottleneck, double left);
  void detach(Flow& flow);
  Share& share_for(LinkId link, const Flow& flow);
  void drop(Share& share);
  void list(LinkId link);
  void list_neighbours();
  double level_to_fill(const Link& link) const;
  void take_open_flows(LinkId link);
  void share_out();

  Seconds now_;
  IdVector<LinkId, Link> links_;
  std::unordered_map<FlowId, Flow> flows_;
  std::size_t started_ = 0;
  std::vector<LinkId> changed_;
  std::set<std::pair<Seconds, LinkId>> ends_;
  std::vector<FlowId> ended_;
  std::vector<std::pair<double, LinkId>> levels_;  ///< Only for share_out().
};

}  // namespace echelon
