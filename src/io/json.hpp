#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/diagnostics.hpp"
#include "io/input_file.hpp"

namespace echelon {

/// A value of a JSON file that knows its line. Its readers throw InputError with file and line.
class JsonValue {
 public:
  enum class Type : std::uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject };

  Type type() const { return type_; }
  Line line() const { return line_; }
  /// The key under which it stands; for an item of an array, the array's.
  const std::string& key() const { return key_; }

  /// A string, or a number as it was written.
  const std::string& text() const;
  /// A finite number, which may stand in quotes.
  double number() const;
  /// What number() reads, as it was written but fit for a message.
  std::string shown_number() const;
  const std::vector<JsonValue>& items() const;
  const std::vector<JsonValue>& members() const;

  /// A member of an object; one that is `null` counts as absent.
  const JsonValue* find(std::string_view key) const;
  const JsonValue& at(std::string_view key) const;

  /// Refuses any other key in this object.
  void allow_only(const std::vector<std::string_view>& keys) const;

  [[noreturn]] void reject(std::string_view cause) const;

 private:
  friend class JsonBuilder;

  [[noreturn]] void reject_type(std::string_view expected) const;

  const std::string* path_ = nullptr;
  Type type_ = Type::kNull;
  Line line_{};
  std::string key_;
  std::string text_;
  std::vector<JsonValue> children_;
};

/// With kAnyCase, keys are read as if written in lower case.
enum class JsonKeys : std::uint8_t { kAsWritten, kAnyCase };

/// `file` must outlive the result. A key that stands twice in one object is an error.
JsonValue read_json(const TextFile& file, JsonKeys keys = JsonKeys::kAsWritten);

/// `text` as a JSON string, quotes included.
std::string json_quoted(std::string_view text);

}  // namespace echelon
