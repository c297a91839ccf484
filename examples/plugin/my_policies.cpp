#include <algorithm>

#include <echelon/policy/online.hpp>

namespace plugin = echelon::plugin;

/// At every level, it draws a few targets and takes the one that should finish the task first.
class BestOfFew : public plugin::Policy {
 public:
  explicit BestOfFew(const plugin::Parameters& given) : draws_(given.number("draws")) {}

  // A task that fits no target stays ready, and gets another look when something changes.
  void decide(plugin::Agent& agent) override {
    for (const plugin::TaskKey task : agent.ready()) {
      std::vector<plugin::Target> left;
      for (plugin::Target target = 0; target < agent.target_count(); ++target) {
        if (agent.fits(task, target)) {
          left.push_back(target);
        }
      }
      std::optional<plugin::Offer> best;
      for (int drawn = 0; drawn < draws_ && !left.empty(); ++drawn) {
        std::swap(left[agent.random_below(left.size())], left.back());
        const plugin::Offer offer = agent.offer(task, left.back());
        left.pop_back();
        best = best && best->finish <= offer.finish ? best : offer;
      }
      if (best) {
        agent.assign(task, best->target);
      }
    }
  }

 private:
  double draws_;
};

class ShortestFirst : public plugin::Priority {
 public:
  double priority(const plugin::Waiting& waiting) override {
    return -waiting.job->estimate(waiting.task);
  }
};

class BySlowest : public plugin::Summary {
 public:
  double speed(const std::vector<double>& core_speeds) override {
    return std::ranges::min(core_speeds) * static_cast<double>(core_speeds.size());
  }
};

class Overdue : public plugin::Speculator {
 public:
  explicit Overdue(const plugin::Parameters& given) : grace_(given.seconds("grace")) {}

  void speculate(plugin::Heartbeat& heartbeat) override {
    for (const plugin::Progress& progress : heartbeat.running()) {
      if (progress.may_be_backed_up &&
          progress.elapsed > heartbeat.job()->estimate(progress.task) + grace_) {
        heartbeat.back_up(progress.task);
      }
    }
  }

 private:
  double grace_;
};

void echelon_plugin(plugin::Registry& registry) {
  registry.add<BestOfFew>("best-of-few", "the best of a few targets, drawn at random",
                          {{"draws", "2", "targets to draw for each task"}});
  registry.add<ShortestFirst>("shortest-first", "the task of the least estimate goes first");
  registry.add<BySlowest>("by-slowest", "as if all cores were as slow as the slowest");
  registry.add<Overdue>("overdue", "backs up a task that has overrun its estimate",
                        {{"grace", "1m", "by so long"}});
}
