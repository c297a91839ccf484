#include "generate/shapes/shapes.hpp"

#include <array>
#include <cmath>

#include <fmt/compile.h>

namespace echelon {
namespace {

std::string numbered_name(std::string_view name, std::size_t number) {
  return fmt::format(FMT_COMPILE("{}_{}"), name, number);
}

}  // namespace

ShapeBuilder::ShapeBuilder(const Spec& spec, std::uint64_t seed)
    : min_cost_(spec["min_cost"].time()),
      max_cost_(spec["max_cost"].time()),
      bytes_(std::round(spec["bytes"].size().value())),
      costs_(seed, "workflow.costs"),
      structure_(seed, "workflow.structure") {
  if (min_cost_ > max_cost_) {
    spec.reject(fmt::format("min_cost ({:g}) is above max_cost ({:g})", min_cost_.value(),
                            max_cost_.value()));
  }
}

ShapeBuilder::ShapeBuilder(std::uint64_t seed)
    : costs_(seed, "workflow.costs"), structure_(seed, "workflow.structure") {}

TaskId ShapeBuilder::add_task(std::string_view name) {
  runtimes_.add(Seconds(costs_.uniform(min_cost_.value(), max_cost_.value())));
  return names_.add(name);
}

TaskId ShapeBuilder::add_task(std::string_view name, std::size_t number) {
  return add_task(numbered_name(name, number));
}

TaskId ShapeBuilder::add_task(const Program& program, std::size_t number) {
  const double scale = program.variance / program.mean;
  runtimes_.add(Seconds(scale > 0 ? costs_.gamma(program.mean / scale, scale) : program.mean));
  return names_.add(numbered_name(program.name, number));
}

void ShapeBuilder::vary_edges(double share) {
  for (Edge& edge : edges_) {
    edge.bytes = Bytes(std::round(edge.bytes.value() * structure_.uniform(1 - share, 1 + share)));
  }
}

Workflow ShapeBuilder::build() && {
  TaskGraph graph(runtimes_.size(), edges_);
  return {std::move(names_), std::move(runtimes_), std::move(graph)};
}

Workflow make_shape(const Shape& shape, const Spec& spec, std::uint64_t seed) {
  if (shape.make != nullptr) {
    return shape.make(spec, seed);
  }
  ShapeBuilder builder(spec, seed);
  shape.generate(spec, builder);
  return std::move(builder).build();
}

std::span<const Shape> shapes() {
  static const std::array all{epigenomics_shape(), montage_shape(), cybershake_shape(),
                              inspiral_shape(),    sipht_shape(),   fork_join_shape(),
                              gaussian_shape(),    random_shape(),  map_reduce_shape()};
  return all;
}

}  // namespace echelon
