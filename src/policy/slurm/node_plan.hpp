#pragma once

#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// The nodes that one cycle of backfill has promised to waiting jobs. As in Slurm, a promise takes
/// whole nodes, however little of them the job needs.
class NodePlan {
 public:
  /// Forgets all promises.
  void reset(Seconds now, const HostSet& nodes);
  /// The stretches of time that it tells apart.
  std::size_t size() const { return count_; }

  /// Takes out of `nodes` those that are promised at some time in [from, until]. Returns when,
  /// within that stretch, one of them first comes free again; kNever if none does.
  Seconds narrow(HostSet& nodes, Seconds from, Seconds until);
  /// The same from the start of the plan on.
  void narrow_now(HostSet& nodes, Seconds until) const;
  /// In [from, until).
  bool is_promised(const HostSet& nodes, Seconds from, Seconds until) const;
  void promise(const HostSet& nodes, Seconds from, Seconds until);
  /// The last time, up to this one, at which the promises change.
  Seconds last_change(Seconds time) const { return slices_[slice_at(time)].start; }

 private:
  struct Slice {
    Seconds start;
    HostSet free;
    // Whether a promise begins here, and whether one ends.
    bool takes_nodes = false;
    bool frees_nodes = false;
  };

  std::size_t slice_at(Seconds time) const;
  std::size_t split_at(Seconds time);

  std::vector<Slice> slices_;  ///< Those beyond `count_` are kept for their memory.
  std::size_t count_ = 0;
  HostSet wanted_;
};

/// A site's reservations and outages, as time goes on.
class ReservedNodes {
 public:
  /// The site must outlive it.
  explicit ReservedNodes(const SlurmSite& site);

  /// Returns whether one has begun or ended since the last call.
  bool advance(Seconds now);
  Seconds next_change() const { return next_change_; }

  /// Takes out of `nodes` those that a job of the reservation `own`, or of none, may not use in
  /// [from, until). Returns when that is next worth asking again; kNever if nothing was in the way.
  Seconds narrow(HostSet& nodes, std::optional<ReservationId> own, Seconds from,
                 Seconds until) const;

 private:
  const IdVector<ReservationId, Reservation>& all_;
  IdVector<ReservationId, std::optional<ReservationId>> next_of_name_;
  std::vector<ReservationId> begun_;  ///< And not over.
  std::size_t next_ = 0;
  Seconds next_change_;
};

}  // namespace echelon::slurm
