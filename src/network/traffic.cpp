#include "network/traffic.hpp"

#include <algorithm>
#include <cmath>

namespace echelon {

Traffic::Traffic(const SimGridPlatform& platform, std::optional<std::size_t> flows_per_host,
                 Arrived arrived)
    : platform_(platform), arrived_(std::move(arrived)), rhythm_(platform.changing_links()) {
  if (flows_per_host) {
    cap_.emplace(*flows_per_host);
  }
}

void Traffic::send(const Way& way, Bytes size, Seconds now, Delivery delivery) {
  const auto id = to_id<TransferId>(sent_++);
  transfers_.emplace(id, Transfer{way, Bytes(std::ceil(size.value())), delivery});
  by_delivery_.emplace(delivery, id);
  last_news_ = now;
  offer(id, now);
}

// One that is not in a bundle is dropped at its next step.
void Traffic::call_off(Delivery first, Delivery last, Seconds now) {
  for (auto entry = by_delivery_.lower_bound({first, {}});
       entry != by_delivery_.end() && entry->first <= last;) {
    const TransferId id = (entry++)->second;
    Transfer& transfer = transfers_.at(id);
    transfer.is_called_off = true;
    if (const auto bundle = transfer.lane ? bundles_.find(*transfer.lane) : bundles_.end();
        bundle != bundles_.end() && bundle->second.remove(id, transfer.mark)) {
      if (bundle->second.empty()) {
        bundles_.erase(bundle);
      }
      make_room(remove(id), now);
    }
  }
}

Traffic::Transfer Traffic::remove(TransferId id) {
  const Transfer transfer = transfers_.extract(id).mapped();
  by_delivery_.erase({transfer.delivery, id});
  return transfer;
}

void Traffic::schedule(Seconds time, std::function<void()> step) {
  if (const auto added = steps_.emplace(time, std::move(step)); added == steps_.begin()) {
    engine::set_traffic_alarm(time, [this] { run_due_steps(); });
  }
}

void Traffic::run_due_steps() {
  while (!steps_.empty() && steps_.begin()->first <= engine::clock()) {
    steps_.extract(steps_.begin()).mapped()();
  }
  if (std::exchange(was_any_cut_, false)) {
    give_up_if_jammed();
  }
  if (!steps_.empty()) {
    engine::set_traffic_alarm(steps_.begin()->first, [this] { run_due_steps(); });
  }
}

void Traffic::offer(TransferId id, Seconds now) {
  Transfer& transfer = transfers_.at(id);
  transfer.is_queued = true;
  if (!cap_ || cap_->enter(id, transfer.way.from, transfer.way.to)) {
    begin(id, now);
  }
}

void Traffic::begin(TransferId id, Seconds now) {
  Transfer& transfer = transfers_.at(id);
  transfer.is_queued = false;
  if (transfer.is_called_off) {
    schedule(now, [this, id, now] { make_room(remove(id), now); });
    return;
  }
  Lane lane{transfer.way.from, transfer.way.to, transfer.way.route.latency, kNever, std::nullopt};
  if (transfer.way.has_fat_pipe) {
    lane.sole_user = id;
  }
  if (const ChangingRoute* route = transfer.way.changing) {
    lane.latency = route->latency_at(now);
    lane.cut = route->next_off(now);
    transfer.is_last_try = transfer.is_last_try || route->arrival(transfer.size, now) == kNever;
  }
  if (const Seconds start = now + lane.latency; start < lane.cut) {
    schedule(start, [this, id, lane, start] { join(id, lane, start); });
  } else {
    schedule(lane.cut, [this, id, lane] { interrupt(id, lane.cut); });
  }
}

void Traffic::join(TransferId id, const Lane& lane, Seconds now) {
  Transfer& transfer = transfers_.at(id);
  if (transfer.is_called_off) {
    make_room(remove(id), now);
    return;
  }
  transfer.lane = lane;
  auto bundle = bundles_.find(lane);
  const bool is_new = bundle == bundles_.end();
  if (is_new) {
    const auto due = [this, lane] { collect(lane); };
    bundle = bundles_.try_emplace(lane, platform_.links_of(transfer.way), lane.latency, due).first;
  }
  transfer.mark = bundle->second.add(id, transfer.size);
  if (!is_new || transfer.way.changing == nullptr) {
    return;
  }
  if (lane.cut != kNever) {
    schedule(lane.cut + ChangingRoute::kGrace, [this, lane] { cut(lane); });
  }
  for (const ChangingLink* link : transfer.way.changing->links()) {
    if (link->profiles[ProfileKind::kBandwidth] && followed_.insert(link).second) {
      follow_bandwidth(*link, now);
    }
  }
}

void Traffic::follow_bandwidth(const ChangingLink& link, Seconds now) {
  if (!engine::flows().has_flows(engine::id_of(*link.link))) {
    followed_.erase(&link);
    return;
  }
  const ChangingLink::Reading reading = link.read(ProfileKind::kBandwidth, now);
  engine::flows().set_bandwidth(engine::id_of(*link.link), Bandwidth(reading.value));
  if (reading.until != kNever) {
    schedule(reading.until, [this, &link, reading] { follow_bandwidth(link, reading.until); });
  }
}

void Traffic::collect(const Lane& lane) {
  const auto bundle = bundles_.find(lane);
  const std::vector<TransferId> arrived = bundle->second.take_arrived();
  if (bundle->second.empty()) {
    bundles_.erase(bundle);
  }
  for (const TransferId id : arrived) {
    deliver(id, engine::clock());
  }
}

void Traffic::cut(const Lane& lane) {
  if (auto bundle = bundles_.extract(lane)) {
    const Bundle::Remains remains = bundle.mapped().cut();
    for (const TransferId id : remains.arrived) {
      deliver(id, engine::clock());
    }
    for (const TransferId id : remains.cut_off) {
      interrupt(id, lane.cut);
    }
  }
}

void Traffic::deliver(TransferId id, Seconds now) {
  const Transfer transfer = remove(id);
  last_news_ = now;
  make_room(transfer, now);
  arrived_(transfer.delivery, now);
}

void Traffic::interrupt(TransferId id, Seconds now) {
  Transfer& transfer = transfers_.at(id);
  transfer.last_cut = now;
  transfer.lane.reset();
  was_any_cut_ = true;
  make_room(transfer, now);
  const Seconds back = transfer.is_last_try ? kNever : transfer.way.changing->next_on(now);
  if (back == kNever) {
    remove(id);
  } else {
    schedule(back, [this, id, back] { offer(id, back); });
  }
}

void Traffic::make_room(const Transfer& transfer, Seconds now) {
  if (cap_) {
    for (const TransferId id : cap_->leave(transfer.way.from, transfer.way.to)) {
      begin(id, now);
    }
  }
}

// Transfers that each fit between two outages, but not together, would start over for ever.
void Traffic::give_up_if_jammed() {
  const Seconds horizon = rhythm_.horizon(last_news_);
  if (engine::clock() > horizon && std::ranges::all_of(transfers_, [&](const auto& entry) {
        return entry.second.is_queued || entry.second.last_cut > horizon;
      })) {
    for (auto& [id, transfer] : transfers_) {
      transfer.is_last_try = transfer.is_last_try || transfer.last_cut > horizon;
    }
  }
}

}  // namespace echelon
