#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "model/units.hpp"

namespace echelon {

/// How many cores of a partition will be free, as a step function of time.
class FreeCores {
 public:
  struct Fit {
    Seconds start = kNever;
    Seconds end = kNever;
    std::size_t step = 0;  ///< Valid until the next change.
  };

  /// `ends` has the widths of the running tasks. Those that are overdue end at `grace_end`.
  void reset(Seconds now, std::size_t cores, const std::multimap<Seconds, std::uint32_t>& ends,
             Seconds grace_end);
  /// Changes the number over [from, until), as far as that is not forgotten.
  void add(Seconds from, Seconds until, std::int64_t cores);
  void take(const Fit& fit, std::uint32_t width);
  void forget_before(Seconds now);

  /// The first time that `width` cores are free for `duration`, if that ends before `bound`.
  Fit first_fit(std::uint32_t width, Seconds duration, Seconds bound);
  /// The present is the first time that is not forgotten.
  std::int64_t at_present() const { return steps_.front().free; }
  bool is_free_until(std::uint32_t width, Seconds end) const;
  bool changes_before(Seconds time) const { return steps_.size() > 1 && steps_[1].from < time; }

  /// Even a task of no length needs its cores for an instant.
  static Seconds end_of(Seconds start, Seconds duration);

 private:
  struct Step {
    Seconds from;
    std::int64_t free;
  };
  /// What a search has learned for its width: nothing longer than `longest` can start before
  /// `until`. Taking cores keeps that true, so later searches go on from there.
  struct Mark {
    Seconds longest{-1};
    Seconds until{-1};
    std::size_t step = 0;  ///< Where `until` was then.
  };
  struct Trail {
    std::uint32_t width = 0;
    std::size_t gains_seen = 0;
    std::vector<Mark> marks;  ///< Both of their times rise.
  };

  /// The position of the step that holds at `time`, or of the first.
  std::size_t find(Seconds time) const;
  std::size_t find_near(Seconds time, std::size_t guess) const;
  /// Changes the number from a step's beginning on.
  void add_from(std::size_t first, Seconds until, std::int64_t cores);
  std::size_t cut_at(Seconds time);
  std::vector<Mark>& marks_of(std::uint32_t width);
  Fit search(std::uint32_t width, Seconds duration, Seconds bound, Mark& mark) const;
  void drop_marks();

  std::vector<Step> steps_;
  std::vector<Trail> trails_;
  std::vector<Seconds> gains_;  ///< The times from which cores were given back, rising.
  std::size_t gains_dropped_ = 0;
};

}  // namespace echelon
