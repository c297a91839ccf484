#include "policy/queue/host_reservations.hpp"

#include <algorithm>
#include <utility>

#include "model/instants.hpp"

namespace echelon {
namespace {

// Listing the openings takes about as long as so many scans of the hosts.
constexpr std::size_t kMostScans = 3;

}  // namespace

HostReservations::HostReservations(const HostBooks& books, Seconds overrun_grace)
    : books_(books),
      overrun_grace_(overrun_grace),
      openings_([this](Openings::Opening opening) { return room_at(opening); }) {
  for (const HostId host : books.hosts()) {
    calendars_.push_back({HostCalendar(books[host].capacity)});
    open_.push_back({{}, host});
  }
}

void HostReservations::begin_pass(Seconds now, Flops least_work) {
  now_ = now;
  least_work_ = least_work;
  for (Calendar& each : calendars_) {
    each.is_kept = false;
  }
  last_fit_.reset();
  openings_.clear();
  searches_ = 0;
  look_again();
}

// Few hosts change between two looks, so only those are sorted.
void HostReservations::look_again() {
  SmallVector<Open, 8> changed;
  std::erase_if(open_, [&](const Open& open) {
    const HostBooks::Entry& own = books_[open.host];
    const Bytes memory = own.free.cores > 0 && own.speed > Speed() ? own.free.memory : Bytes(-1);
    if (memory != open.memory) {
      changed.push_back({memory, open.host});
    }
    return memory != open.memory;
  });
  std::ranges::sort(changed, std::greater(), &Open::memory);
  const auto middle = open_.insert(open_.end(), changed.begin(), changed.end());
  std::ranges::inplace_merge(open_, middle, std::greater(), &Open::memory);
  most_memory_ = open_.front().memory;
}

bool HostReservations::has_room_for(const WaitingTask& task) {
  if (!takes_one_host(task)) {
    return !choose(task, {}).empty();
  }
  const Resources wanted = share_of(task.needs, task.width, task.width);
  // The one that had room last is likely to again.
  if (last_fit_ && room(*last_fit_, task).covers(wanted)) {
    return true;
  }
  for (const auto& [memory, host] : open_) {
    if (memory < wanted.memory) {
      break;
    }
    if (books_[host].free.covers(wanted) && room(host, task).covers(wanted)) {
      last_fit_ = host;
      return true;
    }
  }
  return false;
}

HostShares HostReservations::choose(const WaitingTask& task,
                                    std::span<const HostId> preferred) const {
  return books_.choose(
      task.needs, task.width, [&](HostId host) { return room(host, task); }, preferred);
}

void HostReservations::started(const WaitingTask& task, const HostShares& shares) {
  const Seconds end = end_of(task, shares, now_);
  for (const HostShare& share : shares) {
    if (kept(share.host) != nullptr) {
      book(share, now_, end);
    } else {
      add_ends(share.host);
    }
  }
  look_again();
}

void HostReservations::reserve(const WaitingTask& task) {
  const auto [shares, start] = takes_one_host(task) ? find_host(task) : find_hosts(task);
  for (const HostShare& share : shares) {
    book(share, start, end_of(task, shares, start));
  }
}

void HostReservations::book(const HostShare& share, Seconds start, Seconds end) {
  calendar(share.host).book(start, end, share.taken);
  openings_.add({end, share.host});
}

void HostReservations::add_ends(HostId host) {
  for (const HostBooks::End& end : books_[host].ends) {
    openings_.add({expected(end.first), host});
  }
}

// A task that may span hosts is taken to run at the pace of the slowest that it could get.
Seconds HostReservations::runtime(const WaitingTask& task, HostId host) const {
  return task.work / (takes_one_host(task) ? books_[host].speed : books_[host].slowest_beside);
}

// A task of no length still needs its room at that instant.
Seconds HostReservations::end_of(const WaitingTask& task, const HostShares& shares,
                                 Seconds start) const {
  const Seconds end = start + task.work / books_.pace(shares);
  return end > start ? end : next_instant(start);
}

Resources HostReservations::room(HostId host, const WaitingTask& task) const {
  const HostCalendar* known = kept(host);
  return known != nullptr
             ? least_of(books_[host].free, known->room(now_, now_ + runtime(task, host)))
             : books_[host].free;
}

Resources HostReservations::room_at(Openings::Opening opening) const {
  const auto [time, host] = opening;
  const HostBooks::Entry& own = books_[host];
  if (own.speed == Speed()) {
    return {};
  }
  if (const HostCalendar* known = kept(host)) {
    return known->room(time, time + least_work_ / own.speed);
  }
  Resources free = own.free;
  for (const auto& [end, taken] : own.ends) {
    free += expected(end) <= time ? taken : Resources();
  }
  return free;
}

const HostCalendar* HostReservations::kept(HostId host) const {
  const Calendar& own = calendars_[books_.hosts().offset_of(host)];
  return own.is_kept ? &own.times : nullptr;
}

HostCalendar& HostReservations::calendar(HostId host) {
  Calendar& own = calendars_[books_.hosts().offset_of(host)];
  if (!std::exchange(own.is_kept, true)) {
    own.times.clear();
    for (const auto& [end, taken] : books_[host].ends) {
      own.times.book(now_, expected(end), taken);
    }
  }
  return own.times;
}

// Without a reservation, a host's room only grows, and it needs no calendar.
Seconds HostReservations::first_fit(HostId host, const WaitingTask& task, const Resources& wanted,
                                    Seconds latest) const {
  if (const HostCalendar* known = kept(host)) {
    return known->first_fit(wanted, now_, runtime(task, host), latest);
  }
  Resources free = books_[host].free;
  Seconds start = now_;
  for (auto end = books_[host].ends.begin(); !free.covers(wanted) && start <= latest; ++end) {
    free += end->second;
    start = std::max(start, expected(end->first));
  }
  return start;
}

HostReservations::Choice HostReservations::scan_hosts(const WaitingTask& task,
                                                      const Resources& wanted) const {
  Choice best;
  for (const HostId host : books_.hosts()) {
    if (books_[host].speed > Speed() && books_[host].capacity.covers(wanted)) {
      if (const Seconds start = first_fit(host, task, wanted, best.start); start < best.start) {
        best = {{{host, wanted}}, start};
      }
    }
  }
  return best;
}

HostReservations::Choice HostReservations::find_host(const WaitingTask& task) {
  const Resources wanted = share_of(task.needs, task.width, task.width);
  if (++searches_ <= kMostScans) {
    return scan_hosts(task, wanted);
  }
  if (searches_ == kMostScans + 1) {
    for (const HostId host : books_.hosts()) {
      openings_.add({now_, host});
      add_ends(host);
    }
  }
  const auto found = openings_.first(wanted, [&](Openings::Opening opening) {
    return first_fit(opening.second, task, wanted, opening.first) <= opening.first;
  });
  return found && found->first != kNever ? Choice{{{found->second, wanted}}, found->first}
                                         : Choice();
}

HostReservations::Choice HostReservations::find_hosts(const WaitingTask& task) {
  Choice best;
  for (const IdRange<HostId> hosts : books_.partitions()) {
    for (Seconds start = now_; start < best.start;) {
      Seconds next = kNever;
      HostShares shares = books_.choose_among(hosts, task.needs, task.width, [&](HostId host) {
        next = std::min(next, calendar(host).next_change(start));
        return calendar(host).room(start, start + runtime(task, host));
      });
      if (!shares.empty()) {
        best = {std::move(shares), start};
      }
      start = next;
    }
  }
  return best;
}

}  // namespace echelon
