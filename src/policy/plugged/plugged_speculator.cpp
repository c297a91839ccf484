#include "policy/plugged/plugged_speculator.hpp"

#include <algorithm>
#include <limits>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "echelon/policy/online.hpp"
#include "policy/plugged/job_description.hpp"

namespace echelon {
namespace {

class PluggedSpeculator final : public Speculator, private plugin::Heartbeat {
 public:
  PluggedSpeculator(const Plugged<plugin::Speculator>& plugged, const Descriptions& descriptions,
                    IdRange<HostId> hosts)
      : plugged_(plugged), descriptions_(descriptions), hosts_(hosts) {}

  void finished(const FinishReport& report, double /*tasks_of_kind*/) override {
    finished_[report.job].push_back({index(report.task), hosts_.offset_of(report.host),
                                     report.elapsed().value(), 1, report.kind == TaskKind::kReduce,
                                     report.is_backup, false});
  }
  void forget(JobId job) override { finished_.erase(job); }
  std::size_t cap(std::size_t /*slots*/) const override {
    return std::numeric_limits<std::size_t>::max();
  }

  Proposal propose(const JobReport& report) override {
    job_ = descriptions_.job(report.job);
    if (!job_) {
      return {};
    }
    report_ = report;
    running_.clear();
    open_.clear();
    for (const ProgressReport& own : report.running) {
      running_.push_back({index(own.task), hosts_.offset_of(own.host), own.elapsed.value(),
                          progress(own), own.kind == TaskKind::kReduce, own.is_backup,
                          own.may_be_backed_up});
      if (own.may_be_backed_up) {
        open_[own.task] = &own;
      }
    }
    finished_.try_emplace(report.job);
    const auto place = [&] { return fmt::format("at {:.6g} s, at job {}", now(), job_->id() + 1); };
    guarding(plugged_.title, place, [&] {
      if (!speculator_) {
        speculator_ = plugged_.make();
      }
      speculator_->speculate(*this);
    });
    for (std::vector<HostId>& hosts : proposal_.slow_hosts) {
      std::ranges::sort(hosts);
    }
    return std::exchange(proposal_, {});
  }

 private:
  double now() const override { return report_.time.value(); }
  std::shared_ptr<const plugin::Job> job() const override { return job_; }
  const std::vector<plugin::Progress>& running() const override { return running_; }
  const std::vector<plugin::Progress>& finished() const override {
    return finished_.at(report_.job);
  }
  std::size_t cores() const override { return report_.cores; }
  std::size_t backups() const override { return report_.backups; }

  void back_up(plugin::Task task) override {
    const TaskId id = job_->checked(task);
    const auto straggler = open_.extract(id);
    if (!straggler) {
      throw std::invalid_argument(fmt::format(
          "it cannot back up {}: no attempt of that task here may be backed up", job_->label(id)));
    }
    proposal_.stragglers.push_back(straggler.mapped());
  }

  void avoid(plugin::Target host) override {
    if (host >= hosts_.size()) {
      throw std::invalid_argument(
          fmt::format("there is no host {}; this agent's are 0 to {}", host, hosts_.size() - 1));
    }
    for (std::vector<HostId>& hosts : proposal_.slow_hosts) {
      hosts.push_back(hosts_[host]);
    }
  }

  const Plugged<plugin::Speculator>& plugged_;
  const Descriptions& descriptions_;
  IdRange<HostId> hosts_;
  std::shared_ptr<plugin::Speculator> speculator_;
  std::unordered_map<JobId, std::vector<plugin::Progress>> finished_;
  // Of the call in hand.
  std::shared_ptr<const JobDescription> job_;
  JobReport report_;
  std::vector<plugin::Progress> running_;
  std::unordered_map<TaskId, const ProgressReport*> open_;  ///< They may still get a backup.
  Proposal proposal_;
};

}  // namespace

std::unique_ptr<Speculator> make_plugged_speculator(const Plugged<plugin::Speculator>& plugged,
                                                    const Descriptions& descriptions,
                                                    IdRange<HostId> hosts) {
  return std::make_unique<PluggedSpeculator>(plugged, descriptions, hosts);
}

}  // namespace echelon
