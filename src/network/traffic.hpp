#pragma once

#include <map>
#include <unordered_set>

#include "network/bundle.hpp"
#include "network/delivery.hpp"
#include "network/simgrid/simgrid_platform.hpp"

namespace echelon {

/// The transfers that contend for links. LinkSharing shares out the bandwidth; latencies, profiles
/// and the cap are applied here. A step is scheduled only for a link in use, so that a profile
/// cannot keep the engine running.
class Traffic {
 public:
  using Arrived = std::function<void(Delivery delivery, Seconds time)>;

  Traffic(const SimGridPlatform& platform, std::optional<std::size_t> flows_per_host,
          Arrived arrived);

  /// Needs two places, a way with links, and data. What can never arrive is dropped in the end.
  void send(const Way& way, Bytes size, Seconds now, Delivery delivery);
  void call_off(Delivery first, Delivery last, Seconds now);

 private:
  /// What the transfers of a bundle have in common.
  struct Lane {
    Place from;
    Place to;
    Seconds latency;
    Seconds cut;
    std::optional<TransferId> sole_user;

    friend bool operator<(const Lane& a, const Lane& b) {
      return std::tie(a.from, a.to, a.latency, a.cut, a.sole_user) <
             std::tie(b.from, b.to, b.latency, b.cut, b.sole_user);
    }
  };

  struct Transfer {
    Way way;
    Bytes size;
    Delivery delivery;

    Seconds last_cut{};
    bool is_queued = false;
    bool is_last_try = false;
    bool is_called_off = false;
    std::optional<Lane> lane = {};  ///< While it is in a bundle.
    Bytes mark = {};                ///< Its mark there.
  };

  void schedule(Seconds time, std::function<void()> step);
  void run_due_steps();

  void offer(TransferId id, Seconds now);
  void begin(TransferId id, Seconds now);
  void join(TransferId id, const Lane& lane, Seconds now);
  void follow_bandwidth(const ChangingLink& link, Seconds now);
  void collect(const Lane& lane);
  void cut(const Lane& lane);
  Transfer remove(TransferId id);
  void deliver(TransferId id, Seconds now);
  void interrupt(TransferId id, Seconds now);
  void make_room(const Transfer& transfer, Seconds now);
  void give_up_if_jammed();

  const SimGridPlatform& platform_;
  Arrived arrived_;
  std::optional<FlowCap> cap_;
  Rhythm rhythm_;
  std::size_t sent_ = 0;
  Seconds last_news_;  ///< When a transfer was last sent or delivered.
  bool was_any_cut_ = false;
  std::unordered_map<TransferId, Transfer> transfers_;
  std::set<std::pair<Delivery, TransferId>> by_delivery_;
  std::map<Lane, Bundle> bundles_;
  std::unordered_set<const ChangingLink*> followed_;
  std::multimap<Seconds, std::function<void()>> steps_;
};

}  // namespace echelon
