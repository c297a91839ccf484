#pragma once

#include <string>

#include "cluster/slaves.hpp"

namespace echelon {

struct StuckTask {
  const Job* job = nullptr;
  TaskId task{};
  std::string why;
};

/// For a run that cannot go on: the tasks that wait for no other task, and why they do not end.
/// `delay` says what keeps the agents from acting, if anything does, and `otherwise` is for
/// a task that nothing else holds up.
std::vector<StuckTask> stuck_tasks(const Slaves& slaves, const Platform& platform,
                                   const std::string& delay, const std::string& otherwise);

}  // namespace echelon
