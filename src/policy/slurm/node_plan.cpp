#include "policy/slurm/node_plan.hpp"

#include <utility>

namespace echelon::slurm {

void NodePlan::reset(Seconds now, const HostSet& nodes) {
  slices_.resize(std::max<std::size_t>(slices_.size(), 1));
  slices_.front().start = now;
  slices_.front().free = nodes;
  count_ = 1;
}

std::size_t NodePlan::slice_at(Seconds time) const {
  const std::span<const Slice> later = std::span(slices_).subspan(1, count_ - 1);
  return static_cast<std::size_t>(
      std::ranges::upper_bound(later, time, std::less(), &Slice::start) - later.begin());
}

std::size_t NodePlan::split_at(Seconds time) {
  const std::size_t at = slice_at(time);
  if (slices_[at].start >= time) {
    return at;
  }
  slices_.resize(std::max(slices_.size(), count_ + 1));
  slices_[count_].start = time;
  slices_[count_].takes_nodes = slices_[count_].frees_nodes = false;
  slices_[count_].free = slices_[at].free;
  const auto last = slices_.begin() + static_cast<std::ptrdiff_t>(count_++);
  std::rotate(slices_.begin() + static_cast<std::ptrdiff_t>(at + 1), last, last + 1);
  return at + 1;
}

Seconds NodePlan::narrow(HostSet& nodes, Seconds from, Seconds until) {
  Seconds later = kNever;
  const std::size_t first = slice_at(from);
  bool is_any_left = true;
  wanted_ = nodes;
  for (std::size_t at = first; at < count_ && (at == first || slices_[at].start <= until); ++at) {
    is_any_left =
        at == first || slices_[at].takes_nodes ? nodes.keep(slices_[at].free) : is_any_left;
    if (later == kNever && at + 1 < count_ && slices_[at + 1].frees_nodes &&
        wanted_.meets_outside(slices_[at + 1].free, nodes)) {
      later = slices_[at + 1].start;
    }
    if (!is_any_left && later != kNever) {
      break;
    }
  }
  return later;
}

void NodePlan::narrow_now(HostSet& nodes, Seconds until) const {
  bool is_any_left = nodes.keep(slices_.front().free);
  for (std::size_t at = 1; is_any_left && at < count_ && slices_[at].start <= until; ++at) {
    is_any_left = !slices_[at].takes_nodes || nodes.keep(slices_[at].free);
  }
}

bool NodePlan::is_promised(const HostSet& nodes, Seconds from, Seconds until) const {
  for (std::size_t at = slice_at(from); at < count_ && slices_[at].start < until; ++at) {
    if (!slices_[at].free.includes(nodes)) {
      return true;
    }
  }
  return false;
}

void NodePlan::promise(const HostSet& nodes, Seconds from, Seconds until) {
  const std::size_t first = split_at(from);
  const std::size_t end = split_at(until);
  slices_[first].takes_nodes = slices_[end].frees_nodes = true;
  for (std::size_t at = first; at < end; ++at) {
    slices_[at].free -= nodes;
  }
}

ReservedNodes::ReservedNodes(const SlurmSite& site)
    : all_(site.reservations), next_of_name_(all_.size()) {
  std::map<std::string_view, ReservationId> last;
  for (const ReservationId id : all_.ids()) {
    if (all_[id].is_outage) {
      continue;
    }
    if (const auto [known, is_new] = last.try_emplace(all_[id].name, id); !is_new) {
      next_of_name_[std::exchange(known->second, id)] = id;
    }
  }
}

bool ReservedNodes::advance(Seconds now) {
  if (now < next_change_) {
    return false;
  }
  const auto upcoming = [&] { return all_[to_id<ReservationId>(next_)].start; };
  for (; next_ < all_.size() && upcoming() <= now; ++next_) {
    begun_.push_back(to_id<ReservationId>(next_));
  }
  std::erase_if(begun_, [&](ReservationId id) { return all_[id].end <= now; });
  next_change_ = next_ < all_.size() ? upcoming() : kNever;
  for (const ReservationId id : begun_) {
    next_change_ = std::min(next_change_, all_[id].end);
  }
  return true;
}

Seconds ReservedNodes::narrow(HostSet& nodes, std::optional<ReservationId> own, Seconds from,
                              Seconds until) const {
  while (own && from >= all_[*own].end) {
    own = next_of_name_[*own];
  }
  if (own && from < all_[*own].start) {
    nodes.clear();
    return all_[*own].start;
  }
  // A job that has missed them all is an ordinary one, though Slurm would keep it waiting for ever.
  const bool is_inside = own.has_value();
  if (own) {
    nodes &= all_[*own].nodes;
  }
  Seconds later = own ? all_[*own].end : kNever;
  const auto keep_off = [&](const Reservation& other) {
    // Nobody knows when an outage will end.
    if (other.is_outage || (other.end > from && !is_inside)) {
      nodes -= other.nodes;
      later = other.is_outage ? later : std::min(later, other.end);
    }
  };
  for (const ReservationId id : begun_) {
    keep_off(all_[id]);
  }
  for (const ReservationId id : IdRange(to_id<ReservationId>(next_), all_.size() - next_)) {
    if (all_[id].start >= until) {
      break;
    }
    if (!all_[id].is_outage) {
      keep_off(all_[id]);
    }
  }
  return later;
}

}  // namespace echelon::slurm
