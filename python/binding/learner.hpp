#pragma once

#include <set>
#include <span>

#include "echelon/policy/online.hpp"

namespace echelon::python {

/// How an observation lies in one row of numbers. echelon/gym.py names the columns.
struct Layout {
  static constexpr std::size_t kOfState = 3;
  static constexpr std::size_t kOfTask = 5;
  static constexpr std::size_t kOfTarget = 3;
  static constexpr std::size_t kOfPair = 3;

  std::size_t window = 0;
  std::size_t targets = 0;

  /// The last action is to wait.
  std::size_t actions() const { return (window * targets) + 1; }
  std::size_t numbers() const {
    return kOfState + (window * kOfTask) + (targets * kOfTarget) + (window * targets * kOfPair);
  }
};

/// The master's policy in an environment. Where there is something to decide, it notes what it sees
/// and leaves the choice to whoever steps the simulation.
class Learner final : public plugin::Policy {
 public:
  explicit Learner(Layout layout)
      : layout_(layout), numbers_(layout.numbers()), mask_(layout.actions()) {}

  bool is_asking() const { return is_asking_; }
  std::span<const float> numbers() const { return numbers_; }
  std::span<const char> mask() const { return mask_; }
  /// Empty if the action is legal.
  std::string why_illegal(std::size_t action) const;
  /// A legal action. It takes effect at the simulation's next step.
  void answer(std::size_t action);
  /// For the end of an episode: nothing is ready, and the one legal action is to wait.
  void clear(double now);

  void task_ready(plugin::Agent& agent, plugin::TaskKey task) override;
  void task_ended(plugin::Agent& /*agent*/, plugin::TaskKey task) override { out_.erase(task); }
  void task_lost(plugin::Agent& /*agent*/, plugin::TaskKey task) override { out_.erase(task); }
  void decide(plugin::Agent& agent) override;

 private:
  /// The oldest job first, and within it by falling rank.
  using Turn = std::tuple<std::size_t, double, plugin::Task>;

  void observe(plugin::Agent& agent);

  Layout layout_;
  plugin::Agent* agent_ = nullptr;
  std::set<Turn> ready_;  ///< Some may be ready no longer.
  std::set<plugin::TaskKey> out_;
  std::vector<plugin::TaskKey> shown_;
  std::vector<float> numbers_;
  std::vector<char> mask_;
  std::optional<std::pair<plugin::TaskKey, plugin::Target>> choice_;
  bool is_asking_ = false;
};

}  // namespace echelon::python
