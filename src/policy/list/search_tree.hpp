#pragma once

#include <memory_resource>
#include <vector>

#include "model/range_routes.hpp"
#include "policy/targets.hpp"

namespace echelon {

/// A bound on some targets: none of them does better than it says.
struct Outlook {
  Speed speed;
  Seconds free_from;      ///< From when on one is free for good.
  Flops gap_work{};       ///< The most work that fits any gap before that.
  Seconds gap_until{-1};  ///< When the last gap ends.

  bool operator==(const Outlook&) const = default;
};

/// Among offers from targets that are alike: the earlier, then the one that leaves less idle time
/// before it, then the lower target.
bool is_better(const Offer& a, const Offer& b);

/// Finds the earliest finish among many targets by branch and bound, with the result of a scan of
/// them all. A leaf is one target, or several that differ only in their reservations. Equal
/// finishes go to the lower leaf.
class SearchTree {
 public:
  struct Leaf {
    SiteId site{};
    Outlook outlook;
  };

  struct Found {
    std::size_t leaf = 0;
    Offer offer;
  };

  /// The exact answers behind the outlooks.
  class Leaves {
   public:
    virtual ~Leaves() = default;
    /// The leaf's best offer if the inputs arrive at `ready`.
    virtual Offer offer(std::size_t leaf, const Request& request, Seconds ready) = 0;
    /// The best offer where `last` already is, given that elsewhere in its site the inputs arrive
    /// at `ready`, and `last` after all others. No other place in the site can have them sooner.
    virtual Found offer_at_holder(const Input& last, TargetId holder, const Request& request,
                                  Seconds ready) = 0;
  };

  SearchTree(const SiteRoutes& routes, std::pmr::memory_resource* memory);

  /// Sites must not decrease from leaf to leaf.
  void build(std::span<const Leaf> leaves);
  void update(std::size_t leaf, const Outlook& outlook);

  Offer search(const Request& request, Leaves& leaves);

  /// Over all leaves.
  const Outlook& outlook() const { return nodes_.front().outlook; }
  std::uint64_t examined() const { return examined_; }
  const SiteRoutes& routes() const { return routes_; }

 private:
  using Link = std::uint32_t;

  /// Nodes lie in preorder: a left child follows its parent.
  struct Node {
    Outlook outlook;
    Link parent = 0;
    Link right = 0;  ///< Zero for a leaf.
    std::uint32_t first_leaf = 0;
    std::optional<SiteId> site;  ///< If all its leaves share one.
  };

  struct Search {
    const Request& request;
    Leaves& leaves;
    Found best;
    std::optional<SiteId> searched_site;
  };

  /// The sites below a node, and their roots.
  using Sites = std::span<const std::pair<SiteId, Link>>;
  /// What bounds the ready times in a topology.
  struct Distances {
    const RangeRoutes& routes;
    std::span<const Input> inputs;
  };

  Link build_node(std::span<const Leaf> leaves, std::size_t first_leaf, Link parent);
  Seconds bound(Link link, Seconds ready, Flops work);
  bool may_win(Link link, Seconds bound, const Search& search) const;
  template <class Visit>
  void visit_children(Link link, Seconds ready, Search& search, const Visit& visit);
  void search_sites(Link link, Seconds least_ready, Search& search);
  void search_topology(Link link, Sites sites, Seconds least_ready, const Distances& distances,
                       Search& search);
  void search_from_ready_times(Search& search);
  void search_site(Link link, SiteId site, Search& search);
  void search_leaves(Link link, Seconds ready, Search& search);

  const SiteRoutes& routes_;
  std::pmr::vector<Node> nodes_;
  std::pmr::vector<Link> node_of_leaf_;
  std::pmr::vector<std::pair<SiteId, Link>> site_roots_;
  std::uint64_t examined_ = 0;
};

struct LastArrival {
  Seconds time;
  const Input* input = nullptr;  ///< Null if all are there at once.
};

/// At a target of `site` that holds none of the inputs.
inline LastArrival last_arrival(const Request& request, const SiteRoutes& routes, SiteId site) {
  LastArrival last{request.now};
  for (const Input& input : request.inputs) {
    const Seconds arrival = input.finish + routes.route(input.site, site).time_for(input.bytes);
    if (arrival > last.time) {
      last = {arrival, &input};
    }
  }
  return last;
}

/// When all inputs have reached a target at `site`, where those that `is_local` need no transfer.
template <class IsLocal>
Seconds ready_at(const Request& request, const SiteRoutes& routes, SiteId site,
                 const IsLocal& is_local) {
  Seconds ready = request.now;
  for (const Input& input : request.inputs) {
    const Seconds transfer =
        is_local(input) ? Seconds() : routes.route(input.site, site).time_for(input.bytes);
    ready = std::max(ready, input.finish + transfer);
  }
  return ready;
}

}  // namespace echelon
