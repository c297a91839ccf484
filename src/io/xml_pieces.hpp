#pragma once

#include <string>
#include <utility>
#include <vector>

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// A stretch of an XML file, as its tags and texts in their order. The views are into `buffer`.
struct XmlPiece {
  enum class Kind : std::uint8_t { kOpen, kText, kClose };

  struct Item {
    Kind kind{};
    std::uint32_t attributes = 0;
    std::string_view text;  ///< Of a tag, its name without a namespace prefix.
    Line line{};
  };

  std::string buffer;
  std::vector<Item> items;
  std::vector<std::pair<std::string_view, std::string_view>> attributes;  ///< Of all items in turn.
};

/// Parses a file in pieces that end between two children of its outermost element. A tree of the
/// whole file would take five times its size, and nothing could use it until it was complete.
class XmlParser {
 public:
  /// `file` must outlive it. Both throw InputError.
  explicit XmlParser(const TextFile& file);
  /// Reads up to `bytes`, or as many more as one child takes. Returns whether the file has more.
  bool next(XmlPiece& piece, std::size_t bytes);

 private:
  class Walk;

  /// Offsets must not decrease from call to call.
  Line line_at(std::size_t offset);

  const std::string& path_;
  std::string converted_;
  std::string_view text_;
  std::size_t start_ = 0;  ///< Of the next piece.
  std::string root_tag_;   ///< Stands before each piece but the first.
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace echelon
