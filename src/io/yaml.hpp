#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"
#include "model/names.hpp"

namespace echelon {

enum class YamlNode : std::uint32_t {};

/// A parsed YAML file whose values know their lines. An alias shares its anchor's node. Keys match
/// in any letter case. Faults are thrown as InputError.
class YamlDocument {
 public:
  explicit YamlDocument(const TextFile& file);

  YamlNode root() const { return children_.back(); }
  Line line(YamlNode node) const { return Line{nodes_[node].line}; }
  bool is_mapping(YamlNode node) const { return nodes_[node].type == Type::kMapping; }

  std::string_view text(YamlNode scalar) const;
  /// A member of a mapping, or of one merged into it with `<<`. One that is null counts as absent.
  std::optional<YamlNode> find(std::optional<YamlNode> mapping, std::string_view key) const;
  YamlNode at(YamlNode mapping, std::string_view key) const;
  /// The items of the list under `key`; none if it is absent.
  std::span<const YamlNode> items(std::optional<YamlNode> mapping, std::string_view key) const;

  [[noreturn]] void reject(YamlNode node, std::string_view cause) const;

 private:
  class Loader;
  enum class Type : std::uint8_t { kNull, kScalar, kList, kMapping };

  struct Node {
    Type type;
    std::uint32_t line;
    std::uint32_t first_child;
    std::uint32_t children;  ///< A mapping's keys and values alternate.
  };

  std::span<const YamlNode> children(YamlNode node) const;

  std::string path_;
  IdVector<YamlNode, Node> nodes_;
  Names<YamlNode> texts_;
  std::vector<YamlNode> children_;
};

}  // namespace echelon
