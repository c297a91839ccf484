#pragma once

#include <string_view>

#include "model/slurm_site.hpp"
#include "model/small_vector.hpp"
#include "model/ticket.hpp"

namespace echelon::slurm {

enum class ShapeId : std::uint32_t {};
enum class CounterId : std::uint32_t {};

/// What a job, or a component of one, takes of which nodes.
struct Shape {
  const HostSet* eligible = nullptr;
  std::uint32_t cores = 1;
  std::uint32_t nodes = 1;           ///< Zero for as many as it takes.
  std::uint32_t cores_per_node = 0;  ///< Zero if they may differ.
  std::uint32_t gpus_per_node = 0;
  std::uint32_t spread_gpus = 0;  ///< In all; they go with the cores.
  Bytes memory_per_node = {};
  Bytes memory_per_core = {};
  bool takes_all_cores = false;
  bool takes_all_memory = false;
  bool prefers_least_loaded = false;
  ShapeId id{};  ///< Equal shapes have one.

  /// What it uses of a node on which it has so many cores.
  Resources used(std::uint32_t own_cores) const {
    const std::uint32_t gpus =
        spread_gpus == 0 ? 0 : share_of({{}, spread_gpus}, cores, own_cores).gpus;
    return {own_cores, gpus_per_node + gpus, memory_per_node + (memory_per_core * own_cores)};
  }
};

/// One limit, as it applies to a job.
struct Bound {
  CounterId counter{};  ///< Of the jobs that share the limit.
  Tres tres{};
  bool is_on_run_minutes = false;
  double most = 0;  ///< Infinite where the job counts, but another limit overrides this one.
  std::string_view reason;
};

struct PriorityPart {
  std::string_view name;
  double points = 0;
};

}  // namespace echelon::slurm

namespace echelon {

/// A request as a site has accepted it: names are ids, and defaults are filled in.
struct Terms {
  slurm::UserId user{};
  slurm::AssociationId association{};
  slurm::QosId qos{};
  slurm::PartitionId partition{};
  std::optional<slurm::ReservationId> reservation;
  SmallVector<const slurm::Shape*> shapes;
  const HostSet* eligible = nullptr;  ///< For any of the shapes.
  slurm::TresCounts tres;
  std::vector<slurm::Bound> bounds;
  double fixed_priority = 0;  ///< All but age and fair share.
  Seconds age = {};           ///< When it joins the queue.
  bool was_running = false;   ///< On the real machine, when a log's window began.
  Ticket self = nullptr;      ///< For a job of one task to have a list of tickets.
};

}  // namespace echelon
