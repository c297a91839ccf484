#include "io/xml_texts.hpp"

#include <pugixml.hpp>

namespace echelon {

std::vector<std::string> xml_texts(const TextFile& file,
                                   const std::function<bool(std::string_view)>& is_wanted) {
  pugi::xml_document document;
  if (document
          .load_buffer(file.text.data(), file.text.size(), pugi::parse_default, pugi::encoding_utf8)
          .status == pugi::status_out_of_memory) {
    throw std::bad_alloc();
  }
  std::vector<std::string> texts;
  document.find_node([&](pugi::xml_node node) {
    const std::string_view name = node.name();
    if (node.type() == pugi::node_element && is_wanted(name.substr(name.rfind(':') + 1))) {
      texts.emplace_back(node.text().get());
    }
    return false;
  });
  return texts;
}

}  // namespace echelon
