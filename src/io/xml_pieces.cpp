#include "io/xml_pieces.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>
#include <iconv.h>
#include <pugixml.hpp>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

std::string_view local_name(std::string_view name) {
  return name.substr(name.rfind(':') + 1);
}

/// In lower case; empty if the XML declaration names none.
std::string declared_encoding(std::string_view text) {
  pugi::xml_document head;
  head.load_string(lower_case(trimmed(text).substr(0, 200)).c_str(), pugi::parse_declaration);
  return std::string(trimmed(head.child("xml").attribute("encoding").value()));
}

/// Gives nothing if the encoding is unknown, or the bytes are not in it.
std::optional<std::string> to_utf8(std::string bytes, const std::string& encoding) {
  // One byte may stand for a character that takes three in UTF-8.
  std::string text(bytes.size() * 3, '\0');
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return std::nullopt;
  }
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  return in_left == 0 ? std::optional(std::move(text)) : std::nullopt;
}

pugi::xml_node last_element_in(pugi::xml_node parent) {
  pugi::xml_node node = parent.last_child();
  while (!node.empty() && node.type() != pugi::node_element) {
    node = node.previous_sibling();
  }
  return node;
}

}  // namespace

/// The tree of one piece, and a pass over it.
class XmlParser::Walk {
 public:
  Walk(XmlParser& parser, XmlPiece& piece, std::size_t bytes)
      : parser_(parser), piece_(piece), shift_(parser.start_ - parser.root_tag_.size()) {
    piece.items.clear();
    piece.attributes.clear();
    piece.buffer.assign(parser.root_tag_).append(parser.text_.substr(parser.start_, bytes));
    result_ = document_.load_buffer_inplace(piece.buffer.data(), piece.buffer.size(),
                                            pugi::parse_default | pugi::parse_doctype,
                                            pugi::encoding_utf8);
    if (result_.status == pugi::status_out_of_memory) {
      throw std::bad_alloc();
    }
  }

  pugi::xml_node root() const { return document_.document_element(); }
  std::size_t offset_of(pugi::xml_node node) const { return in_file(node.offset_debug()); }

  void require_well_formed() const {
    if (!result_) {
      const std::size_t offset = in_file(result_.offset);
      const bool is_at_end = parser_.text_.find('>', offset + 1) == std::string_view::npos;
      reject(offset, fmt::format("malformed XML: {}{}", result_.description(),
                                 is_at_end ? "; is the file truncated?" : ""));
    }
  }

  /// pugixml lets these pass.
  void check_outside_root() const {
    for (const pugi::xml_node node : document_.children()) {
      if (node.type() == pugi::node_doctype &&
          std::string_view(node.value()).find("<!ENTITY") != std::string_view::npos) {
        reject(offset_of(node), "entities are not expanded; put their text in the file");
      }
      if (node.type() == pugi::node_element && node != root()) {
        reject(offset_of(node), "malformed XML: a second outermost element");
      }
    }
  }

  std::string_view open(pugi::xml_node node, std::size_t depth) {
    const char* const name = node.name();
    const Line line = parser_.line_at(in_file(name - piece_.buffer.data()));
    if (depth == limits::kNesting) {
      refuse(parser_.path_, line, fmt::format("elements nest more than {} deep", limits::kNesting));
    }
    return piece_.items
        .emplace_back(XmlPiece::Item{XmlPiece::Kind::kOpen, add_attributes(node, line),
                                     local_name(name), line})
        .text;
  }

  void add_children(pugi::xml_node parent, std::size_t depth, pugi::xml_node end = {}) {
    for (pugi::xml_node node = parent.first_child(); node != end; node = node.next_sibling()) {
      if (node.type() == pugi::node_element) {
        const std::string_view name = open(node, depth + 1);
        add_children(node, depth + 1);
        close(name);
      } else {
        piece_.items.push_back(
            {XmlPiece::Kind::kText, 0, node.value(), parser_.line_at(offset_of(node))});
      }
    }
  }

