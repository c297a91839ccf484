#include "observe/report/bands.hpp"

#include <algorithm>

namespace echelon {
namespace {

constexpr std::size_t kMostBands = 24;

std::vector<NodeId> level_below(const Platform& platform, const std::vector<NodeId>& level) {
  std::vector<NodeId> below;
  for (const NodeId id : level) {
    const Node& node = platform.nodes[id];
    if (node.is_cluster()) {
      below.push_back(id);
    }
    below.insert(below.end(), node.children.begin(), node.children.end());
  }
  return below;
}

}  // namespace

std::vector<Band> bands_of(const Platform& platform) {
  std::vector<NodeId> level{kMaster};
  for (std::vector<NodeId> below = level_below(platform, level);
       below != level && (below.size() <= kMostBands || level.size() == 1);
       below = level_below(platform, level)) {
    level = below;
  }
  const std::size_t run = level.size() <= kMostBands ? 1 : (level.size() + 9) / 10;
  std::vector<Band> bands;
  for (std::size_t i = 0; i < level.size(); i += run) {
    const Node& first = platform.nodes[level[i]];
    const Node& last = platform.nodes[level[std::min(i + run, level.size()) - 1]];
    bands.push_back(
        {&first == &last ? first.name : first.name + " – " + last.name,
         {first.slots.front(), first.slots.offset_of(last.slots.front()) + last.slots.size()}});
  }
  return bands;
}

void StepMeans::add(Seconds from, Seconds until, double amount) {
  if (from >= until) {
    return;
  }
  parts_.resize(steps_);
  changes_.resize(steps_);
  const double low = (from - start_) / step_;
  const double high = (until - start_) / step_;
  const std::size_t first = std::min(static_cast<std::size_t>(low), steps_ - 1);
  const std::size_t last = std::min(static_cast<std::size_t>(high), steps_ - 1);
  if (first == last) {
    parts_[first] += amount * (high - low);
    return;
  }
  parts_[first] += amount * (static_cast<double>(first + 1) - low);
  parts_[last] += amount * (high - static_cast<double>(last));
  changes_[first + 1] += amount;
  changes_[last] -= amount;
}

std::vector<double> StepMeans::means() const {
  std::vector<double> values = parts_;
  double throughout = 0;
  for (std::size_t step = 0; step < values.size(); ++step) {
    throughout += changes_[step];
    values[step] += throughout;
  }
  return values;
}

void StepPeaks::add(Seconds from, Seconds until) {
  if (from < until) {
    froms_.push_back(from);
    untils_.push_back(until);
  }
}

std::vector<std::size_t> StepPeaks::peaks() && {
  std::ranges::sort(froms_);
  std::ranges::sort(untils_);
  std::vector<std::size_t> most(steps_);
  std::size_t begun = 0;
  std::size_t ended = 0;
  const auto count_at = [&](Seconds time) {
    while (ended < untils_.size() && untils_[ended] <= time) {
      ++ended;
    }
    while (begun < froms_.size() && froms_[begun] <= time) {
      ++begun;
    }
    return begun - ended;
  };
  // A peak lies at the start of its step, or where an interval begins.
  for (std::size_t step = 0; step < steps_; ++step) {
    most[step] = count_at(start_ + (step_ * static_cast<double>(step)));
    const Seconds end = start_ + (step_ * static_cast<double>(step + 1));
    while (begun < froms_.size() && froms_[begun] < end) {
      most[step] = std::max(most[step], count_at(froms_[begun]));
    }
  }
  return most;
}

}  // namespace echelon
