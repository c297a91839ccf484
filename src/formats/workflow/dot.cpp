#include "formats/workflow/dot.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/workflow/workflow_builder.hpp"

namespace echelon {
namespace {

// SimGrid's files need not declare these two.
bool needs_no_dot_size(std::string_view id) {
  return id == "root" || id == "end";
}

class DotReader {
 public:
  DotReader(DotGraph graph, const TextFile& file, Warnings& warnings)
      : path_(file.path),
        warnings_(warnings),
        graph_(std::move(graph)),
        builder_(file.path, warnings),
        label_allowance_((std::size_t{16} << 20U) + (10 * file.text.size())),
        has_sizes_(std::ranges::any_of(graph_.nodes,
                                       [](const auto& node) { return node.size.has_value(); })) {}

  WorkflowDraft read(Speed reference_speed) && {
    const bool has_processes =
        std::ranges::any_of(graph_.nodes, [&](const auto& node) { return !is_channel(node); });
    for (const Symbol node : graph_.nodes.ids()) {
      if (has_processes && is_channel(graph_.nodes[node])) {
        warnings_.add(
            path_, graph_.nodes[node].line,
            why_no_task(graph_.nodes[node]) + ", and as no task; dependencies pass through it");
        task_of_.add(std::nullopt);
      } else {
        task_of_.add(add_task(node, reference_speed));
      }
    }
    drop_repeated_arrows();
    warn_of_broken_joins();
    warn_of_alternating_shapes();
    reached_from_ = decltype(reached_from_)(graph_.nodes.size());
    for (const Symbol node : graph_.nodes.ids()) {
      if (task_of_[node]) {
        add_edges_from(node);
      }
    }
    WorkflowDraft draft = std::move(builder_).build();
    draft.wildcards = wildcards();
    draft.gathering_edges = gathering_edges();
    return draft;
  }

 private:
  using Arrow = DotGraph::Arrow;

  std::string_view label(const DotGraph::Attributes& node) const {
    return node.label ? graph_.labels.text(*node.label) : "";
  }

  std::string_view wildcards_of(const DotGraph::Attributes& node) const {
    return node.wildcards ? graph_.labels.text(*node.wildcards) : "";
  }

  bool is_channel(const DotGraph::Attributes& node) const {
    return node.is_channel || (!has_sizes_ && label(node).empty() &&
                               (node.is_point || ((node.is_circle || node.is_box) && node.label)));
  }

  static std::string why_no_task(const DotGraph::Attributes& node) {
    if (node.is_box) {
      return "a blank box is taken as Dask's data";
    }
    return std::string(node.is_channel ? "a node" : "a point or a blank circle") +
           " is taken as Nextflow's channel or operator";
  }

  // Some tools draw data as boxes and others as circles, so which are the tasks is unknown.
  void warn_of_alternating_shapes() {
    const auto alternates = [&](const Arrow& arrow) {
      const DotGraph::Attributes& from = graph_.nodes[arrow.from];
      const DotGraph::Attributes& to = graph_.nodes[arrow.to];
      return task_of_[arrow.from] && task_of_[arrow.to] &&
             ((from.is_box && to.is_circle) || (from.is_circle && to.is_box));
    };
    if (!has_sizes_ && graph_.arrows.size() > 1 && std::ranges::all_of(graph_.arrows, alternates)) {
      warnings_.add(path_, graph_.arrows.front().line,
                    "boxes and circles alternate, as if one of them were data, but all count as "
                    "tasks; give the data an empty label");
    }
  }

  TaskId add_task(Symbol symbol, Speed reference_speed) {
    const DotGraph::Attributes& node = graph_.nodes[symbol];
    const std::string_view id = graph_.ids.text(symbol);
    const std::size_t label_size = label(node).size() + wildcards_of(node).size();
    if (label_size > label_allowance_) {
      refuse(path_, node.line,
             "shared labels expand beyond the limit of 16 MiB and ten times the file's size");
    }
    label_allowance_ -= label_size;
    const TaskId task = builder_.add_task(id, label(node) == " " ? "" : label(node), node.line);
    if (node.size) {
      builder_.set_runtime(task, (Flops(*node.size) / reference_speed).value(), node.line);
    } else if (has_sizes_ && needs_no_dot_size(id)) {
      builder_.set_runtime(task, 0, node.line);
    }
    if (node.cores) {
      builder_.set_cores(task, *node.cores, node.line);
    }
    return task;
  }

  // As in SimGrid, the first that carries data holds.
  void drop_repeated_arrows() {
    std::vector<Arrow>& arrows = graph_.arrows;
    const auto ends = [](const Arrow& arrow) { return std::pair(arrow.from, arrow.to); };
    std::ranges::stable_sort(arrows, {}, ends);
    std::size_t kept = 0;
    for (const Arrow& arrow : arrows) {
      if (kept == 0 || ends(arrows[kept - 1]) != ends(arrow)) {
        arrows[kept++] = arrow;
      } else if (arrow.size > 0 && arrows[kept - 1].size <= 0) {
        arrows[kept - 1] = arrow;
      } else if (arrow.size > 0) {
        warnings_.add(path_, arrow.line, "an edge is given a size twice; the first holds");
      }
    }
    arrows.resize(kept);
  }

