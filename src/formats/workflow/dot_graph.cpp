#include "formats/workflow/dot_graph.hpp"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "formats/workflow/dot_tokens.hpp"
#include "formats/workflow/workflow_builder.hpp"
#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::size_t kDeepestSubgraph = 256;

/// With one backslash for two. A label ends at its first line break, and is a blank if it only
/// stands for the id, which tells it from an empty one.
std::string dot_unescaped(std::string_view text, bool is_label) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char escaped = text[at] == '\\' && at + 1 < text.size() ? text[at + 1] : '\0';
    if (is_label && escaped == 'N' && result.empty()) {
      return " ";
    }
    if (is_label && std::string_view("nlrN").find(escaped) != std::string_view::npos) {
      break;
    }
    result += text[at];
    at += escaped == '\\' ? 1 : 0;
  }
  return result;
}

/// What follows a label's first line, if it is like Snakemake's "sample: A".
std::string later_lines(std::string_view label) {
  const std::size_t first_break = label.find("\\n");
  std::string lines(first_break == std::string_view::npos ? "" : label.substr(first_break));
  for (std::size_t at = 0; (at = lines.find("\\n", at)) != std::string::npos; at += 2) {
    lines[at] = ' ';
    lines[at + 1] = '\n';
  }
  return lines.find(':') == std::string::npos ? "" : lines;
}

/// The first text between the tags of an HTML label.
std::string first_text_in_html(std::string_view html) {
  for (const std::string_view part : split(html, '<')) {
    if (const std::string_view text = trimmed(part.substr(part.find('>') + 1)); !text.empty()) {
      return std::string(text);
    }
  }
  return " ";
}

class DotParser {
 public:
  DotParser(const std::string& path, std::string_view text, Line line)
      : tokens_(path, text, line) {}

  DotGraph parse() && {
    tokens_.accept("strict");
    if (tokens_.is("graph")) {
      tokens_.reject("an undirected graph orders no tasks; write 'digraph', and edges as '->'");
    }
    tokens_.expect("digraph");
    if (tokens_.is_id()) {
      tokens_.advance();
    }
    Scope whole;
    read_block(whole);
    tokens_.accept(";");
    if (tokens_.kind() != DotTokens::Kind::kEnd) {
      tokens_.reject(in_quotes(tokens_.text()) + " follows the end of the graph; a file holds one");
    }
    return std::move(graph_);
  }

 private:
  using Attributes = DotGraph::Attributes;

  /// The graph or a subgraph.
  struct Scope {
    std::size_t number = 0;
    std::size_t depth = 0;
    Attributes node;
    Attributes edge;
    std::vector<std::pair<std::size_t, std::size_t>> mentions;  ///< Ranges of `mentions_`.
  };

  /// Which attributes a list sets, and to what.
  struct Changes {
    Attributes values;
    bool sets_size = false;
    bool sets_shape = false;

    void apply_to(Attributes& target) const {
      if (sets_size) {
        target.size = values.size;
        target.line = values.line;
      }
      if (sets_shape) {
        target.is_point = values.is_point;
        target.is_circle = values.is_circle;
        target.is_box = values.is_box;
      }
      target.cores = values.cores ? values.cores : target.cores;
      target.wildcards = values.label ? values.wildcards : target.wildcards;
      target.label = values.label ? values.label : target.label;
      target.gathers = target.gathers || values.gathers;
      target.joins = target.joins || values.joins;
      target.is_operator = target.is_operator || values.is_operator;
    }
  };

  void read_block(Scope& scope) {
    tokens_.expect("{");
    const std::size_t first = mentions_.size();
    while (!tokens_.accept("}")) {
      if (!tokens_.accept(";")) {
        read_statement(scope);
      }
    }
    if (mentions_.size() > first) {
      scope.mentions.emplace_back(first, mentions_.size());
    }
  }

  void read_statement(Scope& scope) {
    if (tokens_.accept("node")) {
      read_attributes().apply_to(scope.node);
    } else if (tokens_.accept("edge")) {
      read_attributes().apply_to(scope.edge);
    } else if (tokens_.accept("graph")) {
      read_attributes(false);
    } else if (is_at_subgraph()) {
      const Line line = tokens_.line();
      const Scope& inner = read_subgraph(scope);
      if (is_at_arrow()) {
        read_edges(scope, members(inner), line);
      } else {
        read_attributes(false);
      }
    } else {
      read_named_statement(scope);
    }
  }

