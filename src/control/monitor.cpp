#include "control/monitor.hpp"

#include <cmath>
#include <utility>

#include "model/instants.hpp"

namespace echelon {

Seconds next_tick(Seconds period, Seconds now, Seconds last) {
  const double ticks = std::ceil(now / period);
  const Seconds tick = std::max(now, period * ticks);
  const Seconds just_after = next_instant(last);
  return tick > last ? tick : std::max(period * (std::round(last / period) + 1), just_after);
}

Monitor::Monitor(const Workshop& workshop, Roster& roster, Dispatcher& dispatcher, Seconds notice,
                 Refresh refresh, Noticed noticed)
    : shop_(workshop),
      roster_(roster),
      dispatcher_(dispatcher),
      notice_(notice),
      refresh_(refresh),
      noticed_(std::move(noticed)) {}

Monitor::Heard& Monitor::heard(NodeId cluster) {
  with_news_.insert(cluster);
  return heard_[cluster];
}

void Monitor::host_changed(HostId host, Speed before) {
  const Speed speed = shop_.world.speed(host);
  if (speed == Speed()) {
    ++unnoticed_[host];
    shop_.world.set_alarm(shop_.world.now() + notice_, [this, host] {
      --unnoticed_[host];
      report_state(host);
    });
    return;
  }
  if (before == Speed() && unnoticed_[host] == 0) {
    report_state(host);
  }
  if (refresh_.is_on()) {
    const auto news = [this, host, speed] {
      heard(shop_.platform.hosts[host].cluster).speeds[host] = speed;
    };
    if (refresh_.change && shop_.agenda.service().announces_load()) {
      shop_.agenda.post(shop_.level_of(host), Happening::kLoad, news);
    } else {
      shop_.agenda.note(shop_.level_of(host), Happening::kLoad, news);
    }
  }
}

void Monitor::report_state(HostId host) {
  shop_.agenda.post(shop_.level_of(host), Happening::kMembership,
                    [this, host, is_up = shop_.world.speed(host) != Speed()] {
                      heard(shop_.platform.hosts[host].cluster).states[host] = is_up;
                    });
}

bool Monitor::is_large_change(NodeId cluster, const Heard& heard) const {
  if (!refresh_.change || heard.speeds.empty()) {
    return false;
  }
  Speed change;
  for (const auto& [host, speed] : heard.speeds) {
    change += (speed - roster_.speed(host)) *
              static_cast<double>(shop_.platform.hosts[host].slots.size());
  }
  return std::abs(change.value()) >= *refresh_.change * roster_.total_speed(cluster).value();
}

void Monitor::digest(NodeId level) {
  if (with_news_.empty()) {
    return;
  }
  std::erase_if(with_news_, [&](NodeId cluster) {
    if (shop_.level_of(cluster) != level) {
      return false;
    }
    Heard& heard = heard_[cluster];
    bool is_news = false;
    for (const auto& [host, is_up] : heard.states) {
      is_news = roster_.set_up(host, is_up) || is_news;
    }

    if (std::exchange(heard.is_refresh_due, false) || is_large_change(cluster, heard)) {
      for (const auto& [host, speed] : std::exchange(heard.speeds, {})) {
        is_news = is_news || speed != roster_.speed(host);
        roster_.set_speed(host, speed);
      }
    }
    if (is_news) {
      dispatcher_.roster_changed(cluster);
    }
    for (const auto& [host, is_up] : std::exchange(heard.states, {})) {
      noticed_(host);
    }
    return true;
  });
}

void Monitor::keep_refreshing() {
  if (refresh_.period && !std::exchange(has_alarm_, true)) {
    last_refresh_ = next_tick(*refresh_.period, shop_.world.now(), last_refresh_);
    shop_.world.set_alarm(last_refresh_, [this] { refresh_all(); });
  }
}

void Monitor::refresh_all() {
  has_alarm_ = false;
  for (const NodeId node : shop_.platform.nodes.ids()) {
    if (shop_.platform.nodes[node].is_cluster()) {
      shop_.agenda.post(shop_.level_of(node), Happening::kOwnTimer,
                        [this, node] { heard(node).is_refresh_due = true; });
    }
  }
}

}  // namespace echelon
