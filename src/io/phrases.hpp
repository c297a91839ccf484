#pragma once

#include <string>
#include <vector>

namespace echelon {

using Phrases = std::vector<std::string>;

/// "a, b and c", and past four "a, b, c and 2 more". There must be a word.
std::string in_a_list(Phrases words);
/// With a capital and a full stop.
std::string as_sentence(std::string text);
/// "25%" for 0.25.
std::string share_in_percent(double share);

}  // namespace echelon
