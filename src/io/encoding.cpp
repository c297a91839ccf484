#include "io/encoding.hpp"

#include <cerrno>
#include <cstdint>

#include <boost/locale/utf.hpp>
#include <iconv.h>

namespace echelon {

std::unique_ptr<Transcoder> Transcoder::from(const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  return reinterpret_cast<std::intptr_t>(converter) == -1 ? nullptr
                                                          : std::make_unique<Transcoder>(converter);
}

Transcoder::Transcoder(void* converter) : converter_(converter, iconv_close) {}

std::optional<std::string> Transcoder::convert(std::string_view bytes) {
  held_back_ += bytes;
  // One byte may stand for a character that takes three in UTF-8.
  std::string text(held_back_.size() * 3, '\0');
  char* in = held_back_.data();
  char* out = text.data();
  std::size_t in_left = held_back_.size();
  std::size_t out_left = text.size();
  iconv(converter_.get(), &in, &in_left, &out, &out_left);
  if (in_left > 0 && errno != EINVAL) {
    return std::nullopt;
  }
  held_back_.erase(0, held_back_.size() - in_left);
  text.resize(text.size() - out_left);
  return text;
}

std::optional<std::string> to_utf8(std::string_view bytes, const std::string& encoding) {
  const std::unique_ptr<Transcoder> transcoder = Transcoder::from(encoding);
  if (!transcoder) {
    return std::nullopt;
  }
  std::optional<std::string> text = transcoder->convert(bytes);
  return transcoder->is_within_character() ? std::nullopt : std::move(text);
}

bool is_utf8(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  for (const char* at = bytes.begin(); at != bytes.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, bytes.end()))) {
      return false;
    }
  }
  return true;
}

const char* wide_encoding_of(std::string_view head) {
  using namespace std::string_view_literals;
  if (head.starts_with("\xFF\xFE\0\0"sv)) {
    return "UTF-32LE";
  }
  if (head.starts_with("\0\0\xFE\xFF"sv)) {
    return "UTF-32BE";
  }
  if (head.size() < 2) {
    return nullptr;
  }
  // Text in our formats starts with an ASCII character, so a zero byte gives UTF-16 away too.
  if (head.starts_with("\xFF\xFE") || (head[0] != '\0' && head[1] == '\0')) {
    return "UTF-16LE";
  }
  if (head.starts_with("\xFE\xFF") || (head[0] == '\0' && head[1] != '\0')) {
    return "UTF-16BE";
  }
  return nullptr;
}

}  // namespace echelon
