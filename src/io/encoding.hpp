#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace echelon {

/// Turns text in an encoding that iconv knows into UTF-8, piece by piece.
class Transcoder {
 public:
  /// Null if the encoding is unknown.
  static std::unique_ptr<Transcoder> from(const std::string& encoding);

  /// `converter` comes from iconv_open().
  explicit Transcoder(void* converter);

  /// Holds back a character that `bytes` ends within. Gives nothing if they are not in the
  /// encoding.
  std::optional<std::string> convert(std::string_view bytes);
  bool is_within_character() const { return !held_back_.empty(); }

 private:
  std::unique_ptr<void, int (*)(void*)> converter_;
  std::string held_back_;
};

/// Gives nothing if the encoding is unknown, or the bytes are not in it.
std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding);

bool is_utf8(std::string_view bytes);

/// "UTF-16LE" or the like, for text that starts so; null for UTF-8 and its kin.
const char* wide_encoding_of(std::string_view head);

}  // namespace echelon
