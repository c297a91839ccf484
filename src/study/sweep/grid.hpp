#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/limits.hpp"

namespace echelon {

/// The most values of a variable, points of a grid, and runs of a study.
constexpr std::size_t kMostRuns = limits::kRuns;

struct Variable {
  std::string name;
  std::vector<std::string> values;
};

/// The values of a list such as "16,32", "1..512", "0.1..0.9:0.2" or "1Gf..8Gf:x2". A list with a
/// semicolon is split there alone, and has no ranges. Throws InputError.
std::vector<std::string> expand_list(std::string_view list, bool has_ranges = true);

/// One combination of values. The last variable changes fastest.
enum class PointId : std::uint32_t {};

/// Every combination of the variables' values. Without variables it has one point.
class Grid {
 public:
  Grid() = default;
  /// Throws InputError if there are too many points.
  explicit Grid(std::vector<Variable> variables);

  /// The size of a grid of `points` with one more variable. Throws InputError if it is too large.
  static std::size_t size_with(std::size_t points, const Variable& variable);

  const std::vector<Variable>& variables() const { return variables_; }
  std::size_t size() const { return size_; }
  std::vector<PointId> points() const;

  std::vector<std::string> values(PointId point) const;
  /// The number of a variable's value at the point.
  std::size_t choice(PointId point, std::size_t variable) const;
  /// The point that differs only in having value number `choice` of a variable.
  PointId moved(PointId point, std::size_t variable, std::size_t choice) const;
  /// "n=16, mode=flat", for messages.
  std::string label(PointId point) const;

 private:
  std::vector<Variable> variables_;
  std::vector<std::size_t> strides_;
  std::size_t size_ = 1;
};

}  // namespace echelon