  void close(std::string_view name) { piece_.items.push_back({XmlPiece::Kind::kClose, 0, name}); }

 private:
  std::size_t in_file(std::ptrdiff_t offset) const {
    return static_cast<std::size_t>(offset) + shift_;
  }

  [[noreturn]] void reject(std::size_t offset, std::string_view cause) const {
    refuse(parser_.path_, parser_.line_at(offset), cause);
  }

  std::uint32_t add_attributes(pugi::xml_node node, Line line) {
    std::uint32_t count = 0;
    for (pugi::xml_attribute attribute = node.first_attribute();; ++count) {
      const std::string_view name = attribute.name();
      if (name.empty()) {
        return count;
      }
      if (std::any_of(piece_.attributes.end() - count, piece_.attributes.end(),
                      [&](const auto& earlier) { return earlier.first == name; })) {
        refuse(parser_.path_, line,
               fmt::format("malformed XML: the attribute {} appears twice", in_quotes(name)));
      }
      if (count == limits::kAttributes) {
        refuse(parser_.path_, line,
               fmt::format("an element has more than {} attributes", limits::kAttributes));
      }
      piece_.attributes.emplace_back(name, attribute.value());
      attribute = attribute.next_attribute();
    }
  }

  XmlParser& parser_;
  XmlPiece& piece_;
  std::size_t shift_;  ///< From the buffer to the file.
  pugi::xml_document document_;
  pugi::xml_parse_result result_;
};

XmlParser::XmlParser(const TextFile& file) : path_(file.path), text_(file.text) {
  // An editor that saves UTF-8 leaves the declaration as it was.
  if (const std::string encoding = declared_encoding(file.text);
      !encoding.empty() && !encoding.starts_with("utf") && !is_utf8(file.text)) {
    std::optional<std::string> converted = to_utf8(file.text, encoding);
    if (!converted) {
      refuse(path_, Line{1},
             fmt::format("the text cannot be read as {}, which it declares; save it as UTF-8",
                         in_quotes(encoding)));
    }
    converted_ = std::move(*converted);
    text_ = converted_;
  }
  if (text_.size() > limits::kTagsOrValues &&
      static_cast<std::size_t>(std::ranges::count(text_, '<')) > limits::kTagsOrValues) {
    refuse(path_, kWholeFile, fmt::format("the limit is {} tags", limits::kTagsOrValues));
  }
}

Line XmlParser::line_at(std::size_t offset) {
  const std::string_view before = text_.substr(0, offset);
  for (std::size_t end = 0; (end = before.find('\n', counted_)) != std::string_view::npos;
       counted_ = end + 1) {
    ++line_;
  }
  counted_ = before.size();
  return Line{line_};
}

// After a fault, pugixml keeps the tree that it has built so far. In text that was cut short, all
// children before the last are thus whole, and the next piece starts with the last. A true fault
// stops that, until the piece has grown to the end of the file and reports it.
bool XmlParser::next(XmlPiece& piece, std::size_t bytes) {
  for (;; bytes *= 2) {
    const bool is_last = bytes >= text_.size() - start_;
    Walk walk(*this, piece, bytes);
    const pugi::xml_node root = walk.root();
    const pugi::xml_node left_over = is_last ? pugi::xml_node() : last_element_in(root);
    if (is_last) {
      walk.require_well_formed();
    } else if (left_over.previous_sibling().empty()) {
      continue;
    }
    walk.check_outside_root();
    if (start_ == 0) {
      walk.open(root, 0);
      root_tag_ = fmt::format("<{}>", root.name());
    }
    walk.add_children(root, 0, left_over);
    if (is_last) {
      walk.close(local_name(root.name()));
    } else {
      start_ = walk.offset_of(left_over) - 1;
    }
    return !is_last;
  }
}

}  // namespace echelon
