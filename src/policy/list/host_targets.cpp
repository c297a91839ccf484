#include "policy/list/host_targets.hpp"

#include <algorithm>
#include <cmath>

namespace echelon {
namespace {

// A task can go into a gap only among a host's last so many starts and ends, and four more for each
// core. Otherwise planning would take quadratic time.
constexpr std::size_t kMostChanges = 64;

/// One over the number of such tasks that the host can run at once.
double scarce_share(const Resources& taken, const Resources& capacity) {
  double at_once = std::floor(static_cast<double>(capacity.cores) / taken.cores);
  if (taken.gpus > 0) {
    at_once = std::min(at_once, std::floor(static_cast<double>(capacity.gpus) / taken.gpus));
  }
  if (taken.memory > Bytes()) {
    at_once = std::min(at_once, std::floor(capacity.memory / taken.memory));
  }
  return 1 / std::max(at_once, 1.0);
}

Seconds last_finish(const std::vector<Offer>& offers) {
  return offers.empty() ? kNever : std::ranges::max(offers, {}, &Offer::finish).finish;
}

}  // namespace

HostTargets::HostTargets(std::unique_ptr<Targets> within, SlotTargets* timelines,
                         std::span<const Host> hosts)
    : within_(std::move(within)), timelines_(timelines) {
  hosts_.reserve(hosts.size());
  for (const Host& host : hosts) {
    hosts_.push_back({host.cores, HostCalendar(host.capacity)});
  }
}

HostTargets::Books& HostTargets::books_of(TargetId core) {
  return *std::prev(std::ranges::upper_bound(hosts_, core, {},
                                             [](const Books& host) { return host.cores.front(); }));
}

std::span<const HostTargets::Books> HostTargets::hosts_of(IdRange<TargetId> cores) {
  return {&books_of(cores.front()), &books_of(cores[cores.size() - 1]) + 1};
}

Seconds HostTargets::runtime(const Request& request, TargetId core) const {
  return request.durations.empty() ? request.work / within_->facts(core).speed
                                   : request.durations[index(core)];
}

// Of equal finishes, the smallest host takes the task, which spares the others for tasks that need
// them.
Offer HostTargets::earliest_finish(const Request& request) {
  own_offers_.clear();
  if (request.needs == nullptr) {
    return within_->earliest_finish(request);
  }
  Seconds best = kNever;
  const auto size = [&](const Offers& offers) {
    const Resources& host = books_of(offers.front().target).calendar.capacity();
    return std::pair(host.gpus, host.memory.value());
  };
  const auto consider = [&](IdRange<TargetId> cores) {
    Offers offers = best_on(hosts_of(cores), cores, request, best);
    if (const Seconds finish = last_finish(offers);
        finish < best || (finish == best && !offers.empty() && size(offers) < size(own_offers_))) {
      best = finish;
      own_offers_ = std::move(offers);
    }
  };
  if (request.width == 1 || request.needs->is_on_one_host) {
    for (const Books& host : hosts_) {
      consider(host.cores);
    }
  } else {
    std::ranges::for_each(request.clusters, consider);
  }
  std::ranges::sort(own_offers_, {}, &Offer::target);
  return own_offers_.empty() ? Offer() : own_offers_.front();
}

Offer HostTargets::best_without(TargetId best, Request request) {
  return request.needs == nullptr ? within_->best_without(best, request)
                                  : Targets::best_without(best, request);
}

Offer HostTargets::offer_on(TargetId target, const Request& request) {
  if (request.needs == nullptr) {
    return within_->offer_on(target, request);
  }
  Request one = request;
  const Resources share = share_of(*request.needs, request.width, 1);
  const Needs needs{share.memory, share.gpus};
  one.width = 1;
  one.needs = &needs;
  const Offers offers = best_on({&books_of(target), 1}, {target, 1}, one, kNever);
  return offers.empty() ? Offer{target, kNever, kNever, {}} : offers.front();
}

HostTargets::Offers HostTargets::best_on(std::span<const Books> hosts, IdRange<TargetId> cores,
                                         const Request& request, Seconds to_beat) {
  ++examined_;
  std::size_t possible = 0;
  for (const Books& host : hosts) {
    possible += cores_within(host.calendar.capacity(), *request.needs, request.width);
  }
  if (possible < request.width) {
    return {};
  }
  return timelines_ != nullptr ? first_gap(hosts, cores, request, to_beat)
                               : least_loaded(hosts, cores, request);
}

// A task that spans hosts is planned at the pace of the slowest, and once all could have its
// inputs.
HostTargets::Offers HostTargets::first_gap(std::span<const Books> hosts, IdRange<TargetId> cores,
                                           const Request& request, Seconds to_beat) {
  timelines_->prepare_for(request);
  Seconds start;
  Seconds duration;
  for (const Books& host : hosts) {
    if (cores_within(host.calendar.capacity(), *request.needs, request.width) > 0) {
      start = std::max(start, timelines_->ready_on(host.cores.front(), request));
      duration = std::max(duration, runtime(request, host.cores.front()));
    }
  }
  const Resources whole = share_of(*request.needs, request.width, request.width);
  const auto first_room = [&](Seconds from) {
    return hosts.size() > 1 || from == kNever
               ? from
               : hosts.front().calendar.first_fit(whole, from, duration, to_beat);
  };
  Offers offers;
  for (start = first_room(start); start != kNever && start + duration <= to_beat;) {
    Seconds next = kNever;
    offers.clear();
    for (const Books& host : hosts) {
      next = std::min(next, add_free_cores(host, hosts.size() == 1 ? cores : host.cores, request,
                                           start, duration, offers));
    }
    if (offers.size() == request.width) {
      return offers;
    }
    start = first_room(next);
  }
  return {};
}

Seconds HostTargets::add_free_cores(const Books& host, IdRange<TargetId> cores,
                                    const Request& request, Seconds start, Seconds duration,
                                    Offers& offers) const {
  Resources room = host.calendar.room(start, start + duration);
  const std::uint32_t most = cores_within(room, *request.needs, request.width);
  Seconds next = most < std::min<std::size_t>(host.cores.size(), request.width)
                     ? host.calendar.next_change(start)
                     : kNever;
  const std::size_t first = offers.size();
  for (const TargetId core : most == 0 ? IdRange<TargetId>() : cores) {
    const Offer offer = timelines_->timelines().best_on_slot(core, start, duration, kNever);
    if (offer.start > start) {
      next = std::min(next, offer.start);
    } else if (!request.was_asked(core)) {
      offers.push_back(offer);
    }
  }
  std::sort(offers.begin() + static_cast<std::ptrdiff_t>(first), offers.end(), is_better);
  room.cores = std::min(
      room.cores,
      static_cast<std::uint32_t>(std::min<std::size_t>(offers.size(), request.width) - first));
  offers.resize(first + cores_within(room, *request.needs, request.width));
  return next;
}

// A host has a load of its own, which counts where it exceeds a core's.
HostTargets::Offers HostTargets::least_loaded(std::span<const Books> hosts, IdRange<TargetId> cores,
                                              const Request& request) {
  Offers offers;
  Offers own;
  for (const Books& host : hosts) {
    const Resources& capacity = host.calendar.capacity();
    const std::uint32_t most = cores_within(capacity, *request.needs, request.width);
    if (most == 0) {
      continue;
    }
    const double share = scarce_share(share_of(*request.needs, request.width, most), capacity);
    own.clear();
    for (const TargetId core : hosts.size() == 1 ? cores : host.cores) {
      if (!request.was_asked(core)) {
        own.push_back(within_->offer_on(core, request));
      }
    }
    std::ranges::sort(own, is_better);
    own.resize(std::min<std::size_t>(own.size(), most));
    for (Offer& offer : own) {
      const Seconds duration = offer.finish - offer.start;
      offer.finish = std::max(offer.finish, host.load + duration * share);
      offer.start = offer.finish - duration;
      offers.push_back(offer);
    }
  }
  std::ranges::stable_sort(offers, {}, &Offer::finish);
  offers.resize(offers.size() < request.width ? 0 : request.width);
  return offers;
}

void HostTargets::commit(const Request& request, const Offer& offer) {
  within_->commit(request, offer);
  Books& host = books_of(offer.target);
  host.work += request.work;
  if (request.needs == nullptr) {
    return;
  }
  // A host's share is booked with the first of its cores.
  const auto own = std::ranges::equal_range(
      own_offers_, &host, {}, [&](const Offer& other) { return &books_of(other.target); });
  const bool is_wide = request.width > 1 && !own.empty();
  if (!is_wide || own.front().target == offer.target) {
    host.calendar.keep_last(kMostChanges + (4 * host.cores.size()));
    hold(offer.target,
         share_of(*request.needs, request.width,
                  is_wide ? static_cast<std::uint32_t>(own.size()) : 1),
         offer.start, offer.finish);
  }
}

void HostTargets::hold(TargetId core, const Resources& taken, Seconds from, Seconds until) {
  Books& host = books_of(core);
  if (timelines_ != nullptr) {
    host.calendar.book(from, until, taken);
  } else {
    host.load += (until - from) * scarce_share(taken, host.calendar.capacity());
  }
}

// Nobody says which task it was, so the host's load falls in step with the work.
void HostTargets::complete(TargetId target, Flops work) {
  within_->complete(target, work);
  Books& host = books_of(target);
  const Flops left = std::max(Flops(), host.work - work);
  host.load = left == Flops() ? Seconds() : host.load * (left / host.work);
  host.work = left;
}

}  // namespace echelon
