#pragma once

#include "control/agent/online/needs_load.hpp"
#include "control/agent/online/online_agent.hpp"
#include "control/agent/policies.hpp"
#include "policy/routing/router.hpp"

namespace echelon {

/// An online policy at an agent over submasters. It sees what the mode shows the Router.
class OnlineRouter final : public OnlineAgent, public RoutingPolicy {
 public:
  OnlineRouter(const AgentContext& context, const Router& router, Send send)
      : OnlineAgent(context, context.beliefs.submasters.size()),
        router_(router),
        send_(std::move(send)),
        reports_(context.beliefs.submasters.size()),
        loads_(context.beliefs.submasters.size()) {}

  bool hold(const TaskRouted& routed) override;
  std::vector<WaitingTask> take_unfit() override;
  void decide() override;
  void hear(TargetId from, const TaskLeft& left) override;
  void hear(TargetId from, const PolicyReport& report) override;
  void summary_changed(TargetId from) override;
  void given_up(JobId job) override { give_up(job); }

  std::string_view target_name(Target target) const override;
  bool is_up(Target target) const override { return speed(target) > 0; }
  double speed(Target target) const override { return facts(target).speed.value(); }
  std::size_t cores(Target target) const override { return facts(target).cores; }
  std::size_t free_cores(Target target) const override;
  std::vector<double> summary(Target target) const override;
  bool fits(TaskKey task, Target target) const override;
  double runtime(TaskKey task, Target target) const override;
  plugin::Offer offer(TaskKey task, Target target) override;
  void delegate(const std::vector<TaskKey>& tasks, Target submaster) override;
  void cancel(TaskKey task) override;

  std::vector<plugin::Cluster> clusters() const override { lacks_hosts("clusters"); }
  std::size_t cluster_of(Target /*host*/) const override { lacks_hosts("cluster_of"); }
  double free_memory(Target /*host*/) const override { lacks_hosts("free_memory"); }
  std::size_t free_gpus(Target /*host*/) const override { lacks_hosts("free_gpus"); }
  std::vector<plugin::Attempt> running() const override { lacks_hosts("running"); }
  bool can_start(TaskKey /*task*/, const plugin::Where& /*where*/) const override {
    lacks_hosts("can_start");
  }
  void start(TaskKey task, const plugin::Where& where) override;
  void back_up(TaskKey task, Target host) override;

 private:
  void place(Held& held) override;
  void pay_for_assignment() override { context().out.pay_for_decision(); }
  SiteId site_of(Target target) const override { return context().beliefs.submasters[target].site; }

  TargetFacts facts(Target target) const;
  NeedsLoad load_of(TaskKey task, Target target) const;
  /// The task is no longer with a submaster.
  void unload(TaskKey task);
  [[noreturn]] static void lacks_hosts(std::string_view function);

  const Router& router_;
  Send send_;
  std::vector<std::vector<double>> reports_;
  std::vector<NeedsLoad> loads_;  ///< By target.
  std::map<TaskKey, std::pair<Target, NeedsLoad>> loaded_;
  std::optional<PluggedPriority> priority_;
  /// By task, those that have refused it since a summary last changed.
  std::map<TaskKey, std::vector<TargetId>> refused_by_;
  std::uint64_t summaries_read_ = 0;
};

}  // namespace echelon
