#pragma once

#include "control/agent/bid_book.hpp"
#include "control/agent/ledger.hpp"
#include "control/agent/plan_targets.hpp"
#include "policy/file_map.hpp"

namespace echelon {

/// An agent as its list scheduler sees it, with what it keeps from plan to plan.
class LevelView final : public Level {
 public:
  explicit LevelView(const AgentContext& context) : context_(context) {}

  /// The agent's targets are new. They must last until the next call.
  void look_at(PlanTargets& targets);
  /// Turns to a new plan, with an empty ledger.
  void open(std::shared_ptr<const JobEstimate> job);
  void close();
  Ledger& ledger() { return *ledger_; }
  BidBook& bids() { return bids_; }
  const BidBook& bids() const { return bids_; }
  /// For this plan, it ranks by the master's means in place of its own.
  void adopt(const MeanCosts& means) { adopted_means_ = means; }
  /// It is made when first needed, which is after the tasks that stay are in the ledger.
  Scheduler& scheduler();

  /// At a submaster: what it has been told of the task in hand. It must last until the
  /// scheduler has chosen and request() is made.
  void hand(TaskId task, std::span<const Dependency> inputs);
  /// From when on tasks are planned.
  void set_time(Seconds now) { now_ = now; }
  void count_task(TaskId task, TargetId target);
  /// A target that holds so many of the task's inputs that it beats the earliest finish, which
  /// knows only of those that edges carry.
  std::optional<TargetId> choice_by_files(TaskId task, const Request& request);
  /// Tells the listener, if there is one, of a choice that is not committed yet.
  void tell(TaskId task, const Request& request, const Offer& offer, bool is_by_rule);

  const JobEstimate& job() const override { return *job_; }
  bool is_master() const override { return context_.beliefs.is_master(); }
  bool offers_are_bounds() const override {
    return context_.rules.mode.has_windows() && !context_.beliefs.manages_slaves();
  }
  bool has_timelines() const override { return is_timed() && !offers_are_bounds(); }
  bool has_bids() const override { return bids_.is_open(); }
  Seconds path_time(TargetId target) const override { return bids_.path_time(target); }
  Seconds now() const override { return now_; }
  const Targets& targets() const override { return targets_->targets(); }
  const SiteRoutes& routes() const override { return context_.routes; }
  const MeanCosts& means() override;
  bool has_cost_matrix() const override { return has_cost_matrix_; }
  Seconds runtime(TaskId task, TargetId target) const override;
  Seconds mean_runtime(TaskId task) override;
  bool is_placed(TaskId task) const override { return ledger_->find(task) != nullptr; }
  bool are_parents_placed(TaskId task) const override { return ledger_->are_parents_placed(task); }
  std::optional<TargetId> target_of(TaskId task) const override {
    return targets_->target_of(ledger_->find(task)->address.slot);
  }
  Bytes bytes_at(TaskId task, TargetId target) const override {
    return files_ ? files_->bytes_at(task, first_of_host(target)) : Bytes();
  }
  std::uint64_t tasks_placed() const override { return tasks_placed_; }
  Seconds free_from(TargetId target) override;
  Offer offer(TaskId task, TargetId target) override {
    return targets_->targets().offer_on(target, request(task));
  }
  Offer earliest_finish(TaskId task) override {
    return targets_->targets().earliest_finish(request(task));
  }
  Offer best_without(TaskId task, TargetId best) override {
    return targets_->targets().best_without(best, request(task));
  }
  Request request(TaskId task) override;
  Seconds earliest_finish_from(std::span<const Seconds> ready, Flops work) override {
    Request request{now_, work, {}, {}};
    request.ready = ready;
    return targets_->targets().earliest_finish(request).finish;
  }
  RandomStream& random() override;
  void note(TaskId task, std::string_view label, double value) override;
  void note(TaskId task, TargetId target, std::string_view label, double value) override;

 private:
  Destination destination(TargetId target) const;
  /// For a submaster, itself.
  TargetId first_of_host(TargetId target) const;
  bool explains(TaskId task) const {
    return context_.decisions != nullptr && context_.decisions->wants_reasons(job_->id, task);
  }
  /// Whether offers are times. If not, they are loads.
  bool is_timed() const {
    return context_.rules.mode.plans_times() || !context_.beliefs.manages_slaves();
  }

  const AgentContext& context_;
  PlanTargets* targets_ = nullptr;
  std::optional<RandomStream> random_;
  std::optional<MeanCosts> means_;
  std::uint64_t tasks_placed_ = 0;
  Seconds now_;

  std::shared_ptr<const JobEstimate> job_;
  std::optional<Ledger> ledger_;
  BidBook bids_;
  std::optional<MeanCosts> adopted_means_;
  std::optional<FileMap<TargetId>> files_;
  bool has_cost_matrix_ = false;
  std::unique_ptr<Scheduler> scheduler_;
  std::optional<TaskId> handed_;
  std::span<const Dependency> handed_inputs_;
  std::optional<TaskId> requested_;  ///< Whose the next two are.
  std::vector<Input> inputs_;
  std::vector<Seconds> durations_;
};

}  // namespace echelon
