// Where an OnlineAgent believes a task's inputs to be, and how long they should take to come.

#include <limits>

#include "control/agent/online/online_agent.hpp"

namespace echelon {
namespace {

// In place of a target: a submaster keeps the inputs that it passes on to its hosts.
constexpr plugin::Target kOwnStore = std::numeric_limits<plugin::Target>::max();

// A site of one host has no route within it, but its link also lies on the ways out.
Route route_within(const SiteRoutes& routes, SiteId site) {
  const Route inner = routes.route(site, site);
  if (inner.bandwidth != Bandwidth::infinite()) {
    return inner;
  }
  const Route out = routes.best_route_out_of(site);
  return out.latency == kNever ? inner : out;
}

}  // namespace

template <class TimeFor>
Seconds OnlineAgent::time_to_get(const KnownJob& job, std::span<const FileId> files, Target where,
                                 const TimeFor& time_for) const {
  Seconds on_the_way;
  std::optional<Bytes> lacking;
  for (const FileId file : files) {
    if (const auto due = job.files_due.find({file, where}); due != job.files_due.end()) {
      on_the_way = std::max(on_the_way, due->second - Seconds(now()));
    } else {
      lacking = lacking.value_or(Bytes()) + (*job.description->estimated().files)[file].size;
    }
  }
  return lacking ? std::max(on_the_way, time_for(*lacking)) : on_the_way;
}

template <class Visit>
void OnlineAgent::for_each_fetch(const KnownJob& job, TaskId task, Target target,
                                 const Visit& visit) const {
  const JobEstimate& estimate = job.description->estimated();
  const StorageModel::Kind storage = context_.rules.storage.kind;
  const FileTable* table = storage == StorageModel::Kind::kShared ? nullptr : estimate.files.get();
  // Within a cluster, the host that has a file is most likely another one.
  const bool is_one_host = manages_hosts() || cores(target) <= 1;
  for (const auto& [parent, bytes] : estimate.graph.parents(task)) {
    const auto held = job.tasks.find(parent);
    const std::optional<Target> from = held == job.tasks.end() ? std::nullopt : held->second.target;
    if (!from || (*from == target && is_one_host)) {
      continue;
    }
    const Route route = context_.routes.route(site_of(*from), site_of(target));
    const std::span<const FileId> files =
        table != nullptr ? table->inputs_from(task, parent) : std::span<const FileId>();
    visit(files, target,
          files.empty() || !is_one_host
              ? route.time_for(bytes)
              : time_to_get(job, files, target, [&](Bytes size) { return route.time_for(size); }));
  }

  if (table == nullptr || storage != StorageModel::Kind::kMaster) {
    return;
  }
  const std::span<const FileId> files = table->inputs_from(task, std::nullopt);
  if (files.empty()) {
    return;
  }
  const Route inner = route_within(context_.routes, site_of(target));
  const auto from_master = [&](Bytes size) {
    return std::max(inner.time_for(Bytes()), size / estimate.fetch_rate);
  };
  if (is_master() && manages_hosts()) {
    visit(files, target, time_to_get(job, files, target, from_master));
    return;
  }
  // A submaster has the whole file before it sends that on.
  const Target store = manages_hosts() ? kOwnStore : target;
  const Seconds to_store = time_to_get(job, files, store, from_master);
  const auto to_host = [&](Bytes size) { return to_store + inner.time_for(size); };
  const Seconds in_all =
      is_one_host ? time_to_get(job, files, target, to_host) : to_host(table->size_of(files));
  visit(files, store, to_store);
  visit(files, target, in_all);
}

double OnlineAgent::transfer_time(TaskKey task, Target target) const {
  check(target);
  const KnownJob& job = known(task.job);
  Seconds longest;
  for_each_fetch(job, job.description->checked(task.task), target,
                 [&](std::span<const FileId> /*files*/, Target /*where*/, Seconds time) {
                   longest = std::max(longest, time);
                 });
  return longest.value();
}

void OnlineAgent::note_inputs_sent(const Held& held) {
  KnownJob& job = *held.job;
  const std::shared_ptr<const FileTable>& table = job.description->estimated().files;
  if (!table) {
    return;
  }
  const auto note = [&](std::span<const FileId> files, Target where, Seconds time) {
    for (const FileId file : files) {
      job.files_due.try_emplace({file, where}, Seconds(now()) + time);
    }
  };
  for_each_fetch(job, held.task.task, held.target.value(), note);
  note(table->inputs(held.task.task), held.target.value(), Seconds());
}

double OnlineAgent::bytes_at(TaskKey task, Target target) const {
  check(target);
  const KnownJob& job = known(task.job);
  const TaskId id = job.description->checked(task.task);
  const std::shared_ptr<const FileTable>& table = job.description->estimated().files;
  Bytes total;
  for (const FileId file : table ? table->inputs(id) : std::span<const FileId>()) {
    const auto& [size, writer] = (*table)[file];
    const auto held = writer ? job.tasks.find(*writer) : job.tasks.end();
    if (job.files_due.contains({file, target}) ||
        (held != job.tasks.end() && held->second.target == target)) {
      total += size;
    }
  }
  return total.value();
}

}  // namespace echelon
