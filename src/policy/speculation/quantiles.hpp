#pragma once

#include <functional>
#include <queue>
#include <span>
#include <vector>

#include <boost/container/deque.hpp>

namespace echelon {

/// Interpolates between the two nearest of `values`, which needs at least one.
double interpolated_quantile(std::vector<double> values, double share);

/// A sample that only grows. It gives a quantile of itself and a few passing values, in time that
/// follows those few and not its own size.
class GrowingSample {
 public:
  void add(double value);
  /// As interpolated_quantile() of all the values. It is quickest if `share` stays the same.
  double quantile_with(std::span<const double> passing, double share);

 private:
  /// Makes `middle_` hold the ranks from `first` to just before `last`.
  void focus(std::size_t first, std::size_t last);

  // Each holds values that are no larger than any in the next.
  std::priority_queue<double> low_;
  boost::container::deque<double> middle_;  ///< Sorted.
  std::priority_queue<double, std::vector<double>, std::greater<>> high_;
};

}  // namespace echelon
