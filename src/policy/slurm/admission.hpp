#pragma once

#include <deque>
#include <functional>
#include <set>

#include "policy/priority/limits.hpp"
#include "policy/priority/multifactor.hpp"
#include "policy/slurm/node_table.hpp"

namespace echelon::slurm {

/// Does what sbatch does: it turns requests into terms, and refuses those that could never start.
/// All that it gives lives as long as it does.
class Admission {
 public:
  struct Verdict {
    const Terms* terms = nullptr;
    /// Of memory and GPUs, the part that goes with the cores whichever nodes the job gets.
    Needs needs;
    std::string refusal;          ///< Empty if the job is accepted.
    Seconds longest = kNever;     ///< That it may ask for.
    std::string_view longest_by;  ///< The limit's name.
  };

  /// `warn` is told of what a request states and the terms leave out. The site must outlive it, and
  /// have all owners enrolled.
  Admission(const SlurmSite& site, std::function<void(const std::string&)> warn);

  Verdict admit(const JobRequest& request, std::uint32_t cores);

 private:
  using ShapeKey = std::tuple<const HostSet*, std::array<std::uint32_t, 5>, std::array<double, 2>,
                              std::array<bool, 3>>;
  using TermsKey = std::tuple<AssociationId, QosId, PartitionId, std::optional<ReservationId>,
                              std::vector<ShapeId>>;

  Verdict admit_to(PartitionId partition, const JobRequest& request, std::uint32_t cores);
  const HostSet* eligible_for(const JobRequest& request, const Partition& partition);
  const Shape& shape_of(const JobRequest& request, std::uint32_t cores, PartitionId id);
  bool got_whole_nodes(const JobRequest& request, std::uint32_t cores,
                       const HostSet& eligible) const;
  void set_memory(DefaultMemory asked, std::uint32_t logged_nodes, const Partition& partition,
                  Shape& shape) const;
  /// That so many of its nodes have together.
  Bytes most_memory(const Shape& shape) const;
  const Shape& evened(const Shape& shape, JobRequest::Spread spread);
  const Shape& interned(const Shape& shape);
  bool fits_idle_nodes(const Shape& shape);
  std::optional<ReservationId> reservation_named(const std::string& name);
  void count_resources(const NodeTable::Placement& placement, Terms& terms) const;
  void check_limits(const Terms& terms, Verdict& verdict) const;
  std::string why_unfit(const Terms& terms, const JobRequest& request) const;

  const SlurmSite& site_;
  std::function<void(const std::string&)> warn_;
  FixedPriority priority_;
  LimitFinder limits_;
  NodeTable idle_;
  HostSet all_nodes_;
  std::uint32_t most_threads_ = 1;
  bool has_features_ = false;
  bool has_gpu_types_ = false;

  std::set<HostSet> host_sets_;
  std::map<std::tuple<std::string, std::string, std::string>, const HostSet*> eligible_;
  std::map<ShapeKey, Shape> shapes_;
  std::map<TermsKey, Verdict> verdicts_;
  std::deque<Terms> terms_;
};

}  // namespace echelon::slurm
