#include "policy/queue/free_cores.hpp"

#include <algorithm>
#include <utility>

#include "model/instants.hpp"

namespace echelon {
namespace {

// Widths share trails by their remainder. With a prime, powers of two do not.
constexpr std::uint32_t kTrails = 131;
// Of a time, more than rounding can take from a sum.
constexpr double kRoundingShare = 1e-15;

}  // namespace

Seconds FreeCores::end_of(Seconds start, Seconds duration) {
  return start + duration > start ? start + duration : next_instant(start);
}

void FreeCores::reset(Seconds now, std::size_t cores,
                      const std::multimap<Seconds, std::uint32_t>& ends, Seconds grace_end) {
  drop_marks();
  steps_.assign(1, {now, 0});
  std::int64_t overdue = 0;
  for (const auto& [end, width] : ends) {
    if (end <= now) {
      overdue += width;
    } else if (end == steps_.back().from) {
      steps_.back().free += width;
    } else {
      steps_.push_back({end, steps_.back().free + width});
    }
  }
  const std::int64_t idle = static_cast<std::int64_t>(cores) - steps_.back().free;
  for (Step& step : steps_) {
    step.free += idle;
  }
  if (overdue > 0) {
    add(now, grace_end, -overdue);
  }
}

std::size_t FreeCores::find(Seconds time) const {
  // Unlike the standard search, this compiles to no branch that is hard to predict.
  std::size_t step = 0;
  for (std::size_t count = steps_.size(); count > 1; count -= count / 2) {
    step += steps_[step + (count / 2)].from <= time ? count / 2 : 0;
  }
  return step;
}

std::size_t FreeCores::find_near(Seconds time, std::size_t guess) const {
  constexpr std::size_t kNear = 2;
  std::size_t step = guess - std::min(guess, kNear);
  if (step + (2 * kNear) >= steps_.size() || steps_[step].from > time ||
      steps_[step + (2 * kNear)].from <= time) {
    return find(time);
  }
  while (steps_[step + 1].from <= time) {
    ++step;
  }
  return step;
}

std::size_t FreeCores::cut_at(Seconds time) {
  const std::size_t step = find(time);
  if (steps_[step].from >= time) {
    return step;
  }
  steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(step) + 1, {time, steps_[step].free});
  return step + 1;
}

void FreeCores::add_from(std::size_t first, Seconds until, std::int64_t cores) {
  const auto begin = steps_.begin() + static_cast<std::ptrdiff_t>(first);
  auto step = begin;
  for (; step != steps_.end() && step->from < until; ++step) {
    step->free += cores;
  }
  if (step == steps_.end() || step->from != until) {
    const Step after{until, (step - 1)->free - cores};
    // Where a task follows one as wide, that one's end only moves.
    if (first > 0 && begin->free == (begin - 1)->free) {
      *std::shift_left(begin, step, 1) = after;
    } else {
      steps_.insert(step, after);
    }
    return;
  }
  if (step->free == (step - 1)->free) {
    steps_.erase(step);
  }
  if (first > 0 && begin->free == (begin - 1)->free) {
    steps_.erase(begin);
  }
}

void FreeCores::add(Seconds from, Seconds until, std::int64_t cores) {
  if (until <= std::max(from, steps_.front().from)) {
    return;
  }
  if (cores > 0) {
    if (!gains_.empty() && from < gains_.back()) {
      drop_marks();
    }
    gains_.push_back(from);
  }
  add_from(cut_at(from), until, cores);
}

void FreeCores::take(const Fit& fit, std::uint32_t width) {
  if (fit.end != kNever) {
    add_from(fit.step, fit.end, -std::int64_t{width});
  }
}

void FreeCores::forget_before(Seconds now) {
  steps_.erase(steps_.begin(), steps_.begin() + static_cast<std::ptrdiff_t>(find(now)));
  steps_.front().from = std::max(steps_.front().from, now);
  if (!gains_.empty()) {
    drop_marks();
  }
}

bool FreeCores::is_free_until(std::uint32_t width, Seconds end) const {
  for (const Step& step : steps_) {
    if (step.from >= end || step.free < width) {
      return step.from >= end;
    }
  }
  return true;
}

void FreeCores::drop_marks() {
  gains_dropped_ += gains_.size() + 1;
  gains_.clear();
}

std::vector<FreeCores::Mark>& FreeCores::marks_of(std::uint32_t width) {
  const std::size_t place = width % kTrails;
  if (place >= trails_.size()) {
    trails_.resize(place + 1);
  }
  Trail& trail = trails_[place];
  const std::size_t seen = std::exchange(trail.gains_seen, gains_dropped_ + gains_.size());
  if (std::exchange(trail.width, width) != width || seen < gains_dropped_) {
    trail.marks.assign(1, Mark());
  } else if (seen < trail.gains_seen) {
    while (trail.marks.size() > 1 && trail.marks.back().until > gains_[seen - gains_dropped_]) {
      trail.marks.pop_back();
    }
  }
  return trail.marks;
}

// It moves the mark on to the last start that it tries.
FreeCores::Fit FreeCores::search(std::uint32_t width, Seconds duration, Seconds bound,
                                 Mark& mark) const {
  const std::size_t count = steps_.size();
  for (std::size_t step = find_near(mark.until, mark.step); step < count; ++step) {
    if (steps_[step].free < width) {
      continue;
    }
    const Fit fit{steps_[step].from, end_of(steps_[step].from, duration), step};
    mark.until = fit.start;
    mark.step = step;
    if (fit.end >= bound) {
      break;
    }
    do {
      ++step;
      if (step == count || steps_[step].from >= fit.end) {
        return fit;
      }
    } while (steps_[step].free >= width);
    const Seconds closes = steps_[step].from;
    mark.longest = std::max(mark.longest, closes - fit.start + closes * kRoundingShare);
  }
  return {};
}

FreeCores::Fit FreeCores::first_fit(std::uint32_t width, Seconds duration, Seconds bound) {
  std::vector<Mark>& marks = marks_of(width);
  auto known = marks.end() - 1;
  while (known->longest >= duration) {
    --known;
  }
  if (known->until + duration >= bound) {
    return {};
  }
  Mark mark = *known;
  const Fit fit = search(width, duration, bound, mark);
  // The first mark stays, for when all others are dropped.
  if (mark.longest == known->longest && known != marks.begin()) {
    *known = mark;
  } else {
    known = marks.insert(known + 1, mark);
  }
  marks.erase(known + 1, std::find_if(known + 1, marks.end(),
                                      [&](const Mark& later) { return later.until > mark.until; }));
  return fit;
}

}  // namespace echelon
