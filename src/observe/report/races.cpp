#include "observe/report/races.hpp"

namespace echelon {

std::map<BarId, BarId> raced_attempts(const Schedule& schedule) {
  std::multimap<std::pair<JobId, TaskId>, BarId> backups;
  for (const BarId id : schedule.bars.ids()) {
    if (const Bar& bar = schedule.bars[id]; bar.is_backup) {
      backups.emplace(std::pair(bar.job, bar.task), id);
    }
  }
  std::map<BarId, BarId> raced;
  for (const BarId id : schedule.bars.ids()) {
    const Bar& bar = schedule.bars[id];
    const auto [first, last] = backups.equal_range({bar.job, bar.task});
    for (auto entry = first; entry != last; ++entry) {
      // Bars come by their ends, so the last one counts. It has ended before the backup starts only
      // if its host failed unnoticed.
      if (bar.number < schedule.bars[entry->second].number) {
        raced[entry->second] = id;
      }
    }
  }
  return raced;
}

}  // namespace echelon