  // Some versions of Nextflow draw no edge from the process whose output a join takes.
  void warn_of_broken_joins() {
    std::vector<bool> is_fed(graph_.nodes.size());
    for (const Arrow& arrow : graph_.arrows) {
      is_fed[index(arrow.to)] = true;
    }
    for (const Arrow& arrow : graph_.arrows) {
      if (graph_.nodes[arrow.to].joins && !task_of_[arrow.from] && !is_fed[index(arrow.from)] &&
          !graph_.nodes[arrow.from].is_operator) {
        warnings_.add(path_, arrow.line,
                      "an input of a join comes from nowhere in this graph, so the tasks after it "
                      "lack a dependency and may start too early");
      }
    }
  }

  void add_edges_from(Symbol parent) {
    std::vector<Symbol> ahead{parent};
    while (!ahead.empty()) {
      const Symbol from = ahead.back();
      ahead.pop_back();
      for (const Arrow& arrow : std::ranges::equal_range(graph_.arrows, from, {}, &Arrow::from)) {
        if (from != parent && ++unlisted_ > kMostUnlistedEdges) {
          refuse(path_, arrow.line,
                 fmt::format("paths through channels and operators come to more than the limit of "
                             "{} edges",
                             kMostUnlistedEdges));
        }
        if (std::exchange(reached_from_[arrow.to], parent) == parent) {
          continue;
        }
        if (const std::optional<TaskId> child = task_of_[arrow.to]) {
          builder_.add_edge(*task_of_[parent], *child, arrow.size, arrow.line);
        } else {
          ahead.push_back(arrow.to);
        }
      }
    }
  }

  std::optional<Names<TaskId>> wildcards() const {
    if (std::ranges::none_of(graph_.nodes,
                             [](const auto& node) { return node.wildcards.has_value(); })) {
      return std::nullopt;
    }
    Names<TaskId> lines;
    for (const Symbol node : graph_.nodes.ids()) {
      if (task_of_[node]) {
        lines.add(wildcards_of(graph_.nodes[node]));
      }
    }
    return lines;
  }

  /// Takes about as many steps as add_edges_from() did.
  std::set<std::pair<TaskId, TaskId>> gathering_edges() const {
    std::set<std::pair<TaskId, TaskId>> edges;
    if (std::ranges::none_of(graph_.nodes, &DotGraph::Attributes::gathers)) {
      return edges;
    }
    using Step = std::pair<Symbol, bool>;  // A node, and whether the way to it gathers.
    for (const Symbol parent : graph_.nodes.ids()) {
      std::set<Step> seen;
      for (std::vector<Step> ahead{{parent, false}}; task_of_[parent] && !ahead.empty();) {
        const auto [from, gathers] = ahead.back();
        ahead.pop_back();
        for (const Arrow& arrow : std::ranges::equal_range(graph_.arrows, from, {}, &Arrow::from)) {
          const Step step{arrow.to, gathers || graph_.nodes[arrow.to].gathers};
          if (task_of_[arrow.to] && gathers) {
            edges.emplace(*task_of_[parent], *task_of_[arrow.to]);
          } else if (!task_of_[arrow.to] && seen.insert(step).second) {
            ahead.push_back(step);
          }
        }
      }
    }
    return edges;
  }

  const std::string& path_;
  Warnings& warnings_;
  DotGraph graph_;
  WorkflowBuilder builder_;
  std::size_t label_allowance_;  ///< In bytes. One label may be given to every node.
  bool has_sizes_;
  IdVector<Symbol, std::optional<TaskId>> task_of_;
  IdVector<Symbol, std::optional<Symbol>> reached_from_;
  std::size_t unlisted_ = 0;
};

std::string dot_quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    result += c == '"' || c == '\\' ? "\\" : "";
    result += c;
  }
  return result + '"';
}

}  // namespace

WorkflowDraft read_dot(const TextFile& file, Speed reference_speed, Warnings& warnings) {
  return DotReader(parse_dot(file, warnings), file, warnings).read(reference_speed);
}

WorkflowDraft read_graph(DotGraph graph, const TextFile& file, Warnings& warnings) {
  return DotReader(std::move(graph), file, warnings).read(kUsualReferenceSpeed);
}

void write_dot(const WorkflowDraft& draft, Speed reference_speed, OutputFile& out) {
  const Workflow& workflow = draft.workflow;
  for (const auto& [task, line] : draft.untimed) {
    if (needs_no_dot_size(draft.id(task)) && draft.untimed.size() < workflow.graph.task_count()) {
      refuse(draft.source, line,
             fmt::format("task {} has no run time, which under that id means zero in DOT; give "
                         "--default-runtime TIME, or write a .json file",
                         in_quotes(draft.id(task))));
    }
  }
  out.write("digraph workflow {\n");
  for (const TaskId task : workflow.graph.tasks()) {
    // SimGrid reads `size` without asking whether it is there.
    out.write(fmt::format(
        "  {} [size=\"{}\"{}{}];\n", dot_quoted(draft.id(task)),
        draft.is_timed(task)
            ? fmt::format("{}", (workflow.runtimes[task] * reference_speed).value())
            : "",
        draft.name(task) == draft.id(task) ? "" : ", label=" + dot_quoted(draft.name(task)),
        workflow.width(task) > 1 ? fmt::format(", cores={}", workflow.width(task)) : ""));
  }
  for (const TaskId task : workflow.graph.tasks()) {
    for (const Neighbour& child : workflow.graph.children(task)) {
      out.write(fmt::format("  {} -> {} [size=\"{}\"];\n", dot_quoted(draft.id(task)),
                            dot_quoted(draft.id(child.task)), child.bytes.value()));
    }
  }
  out.write("}\n");
}

}  // namespace echelon
