#pragma once

#include <memory>

namespace echelon {

/// SimGrid looks through every zone for the name of each new host or link. While this exists, the
/// zones that its parser has finished are out of their parents' lists, and cannot be found.
class FinishedZonesHidden {
 public:
  FinishedZonesHidden();
  FinishedZonesHidden(const FinishedZonesHidden&) = delete;
  FinishedZonesHidden& operator=(const FinishedZonesHidden&) = delete;
  ~FinishedZonesHidden();

 private:
  struct Hidden;

  std::shared_ptr<Hidden> hidden_;
};

/// Seals all zones but the root. Left to itself, SimGrid would go through all hosts for each, only
/// to seal those that its parser has sealed already.
void seal_inner_zones();

}  // namespace echelon
