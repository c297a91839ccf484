#pragma once

#include <optional>
#include <vector>

#include "formats/workflow/symbols.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// The most edges that a DOT file may stand for without listing them, as `{a b} -> {c d}` does.
constexpr std::size_t kMostUnlistedEdges = 10'000'000;

/// What a DOT file, or another drawing of a graph, says that bears on a workflow.
struct DotGraph {
  struct Attributes {
    std::optional<double> size;
    std::optional<double> cores;
    std::optional<Symbol> label;      ///< Its first line, among `labels`.
    std::optional<Symbol> wildcards;  ///< The label's other lines, likewise.
    bool is_channel = false;          ///< Where the format says so; in DOT the shape tells.
    bool gathers = false;
    bool joins = false;
    bool is_operator = false;  ///< Or a source of values that has a name.
    bool is_point = false;
    bool is_circle = false;
    bool is_box = false;
    Line line{};  ///< Of the size, or else of the first mention.
  };

  struct Arrow {
    Symbol from;
    Symbol to;
    double size;
    Line line;
  };

  Symbols ids;
  Symbols labels;
  IdVector<Symbol, Attributes> nodes;
  std::vector<Arrow> arrows;
};

/// Whether this operator of Nextflow gives nothing until it has had all of its channel.
bool is_gathering_operator(std::string_view name);

/// Where the line that opens the graph starts, if there is one.
std::optional<std::size_t> find_dot_graph(std::string_view text);

/// Throws InputError. The libraries that parse DOT tell no line of a node or an edge, and cannot be
/// stopped while they multiply out `{a b} -> {c d}`.
DotGraph parse_dot(const TextFile& file, Warnings& warnings);

}  // namespace echelon