  void read_named_statement(Scope& scope) {
    const Line line = tokens_.line();
    const std::string id = tokens_.take_id("a node or '}'");
    if (tokens_.accept("=")) {
      tokens_.take_id("a value");
      return;
    }
    std::vector<Symbol> nodes = read_nodes(scope, id, line);
    if (is_at_arrow()) {
      read_edges(scope, std::move(nodes), line);
      return;
    }
    const Changes changes = read_attributes();
    for (const Symbol node : nodes) {
      changes.apply_to(graph_.nodes[node]);
    }
  }

  bool is_at_subgraph() const { return tokens_.is("{") || tokens_.is("subgraph"); }

  bool is_at_arrow() const {
    if (tokens_.is("--")) {
      tokens_.reject("the edge '--' has no direction; write '->'");
    }
    return tokens_.is("->");
  }

  /// Valid until the next subgraph ends.
  const Scope& read_subgraph(const Scope& outer) {
    if (outer.depth == kDeepestSubgraph) {
      tokens_.reject(fmt::format("subgraphs nest more than {} deep", kDeepestSubgraph));
    }
    Scope inner{++scopes_, outer.depth + 1, outer.node, outer.edge, {}};
    if (tokens_.accept("subgraph") && tokens_.is_id()) {
      Scope& named =
          named_.try_emplace({outer.number, tokens_.take_id("a name")}, inner).first->second;
      read_block(named);
      return named;
    }
    read_block(inner);
    return last_unnamed_ = std::move(inner);
  }

  std::vector<Symbol> members(const Scope& scope) {
    std::vector<Symbol> nodes;
    for (const auto& [first, end] : scope.mentions) {
      // Only a subgraph inside another, or one that is opened again, is gone through twice.
      count_unlisted(std::min(end, listed_up_to_) - std::min(first, listed_up_to_));
      listed_up_to_ = std::max(listed_up_to_, end);
      const auto part = std::span(mentions_).subspan(first, end - first);
      nodes.insert(nodes.end(), part.begin(), part.end());
    }
    std::ranges::sort(nodes);
    nodes.erase(std::ranges::unique(nodes).begin(), nodes.end());
    return nodes;
  }

  /// The rest of `a:port, b, c`.
  std::vector<Symbol> read_nodes(const Scope& scope, const std::string& first, Line line) {
    std::vector<Symbol> nodes{mention(scope, first, line)};
    while (tokens_.is(":") || tokens_.is(",")) {
      const bool is_port = tokens_.is(":");
      tokens_.advance();
      line = tokens_.line();
      const std::string id = tokens_.take_id(is_port ? "a port" : "a node");
      if (!is_port) {
        nodes.push_back(mention(scope, id, line));
      }
    }
    return nodes;
  }

  // An id has one backslash for two, but in Graphviz ids that are written apart stay apart.
  Symbol symbol_of(std::string_view id) {
    if (id.find('\\') == std::string_view::npos) {
      return graph_.ids.intern(id);
    }
    const auto [known, is_new] = with_backslashes_.try_emplace(std::string(id));
    if (is_new) {
      std::string text = dot_unescaped(id, false);
      while (graph_.ids.find(text)) {
        text += fmt::format("#{}", with_backslashes_.size());
      }
      known->second = graph_.ids.intern(text);
    }
    return known->second;
  }

  Symbol mention(const Scope& scope, std::string_view id, Line line) {
    const Symbol node = symbol_of(id);
    if (index(node) == graph_.nodes.size()) {
      check_limit(graph_.nodes.size(), kMostTasksInFile, "nodes");
      graph_.nodes[graph_.nodes.add(scope.node)].line = line;
    }
    if (scope.depth > 0) {
      mentions_.push_back(node);
    }
    return node;
  }

  void read_edges(const Scope& scope, std::vector<Symbol> tails, Line line) {
    std::vector<std::pair<Symbol, Symbol>> ends;
    while (is_at_arrow()) {
      tokens_.advance();
      const Line head_line = tokens_.line();
      std::vector<Symbol> heads = is_at_subgraph()
                                      ? members(read_subgraph(scope))
                                      : read_nodes(scope, tokens_.take_id("a node"), head_line);
      if (tails.size() > 1 && heads.size() > 1) {
        count_unlisted(tails.size() * heads.size());
      }
      for (const Symbol tail : tails) {
        for (const Symbol head : heads) {
          check_limit(graph_.arrows.size() + ends.size(), kMostLinksInFile, "edges");
          ends.emplace_back(tail, head);
        }
      }
      tails = std::move(heads);
    }
    Attributes edge = scope.edge;
    read_attributes().apply_to(edge);
    for (const auto& [tail, head] : ends) {
      graph_.arrows.push_back({tail, head, edge.size.value_or(0), line});
    }
  }

