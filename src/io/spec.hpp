#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/units.hpp"

namespace echelon {

struct SpecParameter {
  std::string_view name;
  std::string_view fallback;  ///< Empty where leaving the parameter out has a meaning of its own.
  std::string_view help;
};

/// What a generator is called and what it takes. `echelon list` prints these.
struct SpecSchema {
  std::string_view name;
  std::string_view help;
  std::span<const SpecParameter> parameters;
};

/// The `name` of "name:key=value,..."; nothing if the text is a path. A file that exists is a path
/// whatever it is called.
std::optional<std::string_view> spec_name(std::string_view text);

/// The "key=value" parts of a spec. The values of `model` and `on`, a path and a name, may hold
/// commas.
std::vector<std::string_view> spec_parts(std::string_view text);

/// One value of a spec. Its readers throw InputError with the parameter's name and valid range.
class SpecValue {
 public:
  SpecValue(std::string source, std::string_view name, std::string_view text)
      : source_(std::move(source)), name_(name), text_(text) {}

  const std::string& text() const { return text_; }
  std::vector<SpecValue> split(char separator) const;

  std::size_t count(std::size_t least, std::size_t most) const;
  double number(double least, double most) const;
  Seconds time() const;
  /// At least a millisecond, for what repeats.
  Seconds period() const;
  Bytes size() const;
  Speed speed() const;
  Bandwidth bandwidth() const;
  /// For a choice between two words, in any letter case.
  bool is_second_of(std::string_view first, std::string_view second) const;

  [[noreturn]] void reject(std::string_view expected) const;

 private:
  std::string source_;
  std::string name_;
  std::string text_;
};

/// A parsed "name:key=value,...".
class Spec {
 public:
  /// Throws InputError for a parameter that is unknown, repeated or without a value.
  Spec(std::string_view text, const SpecSchema& schema);

  /// The value given, or else the schema's fallback.
  SpecValue operator[](std::string_view name) const;
  bool has(std::string_view name) const;

  [[noreturn]] void reject(std::string_view cause) const;

 private:
  std::string text_;
  std::span<const SpecParameter> parameters_;
  std::vector<std::pair<std::string, std::string>> given_;
};

}  // namespace echelon
