#include "io/line_reader.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/limits.hpp"

namespace echelon {
namespace {

constexpr std::size_t kLineChunk = std::size_t{1} << 18U;

}  // namespace

char line_end_of(std::string_view head) {
  std::size_t lone_returns = 0;
  for (std::size_t at = 0; (at = head.find('\r', at)) != std::string_view::npos;) {
    const std::size_t next = std::min(head.find_first_not_of('\r', at), head.size());
    lone_returns += head.substr(next).starts_with('\n') ? 0 : next - at;
    at = next;
  }
  return lone_returns > static_cast<std::size_t>(std::ranges::count(head, '\n')) ? '\r' : '\n';
}

std::optional<std::string_view> LineReader::next() {
  std::size_t end = buffer_.find(line_end_, start_);
  while (end == std::string::npos) {
    buffer_.erase(0, start_);
    start_ = 0;
    const std::size_t kept = buffer_.size();
    if (kept > limits::kLineBytes) {
      refuse(path(), Line{line_ + 1},
             fmt::format("the line is longer than the limit of {} MiB",
                         limits::kLineBytes / limits::kMebibyte));
    }
    buffer_.resize(kept + kLineChunk);
    buffer_.resize(kept + file_.read({&buffer_[kept], kLineChunk}));
    if (buffer_.empty()) {
      return std::nullopt;
    }
    if (buffer_.size() == kept) {
      buffer_ += line_end_;
    }
    end = buffer_.find(line_end_, kept);
  }
  std::string_view text = std::string_view(buffer_).substr(start_, end - start_);
  start_ = end + 1;
  ++line_;
  // Files that were joined each bring their own.
  if (text.starts_with(kByteOrderMark)) {
    text.remove_prefix(kByteOrderMark.size());
  }
  if (text.ends_with('\r')) {
    text.remove_suffix(1);
  }
  return text;
}

}  // namespace echelon
