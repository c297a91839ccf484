#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <fmt/core.h>

#include "generate/shapes/shapes.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostNeighbours = 1000;
// What the most tasks have with the usual number of parents.
constexpr double kMostRandomEdges = 2.0 * kMaxTasks;

constexpr auto kRandomParameters = std::to_array<SpecParameter>({
    {"tasks", "1000", "tasks in all"},
    {"width", "", "tasks in one layer (default: the square root of tasks)"},
    {"shape", "",
     "in place of width: the HEFT paper's alpha; layers are random, about alpha * sqrt(tasks) "
     "wide"},
    {"parents", "3", "each task has from 1 to this many parents"},
    {"span", "1", "how many layers above a task its parents may lie"},
    {"out_degree", "", "in place of parents and span: each task's children in the next layer"},
    kMinCost,
    kMaxCost,
    kEdgeBytes,
    {"bytes_variation", "0", "the sizes of edges are uniform within this share of their mean"},
    kCcr,
    kHeterogeneity,
});

using Layers = std::vector<IdRange<TaskId>>;

Layers even_layers(std::size_t tasks, std::size_t width) {
  Layers layers;
  for (std::size_t first = 0; first < tasks; first += width) {
    layers.emplace_back(to_id<TaskId>(first), std::min(width, tasks - first));
  }
  return layers;
}

// Topcuoglu, Hariri and Wu (2002) draw the height and each width uniformly about their means. The
// widths are scaled here, so that they add up to the tasks.
Layers shaped_layers(std::size_t tasks, double shape, RandomStream& random) {
  const double mean_height = std::sqrt(static_cast<double>(tasks)) / shape;
  const std::size_t height = std::clamp<std::size_t>(
      static_cast<std::size_t>(std::ceil(random.uniform(0, 2 * mean_height))), 1, tasks);
  std::vector<double> ends(height);
  std::ranges::generate(ends, [&] { return 1 - random.uniform(0, 1); });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  Layers layers;
  std::size_t first = 0;
  for (const double share : ends) {
    const double further = share / ends.back() * static_cast<double>(tasks - height);
    const std::size_t end = layers.size() + 1 + static_cast<std::size_t>(std::llround(further));
    layers.emplace_back(to_id<TaskId>(first), end - first);
    first = end;
  }
  return layers;
}

void draw_parents(const Layers& layers, std::size_t most_parents, std::size_t span,
                  ShapeBuilder& builder) {
  RandomStream& random = builder.structure();
  std::vector<TaskId> parents;
  for (std::size_t layer = 1; layer < layers.size(); ++layer) {
    const TaskId top = layers[layer - std::min(layer, span)].front();
    const IdRange<TaskId> above(top, index(layers[layer].front()) - index(top));
    for (const TaskId task : layers[layer]) {
      const std::size_t count = 1 + random.below(std::min(most_parents, above.size()));
      parents.clear();
      while (parents.size() < count) {
        const TaskId parent = above[random.below(above.size())];
        if (std::ranges::find(parents, parent) == parents.end()) {
          parents.push_back(parent);
          builder.add_edge(parent, task);
        }
      }
    }
  }
}

// Tasks without a parent are taken first, so that as many as can be lie as deep as their layer.
void draw_children(const Layers& layers, std::size_t out_degree, ShapeBuilder& builder) {
  RandomStream& random = builder.structure();
  for (std::size_t layer = 1; layer < layers.size(); ++layer) {
    std::vector<TaskId> below;
    for (const TaskId task : layers[layer]) {
      below.push_back(task);
    }
    const auto take = [&](TaskId parent, std::size_t place, std::size_t end) {
      std::swap(below[place], below[place + random.below(end - place)]);
      builder.add_edge(parent, below[place]);
    };
    const std::size_t children = std::min(out_degree, below.size());
    std::size_t with_parent = 0;
    for (const TaskId parent : layers[layer - 1]) {
      const std::size_t older = with_parent;
      while (with_parent < std::min(older + children, below.size())) {
        take(parent, with_parent++, below.size());
      }
      for (std::size_t place = 0; place < children - (with_parent - older); ++place) {
        take(parent, place, older);
      }
    }
  }
}

double mean_edges(const Layers& layers, std::size_t neighbours, std::size_t span,
                  bool are_children) {
  double edges = 0;
  for (std::size_t layer = 1; layer < layers.size(); ++layer) {
    const std::size_t above =
        index(layers[layer].front()) - index(layers[layer - std::min(layer, span)].front());
    edges +=
        are_children
            ? static_cast<double>(layers[layer - 1].size() *
                                  std::min(neighbours, layers[layer].size()))
            : static_cast<double>(layers[layer].size() * (1 + std::min(neighbours, above))) / 2;
  }
  return edges;
}

Layers random_layers(const Spec& spec, std::size_t tasks, RandomStream& random) {
  if (spec.has("shape")) {
    if (spec.has("width")) {
      spec.reject("give width or shape, not both");
    }
    return shaped_layers(tasks, spec["shape"].number(1e-4, 1e4), random);
  }
  return even_layers(
      tasks, spec.has("width")
                 ? spec["width"].count(1, kMaxTasks)
                 : static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(tasks)))));
}

void generate_random(const Spec& spec, ShapeBuilder& builder) {
  const std::size_t tasks = spec["tasks"].count(1, kMaxTasks);
  const Layers layers = random_layers(spec, tasks, builder.structure());
  if (spec.has("out_degree") && (spec.has("parents") || spec.has("span"))) {
    spec.reject("give out_degree, or parents and span; not both");
  }
  const std::size_t neighbours =
      spec[spec.has("out_degree") ? "out_degree" : "parents"].count(1, kMostNeighbours);
  const std::size_t span = spec["span"].count(1, kMaxTasks);
  const double variation = spec["bytes_variation"].number(0, 1);
  if (const double edges = mean_edges(layers, neighbours, span, spec.has("out_degree"));
      edges > kMostRandomEdges) {
    spec.reject(fmt::format("this makes about {:.2g} edges, and the limit is {:g}", edges,
                            kMostRandomEdges));
  }

  for (std::size_t number = 1; number <= tasks; ++number) {
    builder.add_task("task", number);
  }
  if (spec.has("out_degree")) {
    draw_children(layers, neighbours, builder);
  } else {
    draw_parents(layers, neighbours, span, builder);
  }
  if (variation > 0) {
    builder.vary_edges(variation);
  }
}

}  // namespace

Shape random_shape() {
  return {{"random", "layers of tasks with random parents in the layers above", kRandomParameters},
          generate_random};
}

}  // namespace echelon
