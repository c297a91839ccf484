#include "formats/workflow/mermaid.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "formats/workflow/keywords.hpp"
#include "formats/workflow/workflow_draft.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return trimmed(line);
}

std::string_view first_word(std::string_view line) {
  return line.substr(0, line.find_first_of(" \t;"));
}

std::string_view without_quotes(std::string_view text) {
  text = trimmed(text);
  return text.size() > 1 && text.starts_with('"') && text.ends_with('"')
             ? trimmed(text.substr(1, text.size() - 2))
             : text;
}

bool is_numbered_id(std::string_view id, std::string_view prefix) {
  return id.starts_with(prefix) && parse_count(id.substr(prefix.size()));
}

struct MermaidShape {
  std::string_view open;
  std::string_view close;
};

constexpr MermaidShape kCircle{"((", "))"};
constexpr MermaidShape kStadium{"([", "])"};
constexpr MermaidShape kBox{"[", "]"};
constexpr std::array kMermaidShapes{kCircle, kStadium, kBox, MermaidShape{"(", ")"}};

class MermaidParser {
 public:
  explicit MermaidParser(const TextFile& file) : file_(file) {}

  DotGraph parse() && {
    std::string_view text = file_.text;
    const std::size_t start = find_flowchart(text).value_or(0);
    line_ = 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n'));
    text.remove_prefix(start);
    take_line(text);
    while (!text.empty()) {
      ++line_;
      rest_ = take_line(text);
      if (rest_.starts_with("</") || rest_.starts_with("```")) {
        break;
      }
      read_line();
    }
    if (!workflows_.empty()) {
      reject("a subgraph lacks its 'end'");
    }
    mark_channels();
    return std::move(graph_);
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const { refuse(file_.path, Line{line_}, cause); }

  bool accept(std::string_view sign) {
    const bool is_there = rest_.starts_with(sign);
    rest_ = trimmed(rest_.substr(is_there ? sign.size() : 0));
    return is_there;
  }

  std::string_view take_until(std::string_view close) {
    const std::size_t quoted = rest_.starts_with('"') ? rest_.find('"', 1) : 0;
    const std::size_t end = rest_.find(close, quoted);
    if (end == std::string_view::npos) {
      reject(fmt::format("a label lacks its closing '{}'", close));
    }
    const std::string_view label = without_quotes(rest_.substr(0, end));
    rest_ = trimmed(rest_.substr(end + close.size()));
    return label;
  }

  void read_line() {
    const std::string_view word = first_word(rest_);
    if (word == "subgraph") {
      open_subgraph(without_quotes(rest_.substr(word.size())));
    } else if (word == "end") {
      if (workflows_.empty()) {
        reject("'end' closes no subgraph");
      }
      workflows_.pop_back();
    } else if (!rest_.empty() && !rest_.starts_with("%%") &&
               !is_one_of(word,
                          {"style", "classDef", "class", "linkStyle", "click", "direction"})) {
      read_chain();
    }
  }

  // Nextflow writes "RNASEQ", or "NFCORE:RNASEQ [RNASEQ]".
  void open_subgraph(std::string_view title) {
    if (workflows_.size() == limits::kNesting) {
      reject(fmt::format("subgraphs nest more than {} deep", limits::kNesting));
    }
    const std::string_view name = trimmed(title.substr(0, title.find('[')));
    const bool is_whole = workflows_.empty() || name.size() < title.size();
    const std::string prefix = (is_whole ? "" : workflows_.back()) + std::string(name);
    if (prefix.size() > kLongestTaskId) {
      reject(fmt::format("the subgraphs' names are longer than the limit of {} bytes",
                         kLongestTaskId));
    }
    workflows_.push_back(name.empty() ? prefix : prefix + ':');
  }

  void read_chain() {
    for (Symbol from = read_node(); accept("-->") || accept("-.->") || accept("==>");) {
      if (accept("|")) {
        take_until("|");
      }
      const Symbol to = read_node();
      if (graph_.arrows.size() == kMostLinksInFile) {
        reject(fmt::format("the graph has more than the limit of {} edges", kMostLinksInFile));
      }
      graph_.arrows.push_back({from, to, 0, Line{line_}});
      from = to;
    }
    if (accept(";"); !rest_.empty()) {
      reject("expected '-->' or the end of the line, not " + in_quotes(rest_));
    }
  }

  Symbol read_node() {
    const std::string_view id = rest_.substr(0, rest_.find_first_of(" \t[({<>-=;|&\""));
    if (id.empty()) {
      reject("expected a node, not " + in_quotes(rest_));
    }
    accept(id);
    const Symbol node = graph_.ids.intern(id);
    if (index(node) == graph_.nodes.size()) {
      if (graph_.nodes.size() == kMostTasksInFile) {
        reject(fmt::format("the graph has more than the limit of {} nodes", kMostTasksInFile));
      }
      graph_.nodes[graph_.nodes.add({})].line = Line{line_};
      shapes_.add({});
    }
    for (const MermaidShape& shape : kMermaidShapes) {
      if (accept(shape.open)) {
        shapes_[node] = shape.open;
        set_label(node, take_until(shape.close));
        break;
      }
    }
    return node;
  }

  void set_label(Symbol symbol, std::string_view label) {
    DotGraph::Attributes& node = graph_.nodes[symbol];
    const std::string_view id = graph_.ids.text(symbol);
    node.gathers = is_gathering_operator(label);
    // Snakemake writes "align - sample: A - lane: 2".
    if (const std::size_t dash = label.find(" - ");
        dash != std::string_view::npos && is_numbered_id(id, "id")) {
      std::string wildcards(label.substr(dash + 3));
      for (std::size_t at = 0; (at = wildcards.find(" - ", at)) != std::string::npos;) {
        wildcards[++at] = '\n';
      }
      node.wildcards = graph_.labels.intern(wildcards);
      label = label.substr(0, dash);
    }
    const bool is_in_workflow = !workflows_.empty() && is_numbered_id(id, "v") && !node.gathers;
    node.label =
        graph_.labels.intern((is_in_workflow ? workflows_.back() : "") + std::string(label));
  }

  // Nextflow's nodes are v0, v1 and so on, with processes in stadiums. Before 23.10 they were p0,
  // p1 and so on, with processes in boxes.
  void mark_channels() {
    for (const auto& [prefix, process] : {std::pair("v", kStadium), std::pair("p", kBox)}) {
      bool is_nextflow = std::ranges::count(shapes_, process.open) > 0;
      for (const Symbol node : graph_.nodes.ids()) {
        is_nextflow = is_nextflow && is_numbered_id(graph_.ids.text(node), prefix);
      }
      for (const Symbol node : graph_.nodes.ids()) {
        graph_.nodes[node].is_channel |=
            is_nextflow && (shapes_[node] != process.open || graph_.nodes[node].gathers);
      }
    }
  }

  const TextFile& file_;
  std::size_t line_ = 0;
  std::string_view rest_;               ///< Of the line.
  std::vector<std::string> workflows_;  ///< For each open subgraph, what its processes start with.
  DotGraph graph_;
  IdVector<Symbol, std::string_view> shapes_;  ///< The sign that opens each.
};

}  // namespace

std::optional<std::size_t> find_flowchart(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    std::string_view line = take_line(rest);
    line.remove_suffix(line.ends_with(';') ? 1 : 0);
    if (const std::string_view word = first_word(line);
        is_one_of(word, {"flowchart", "graph"}) &&
        is_one_of(trimmed(line.substr(word.size())), {"TB", "TD", "BT", "LR", "RL"})) {
      return start;
    }
  }
  return std::nullopt;
}

DotGraph parse_mermaid(const TextFile& file) {
  return MermaidParser(file).parse();
}

}  // namespace echelon
