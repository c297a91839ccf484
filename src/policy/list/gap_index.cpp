#include "policy/list/gap_index.hpp"

#include <algorithm>
#include <utility>

namespace echelon {
namespace {

bool precedes(const Gap& a, const Gap& b) {
  return a.from < b.from || (a.from == b.from && a.slot < b.slot);
}

// A treap needs priorities that have nothing to do with the keys; a scrambled index will do.
std::uint32_t priority(std::uint32_t link) {
  link = (link ^ (link >> 16U)) * 0x7feb352dU;
  link = (link ^ (link >> 15U)) * 0x846ca68bU;
  return link ^ (link >> 16U);
}

}  // namespace

bool GapIndex::refresh(Link link) {
  Node& node = nodes_[link];
  // Nothing below an endless gap can outdo it.
  if (node.gap.until == kNever && node.longest == kNever) {
    return false;
  }
  Seconds latest_until = node.gap.until;
  Seconds longest = node.gap.padded_length();
  for (const Link child : {node.left, node.right}) {
    if (child != kNone) {
      latest_until = std::max(latest_until, nodes_[child].latest_until);
      longest = std::max(longest, nodes_[child].longest);
    }
  }
  const bool is_same = latest_until == node.latest_until && longest == node.longest;
  node.latest_until = latest_until;
  node.longest = longest;
  return !is_same;
}

void GapIndex::split(Link link, const Gap& at, Link& before, Link& after) {
  if (link == kNone) {
    before = after = kNone;
    return;
  }
  Node& node = nodes_[link];
  if (precedes(node.gap, at)) {
    split(node.right, at, node.right, after);
    before = link;
  } else {
    split(node.left, at, before, node.left);
    after = link;
  }
  refresh(link);
}

GapIndex::Link GapIndex::join(Link before, Link after) {
  if (before == kNone || after == kNone) {
    return std::min(before, after);
  }
  if (priority(before) > priority(after)) {
    nodes_[before].right = join(nodes_[before].right, after);
    refresh(before);
    return before;
  }
  nodes_[after].left = join(before, nodes_[after].left);
  refresh(after);
  return after;
}

bool GapIndex::erase_from(Link& link, const Gap& gap) {
  const Link own = link;
  Node& node = nodes_[own];
  if (node.gap.from == gap.from && node.gap.slot == gap.slot) {
    link = join(node.left, node.right);
    node.left = std::exchange(free_, own);
    return true;
  }
  return erase_from(precedes(gap, node.gap) ? node.left : node.right, gap) && refresh(own);
}

void GapIndex::insert(const Gap& gap) {
  Link added = free_;
  if (added == kNone) {
    added = static_cast<Link>(nodes_.size());
    nodes_.emplace_back();
  } else {
    free_ = nodes_[added].left;
  }
  const Seconds length = gap.padded_length();
  Node& fresh = nodes_[added] = {gap, gap.until, length};
  Link* place = &root_;
  while (*place != kNone && priority(added) <= priority(*place)) {
    Node& node = nodes_[*place];
    node.latest_until = std::max(node.latest_until, gap.until);
    node.longest = std::max(node.longest, length);
    place = precedes(gap, node.gap) ? &node.left : &node.right;
  }
  split(std::exchange(*place, added), gap, fresh.left, fresh.right);
  refresh(added);
}

void GapIndex::erase(Seconds from, TargetId slot) {
  erase_from(root_, {from, from, slot});
}

GapIndex::Link GapIndex::last_open_when_ready(Link link, const Query& query) const {
  const Seconds finish = query.ready + query.duration;
  for (; link != kNone && nodes_[link].latest_until >= finish; link = nodes_[link].left) {
    ++*query.examined;
    const Node& node = nodes_[link];
    if (node.gap.from <= query.ready) {
      if (const Link later = last_open_when_ready(node.right, query); later != kNone) {
        return later;
      }
      if (node.gap.until >= finish) {
        return link;
      }
    }
  }
  return kNone;
}

GapIndex::Link GapIndex::first_fit(Link link, Seconds from, const Query& query) const {
  const Seconds finish = query.ready + query.duration;
  for (; link != kNone && nodes_[link].latest_until >= finish &&
         nodes_[link].longest >= query.duration;
       link = nodes_[link].right) {
    ++*query.examined;
    const Node& node = nodes_[link];
    if (node.gap.from >= from) {
      if (const Link earlier = first_fit(node.left, from, query); earlier != kNone) {
        return earlier;
      }
      if (std::max(node.gap.from, query.ready) + query.duration <= node.gap.until) {
        return link;
      }
    }
  }
  return kNone;
}

std::optional<Gap> GapIndex::best_fit(Seconds ready, Seconds duration,
                                      std::uint64_t& examined) const {
  const Query query{ready, duration, &examined};
  const Link open = last_open_when_ready(root_, query);
  const Link best = first_fit(root_, open == kNone ? ready : nodes_[open].gap.from, query);
  return best == kNone ? std::nullopt : std::optional(nodes_[best].gap);
}

Gap GapIndex::best_endless(Seconds ready, std::uint64_t& examined) const {
  // The search for the last gap that is open comes first. That for the first gap to open at the
  // same time takes the same way down to `fork`.
  std::uint64_t visited = 0;
  std::uint64_t above_fork = 0;
  Link fork = kNone;
  Link best = kNone;
  Seconds from(-1);
  for (Link link = root_; link != kNone; ++visited) {
    const Node& node = nodes_[best = link];
    if (node.gap.from > ready) {
      link = node.left;
      continue;
    }
    if (node.gap.from > from) {
      from = node.gap.from;
      fork = link;
      above_fork = visited;
    }
    link = node.right;
  }
  visited += fork == kNone ? visited : above_fork;
  for (Link link = fork; link != kNone; ++visited) {
    const Node& node = nodes_[link];
    best = node.gap.from < from ? best : link;
    link = node.gap.from < from ? node.right : node.left;
  }
  examined += visited;
  return nodes_[best].gap;
}

void GapIndex::find_last_ending(Link link, Seconds least_from, LastEnding& search) const {
  if (link == kNone) {
    return;
  }
  const Node& node = nodes_[link];
  if (node.longest < search.length || !search.is_beaten_by(least_from, node.latest_until)) {
    return;
  }
  if (node.gap.from >= search.limit) {
    find_last_ending(node.left, least_from, search);
    return;
  }
  if (node.gap.padded_length() >= search.length &&
      search.is_beaten_by(node.gap.from, node.gap.until)) {
    search.best = node.gap;
  }
  // The side with the latest end goes first, and then mostly rules the other out.
  const bool is_left_first =
      node.left != kNone && nodes_[node.left].latest_until == node.latest_until;
  for (const bool is_left : {is_left_first, !is_left_first}) {
    find_last_ending(is_left ? node.left : node.right, is_left ? least_from : node.gap.from,
                     search);
  }
}

std::optional<Gap> GapIndex::last_ending(Seconds limit, Seconds length) const {
  LastEnding search{limit, length, std::nullopt};
  if (!empty()) {
    find_last_ending(root_, earliest_from(), search);
  }
  return search.best;
}

Seconds GapIndex::earliest_from() const {
  Link link = root_;
  while (nodes_[link].left != kNone) {
    link = nodes_[link].left;
  }
  return nodes_[link].gap.from;
}

}  // namespace echelon
