#include "binding/learner.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/core.h>

namespace echelon::python {
namespace {

constexpr double kFlopsInGigaflop = 1e9;

void put(std::span<float> place, std::initializer_list<double> values) {
  std::ranges::transform(values, place.begin(), [](double value) {
    return static_cast<float>(std::clamp<double>(value, 0, std::numeric_limits<float>::max()));
  });
}

}  // namespace

void Learner::task_ready(plugin::Agent& agent, plugin::TaskKey task) {
  out_.erase(task);
  ready_.emplace(task.job, -agent.upward_rank(task), task.task);
}

void Learner::decide(plugin::Agent& agent) {
  agent_ = &agent;
  // Where control costs time, news may have come between the question and its answer.
  if (const auto choice = std::exchange(choice_, std::nullopt);
      choice && agent.state(choice->first) == plugin::State::kReady &&
      agent.fits(choice->first, choice->second)) {
    out_.insert(choice->first);
    agent.assign(choice->first, choice->second);
  }
  observe(agent);
}

void Learner::clear(double now) {
  std::ranges::fill(numbers_, 0);
  std::ranges::fill(mask_, 0);
  put(numbers_, {now});
  mask_.back() = 1;
  shown_.clear();
  is_asking_ = false;
}

void Learner::observe(plugin::Agent& agent) {
  const double now = agent.now();
  clear(now);
  const std::span<float> tasks = std::span(numbers_).subspan(Layout::kOfState);
  const std::span<float> targets = tasks.subspan(layout_.window * Layout::kOfTask);
  const std::span<float> pairs = targets.subspan(layout_.targets * Layout::kOfTarget);
  for (auto turn = ready_.begin(); turn != ready_.end() && shown_.size() < layout_.window;) {
    const auto [id, less_rank, index] = *turn;
    const plugin::TaskKey task{id, index};
    if (agent.state(task) != plugin::State::kReady) {
      turn = ready_.erase(turn);
      continue;
    }
    ++turn;
    bool fits_any = false;
    for (plugin::Target target = 0; target < layout_.targets; ++target) {
      if (agent.fits(task, target)) {
        const std::size_t action = (shown_.size() * layout_.targets) + target;
        const plugin::Offer offer = agent.offer(task, target);
        // A task that spreads may get faster hosts than this one.
        const double runtime = std::min(agent.runtime(task, target), offer.finish - offer.start);
        put(pairs.subspan(action * Layout::kOfPair),
            {offer.start - now, offer.finish - (offer.start + runtime), runtime});
        mask_[action] = 1;
        fits_any = true;
      }
    }
    // A task that has nowhere to go must not keep others out of the window.
    if (fits_any) {
      const std::shared_ptr<const plugin::Job> job = agent.job(id);
      put(tasks.subspan(shown_.size() * Layout::kOfTask),
          {job->estimate(index), -less_rank, static_cast<double>(job->cores(index)),
           static_cast<double>(job->children(index).size()), now - job->arrival()});
      shown_.push_back(task);
    }
  }
  is_asking_ = !shown_.empty();
  for (plugin::Target target = 0; target < layout_.targets && is_asking_; ++target) {
    if (agent.is_up(target)) {
      put(targets.subspan(target * Layout::kOfTarget),
          {agent.speed(target) / kFlopsInGigaflop, static_cast<double>(agent.cores(target)),
           static_cast<double>(agent.free_cores(target))});
    }
  }
  put(numbers_, {now, static_cast<double>(ready_.size()), static_cast<double>(out_.size())});
  mask_.back() = out_.empty() ? 0 : 1;
}

std::string Learner::why_illegal(std::size_t action) const {
  const std::size_t row = action / layout_.targets;
  if (mask_[action] != 0) {
    return "";
  }
  if (row == layout_.window) {
    return "it cannot wait, since no task is under way";
  }
  if (row >= shown_.size()) {
    return fmt::format("row {} of the window has no task", row);
  }
  const auto [job, task] = shown_[row];
  return fmt::format("task '{}' of job {} does not fit '{}'", agent_->job(job)->name(task), job + 1,
                     agent_->target_name(action % layout_.targets));
}

void Learner::answer(std::size_t action) {
  is_asking_ = false;
  if (action + 1 < layout_.actions()) {
    choice_ = {shown_[action / layout_.targets], action % layout_.targets};
    agent_->set_timer(agent_->now());
  }
}

}  // namespace echelon::python
