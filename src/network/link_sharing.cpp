#include "network/link_sharing.hpp"

#include <algorithm>
#include <utility>

namespace echelon {
namespace {

// Ends that lie closer than this share of the time differ by rounding, and are one.
constexpr double kSameTime = 1e-14;
// Of two links whose levels differ by rounding, the one that holds flows keeps them.
constexpr double kNewcomersHandicap = 1 + 1e-13;

}  // namespace

LinkId LinkSharing::add_link(Bandwidth bandwidth, bool is_shared) {
  return links_.add({bandwidth.value(), is_shared});
}

void LinkSharing::set_bandwidth(LinkId link, Bandwidth bandwidth) {
  links_[link].bandwidth = bandwidth.value();
  list(link);
}

FlowId LinkSharing::start(std::span<const LinkId> route, std::function<void()> ended) {
  const auto id = to_id<FlowId>(started_++);
  Flow& flow = flows_[id];
  flow.id = id;
  flow.ended = std::move(ended);
  for (const LinkId link : route) {
    flow.crossings.push_back({link, &flow});
    ++links_[link].users;
  }
  return id;
}

void LinkSharing::shape(FlowId id, Bytes left, double weight) {
  Flow& flow = flows_.at(id);
  const LinkId bottleneck = flow.bottleneck ? *flow.bottleneck : likely_bottleneck(flow);
  detach(flow);
  flow.weight = weight;
  attach(flow, bottleneck, left.value());
}

Bytes LinkSharing::left_of(FlowId id) const {
  const Flow& flow = flows_.at(id);
  return Bytes(flow.bottleneck ? left_of(flow) : 0);
}

void LinkSharing::stop(FlowId id) {
  Flow& flow = flows_.at(id);
  detach(flow);
  for (const Crossing& crossing : flow.crossings) {
    --links_[crossing.link].users;
  }
  flows_.erase(id);
}

Seconds LinkSharing::next_end() {
  if (!changed_.empty()) {
    share_out();
  }
  return ends_.empty() ? kNever : ends_.begin()->first;
}

void LinkSharing::advance_to(Seconds time) {
  now_ = time;
  const Seconds due = time + time * kSameTime;
  for (auto next = ends_.begin(); next != ends_.end() && next->first <= due; ++next) {
    for (const Link& link = links_[next->second]; first_end(link) <= due;) {
      ended_.push_back(link.marks.begin()->second);
      detach(flows_.at(ended_.back()));
    }
  }
}

void LinkSharing::tell_ends() {
  std::ranges::sort(ended_);
  for (const FlowId id : std::exchange(ended_, {})) {
    if (const auto flow = flows_.find(id); flow != flows_.end()) {
      const std::function<void()> ended = std::move(flow->second.ended);
      stop(id);
      ended();
    }
  }
}

auto LinkSharing::progress_of(const Link& link) const -> Progress {
  return link.progress + (Progress{link.level} * (now_ - link.since).value());
}

double LinkSharing::left_of(const Flow& flow) const {
  const Progress ahead = flow.mark - progress_of(links_[*flow.bottleneck]);
  return std::max(0.0, static_cast<double>(ahead * flow.weight));
}

Seconds LinkSharing::first_end(const Link& link) const {
  if (link.marks.empty() || link.level == 0) {
    return kNever;
  }
  const auto ahead = static_cast<double>(link.marks.begin()->first - link.progress);
  return std::max(now_, link.since + Seconds(ahead / link.level));
}

// A wrong guess only costs a move.
LinkId LinkSharing::likely_bottleneck(const Flow& flow) const {
  return std::ranges::min(flow.crossings, {},
                          [&](const Crossing& crossing) {
                            const Link& link = links_[crossing.link];
                            return std::pair(link.marks.empty(), link.level);
                          })
      .link;
}

void LinkSharing::attach(Flow& flow, LinkId bottleneck, double left) {
  Link& holder = links_[bottleneck];
  if (holder.marks.empty()) {
    holder.progress = 0;
    holder.since = now_;
  }
  flow.bottleneck = bottleneck;
  flow.mark = progress_of(holder) + (Progress{left} / flow.weight);
  holder.marks.emplace(flow.mark, flow.id);
  for (Crossing& crossing : flow.crossings) {
    Share& share = share_for(crossing.link, flow);
    share.weight = links_[crossing.link].is_shared ? share.weight + flow.weight : flow.weight;
    crossing.share = &share;
    crossing.place = share.crossings.size();
    share.crossings.push_back(&crossing);
    list(crossing.link);
  }
}

void LinkSharing::detach(Flow& flow) {
  if (!flow.bottleneck) {
    return;
  }
  links_[*flow.bottleneck].marks.erase({flow.mark, flow.id});
  flow.bottleneck.reset();
  for (const Crossing& crossing : flow.crossings) {
    Share& share = *crossing.share;
    share.weight -= links_[crossing.link].is_shared ? flow.weight : 0;
    share.crossings.back()->place = crossing.place;
    share.crossings[crossing.place] = share.crossings.back();
    share.crossings.pop_back();
    if (share.crossings.empty()) {
      drop(share);
    }
    list(crossing.link);
  }
}

auto LinkSharing::share_for(LinkId link, const Flow& flow) -> Share& {
  auto& shares = links_[link].shares;
  const bool is_shared = links_[link].is_shared;
  const auto found = std::ranges::find_if(shares, [&](const auto& share) {
    return share->bottleneck == flow.bottleneck && (is_shared || share->weight == flow.weight);
  });
  if (found != shares.end()) {
    return **found;
  }
  std::vector<Share*>& held = links_[*flow.bottleneck].held;
  shares.push_back(std::make_unique<Share>(Share{link, *flow.bottleneck, 0, held.size()}));
  return *held.emplace_back(shares.back().get());
}

void LinkSharing::drop(Share& share) {
  std::vector<Share*>& held = links_[share.bottleneck].held;
  held.back()->place = share.place;
  held[share.place] = held.back();
  held.pop_back();
  auto& shares = links_[share.link].shares;
  std::ranges::find(shares, &share, &std::unique_ptr<Share>::get)->swap(shares.back());
  shares.pop_back();
}

void LinkSharing::list(LinkId link) {
  if (!std::exchange(links_[link].is_listed, true)) {
    changed_.push_back(link);
  }
}

void LinkSharing::list_neighbours() {
  for (std::size_t done = 0; done < changed_.size();) {
    const Link& link = links_[changed_[done++]];
    for (const auto& share : link.shares) {
      list(share->bottleneck);
    }
    for (const Share* share : link.held) {
      list(share->link);
    }
  }
}

// The level at which the flows of open bottlenecks would take what the others leave.
double LinkSharing::level_to_fill(const Link& link) const {
  double room = link.bandwidth;
  double open = 0;
  for (const auto& share : link.shares) {
    const Link& holder = links_[share->bottleneck];
    const auto weight = static_cast<double>(share->weight);
    if (holder.is_open) {
      open = link.is_shared ? open + weight : std::max(open, weight);
    } else if (link.is_shared) {
      room -= weight * holder.level;
    }
  }
  return open > 0 ? room / open : kNever.value();
}

void LinkSharing::take_open_flows(LinkId link) {
  std::vector<Flow*> moving;
  for (const auto& share : links_[link].shares) {
    if (share->bottleneck != link && links_[share->bottleneck].is_open) {
      std::ranges::transform(share->crossings, std::back_inserter(moving), &Crossing::flow);
    }
  }
  for (Flow* flow : moving) {
    const double left = left_of(*flow);
    detach(*flow);
    attach(*flow, link, left);
  }
}

// Progressive filling: the link that is full at the lowest level holds all its open flows. That
// only raises the levels at which the others are full, so their old figures are bounds.
void LinkSharing::share_out() {
  list_neighbours();
  std::size_t open_flows = 0;
  for (const LinkId id : changed_) {
    Link& link = links_[id];
    link.is_open = true;
    if (!link.marks.empty()) {
      link.progress = progress_of(link);
      link.since = now_;
      open_flows += link.marks.size();
    }
  }
  const auto rank = [&](LinkId id, double level) {
    return std::pair(links_[id].marks.empty() ? level * kNewcomersHandicap : level, id);
  };
  levels_.clear();
  for (const LinkId id : changed_) {
    levels_.push_back(rank(id, level_to_fill(links_[id])));
  }
  std::ranges::make_heap(levels_, std::greater());
  for (double last_level = 0; open_flows > 0;) {
    std::ranges::pop_heap(levels_, std::greater());
    const LinkId id = levels_.back().second;
    const double level = level_to_fill(links_[id]);
    levels_.back() = rank(id, level);
    if (levels_.back() > levels_.front()) {
      std::ranges::push_heap(levels_, std::greater());
      continue;
    }
    levels_.pop_back();
    take_open_flows(id);
    // Rounding must not leave a link less than those that filled before it.
    links_[id].level = last_level = std::max(last_level, level);
    links_[id].is_open = false;
    open_flows -= links_[id].marks.size();
  }
  for (const LinkId id : changed_) {
    Link& link = links_[id];
    link.is_listed = link.is_open = false;
    if (const Seconds end = first_end(link); end != link.end) {
      ends_.erase({link.end, id});
      link.end = end;
      if (end != kNever) {
        ends_.emplace(end, id);
      }
    }
  }
  changed_.clear();
}

}  // namespace echelon
