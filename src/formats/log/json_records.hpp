#pragma once

#include <optional>
#include <string>

#include "formats/log/log_reader.hpp"
#include "io/json.hpp"

namespace echelon {

/// The objects in the array under one key of a JSON document, one at a time, so that the document
/// may have any size. Several documents may follow each other.
class JsonRecords {
 public:
  JsonRecords(InputFile file, std::string key) : file_(std::move(file)), key_(std::move(key)) {}

  /// The text of the next one, valid until the next call. Throws InputError.
  std::optional<std::string_view> next();
  /// Where it starts.
  Line line() const { return record_line_; }

 private:
  /// Gives whether a record ends with `c`.
  bool take(char c);
  void take_in_string(char c);
  void open(char bracket);
  bool close(char bracket);
  [[noreturn]] void reject(std::string_view cause) const;

  InputFile file_;
  std::string key_;
  std::string chunk_;
  std::size_t position_ = 0;
  std::size_t line_ = 1;
  std::string open_;         ///< The brackets.
  std::string last_string_;  ///< Of the outermost object.
  bool is_in_string_ = false;
  bool is_escaped_ = false;
  bool is_in_list_ = false;
  bool is_in_record_ = false;
  std::string record_;
  Line record_line_{1};
};

/// What `read` makes of the JSON in `text`, which is one record of the log. A fault that the parser
/// or a JsonValue finds gets the record's line.
template <class Read>
auto read_json_record(const LogReader& log, std::string_view text, const Read& read) {
  try {
    // Without a path, a message is its cause alone.
    return read(read_json(TextFile{{}, std::string(text)}));
  } catch (const InputError& error) {
    log.reject(error.what());
  }
}

}  // namespace echelon
