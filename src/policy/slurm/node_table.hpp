#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "policy/slurm/node_choice.hpp"

namespace echelon::slurm {

/// Nodes that partitions tie together. What jobs do in one island leaves the others as they are.
enum class IslandId : std::uint32_t {};

/// What is free on each node, now and as the running jobs reach their time limits.
class NodeTable {
 public:
  struct Placement {
    HostShares used;
    HostShares held;  ///< On the same nodes.

    explicit operator bool() const { return !used.empty(); }
  };

  struct Forecast {
    Seconds start;
    HostShares nodes;
  };

  /// All nodes are idle. The site must outlive it.
  explicit NodeTable(const SlurmSite& site);

  void take(const HostShares& held, Seconds end);
  void give_back(const HostShares& held, Seconds end);
  /// For trying things out: forecasts do not see these.
  void withhold(const HostShares& held);
  void restore(const HostShares& held);
  const Resources& free(HostId host) const { return free_[host]; }
  Seconds latest_end() const;

  std::size_t island_count() const { return islands_.size(); }
  IslandId island_of(PartitionId partition) const { return island_of_partition_[partition]; }
  /// It rises whenever a node of the island changes.
  std::size_t version(IslandId island) const { return islands_[island].changes(); }

  /// Where the job would go now, among `allowed`.
  Placement place(const Terms& terms, const HostSet& allowed);
  /// Quicker than place(). It may say yes where that fails, but never the reverse.
  bool may_place(const Terms& terms, const HostSet& allowed);
  /// The nodes of which it could use some cores now.
  const HostSet& open_to(const Shape& shape) { return view_of(shape).open; }
  /// Whether the nodes would do if they were idle.
  bool could_hold(const Terms& terms, const HostSet& allowed);

  /// No forecast is sooner; kNever if that lies beyond `latest`.
  Seconds soonest(const Shape& shape, const HostSet& allowed, Seconds now, Seconds latest);
  /// When and where the shape could start, unless that is beyond `latest`. If `is_coarse`, it looks
  /// ahead in ever longer steps, as Slurm does.
  std::optional<Forecast> forecast(const Shape& shape, const HostSet& allowed, Seconds now,
                                   Seconds latest, bool is_coarse);

 private:
  struct Release {
    Seconds end;
    Resources held;
  };

  using End = std::pair<Seconds, HostId>;

  struct Island {
    std::vector<End> ends;  ///< By time, each once.
    std::vector<HostId> recent_changes;
    std::size_t earlier_changes = 1;
    std::size_t nodes = 0;

    std::size_t changes() const { return earlier_changes + recent_changes.size(); }
  };

  /// From `time` on, a node has more of what a shape lacks.
  struct Gain {
    Seconds time;
    HostId host{};
    std::uint32_t cores = 0;
    bool is_new_node = false;
  };

  /// The nodes of the first gains. Backfill asks about nearby times, so it changes little.
  struct Prefix {
    HostSet nodes;
    std::size_t gains = 0;
  };

  /// The nodes as one shape sees them. A queue has far fewer shapes than jobs, and few nodes change
  /// between two looks.
  struct View {
    IslandId island{};
    IdVector<HostId, std::uint32_t> usable;
    HostSet open;  ///< Those with usable cores.
    std::uint64_t cores = 0;
    std::size_t changes_seen = 0;
    std::vector<Gain> gains = {};  ///< By time.
    std::size_t changes_in_gains = 0;
    Prefix until_start = {};
    Prefix until_latest = {};

    /// Those that have usable cores by then.
    const HostSet& open_at(Seconds time, Prefix& prefix) const;
  };

  void find_islands();
  void changed(HostId host);
  template <class Visit>
  void catch_up(const Shape& shape, const View& view, std::size_t& seen, const Visit& visit) const;
  View& view_of(const Shape& shape);
  View& view_with_gains(const Shape& shape);
  void add_gains(const Shape& shape, HostId host, std::uint32_t usable);
  std::uint32_t usable_at(const Shape& shape, HostId host, Seconds time) const;
  bool may_fit_by(const Shape& shape, const HostSet& allowed, Seconds latest);
  HostShares choose_now(const Shape& shape, const HostSet& allowed);
  HostShares choose_at(const Shape& shape, const HostSet& allowed, Seconds time);
  Seconds end_of_step(const Island& island, const HostSet& allowed, Seconds time) const;

  const SlurmSite& site_;
  IdVector<HostId, Resources> capacity_;
  IdVector<HostId, std::uint32_t> weights_;
  IdVector<HostId, Resources> free_;
  IdVector<HostId, std::vector<Release>> releases_;  ///< By end.
  IdVector<IslandId, Island> islands_;
  IdVector<HostId, IslandId> island_of_host_;
  IdVector<PartitionId, IslandId> island_of_partition_;
  std::vector<std::unique_ptr<View>> views_;  ///< By shape.
  std::size_t view_count_ = 0;
  // Scratch space.
  HostSet candidates_;
  std::vector<Gain> new_gains_;
  std::vector<Offer> offers_;
};

}  // namespace echelon::slurm
