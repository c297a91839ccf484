#include "io/phrases.hpp"

#include <cctype>

#include <fmt/format.h>

namespace echelon {

std::string in_a_list(Phrases words) {
  constexpr std::size_t kMost = 3;
  if (words.size() > kMost + 1) {
    words[kMost] = fmt::format("{} more", words.size() - kMost);
    words.resize(kMost + 1);
  }
  const std::string last = words.back();
  words.pop_back();
  return words.empty() ? last : fmt::format("{} and {}", fmt::join(words, ", "), last);
}

std::string as_sentence(std::string text) {
  text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
  return text + '.';
}

std::string share_in_percent(double share) {
  return fmt::format("{:.0f}%", 100 * share);
}

}  // namespace echelon
