#include "policy/list/search_tree.hpp"

#include <algorithm>
#include <array>

namespace echelon {
namespace {

// So many sites are as quickly searched without their distances.
constexpr std::size_t kFewSites = 16;
// Of a task with more inputs, only the last to leave its site gives a bound.
constexpr std::size_t kFewInputs = 8;

Outlook merged(const Outlook& a, const Outlook& b) {
  return {std::max(a.speed, b.speed), std::min(a.free_from, b.free_from),
          std::max(a.gap_work, b.gap_work), std::max(a.gap_until, b.gap_until)};
}

void keep_better(SearchTree::Found& best, const SearchTree::Found& found) {
  const bool is_tied = found.offer.finish == best.offer.finish;
  if (is_tied && found.leaf != best.leaf ? found.leaf < best.leaf
                                         : is_better(found.offer, best.offer)) {
    best = found;
  }
}

// Halves the leaves, but never cuts a site in two while there are several.
std::size_t split_point(std::span<const SearchTree::Leaf> leaves) {
  const std::size_t middle = leaves.size() / 2;
  if (leaves.front().site == leaves.back().site) {
    return middle;
  }
  const auto site =
      std::ranges::equal_range(leaves, leaves[middle].site, {}, &SearchTree::Leaf::site);
  return static_cast<std::size_t>((site.begin() == leaves.begin() ? site.end() : site.begin()) -
                                  leaves.begin());
}

Seconds least_arrival(const RangeRoutes& routes, std::span<const Input> inputs, SiteId first,
                      SiteId last) {
  Seconds least;
  for (const Input& input : inputs) {
    if (input.site < first || input.site > last) {
      least = std::max(
          least,
          input.finish + routes.best_route_into(input.site, first, last).time_for(input.bytes));
    }
  }
  return least;
}

}  // namespace

bool is_better(const Offer& a, const Offer& b) {
  if (a.finish != b.finish) {
    return a.finish < b.finish;
  }
  if (a.start != b.start) {
    return a.start < b.start;
  }
  return a.idle_since != b.idle_since ? a.idle_since > b.idle_since : a.target < b.target;
}

SearchTree::SearchTree(const SiteRoutes& routes, std::pmr::memory_resource* memory)
    : routes_(routes), nodes_(memory), node_of_leaf_(memory), site_roots_(memory) {}

void SearchTree::build(std::span<const Leaf> leaves) {
  nodes_.reserve((2 * leaves.size()) - 1);
  node_of_leaf_.reserve(leaves.size());
  build_node(leaves, 0, 0);
}

SearchTree::Link SearchTree::build_node(std::span<const Leaf> leaves, std::size_t first_leaf,
                                        Link parent) {
  const auto link = static_cast<Link>(nodes_.size());
  nodes_.push_back({leaves.front().outlook, parent, 0, static_cast<std::uint32_t>(first_leaf), {}});
  if (const SiteId site = leaves.front().site; site == leaves.back().site) {
    if (site_roots_.empty() || site_roots_.back().first != site) {
      site_roots_.emplace_back(site, link);
    }
    nodes_[link].site = site;
  }
  if (leaves.size() == 1) {
    node_of_leaf_.push_back(link);
    return link;
  }
  const std::size_t split = split_point(leaves);
  const Link left = build_node(leaves.first(split), first_leaf, link);
  const Link right = build_node(leaves.subspan(split), first_leaf + split, link);
  nodes_[link].right = right;
  nodes_[link].outlook = merged(nodes_[left].outlook, nodes_[right].outlook);
  return link;
}

void SearchTree::update(std::size_t leaf, const Outlook& outlook) {
  Link link = node_of_leaf_[leaf];
  nodes_[link].outlook = outlook;
  while (link != 0) {
    link = nodes_[link].parent;
    Node& node = nodes_[link];
    const Outlook fresh = merged(nodes_[link + 1].outlook, nodes_[node.right].outlook);
    if (fresh == node.outlook) {
      return;
    }
    node.outlook = fresh;
  }
}

Seconds SearchTree::bound(Link link, Seconds ready, Flops work) {
  ++examined_;
  const Outlook& outlook = nodes_[link].outlook;
  const Seconds duration = work / outlook.speed;
  const bool may_fit_gap = outlook.gap_work >= work && outlook.gap_until >= ready + duration;
  return (may_fit_gap ? ready : std::max(ready, outlook.free_from)) + duration;
}

bool SearchTree::may_win(Link link, Seconds bound, const Search& search) const {
  const Found& best = search.best;
  return bound < best.offer.finish ||
         (bound == best.offer.finish && nodes_[link].first_leaf <= best.leaf);
}

template <class Visit>
void SearchTree::visit_children(Link link, Seconds ready, Search& search, const Visit& visit) {
  Link first = link + 1;
  Link second = nodes_[link].right;
  Seconds first_bound = bound(first, ready, search.request.work);
  Seconds second_bound = bound(second, ready, search.request.work);
  if (second_bound < first_bound) {
    std::swap(first, second);
    std::swap(first_bound, second_bound);
  }
  if (may_win(first, first_bound, search)) {
    visit(first);
  }
  if (may_win(second, second_bound, search)) {
    visit(second);
  }
}

void SearchTree::search_leaves(Link link, Seconds ready, Search& search) {
  if (const Node& node = nodes_[link]; node.right == 0) {
    keep_better(search.best,
                {node.first_leaf, search.leaves.offer(node.first_leaf, search.request, ready)});
  } else {
    visit_children(link, ready, search, [&](Link child) { search_leaves(child, ready, search); });
  }
}

void SearchTree::search_site(Link link, SiteId site, Search& search) {
  const auto [ready, last] = last_arrival(search.request, routes_, site);
  if (last != nullptr && last->holder && last->site == site) {
    ++examined_;
    keep_better(search.best,
                search.leaves.offer_at_holder(*last, *last->holder, search.request, ready));
  }
  if (may_win(link, bound(link, ready, search.request.work), search)) {
    search_leaves(link, ready, search);
  }
}

void SearchTree::search_sites(Link link, Seconds least_ready, Search& search) {
  if (const std::optional<SiteId> site = nodes_[link].site; !site) {
    visit_children(link, least_ready, search,
                   [&](Link child) { search_sites(child, least_ready, search); });
  } else if (site != search.searched_site) {
    search_site(link, *site, search);
  }
}

// As search_sites(), but each half gets its inputs no sooner than its nearest site does.
void SearchTree::search_topology(Link link, Sites sites, Seconds least_ready,
                                 const Distances& distances, Search& search) {
  if (sites.size() == 1) {
    search_sites(link, least_ready, search);
    return;
  }
  struct Half {
    Link link;
    Sites sites;
    Seconds ready = {};
    Seconds finish = {};
  };
  const Link right = nodes_[link].right;
  const auto split = std::ranges::lower_bound(sites, right, {}, &std::pair<SiteId, Link>::second);
  std::array halves{Half{link + 1, {sites.begin(), split}}, Half{right, {split, sites.end()}}};
  for (Half& half : halves) {
    half.ready = least_ready;
    half.finish = bound(half.link, half.ready, search.request.work);
    if (may_win(half.link, half.finish, search)) {
      half.ready =
          std::max(half.ready, least_arrival(distances.routes, distances.inputs,
                                             half.sites.front().first, half.sites.back().first));
      half.finish = bound(half.link, half.ready, search.request.work);
    }
  }
  if (halves[1].finish < halves[0].finish) {
    std::swap(halves[0], halves[1]);
  }
  for (const Half& half : halves) {
    if (may_win(half.link, half.finish, search)) {
      search_topology(half.link, half.sites, half.ready, distances, search);
    }
  }
}

void SearchTree::search_from_ready_times(Search& search) {
  const Request& request = search.request;
  for (std::size_t site = 0; site < request.ready.size(); ++site) {
    const Link root = request.ready.size() == 1 ? 0 : site_roots_[site].second;
    const Seconds ready = std::max(request.now, request.ready[site]);
    if (may_win(root, bound(root, ready, request.work), search)) {
      search_leaves(root, ready, search);
    }
  }
}

Offer SearchTree::search(const Request& request, Leaves& leaves) {
  Search search{request, leaves, {node_of_leaf_.size(), {{}, {}, request.to_beat, {}}}, {}};
  if (!request.ready.empty()) {
    search_from_ready_times(search);
    return search.best.offer;
  }
  // The input that is last to leave its site bounds the ready time of every other site.
  Seconds least_ready = request.now;
  std::span<const Input> last_to_leave;
  if (site_roots_.size() > 1) {
    for (const Input& input : request.inputs) {
      const Seconds arrival =
          input.finish + routes_.best_route_out_of(input.site).time_for(input.bytes);
      if (arrival > least_ready) {
        least_ready = arrival;
        search.searched_site = input.site;
        last_to_leave = {&input, 1};
      }
    }
  }
  if (const std::optional<SiteId> site = search.searched_site) {
    const auto root =
        std::ranges::lower_bound(site_roots_, *site, {}, &std::pair<SiteId, Link>::first);
    if (root != site_roots_.end() && root->first == *site) {
      search_site(root->second, *site, search);
    }
  }
  const auto* ranges =
      site_roots_.size() > kFewSites ? dynamic_cast<const RangeRoutes*>(&routes_) : nullptr;
  if (ranges != nullptr && ranges->has_topologies() && !request.inputs.empty()) {
    search_topology(0, site_roots_, least_ready,
                    {*ranges, request.inputs.size() > kFewInputs ? last_to_leave : request.inputs},
                    search);
  } else {
    search_sites(0, least_ready, search);
  }
  return search.best.offer;
}

}  // namespace echelon
