#include "policy/slurm/admission.hpp"

#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "policy/slurm/constraints.hpp"

namespace echelon::slurm {
namespace {

using Spread = JobRequest::Spread;
using MemoryPer = JobRequest::MemoryPer;

std::string amount_text(Tres tres, double amount) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"job", "core", "", "node", "GPU", "billing unit"});
  constexpr double kGibibyte = 1024.0 * 1024 * 1024;
  return tres == Tres::kMemory
             ? fmt::format("{:.6g}G of memory", amount / kGibibyte)
             : fmt::format("{:.10g} {}{}", amount, kNames.at(index(tres)), amount == 1 ? "" : "s");
}

Needs needs_of(const Shape& shape) {
  const std::uint32_t nodes = shape.cores_per_node > 0 ? shape.nodes : 0;
  return {(shape.memory_per_core * shape.cores) + (shape.memory_per_node * nodes),
          shape.spread_gpus + (shape.gpus_per_node * nodes), shape.nodes == 1 && shape.cores > 1};
}

}  // namespace

Admission::Admission(const SlurmSite& site, std::function<void(const std::string&)> warn)
    : site_(site),
      warn_(std::move(warn)),
      priority_(site),
      limits_(site),
      idle_(site),
      all_nodes_(site.nodes.size()) {
  for (const HostId host : site.nodes.ids()) {
    const Node& node = site.nodes[host];
    all_nodes_.set(host);
    most_threads_ = std::max(most_threads_, node.threads);
    has_features_ = has_features_ || !node.features.empty();
    has_gpu_types_ = has_gpu_types_ || !node.gpu_types.empty();
  }
}

const HostSet* Admission::eligible_for(const JobRequest& request, const Partition& partition) {
  const HostSet*& known = eligible_[{partition.name, request.constraints, request.gpu_type}];
  if (known != nullptr) {
    return known;
  }
  HostSet nodes = partition.nodes;
  if (!request.constraints.empty()) {
    const std::optional<FeatureMatch> match = nodes_with(request.constraints, site_);
    if (!has_features_) {
      warn_("jobs have constraints, which are ignored since the platform states no features");
    } else if (!match) {
      warn_("a job's constraint is not as sbatch takes it, and is ignored");
    } else {
      nodes &= match->nodes;
      if (!match->is_exact) {
        warn_(
            "counts and square brackets in constraints are not simulated: any node that has one "
            "of their features will do");
      }
    }
  }
  if (!request.gpu_type.empty() && !has_gpu_types_) {
    warn_("jobs ask for types of GPU, which are ignored since the platform states none");
  }
  for (const HostId host : site_.nodes.ids()) {
    if (!request.gpu_type.empty() && has_gpu_types_ &&
        std::ranges::count(site_.nodes[host].gpu_types, request.gpu_type) == 0) {
      nodes.set(host, false);
    }
  }
  return known = &*host_sets_.insert(std::move(nodes)).first;
}

void Admission::set_memory(DefaultMemory asked, std::uint32_t logged_nodes,
                           const Partition& partition, Shape& shape) const {
  if (!site_.counts_memory) {
    return;
  }
  const DefaultMemory usual =
      partition.default_memory.value_or(site_.default_memory.value_or(DefaultMemory()));
  auto [amount, per] = asked.amount > Bytes() ? asked : usual;
  if (amount == Bytes::infinite()) {
    shape.takes_all_memory = true;
    return;
  }
  // A summary tells a router only how many cores' worth of memory a cluster has.
  if (per == MemoryPer::kNode && shape.nodes != 1 && site_.clusters.size() > 1) {
    amount = amount * std::max(logged_nodes, 1U);
    per = MemoryPer::kJob;
  }
  if (per == MemoryPer::kJob) {
    const bool is_default = usual.per == MemoryPer::kCore && usual.amount * shape.cores == amount;
    per =
        shape.nodes == 1 || (shape.nodes > 1 && !is_default) ? MemoryPer::kNode : MemoryPer::kCore;
    amount = amount / (per == MemoryPer::kNode ? shape.nodes : shape.cores);
  }
  (per == MemoryPer::kNode ? shape.memory_per_node : shape.memory_per_core) =
      Bytes(std::ceil(amount.value()));
}

const Shape& Admission::interned(const Shape& shape) {
  const auto [known, is_new] = shapes_.try_emplace(
      {shape.eligible,
       {shape.cores, shape.nodes, shape.cores_per_node, shape.gpus_per_node, shape.spread_gpus},
       {shape.memory_per_node.value(), shape.memory_per_core.value()},
       {shape.takes_all_cores, shape.takes_all_memory, shape.prefers_least_loaded}},
      shape);
  if (is_new) {
    known->second.id = to_id<ShapeId>(shapes_.size() - 1);
  }
  return known->second;
}

bool Admission::fits_idle_nodes(const Shape& shape) {
  Terms terms;
  terms.shapes.push_back(&shape);
  return idle_.could_hold(terms, all_nodes_);
}

