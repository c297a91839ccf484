#include "policy/list/ready_times.hpp"
#include "policy/list/scheduler.hpp"
#include "policy/list/tail_offers.hpp"

namespace echelon {
namespace {

// So many offers of single targets cost as much as the searches for one sufferage.
constexpr std::size_t kOffersPerSearch = 16;
constexpr std::size_t kFewReadyTasks = 8;

// On busy targets that are alike, all tasks suffer the same but for rounding, and each placement
// changes that rounding. So no bound can spare a task the look; it can only be made cheap.
class Sufferage final : public Scheduler {
 public:
  using Scheduler::Scheduler;

  TaskId pick(const Frontier& frontier) override {
    follow(frontier);
    std::optional<Scored> most = tails_ ? tails_->most_suffering() : std::nullopt;
    for (std::size_t next = 0; next < others_.size();) {
      Other& other = others_[next];
      const bool is_stale = !still_holds(other.best) || !still_holds(other.second);
      if (is_stale) {
        search(other);
      }
      const Scored scored = other.scored();
      most = most ? std::max(*most, scored) : scored;
      if (is_stale && tails_ && is_worth_a_check(other) && tails_->add(other.task)) {
        other = others_.back();
        others_.pop_back();
      } else {
        ++next;
      }
    }
    picked_ = most.value().task;
    std::erase_if(others_, [&](const Other& other) { return other.task == picked_; });
    Other picked{picked_};
    search(picked);
    level().note(picked_, "sufferage", picked.scored().score);
    return picked_;
  }

 private:
  /// A ready task that is not in tails_.
  struct Other {
    TaskId task{};
    Offer best = {};
    Offer second = {};
    std::size_t searches = 0;  ///< Since it was last checked.

    Scored scored() const { return {sufferage_of(best.finish, second.finish), task}; }
  };

  void follow(const Frontier& frontier) {
    // Wide tasks and memory tie several targets together.
    const JobEstimate& job = level().job();
    const bool is_one_target_changed = searches_ > 0 && level().has_timelines() &&
                                       job.widths.size() == 0 && !job.task_needs &&
                                       level().is_placed(picked_);
    changed_ = is_one_target_changed ? level().target_of(picked_) : std::nullopt;
    now_ = level().now();
    if (tails_) {
      tails_->remove(picked_);
      add_others(level().is_placed(picked_) ? tails_->note_placed(picked_) : std::vector<TaskId>());
    } else if (!has_tried_tails_ && frontier.ready().size() > kFewReadyTasks &&
               searches_ > level().targets().ids().size()) {
      has_tried_tails_ = true;
      if (!level().has_timelines() || !are_tasks_plain(level()) ||
          !tails_.emplace(level()).has_few_pools()) {
        tails_.reset();
      }
    }
    add_others(frontier.fresh());
  }

  void add_others(std::span<const TaskId> tasks) {
    for (const TaskId task : tasks) {
      others_.push_back({task});
    }
  }

  bool still_holds(const Offer& offer) const {
    return changed_ && offer.target != changed_ && offer.finish != kNever && offer.start >= now_;
  }

  void search(Other& other) {
    ++searches_;
    other.best = level().earliest_finish(other.task);
    other.second = level().best_without(other.task, other.best.target);
  }

  bool is_worth_a_check(Other& other) const {
    const bool is_due = ++other.searches * kOffersPerSearch >= level().targets().ids().size();
    other.searches = is_due ? 0 : other.searches;
    return is_due;
  }

  std::vector<Other> others_;
  std::optional<TailOffers> tails_;
  bool has_tried_tails_ = false;
  std::size_t searches_ = 0;
  TaskId picked_{};
  /// If set, no offer of another target has changed since the last step, but by the passing of
  /// time.
  std::optional<TargetId> changed_;
  Seconds now_;
};

}  // namespace

std::unique_ptr<Scheduler> make_sufferage(Level& level) {
  return std::make_unique<Sufferage>(level);
}

}  // namespace echelon
