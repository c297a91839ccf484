#pragma once

#include <vector>

#include "model/ids.hpp"
#include "model/units.hpp"

namespace echelon {

/// What each task takes on each host. It is kept as work, the given time × the host's nominal
/// speed, so that a host that slows down takes longer here too.
class CostMatrix {
 public:
  CostMatrix(std::size_t tasks, std::size_t hosts) : hosts_(hosts), work_(tasks * hosts) {}

  IdRange<HostId> hosts() const { return {HostId{}, hosts_}; }
  Flops work(TaskId task, HostId host) const { return work_[position(task, host)]; }
  void set(TaskId task, HostId host, Flops work) { work_[position(task, host)] = work; }

 private:
  std::size_t position(TaskId task, HostId host) const {
    return (index(task) * hosts_) + index(host);
  }

  std::size_t hosts_;
  std::vector<Flops> work_;
};

}  // namespace echelon
