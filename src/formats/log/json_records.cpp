#include "formats/log/json_records.hpp"

#include <utility>

#include <fmt/core.h>

#include "io/limits.hpp"

namespace echelon {
namespace {

constexpr std::size_t kJsonChunk = std::size_t{1} << 16U;
// A job's record holds all its steps.
constexpr std::size_t kJsonRecordBytes = 256 * limits::kMebibyte;
// The outermost object, and the array.
constexpr std::size_t kDepthOfRecords = 2;

}  // namespace

void JsonRecords::reject(std::string_view cause) const {
  refuse(file_.path(), Line{line_}, cause);
}

void JsonRecords::take_in_string(char c) {
  if (!std::exchange(is_escaped_, false)) {
    is_escaped_ = c == '\\';
    is_in_string_ = c != '"';
  }
  if (is_in_string_ && open_.size() == 1 && last_string_.size() <= key_.size()) {
    last_string_ += c;
  }
}

void JsonRecords::open(char bracket) {
  if (open_.size() == limits::kNesting) {
    reject(fmt::format("values nest more than {} deep", limits::kNesting));
  }
  if (open_.size() == 1) {
    is_in_list_ = bracket == '[' && last_string_ == key_;
  } else if (is_in_list_ && open_.size() == kDepthOfRecords) {
    is_in_record_ = true;
    record_ = bracket;
    record_line_ = Line{line_};
  }
  open_ += bracket;
}

bool JsonRecords::close(char bracket) {
  if (open_.back() != (bracket == '}' ? '{' : '[')) {
    reject(fmt::format("malformed JSON: this '{}' closes nothing", bracket));
  }
  open_.pop_back();
  is_in_list_ = is_in_list_ && open_.size() >= kDepthOfRecords;
  return open_.size() == kDepthOfRecords && std::exchange(is_in_record_, false);
}

bool JsonRecords::take(char c) {
  line_ += c == '\n' ? 1 : 0;
  if (is_in_record_) {
    record_ += c;
  }
  if (is_in_string_) {
    take_in_string(c);
    return false;
  }
  if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
    return false;
  }
  if (c != '{' && open_.empty()) {
    reject("malformed JSON: text follows the end of the document");
  }
  if (is_in_list_ && !is_in_record_ && c != '{' && c != ',' && c != ']') {
    reject(fmt::format("expected an object in '{}'", key_));
  }
  if (c == '"') {
    is_in_string_ = true;
    last_string_.clear();
  } else if (c == '{' || c == '[') {
    open(c);
  }
  return (c == '}' || c == ']') && close(c);
}

std::optional<std::string_view> JsonRecords::next() {
  while (true) {
    while (position_ < chunk_.size()) {
      if (take(chunk_[position_++])) {
        return record_;
      }
    }
    if (is_in_record_ && record_.size() > kJsonRecordBytes) {
      refuse(file_.path(), record_line_,
             fmt::format("the record is longer than the limit of {} MiB",
                         kJsonRecordBytes / limits::kMebibyte));
    }
    position_ = 0;
    chunk_.resize(kJsonChunk);
    chunk_.resize(file_.read(chunk_));
    if (chunk_.empty() && !open_.empty()) {
      reject("the file ends inside a JSON value; is it truncated?");
    }
    if (chunk_.empty()) {
      return std::nullopt;
    }
  }
}

}  // namespace echelon
