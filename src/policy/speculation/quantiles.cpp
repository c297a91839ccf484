#include "policy/speculation/quantiles.hpp"

#include <algorithm>
#include <limits>

namespace echelon {
namespace {

/// The value that lies `fraction` of the way from the one of that rank to the next, if there is
/// one.
double interpolate(std::vector<double>& values, std::size_t rank, double fraction) {
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::ranges::nth_element(values, below);
  const double above =
      below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
  return *below + ((above - *below) * fraction);
}

std::pair<std::size_t, double> rank_and_fraction(std::size_t count, double share) {
  const double position = share * static_cast<double>(count - 1);
  const auto rank = static_cast<std::size_t>(position);
  return {rank, position - static_cast<double>(rank)};
}

}  // namespace

double interpolated_quantile(std::vector<double> values, double share) {
  const auto [rank, fraction] = rank_and_fraction(values.size(), share);
  return interpolate(values, rank, fraction);
}

void GrowingSample::add(double value) {
  if (!low_.empty() && value <= low_.top()) {
    low_.push(value);
  } else if (middle_.empty() || value >= middle_.back()) {
    high_.push(value);
  } else {
    middle_.insert(std::ranges::upper_bound(middle_, value), value);
    high_.push(middle_.back());
    middle_.pop_back();
  }
}

void GrowingSample::focus(std::size_t first, std::size_t last) {
  for (; low_.size() > first; low_.pop()) {
    middle_.push_front(low_.top());
  }
  for (; low_.size() + middle_.size() < last; high_.pop()) {
    middle_.push_back(high_.top());
  }
  for (; low_.size() < first; middle_.pop_front()) {
    low_.push(middle_.front());
  }
  for (; low_.size() + middle_.size() > last; middle_.pop_back()) {
    high_.push(middle_.back());
  }
}

// Each passing value lifts the ranks of the sample's own by at most one. Those of its own that
// still cannot reach the rank in question need only be counted.
double GrowingSample::quantile_with(std::span<const double> passing, double share) {
  const std::size_t size = low_.size() + middle_.size() + high_.size();
  auto [rank, fraction] = rank_and_fraction(size + passing.size(), share);
  const std::size_t last = std::min(size, rank + 2);
  focus(rank - std::min(rank, passing.size()), last);
  const double ceiling =
      last == rank + 2 ? middle_.back() : std::numeric_limits<double>::infinity();
  std::vector<double> near;
  std::ranges::copy_if(passing, std::back_inserter(near),
                       [&](double value) { return value <= ceiling; });
  const std::size_t skipped = rank - std::min(rank, near.size());
  near.insert(near.end(), middle_.begin() + static_cast<std::ptrdiff_t>(skipped - low_.size()),
              middle_.end());
  return interpolate(near, rank - skipped, fraction);
}

}  // namespace echelon
