#pragma once

#include <functional>
#include <string>
#include <vector>

#include "io/input_file.hpp"

namespace echelon {

/// The text inside each element whose name, less any prefix, is wanted, in the file's order.
/// XmlDocument must have accepted the file.
std::vector<std::string> xml_texts(const TextFile& file,
                                   const std::function<bool(std::string_view)>& is_wanted);

}  // namespace echelon
