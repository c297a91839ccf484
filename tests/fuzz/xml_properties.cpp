#include <optional>

#include <fmt/core.h>

#include "fuzz/properties.hpp"
#include "io/xml_pieces.hpp"

namespace echelon::fuzz {
namespace {

/// All that the parser gives when it reads so many bytes at a time. Throws InputError.
std::string items_of(const TextFile& file, std::size_t bytes) {
  std::string items;
  XmlParser parser(file);
  XmlPiece piece;
  for (bool has_more = true; has_more;) {
    has_more = parser.next(piece, bytes);
    auto attribute = piece.attributes.begin();
    for (const XmlPiece::Item& item : piece.items) {
      items += fmt::format("\n{} {} {}", static_cast<int>(item.kind), index(item.line), item.text);
      for (std::uint32_t i = 0; i < item.attributes; ++i, ++attribute) {
        items += fmt::format(" {}='{}'", attribute->first, attribute->second);
      }
    }
  }
  return items;
}

}  // namespace

void check_xml_file(const std::string& path) {
  const TextFile file = read_text_file(path);
  std::optional<std::string> in_pieces;
  try {
    in_pieces = items_of(file, 1 + (file.text.size() % 97));
  } catch (const InputError& error) {
    check_message(error.what());
  }
  try {
    require(items_of(file, 4 * file.text.size()) == in_pieces, "pieces give what the whole gives",
            in_pieces.value_or("they are refused"));
  } catch (const InputError& error) {
    require(!in_pieces, "pieces are refused if the whole is", error.what());
    throw;
  }
}

}  // namespace echelon::fuzz