const Shape& Admission::shape_of(const JobRequest& request, std::uint32_t cores, PartitionId id) {
  const Partition& partition = site_.partitions[id];
  const std::uint32_t logged_nodes = std::min(request.nodes, cores);
  const bool has_several_clusters = site_.clusters.size() > 1;
  Shape shape{eligible_for(request, partition), cores, logged_nodes};
  if (cores == 1) {
    shape.nodes = 1;
  } else if (request.spread == Spread::kAnyNodes || (has_several_clusters && logged_nodes > 1)) {
    shape.nodes = 0;
  }
  shape.takes_all_cores = request.is_exclusive || partition.is_exclusive ||
                          site_.gives_whole_nodes ||
                          got_whole_nodes(request, cores, *shape.eligible);
  shape.prefers_least_loaded = site_.prefers_least_loaded || partition.prefers_least_loaded;
  const std::uint32_t gpu_nodes =
      shape.nodes > 0 || has_several_clusters ? shape.nodes : logged_nodes;
  if (gpu_nodes > 0 && request.gpus % gpu_nodes == 0) {
    shape.gpus_per_node = request.gpus / gpu_nodes;
  } else {
    shape.spread_gpus = request.gpus;
  }
  const auto with_memory = [&](Bytes memory, MemoryPer per) -> const Shape& {
    Shape own = shape;
    set_memory({memory, per}, request.nodes, partition, own);
    return evened(own, request.spread);
  };
  const Shape& stated = with_memory(request.memory, request.memory_per);
  if (stated.nodes < 2 || request.memory_per != MemoryPer::kJob || fits_idle_nodes(stated)) {
    return stated;
  }
  // On unlike nodes, a sum of memory went with the cores, or was all that they had.
  if (const Shape& by_cores = with_memory(request.memory / cores, MemoryPer::kCore);
      fits_idle_nodes(by_cores)) {
    return by_cores;
  }
  return request.memory <= most_memory(stated) ? with_memory(Bytes::infinite(), MemoryPer::kNode)
                                               : stated;
}

// sacct does not say how the cores lay on the nodes. Most jobs ask for so many on each.
const Shape& Admission::evened(const Shape& shape, Spread spread) {
  if (shape.nodes == 1 ||
      (shape.nodes > 1 && shape.cores % shape.nodes == 0 && spread != Spread::kUneven)) {
    Shape even = shape;
    even.cores_per_node = shape.cores / shape.nodes;
    if (shape.nodes == 1 || spread == Spread::kEven || fits_idle_nodes(even)) {
      return interned(even);
    }
  }
  return interned(shape);
}

// Rounding up to whole cores and DefCpuPerGPU also give a job more than it asked for.
bool Admission::got_whole_nodes(const JobRequest& request, std::uint32_t cores,
                                const HostSet& eligible) const {
  if (request.asked_cores == 0 || cores <= std::uint64_t{request.asked_cores} * most_threads_) {
    return false;
  }
  bool are_whole = false;
  eligible.for_each([&](HostId host) {
    const std::uint64_t own = site_.nodes[host].capacity.cores;
    are_whole = are_whole || (request.nodes > 1 ? own * request.nodes <= cores : own == cores);
  });
  return are_whole;
}

Bytes Admission::most_memory(const Shape& shape) const {
  std::vector<Bytes> all;
  shape.eligible->for_each([&](HostId host) { all.push_back(site_.nodes[host].capacity.memory); });
  std::ranges::sort(all, std::greater());
  all.resize(shape.nodes);
  return std::accumulate(all.begin(), all.end(), Bytes());
}

// Of those that have the name, such as a daily one, the first.
std::optional<ReservationId> Admission::reservation_named(const std::string& name) {
  if (name.empty()) {
    return std::nullopt;
  }
  for (const ReservationId id : site_.reservations.ids()) {
    if (const Reservation& own = site_.reservations[id];
        own.name == name && !own.is_outage && !own.nodes.empty()) {
      return id;
    }
  }
  warn_(
      "jobs ran in reservations that --reservations does not list, or that have no nodes, and "
      "count as ordinary jobs");
  return std::nullopt;
}

void Admission::count_resources(const NodeTable::Placement& placement, Terms& terms) const {
  TresCounts& tres = terms.tres;
  tres[Tres::kJobs] = 1;
  tres[Tres::kNodes] = static_cast<double>(placement.held.size());
  for (const HostShare& share : placement.held) {
    tres[Tres::kCores] += share.taken.cores;
    tres[Tres::kMemory] += share.taken.memory.value();
    tres[Tres::kGpus] += share.taken.gpus;
  }
  tres[Tres::kBilling] = billing_of(tres, site_.partitions[terms.partition], site_.priority);
}

