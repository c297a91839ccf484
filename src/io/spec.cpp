#include "io/spec.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <fmt/core.h>
#include <unistd.h>

#include "io/diagnostics.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// Far beyond any real value, and small enough that no sum or product of them overflows.
constexpr double kLargest = 1e24;
constexpr double kSmallestRate = 1e-6;

template <class Value>
Value within(const SpecValue& source, std::optional<Value> value, double least,
             std::string_view expected) {
  if (!value || value->value() < least || value->value() > kLargest) {
    source.reject(expected);
  }
  return *value;
}

/// Messages start with the spec, and each item of a list holds a copy for them.
std::string shortened_spec(std::string_view text) {
  constexpr std::size_t kLongestShown = 400;
  return std::string(text.substr(0, kLongestShown)) + (text.size() > kLongestShown ? "..." : "");
}

}  // namespace

std::optional<std::string_view> spec_name(std::string_view text) {
  const std::size_t colon = text.find(':');
  const std::string_view name = text.substr(0, colon);
  const bool is_word = std::all_of(
      name.begin(), name.end(), [](unsigned char c) { return std::isalpha(c) != 0 || c == '-'; });
  if (colon == std::string_view::npos || name.size() < 2 || !is_word ||
      access(std::string(text).c_str(), F_OK) == 0) {
    return std::nullopt;
  }
  return name;
}

std::vector<SpecValue> SpecValue::split(char separator) const {
  // The plus sign of an exponent separates nothing.
  std::string text;
  for (const char c : text_) {
    if (c != '+' || !(text.ends_with('e') || text.ends_with('E'))) {
      text += c;
    }
  }
  std::vector<SpecValue> values;
  for (const std::string_view part : echelon::split(text, separator)) {
    values.emplace_back(source_, name_, part);
  }
  return values;
}

std::size_t SpecValue::count(std::size_t least, std::size_t most) const {
  const auto value = parse_count(text_);
  if (!value || *value < least || *value > most) {
    reject(fmt::format("a whole number from {} to {}", least, most));
  }
  return *value;
}

double SpecValue::number(double least, double most) const {
  const auto value = parse_number(text_);
  if (!value || *value < least || *value > most) {
    reject(fmt::format("a number from {:g} to {:g}", least, most));
  }
  return *value;
}

Seconds SpecValue::time() const {
  return within(*this, parse_time(text_), 0,
                "a time from 0 to 1e24 seconds, such as 0.1, 50us or 2h");
}

Seconds SpecValue::period() const {
  return within(*this, parse_time(text_), 1e-3,
                "a time from 0.001 to 1e24 seconds, such as 30 or 2h");
}

Bytes SpecValue::size() const {
  return within(*this, parse_size(text_), 0, "a size from 0 to 1e24 bytes, such as 1e6 or 10MB");
}

Speed SpecValue::speed() const {
  return within(*this, parse_speed(text_), kSmallestRate,
                "a speed from 1e-6 to 1e24 flop/s, such as 500Mf or 1Gf");
}

Bandwidth SpecValue::bandwidth() const {
  return within(*this, parse_bandwidth(text_), kSmallestRate,
                "a bandwidth from 1e-6 to 1e24 bytes/s, such as 125MBps or 10Gbps");
}

void SpecValue::reject(std::string_view expected) const {
  const bool holds_parameters = text_.find('=', text_.find(';')) != std::string::npos;
  refuse(source_, kWholeFile,
         fmt::format("{} must be {}, not {}{}", name_, expected, in_quotes(text_),
                     holds_parameters ? "; put commas between parameters" : comma_advice(text_)));
}

bool SpecValue::is_second_of(std::string_view first, std::string_view second) const {
  const std::string word = lower_case(text_);
  if (word != first && word != second) {
    refuse(source_, kWholeFile,
           fmt::format("{} must be {} or {}, not {}{}", name_, first, second, in_quotes(text_),
                       did_you_mean(text_, std::array{first, second})));
  }
  return word == second;
}

std::vector<std::string_view> spec_parts(std::string_view text) {
  const std::size_t colon = text.find(':');
  std::vector<std::string_view> parts;
  if (colon == std::string_view::npos) {
    return parts;
  }
  bool is_in_name = false;
  for (const std::string_view part : split(text.substr(colon + 1), ',')) {
    const std::size_t equals = part.find('=');
    if (part.empty()) {
      continue;
    }
    if (is_in_name && equals == std::string_view::npos) {
      parts.back() = {parts.back().begin(), part.end()};
      continue;
    }
    parts.push_back(part);
    const std::string name = lower_case(trimmed(part.substr(0, equals)));
    is_in_name = name == "model" || name == "on";
  }
  return parts;
}

Spec::Spec(std::string_view text, const SpecSchema& schema)
    : text_(shortened_spec(text)), parameters_(schema.parameters) {
  if (text.size() > limits::kSpecBytes) {
    reject(fmt::format("the spec is longer than the limit of {} MiB",
                       limits::kSpecBytes / limits::kMebibyte));
  }
  for (const std::string_view part : spec_parts(text)) {
    const std::size_t equals = part.find('=');
    if (equals == std::string_view::npos) {
      const bool continues_number =
          !given_.empty() && std::isdigit(static_cast<unsigned char>(part.front())) != 0;
      reject(fmt::format("expected NAME=VALUE, not {}{}", in_quotes(part),
                         continues_number ? "; a comma ends a value, so write decimals as 1.5, "
                                            "thousands as 1500 and lists as 1/5"
                                          : ""));
    }
    const std::string name = lower_case(trimmed(part.substr(0, equals)));
    try {
      find_named(parameters_, "parameter", name);
    } catch (const InputError& error) {
      reject(error.what());
    }
    if (has(name)) {
      reject(fmt::format("{} is given twice", name));
    }
    given_.emplace_back(name, trimmed(part.substr(equals + 1)));
  }
}

SpecValue Spec::operator[](std::string_view name) const {
  for (const auto& [key, value] : given_) {
    if (key == name) {
      return {text_, name, value};
    }
  }
  return {text_, name, find_named(parameters_, "parameter", name).fallback};
}

bool Spec::has(std::string_view name) const {
  return std::any_of(given_.begin(), given_.end(),
                     [&](const auto& given) { return given.first == name; });
}

void Spec::reject(std::string_view cause) const {
  refuse(text_, kWholeFile, cause);
}

}  // namespace echelon
