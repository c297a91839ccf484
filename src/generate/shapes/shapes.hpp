#pragma once

#include "io/spec.hpp"
#include "model/workflow.hpp"
#include "stats/random.hpp"

namespace echelon {

/// A program of a real workflow, with the mean and variance of its run time in seconds.
struct Program {
  std::string_view name;
  double mean;
  double variance;
};

/// A generated workflow under construction.
class ShapeBuilder {
 public:
  /// It draws run times from the spec's `min_cost` to `max_cost`, and gives edges its `bytes`.
  ShapeBuilder(const Spec& spec, std::uint64_t seed);
  /// For tasks that are Programs, and edges with sizes of their own.
  explicit ShapeBuilder(std::uint64_t seed);

  TaskId add_task(std::string_view name);
  /// Adds the task "name_number".
  TaskId add_task(std::string_view name, std::size_t number);
  /// The same, with a run time from the gamma distribution of the program's mean and variance.
  TaskId add_task(const Program& program, std::size_t number);
  void add_edge(TaskId parent, TaskId child) { add_edge(parent, child, bytes_); }
  void add_edge(TaskId parent, TaskId child, Bytes bytes) {
    edges_.push_back({parent, child, bytes});
  }

  /// Scales each edge so far by a factor that is uniform within `share` of 1.
  void vary_edges(double share);

  /// For choices of structure; independent of the run times.
  RandomStream& structure() { return structure_; }

  Workflow build() &&;

 private:
  Seconds min_cost_;
  Seconds max_cost_;
  Bytes bytes_;
  RandomStream costs_;
  RandomStream structure_;
  Names<TaskId> names_;
  PerTask<Seconds> runtimes_;
  std::vector<Edge> edges_;
};

constexpr SpecParameter kMinCost{"min_cost", "1000",
                                 "shortest run time, in seconds at the reference speed"};
constexpr SpecParameter kMaxCost{"max_cost", "10000", "longest run time; run times are uniform"};
constexpr SpecParameter kEdgeBytes{"bytes", "1MB", "data on each edge"};
constexpr SpecParameter kCcr{
    "ccr", "",
    "the ratio of mean transfer time to mean run time; the data on the edges is scaled to give it"};
constexpr SpecParameter kHeterogeneity{"heterogeneity", "0",
                                       "how much a task's run time differs by host: 0.5 is up to "
                                       "25% either way (the HEFT paper's beta)"};

struct Shape : SpecSchema {
  void (*generate)(const Spec& spec, ShapeBuilder& builder);
  /// In place of `generate`, for a shape that takes no uniform run times.
  Workflow (*make)(const Spec& spec, std::uint64_t seed) = nullptr;
};

Shape epigenomics_shape();
Shape montage_shape();
Shape cybershake_shape();
Shape inspiral_shape();
Shape sipht_shape();
Shape fork_join_shape();
Shape gaussian_shape();
Shape random_shape();
Shape map_reduce_shape();

/// Throws InputError.
Workflow make_shape(const Shape& shape, const Spec& spec, std::uint64_t seed);

/// Every workflow generator.
std::span<const Shape> shapes();

}  // namespace echelon