  /// A graph's `size` is that of its picture, so there nothing is `wanted`.
  Changes read_attributes(bool are_wanted = true) {
    Changes changes;
    while (tokens_.accept("[")) {
      while (!tokens_.accept("]")) {
        const std::string key = tokens_.take_id("an attribute or ']'");
        tokens_.expect("=");
        if (are_wanted && tokens_.is_id()) {
          note_attribute(key, changes);
        }
        tokens_.take_id("a value");
        if (!tokens_.accept(",")) {
          tokens_.accept(";");
        }
      }
    }
    return changes;
  }

  void note_attribute(std::string_view key, Changes& changes) {
    const std::string& value = tokens_.text();
    if (same_in_any_case(key, "size")) {
      changes.sets_size = true;
      changes.values.size = number(key);
      changes.values.line = tokens_.line();
    } else if (same_in_any_case(key, "cores")) {
      changes.values.cores = number(key);
    } else if (same_in_any_case(key, "label")) {
      changes.values.label = graph_.labels.intern(tokens_.is_html() ? first_text_in_html(value)
                                                                    : dot_unescaped(value, true));
      if (const std::string lines = later_lines(value); !lines.empty()) {
        changes.values.wildcards = graph_.labels.intern(lines);
      }
    } else if (same_in_any_case(key, "xlabel")) {
      changes.values.gathers = is_gathering_operator(value);
      changes.values.joins = value == "join";
      changes.values.is_operator = true;
    } else if (same_in_any_case(key, "shape")) {
      changes.sets_shape = true;
      changes.values.is_point = same_in_any_case(value, "point");
      changes.values.is_circle = same_in_any_case(value, "circle");
      changes.values.is_box = same_in_any_case(value, "box");
    }
  }

  std::optional<double> number(std::string_view key) const {
    const std::optional<double> value = parse_number(tokens_.text());
    if (!value && !trimmed(tokens_.text()).empty()) {
      tokens_.reject(
          fmt::format("{} must be a finite number, not {}", key, in_quotes(tokens_.text())));
    }
    return value;
  }

  void count_unlisted(std::size_t edges) {
    unlisted_ += edges;
    if (unlisted_ > kMostUnlistedEdges) {
      tokens_.reject(fmt::format("edges between groups of nodes come to more than the limit of {}",
                                 kMostUnlistedEdges));
    }
  }

  void check_limit(std::size_t count, std::size_t limit, std::string_view what) const {
    if (count >= limit) {
      tokens_.reject(fmt::format("the graph has more than the limit of {} {}", limit, what));
    }
  }

  DotTokens tokens_;
  DotGraph graph_;
  std::vector<Symbol> mentions_;  ///< Of nodes inside subgraphs, in the file's order.
  std::size_t listed_up_to_ = 0;
  std::map<std::pair<std::size_t, std::string>, Scope> named_;
  std::map<std::string, Symbol> with_backslashes_;
  Scope last_unnamed_;
  std::size_t scopes_ = 0;
  std::size_t unlisted_ = 0;
};

bool opens_dot_graph(std::string_view line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t{\"/"));
  const std::string_view rest = trimmed(line.substr(word.size()));
  if (same_in_any_case(word, "digraph")) {
    return true;
  }
  if (same_in_any_case(word, "strict")) {
    return rest.empty() || lower_case(rest.substr(0, 7)).find("graph") != std::string::npos;
  }
  return same_in_any_case(word, "graph") && (rest.empty() || rest.find('{') != std::string::npos);
}

}  // namespace

bool is_gathering_operator(std::string_view name) {
  constexpr auto kGathering =
      std::to_array<std::string_view>({"collect", "collectFile", "toList", "toSortedList", "count",
                                       "sum", "min", "max", "reduce", "last"});
  return std::ranges::count(kGathering, name) > 0;
}

std::optional<std::size_t> find_dot_graph(std::string_view text) {
  for (std::size_t at = 0;
       (at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
    const std::string_view rest = text.substr(at);
    if (rest.starts_with("/*")) {
      at += std::min(rest.find("*/", 2), rest.size()) + 2;
      continue;
    }
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (opens_dot_graph(line)) {
      return at;
    }
    at += line.size();
  }
  return std::nullopt;
}

DotGraph parse_dot(const TextFile& file, Warnings& warnings) {
  const std::string_view text = file.text;
  const std::string_view before = text.substr(0, find_dot_graph(text).value_or(0));
  // Snakemake's output starts with whatever the Snakefile prints.
  const std::string_view first = trimmed(before);
  if (!first.empty() && !first.starts_with('#') && !first.starts_with('/')) {
    warnings.add(file.path, Line{1}, "the text before 'digraph' is skipped");
  }
  const Line line{1 + static_cast<std::size_t>(std::ranges::count(before, '\n'))};
  return DotParser(file.path, text.substr(before.size()), line).parse();
}

}  // namespace echelon
