#include "stats/percentiles.hpp"

#include <algorithm>
#include <bit>

namespace echelon {
namespace {

constexpr std::uint64_t kMostExact = 65'536;
constexpr std::size_t kBatch = 4096;
constexpr unsigned kFractionBits = 52;
constexpr unsigned kDroppedBits = 40;
constexpr std::uint64_t kCountsPerExponent = std::uint64_t{1} << (kFractionBits - kDroppedBits);

}  // namespace

void Percentiles::count(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::size_t exponent = bits >> kFractionBits;
  if (exponent >= counts_.size()) {
    counts_.resize(exponent + 1);
  }
  std::vector<std::uint32_t>& counts = counts_[exponent];
  if (counts.empty()) {
    counts.resize(kCountsPerExponent);
  }
  ++counts[(bits >> kDroppedBits) % kCountsPerExponent];
}

// Values are counted in batches, so that the waits for their counters' memory overlap.
void Percentiles::add(double value) {
  uncounted_.push_back(value);
  if (++total_ > kMostExact && uncounted_.size() >= kBatch) {
    count_all();
  }
}

void Percentiles::count_all() {
  for (const double value : uncounted_) {
    count(value);
  }
  uncounted_.clear();
}

double Percentiles::at(unsigned percent) const {
  const std::uint64_t rank = std::max<std::uint64_t>(1, ((percent * total_) + 99) / 100);
  if (total_ > 0 && total_ <= kMostExact) {
    std::vector<double> values = uncounted_;
    const auto wanted = values.begin() + static_cast<std::ptrdiff_t>(rank - 1);
    std::ranges::nth_element(values, wanted);
    return *wanted;
  }
  Percentiles all = *this;
  all.count_all();
  std::uint64_t passed = 0;
  for (std::uint64_t exponent = 0; exponent < all.counts_.size(); ++exponent) {
    const std::vector<std::uint32_t>& counts = all.counts_[exponent];
    for (std::uint64_t fraction = 0; fraction < counts.size(); ++fraction) {
      passed += counts[fraction];
      if (passed >= rank) {
        return std::bit_cast<double>((exponent << kFractionBits) | (fraction << kDroppedBits));
      }
    }
  }
  return 0;
}

std::uint64_t Percentiles::count_up_to(double limit) const {
  auto passed = static_cast<std::uint64_t>(
      std::ranges::count_if(uncounted_, [&](double value) { return value <= limit; }));
  const std::uint64_t last = std::bit_cast<std::uint64_t>(limit) >> kDroppedBits;
  for (std::uint64_t exponent = 0; exponent < counts_.size(); ++exponent) {
    const std::vector<std::uint32_t>& counts = counts_[exponent];
    for (std::uint64_t fraction = 0; fraction < counts.size(); ++fraction) {
      passed += (exponent * kCountsPerExponent) + fraction <= last ? counts[fraction] : 0;
    }
  }
  return passed;
}

}  // namespace echelon
