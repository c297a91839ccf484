#include "io/xml.hpp"

#include <fmt/core.h>

#include "io/read_ahead.hpp"
#include "io/xml_pieces.hpp"

namespace echelon {
namespace {

/// Shows the pieces of one file to a visitor.
class XmlReplay {
 public:
  explicit XmlReplay(XmlVisitor& visitor) : visitor_(visitor) {}

  void show(const XmlPiece& piece) {
    auto attribute = piece.attributes.begin();
    for (const auto& [kind, attributes, text, line] : piece.items) {
      if (kind == XmlPiece::Kind::kOpen) {
        element_.name = text;
        element_.parent = open_.back();
        element_.line = line;
        element_.attributes.assign(attribute, attribute + attributes);
        attribute += attributes;
        // Only the outermost element outlasts its piece.
        open_.push_back(open_.size() == 1 ? std::string_view(root_ = text) : text);
        visitor_.open(element_);
      } else if (kind == XmlPiece::Kind::kText) {
        visitor_.text(text, line);
      } else {
        open_.pop_back();
        visitor_.close(text);
      }
    }
  }

 private:
  XmlVisitor& visitor_;
  XmlElement element_;
  std::string root_;
  std::vector<std::string_view> open_ = {""};
};

}  // namespace

std::optional<std::string_view> XmlElement::find(std::string_view attribute) const {
  for (const auto& [key, value] : attributes) {
    if (key == attribute) {
      return value;
    }
  }
  return std::nullopt;
}

XmlDocument::XmlDocument(const TextFile& file) : whole_(std::make_unique<XmlPiece>()) {
  XmlParser(file).next(*whole_, std::string::npos);
}

XmlDocument::~XmlDocument() = default;

std::string_view XmlDocument::root_name() const {
  return whole_->items.front().text;
}

void XmlDocument::visit(XmlVisitor& visitor) const {
  XmlReplay(visitor).show(*whole_);
}

void visit_xml(const TextFile& file, XmlVisitor& visitor, std::size_t piece_bytes) {
  XmlParser parser(file);
  XmlReplay replay(visitor);
  read_ahead<XmlPiece>([&](XmlPiece& piece) { return parser.next(piece, piece_bytes); },
                       [&](const XmlPiece& piece) { replay.show(piece); });
}

std::string xml_escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    switch (c) {
      case '&':
        result += "&amp;";
        break;
      case '<':
        result += "&lt;";
        break;
      case '>':
        result += "&gt;";
        break;
      case '"':
        result += "&quot;";
        break;
      case '\t':
      case '\n':
      case '\r':
        result += fmt::format("&#{};", static_cast<int>(c));
        break;
      default:
        result += c;
    }
  }
  return result;
}

}  // namespace echelon
