#pragma once

#include <cstdint>
#include <vector>

namespace echelon {

/// Percentiles of a stream of values that are not negative, in bounded memory. They are exact up to
/// 65,536 values, and beyond that at most one part in 4,096 too low.
class Percentiles {
 public:
  void add(double value);

  /// The least value that at least `percent` in a hundred do not exceed; zero if there is none.
  double at(unsigned percent) const;
  /// How many values do not exceed `limit`.
  std::uint64_t count_up_to(double limit) const;

 private:
  void count(double value);
  void count_all();

  std::vector<double> uncounted_;
  /// By a value's exponent, and then by its first bits after the point.
  std::vector<std::vector<std::uint32_t>> counts_;
  std::uint64_t total_ = 0;
};

}  // namespace echelon
