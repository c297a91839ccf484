#include "io/diagnostics.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/limits.hpp"
#include "io/suggestion.hpp"

namespace echelon {
namespace {

std::string located(std::string_view source, Line line, std::string_view text) {
  if (source.empty()) {
    return std::string(text);
  }
  if (line == kWholeFile) {
    return fmt::format("{}: {}", printable(source), text);
  }
  return fmt::format("{}:{}: {}", printable(source), index(line), text);
}

}  // namespace

void refuse(std::string_view source, Line line, std::string_view cause) {
  throw InputError(located(source, line, cause));
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte < 0x20 || byte == 0x7f) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += c;
    }
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  return fmt::format("'{}{}'", printable(text.substr(0, kLongest)),
                     text.size() > kLongest ? "..." : "");
}

std::string unknown_name(std::string_view kind, std::string_view name,
                         std::span<const std::string_view> known) {
  return fmt::format("unknown {} {}{} (known: {})", kind, in_quotes(name),
                     did_you_mean(name, known), fmt::join(known, ", "));
}

void Warnings::add(std::string_view source, Line line, std::string_view what) {
  for (Kind& kind : kinds_) {
    if (kind.what == what && kind.source == source) {
      kind.first_line = std::min(kind.first_line, line);
      ++kind.count;
      return;
    }
  }
  constexpr std::string_view kOthers = "further kinds of warning are not shown";
  if (kinds_.size() >= limits::kKindsOfWarning) {
    if (kinds_.size() > limits::kKindsOfWarning) {
      ++kinds_.back().count;
      return;
    }
    what = kOthers;
  }
  kinds_.push_back({std::string(source), std::string(what), line, 1});
}

std::vector<std::string> Warnings::messages() const {
  std::vector<std::string> result;
  for (const Kind& kind : kinds_) {
    result.push_back(located(kind.source, kind.first_line, kind.what));
    if (kind.count > 1 && !kind.source.empty()) {
      result.back() += fmt::format(" ({} times)", kind.count);
    }
  }
  return result;
}

}  // namespace echelon
