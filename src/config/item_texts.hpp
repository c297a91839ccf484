#pragma once

#include <string>
#include <vector>

#include "io/json.hpp"

namespace echelon {

/// For an array of strings or numbers. Throws InputError.
inline std::vector<std::string> item_texts(const JsonValue& array) {
  std::vector<std::string> texts;
  for (const JsonValue& item : array.items()) {
    texts.push_back(item.text());
  }
  return texts;
}

}  // namespace echelon