void Admission::check_limits(const Terms& terms, Verdict& verdict) const {
  const Partition& partition = site_.partitions[terms.partition];
  const Qos& qos = site_.qos[terms.qos];
  const auto check = [&](Tres tres, std::optional<double> most, std::string_view name) {
    if (most && terms.tres[tres] > *most && verdict.refusal.empty()) {
      verdict.refusal =
          fmt::format("it needs {}, and {} allows {}", amount_text(tres, terms.tres[tres]), name,
                      amount_text(tres, *most));
    }
  };
  const auto shorten = [&](Seconds longest, std::string_view name) {
    if (longest < verdict.longest) {
      verdict.longest = longest;
      verdict.longest_by = name;
    }
  };
  const LimitFinder::OnJob own = limits_.on_job(terms);
  // To Slurm each component of a job is a job, in a partition of its own.
  const bool is_one_job = terms.shapes.size() == 1;
  for (const Tres tres : kAllTres) {
    check(tres, is_one_job ? own.tres[tres] : std::nullopt, "MaxTRES");
  }
  if (is_one_job && partition.max_nodes && !qos.overrides_max_nodes) {
    check(Tres::kNodes, *partition.max_nodes, "its partition's MaxNodes");
  }
  shorten(qos.overrides_max_time ? kNever : partition.max_time, "its partition's MaxTime");
  shorten(own.wall.value_or(kNever), "MaxWall");
  for (const Bound& bound : terms.bounds) {
    if (!bound.is_on_run_minutes) {
      check(bound.tres, bound.most, bound.reason);
    } else if (terms.tres[bound.tres] > 0) {
      shorten(Seconds(60 * bound.most / terms.tres[bound.tres]), bound.reason);
    }
  }
}

std::string Admission::why_unfit(const Terms& terms, const JobRequest& request) const {
  const Shape& shape = *terms.shapes.front();
  const std::string& partition = site_.partitions[terms.partition].name;
  if (terms.shapes.size() > 1) {
    return "the nodes cannot hold all its components at once";
  }
  if (shape.eligible->empty()) {
    return request.constraints.empty() && request.gpu_type.empty()
               ? fmt::format("the partition {} has no nodes", partition)
               : fmt::format(
                     "no node of the partition {} has the features and the type of GPU that "
                     "it asks for",
                     partition);
  }
  const std::uint32_t nodes = std::max(shape.nodes, 1U);
  const Bytes memory = (shape.memory_per_core * shape.cores) + (shape.memory_per_node * nodes);
  const std::uint32_t gpus = shape.spread_gpus + (shape.gpus_per_node * nodes);
  return fmt::format("it needs {}{}{}{}, which the partition {} does not have",
                     amount_text(Tres::kCores, shape.cores),
                     memory > Bytes() ? ", " + amount_text(Tres::kMemory, memory.value()) : "",
                     gpus > 0 ? ", " + amount_text(Tres::kGpus, gpus) : "",
                     shape.nodes > 0 ? " on " + amount_text(Tres::kNodes, shape.nodes) : "",
                     partition);
}

Admission::Verdict Admission::admit_to(PartitionId partition, const JobRequest& request,
                                       std::uint32_t cores) {
  const Enrolment& owner = site_.enrolments.at(request.owner);
  Terms terms{
      owner.user, owner.association, owner.qos, partition, reservation_named(request.reservation),
      {},         nullptr,           {},        {}};
  if (request.components.empty()) {
    terms.shapes.push_back(&shape_of(request, cores, partition));
  }
  for (const auto& [own_cores, own] : request.components) {
    const JobRequest component = own ? *own : JobRequest();
    terms.shapes.push_back(&shape_of(
        component, own_cores, site_.enrolments.at(component.owner).partition.value_or(partition)));
  }
  TermsKey key{terms.association, terms.qos, partition, terms.reservation, {}};
  std::ranges::transform(terms.shapes, std::back_inserter(std::get<std::vector<ShapeId>>(key)),
                         &Shape::id);
  const auto [known, is_new] = verdicts_.try_emplace(std::move(key));
  Verdict& verdict = known->second;
  if (!is_new) {
    return verdict;
  }

  const NodeTable::Placement placement = idle_.place(terms, all_nodes_);
  if (!placement) {
    verdict.refusal = why_unfit(terms, request);
    return verdict;
  }
  HostSet eligible(site_.nodes.size());
  for (const Shape* shape : terms.shapes) {
    eligible |= *shape->eligible;
  }
  terms.eligible = &*host_sets_.insert(std::move(eligible)).first;
  count_resources(placement, terms);
  terms.bounds = limits_.bounds(terms);
  for (const PriorityPart& part : priority_.parts(terms)) {
    terms.fixed_priority += part.points;
  }
  check_limits(terms, verdict);
  verdict.needs = terms.shapes.size() == 1 ? needs_of(*terms.shapes.front()) : Needs();
  Terms& kept = terms_.emplace_back(std::move(terms));
  verdict.terms = kept.self = &kept;
  return verdict;
}

Admission::Verdict Admission::admit(const JobRequest& request, std::uint32_t cores) {
  const std::optional<PartitionId> named = site_.enrolments.at(request.owner).partition;
  Verdict verdict = admit_to(named.value_or(site_.default_partition), request, cores);
  for (const PartitionId other : site_.partitions.ids()) {
    if (named || verdict.terms != nullptr) {
      break;
    }
    if (Verdict elsewhere = admit_to(other, request, cores); elsewhere.refusal.empty()) {
      verdict = std::move(elsewhere);
    }
  }
  return verdict;
}

}  // namespace echelon::slurm
