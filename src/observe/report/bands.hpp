#pragma once

#include <string>

#include "model/platform.hpp"

namespace echelon {

/// Neighbouring clusters that a chart shows as one.
struct Band {
  std::string name;
  IdRange<SlotId> slots;
};

/// The clusters themselves if they are few, or else the submasters above them, or runs of those.
std::vector<Band> bands_of(const Platform& platform);

/// The mean of a quantity over each of some equal steps of time.
class StepMeans {
 public:
  StepMeans(Seconds start, Seconds length, std::size_t steps)
      : start_(start), step_(length / static_cast<double>(steps)), steps_(steps) {}

  /// The quantity is higher by `amount` during [from, until). It takes constant time.
  void add(Seconds from, Seconds until, double amount);

  /// Empty if nothing was added.
  std::vector<double> means() const;

 private:
  Seconds start_;
  Seconds step_;
  std::size_t steps_;
  std::vector<double> parts_;    ///< From intervals that start or end within the step.
  std::vector<double> changes_;  ///< In what lasts throughout, from the step before.
};

/// The most intervals that overlap at any time within each of some equal steps.
class StepPeaks {
 public:
  StepPeaks(Seconds start, Seconds length, std::size_t steps)
      : start_(start), step_(length / static_cast<double>(steps)), steps_(steps) {}

  /// The interval [from, until).
  void add(Seconds from, Seconds until);

  std::vector<std::size_t> peaks() &&;

 private:
  Seconds start_;
  Seconds step_;
  std::size_t steps_;
  std::vector<Seconds> froms_;
  std::vector<Seconds> untils_;
};

}  // namespace echelon
