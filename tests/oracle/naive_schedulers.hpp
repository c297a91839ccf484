#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "support/cases.hpp"

namespace echelon::oracle {

/// A textbook's problem: tasks with a time on each processor, and edges with a time between any
/// two. Parents have lower numbers than their children.
struct Textbook {
  std::vector<std::vector<double>> costs;
  std::vector<test::Link> links;
};

/// A schedule under construction, kept as a plain list.
class NaiveSchedule {
 public:
  struct Entry {
    std::size_t processor = 0;
    double start = 0;
    double finish = 0;
  };

  explicit NaiveSchedule(const Textbook& problem)
      : problem_(&problem), entries_(problem.costs.size()) {}

  std::vector<std::size_t> ready() const {
    std::vector<std::size_t> tasks;
    for (std::size_t task = 0; task < entries_.size(); ++task) {
      if (!entries_[task] && std::ranges::all_of(problem_->links, [&](const test::Link& link) {
            return link.child != task || entries_[link.parent];
          })) {
        tasks.push_back(task);
      }
    }
    return tasks;
  }

  /// The task's first gap on each processor, the earliest finish first.
  std::vector<Entry> offers(std::size_t task) const {
    std::vector<Entry> all;
    for (std::size_t processor = 0; processor < problem_->costs[task].size(); ++processor) {
      double start = 0;
      for (const test::Link& link : problem_->links) {
        if (link.child == task) {
          const Entry& parent = *entries_[link.parent];
          start = std::max(start, parent.finish + (parent.processor == processor ? 0 : link.bytes));
        }
      }
      const double cost = problem_->costs[task][processor];
      for (auto other = entries_.begin(); other != entries_.end();) {
        const bool clashes = *other && (*other)->processor == processor &&
                             (*other)->start < start + cost && start < (*other)->finish;
        start = clashes ? (*other)->finish : start;
        other = clashes ? entries_.begin() : other + 1;
      }
      all.push_back({processor, start, start + cost});
    }
    std::ranges::stable_sort(all, {}, &Entry::finish);
    return all;
  }

  void place(std::size_t task, const Entry& entry) { entries_[task] = entry; }
  const Entry& operator[](std::size_t task) const { return *entries_[task]; }

  double end() const {
    double last = 0;
    for (const std::optional<Entry>& entry : entries_) {
      last = std::max(last, entry ? entry->finish : 0);
    }
    return last;
  }

 private:
  const Textbook* problem_;
  std::vector<std::optional<Entry>> entries_;
};

/// At each step, scores every ready task from its offers, and gives the highest its best one.
template <class Score>
NaiveSchedule greedy_schedule(const Textbook& problem, const Score& score) {
  NaiveSchedule schedule(problem);
  while (!schedule.ready().empty()) {
    const std::size_t task = std::ranges::max(schedule.ready(), {}, [&](std::size_t ready) {
      return score(ready, schedule.offers(ready));
    });
    schedule.place(task, schedule.offers(task).front());
  }
  return schedule;
}

/// Tries every order and every processor.
inline double shortest_by_brute_force(const NaiveSchedule& schedule) {
  double best = schedule.ready().empty() ? schedule.end() : std::numeric_limits<double>::infinity();
  for (const std::size_t task : schedule.ready()) {
    for (const NaiveSchedule::Entry& entry : schedule.offers(task)) {
      NaiveSchedule longer = schedule;
      longer.place(task, entry);
      best = std::min(best, shortest_by_brute_force(longer));
    }
  }
  return best;
}

}  // namespace echelon::oracle
