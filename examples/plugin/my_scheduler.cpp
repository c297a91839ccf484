#include <echelon/policy/plugin.hpp>

using echelon::plugin::Level;
using echelon::plugin::Target;
using echelon::plugin::Task;

/// HEFT's order; but a task stays with its largest input, unless that costs it much time.
class StayClose : public echelon::plugin::Scheduler {
 public:
  double priority(Level& level, Task task) override { return level.upward_rank(task); }

  std::optional<Target> choose(Level& level, Task task) override {
    std::optional<Target> home;
    double most_bytes = 0;
    for (const auto& [parent, bytes] : level.parents(task)) {
      if (bytes > most_bytes && level.target_of(parent)) {
        home = level.target_of(parent);
        most_bytes = bytes;
      }
    }
    if (!home) {
      return std::nullopt;  // Wherever it finishes first.
    }
    const double delay = level.offer(task, *home).finish - level.earliest_finish(task).finish;
    level.note(task, "delay if it stays", delay);
    return delay <= kPatience * level.mean_runtime(task) ? home : std::nullopt;
  }

 private:
  static constexpr double kPatience = 0.5;
};

void echelon_plugin(echelon::plugin::Registry& registry) {
  registry.add<StayClose>("stay-close",
                          "keeps a task with its largest input, if that costs little");
}
