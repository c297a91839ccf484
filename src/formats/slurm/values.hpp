#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/units.hpp"

// The values that all of Slurm's files and commands share. A parser gives nothing for other text.

namespace echelon::slurm {

constexpr Bytes kMegabyte{1024.0 * 1024};

/// Whether the text is one of Slurm's ways to say that there is no value.
bool is_none(std::string_view text);

/// A number that may end in K, M, G, T or P, each 1024 times the last. Without one it counts in
/// `unit`.
std::optional<double> parse_amount(std::string_view text, double unit = 1);
inline std::optional<Bytes> parse_memory(std::string_view text) {
  const std::optional<double> bytes = parse_amount(text, kMegabyte.value());
  return bytes ? std::optional(Bytes(*bytes)) : std::nullopt;
}

/// Minutes, "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S". "UNLIMITED" and "INFINITE" are kNever.
std::optional<Seconds> parse_period(std::string_view text);

struct Assignment {
  std::string key;  ///< In lower case.
  std::string_view value;
};

/// The items of "cpu=4,mem=8G" or of "bf_continue,bf_window=60".
std::vector<Assignment> assignments_in(std::string_view list);

/// GPUs of one type, which may be empty.
struct Gpus {
  std::string type;
  std::uint32_t count = 0;
};

/// The GPUs among "gpu:a100:4(S:0-1),scratch:1T". The names of the other resources go to `others`.
std::optional<std::vector<Gpus>> parse_gres(std::string_view text,
                                            std::vector<std::string>& others);

/// The names of "a[01-03,7]x,b". Throws InputError.
std::vector<std::string> expand_host_list(std::string_view list);
/// How many those are, without making them. For a list that would be refused it is some number up
/// to the limit on nodes.
std::size_t host_list_size(std::string_view list);

}  // namespace echelon::slurm
