// When an OnlineQueue expects a task to start and to end.

#include <utility>

#include "control/agent/online/online_queue.hpp"

namespace echelon {

plugin::Offer OnlineQueue::offer(TaskKey task, Target target) {
  if (!fits(task, target)) {
    return {target, kNever.value(), kNever.value()};
  }
  const Request request = request_of(task);
  const HostId host = host_of(target);
  const Opening opening =
      holds_alone(host, request) && rehearsals_[roster_[host].cluster].spreading == 0
          ? Opening{forecast(target).start_of(request.whole()), {{host, request.whole()}}}
          : opening_in_cluster(target, request);
  if (opening.shares.empty()) {
    return {target, kNever.value(), kNever.value()};
  }
  const std::optional<Seconds> inputs_due =
      sends_ahead(task) ? std::optional(Seconds(now() + transfer_time(task, target)))
                        : std::nullopt;
  return {target, opening.start.value(), finish_from(opening, task, target, inputs_due).value()};
}

// The first host gets the inputs, and the slowest sets the pace.
Seconds OnlineQueue::finish_from(const Opening& opening, TaskKey task, std::optional<Target> target,
                                 std::optional<Seconds> inputs_due) const {
  const Target first = target_for(opening.shares.front().host);
  const Seconds has_inputs = inputs_due && target == first
                                 ? std::max(opening.start, *inputs_due)
                                 : opening.start + Seconds(transfer_time(task, first));
  return has_inputs + runtime_on(opening.shares, task);
}

Seconds OnlineQueue::runtime_on(const HostShares& shares, TaskKey task) const {
  double longest = 0;
  for (const HostShare& share : shares) {
    longest = std::max(longest, runtime(task, target_for(share.host)));
  }
  return Seconds(longest);
}

void OnlineQueue::forget_forecast(Target host) {
  lines_[host].forecast_at = kNever;
  rehearsals_[cluster_of(host)].made_at = kNever;
}

// One host on its own.

HostForecast OnlineQueue::running_on(Target target) const {
  const HostId host = host_of(target);
  if (!roster_.is_up(host)) {
    return {Seconds(now()), {}};
  }
  HostForecast running(Seconds(now()),
                       roster_.has_limits()
                           ? roster_.capacity(host)
                           : Resources{static_cast<std::uint32_t>(cores(target)), 0, {}});
  for (const Hold& hold : lines_[target].holds) {
    running.take(hold.share, hold.end);
  }
  return running;
}

void OnlineQueue::add_to_forecast(const Held& held, HostForecast& forecast) const {
  const Resources share = Request{held.task.width, held.task.needs}.whole();
  const Opening opening{forecast.start_of(share), {{host_of(held.target.value()), share}}};
  forecast.advance(opening.start);
  forecast.take(share, finish_from(opening, held.key(), held.target, held.inputs_due));
}

const HostForecast& OnlineQueue::forecast(Target host) {
  Line& line = lines_[host];
  if (const Seconds time(now()); std::exchange(line.forecast_at, time) != time) {
    line.forecast = running_on(host);
    for (const auto& entry : line.tasks) {
      add_to_forecast(*entry.second, line.forecast);
    }
  }
  return line.forecast;
}

// A whole cluster, whose hosts' lines are tied together by a task that spreads.

// As launch() chooses them.
HostShares OnlineQueue::shares_within(const HostBooks::Room& room, HostId host,
                                      const Request& request) const {
  if (holds_alone(host, request)) {
    return room(host).covers(request.whole()) ? HostShares{{host, request.whole()}} : HostShares();
  }
  const IdRange<HostId> hosts = roster_.clusters()[roster_[host].cluster].hosts;
  if (request.needs.is_any()) {
    return cores_->books().choose_among(hosts, request.needs, request.width, room);
  }
  std::vector<HostId> with_room;
  for (const HostId each : hosts) {
    if (room(each).cores > 0) {
      with_room.push_back(each);
    }
  }
  std::ranges::stable_sort(with_room, std::greater(),
                           [&](HostId each) { return roster_[each].speed; });
  HostShares shares;
  std::uint32_t missing = request.width;
  for (auto each = with_room.begin(); each != with_room.end() && missing > 0; ++each) {
    const std::uint32_t taken = std::min(missing, room(*each).cores);
    shares.push_back({*each, {taken, 0, {}}});
    missing -= taken;
  }
  return missing == 0 ? shares : HostShares();
}

void OnlineQueue::rehearse(std::size_t cluster) {
  struct Part {
    HostForecast forecast;
    std::map<std::uint64_t, Held*>::const_iterator next;
  };
  const IdRange<HostId> hosts = roster_.clusters()[cluster].hosts;
  std::vector<Rehearsal::Round>& rounds = rehearsals_[cluster].rounds;
  rounds.clear();
  std::vector<Part> parts;
  for (const HostId host : hosts) {
    Line& line = lines_[target_for(host)];
    line.last_round = 0;
    parts.push_back({running_on(target_for(host)), line.tasks.begin()});
  }
  const auto part_of = [&](HostId host) -> Part& { return parts[hosts.offset_of(host)]; };
  const auto next_end = [](const Part& part) { return part.forecast.next_end(); };
  const HostBooks::Room room = [&](HostId host) { return part_of(host).forecast.free(); };

  for (Seconds time(now()); time != kNever;) {
    Rehearsal::Round& round = rounds.emplace_back(time);
    std::size_t idle_cores = 0;
    for (const HostId host : hosts) {
      HostForecast& own = part_of(host).forecast;
      if (rounds.size() == 1 || own.next_end() <= time) {
        own.advance(time);
        round.changes.push_back({hosts.front(), host, own.free()});
      }
      idle_cores += own.free().cores;
    }
    for (const HostId host : hosts) {
      Line& line = lines_[target_for(host)];
      for (auto& next = part_of(host).next; next != line.tasks.end(); ++next) {
        const Held& held = *next->second;
        line.last_round = rounds.size() - 1;
        const Opening opening{time,
                              idle_cores < held.task.width
                                  ? HostShares()
                                  : shares_within(room, host, {held.task.width, held.task.needs})};
        if (opening.shares.empty()) {
          break;
        }
        idle_cores -= held.task.width;
        const Seconds end = finish_from(opening, held.key(), held.target, held.inputs_due);
        for (const auto& [taken_host, share] : opening.shares) {
          part_of(taken_host).forecast.take(share, end);
          round.changes.push_back({host, taken_host, room(taken_host)});
        }
      }
    }
    time = next_end(*std::ranges::min_element(parts, {}, next_end));
  }
}

// A task changes nothing before it starts, so one rehearsal without it serves all offers.
OnlineQueue::Opening OnlineQueue::opening_in_cluster(Target target, const Request& request) {
  const HostId host = host_of(target);
  const std::size_t cluster = roster_[host].cluster;
  Rehearsal& rehearsal = rehearsals_[cluster];
  if (const Seconds time(now()); std::exchange(rehearsal.made_at, time) != time) {
    rehearse(cluster);
  }
  const IdRange<HostId> hosts = roster_.clusters()[cluster].hosts;
  std::vector<Resources> free(hosts.size());
  const HostBooks::Room room = [&](HostId each) { return free[hosts.offset_of(each)]; };
  std::size_t idle_cores = 0;
  const auto apply = [&](const Rehearsal::Change& change) {
    idle_cores += change.free.cores;
    idle_cores -= std::exchange(free[hosts.offset_of(change.host)], change.free).cores;
  };
  for (std::size_t number = 0; number < rehearsal.rounds.size(); ++number) {
    const auto& [time, changes] = rehearsal.rounds[number];
    const auto later = std::ranges::upper_bound(changes, host, {}, &Rehearsal::Change::in_turn_of);
    std::for_each(changes.begin(), later, apply);
    if (number >= lines_[target].last_round && idle_cores >= request.width) {
      if (HostShares shares = shares_within(room, host, request); !shares.empty()) {
        return {time, std::move(shares)};
      }
    }
    std::for_each(later, changes.end(), apply);
  }
  return {kNever, {}};
}

}  // namespace echelon
