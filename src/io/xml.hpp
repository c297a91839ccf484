#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// A start tag. The texts that it views last until the element closes; those of the outermost
/// element only during the call that receives it.
struct XmlElement {
  std::string_view name;  ///< Without a namespace prefix.
  std::string_view parent;
  Line line{};
  std::vector<std::pair<std::string_view, std::string_view>> attributes;

  std::optional<std::string_view> find(std::string_view attribute) const;
};

class XmlVisitor {
 public:
  virtual ~XmlVisitor() = default;
  virtual void open(const XmlElement& element) = 0;
  /// A piece of text within the open element, unless it is all blanks, and the line where it
  /// starts.
  virtual void text(std::string_view /*text*/, Line /*line*/) {}
  virtual void close(std::string_view /*name*/) {}
};

struct XmlPiece;

/// A parsed XML file. No DTD is ever fetched and no declared entity expanded.
class XmlDocument {
 public:
  /// Throws InputError for malformed XML.
  explicit XmlDocument(const TextFile& file);
  ~XmlDocument();

  std::string_view root_name() const;
  /// Shows the elements in order. Throws what the visitor throws.
  void visit(XmlVisitor& visitor) const;

 private:
  std::unique_ptr<XmlPiece> whole_;
};

/// XmlDocument(file).visit(visitor), for a large file that is read once. A second core parses ahead
/// in pieces, so the visitor may have seen a part of the file when a fault is found in the rest.
void visit_xml(const TextFile& file, XmlVisitor& visitor,
               std::size_t piece_bytes = std::size_t{1} << 17U);

/// Text that is safe between the double quotes of an attribute.
std::string xml_escaped(std::string_view text);

}  // namespace echelon
