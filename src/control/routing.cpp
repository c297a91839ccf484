#include "control/routing.hpp"

#include <utility>

namespace echelon {
namespace {

// A cluster keeps its queue unless it holds this many times its share of the work.
constexpr double kTolerableShare = 1.05;

}  // namespace

Routing::Routing(const Workshop& workshop, Arrived arrived)
    : shop_(workshop),
      arrived_(std::move(arrived)),
      target_in_parent_(workshop.platform.nodes.size()) {
  const Node& master = shop_.platform.nodes[kMaster];
  if (shop_.mode == Mode::kFlat) {
    burden_.targets = master.slots.size();
    burden_.reports = burden_.messages_in = master.hosts.size();
    return;
  }
  for (const Node& node : shop_.platform.nodes) {
    routers_.add(Router(node.children.size()));
    for (std::size_t position = 0; position < node.children.size(); ++position) {
      target_in_parent_[node.children[position]] = to_id<TargetId>(position);
      describe(node.children[position]);
    }
  }
  burden_.targets = burden_.reports = burden_.messages_in = master.children.size();
  burden_.state_bytes = burden_.peak_bytes = routers_[kMaster].bytes();
}

void Routing::describe(NodeId submaster) {
  const Roster& roster = shop_.roster;
  const bool is_informed = shop_.mode != Mode::kNoSlaveInfo || roster.cores(submaster) == 0;
  routers_[shop_.platform.nodes[submaster].parent].describe(
      target_in_parent_[submaster],
      is_informed ? roster.total_speed(submaster)
                  : shop_.platform.submaster_speed(submaster, shop_.nominal_speed),
      knows_counts(shop_.mode) ? std::optional(roster.cores(submaster)) : std::nullopt);
}

void Routing::tell_choice(NodeId level, const WaitingTask& task, TargetId chosen) const {
  const Seconds now = shop_.world.now();
  const Router& router = routers_[level];
  const std::vector<NodeId>& submasters = shop_.platform.nodes[level].children;
  std::vector<Candidate> candidates;
  for (const TargetId target :
       IdRange(TargetId{},
               shop_.decisions->wants_reasons(task.job, task.task) ? submasters.size() : 0)) {
    const TargetFacts facts = router.facts(target);
    candidates.push_back({{submasters[index(target)], {}},
                          facts.speed,
                          facts.cores,
                          now,
                          router.expected_finish(target, task, now)});
  }
  shop_.decisions->decided({task.job,
                            task.task,
                            level,
                            submasters[index(chosen)],
                            {},
                            router.expected_finish(chosen, task, now),
                            kNever,
                            Decision::Rule::kQueue,
                            now,
                            candidates});
}

void Routing::pass_on(NodeId level, const WaitingTask& task) {
  const bool fits = shop_.roster.widest(level) >= task.width;
  if (fits && (shop_.mode == Mode::kFlat || shop_.platform.nodes[level].is_cluster())) {
    burden_.messages_out += level == kMaster ? 1U : 0U;
    arrived_(level, task);
    return;
  }
  for (std::vector<TargetId> refused; fits;) {
    const std::optional<TargetId> target = routers_[level].choose(task, shop_.world.now(), refused);
    if (!target) {
      break;
    }
    const NodeId submaster = shop_.platform.nodes[level].children[index(*target)];
    if (shop_.decisions != nullptr) {
      tell_choice(level, task, *target);
    }
    burden_.messages_out += level == kMaster ? 1U : 0U;
    const Seconds arrival = shop_.agenda.service().dispatch(level, shop_.world.now());
    if (shop_.roster.widest(submaster) >= task.width) {
      routers_[level].sent(*target, task);
      shop_.agenda.at(arrival, [this, submaster, task] {
        shop_.agenda.post(submaster, Happening::kJob,
                          [this, submaster, task] { pass_on(submaster, task); });
      });
      return;
    }
    ++refusals_;
    burden_.messages_in += level == kMaster ? 1U : 0U;
    refused.push_back(*target);
  }
  if (level == kMaster) {
    homeless_.push_back(task);
  } else {
    // Its cores went while the task was on the way.
    ++refusals_;
    recall(level, task);
  }
}

template <class Tell>
void Routing::tell_above(NodeId level, const Tell& tell) {
  ++burden_.messages_in;
  for (NodeId node = level; node != kMaster; node = shop_.platform.nodes[node].parent) {
    const NodeId above = shop_.platform.nodes[node].parent;
    shop_.agenda.note(above, Happening::kJob,
                      [&router = routers_[above], target = target_in_parent_[node], tell] {
                        tell(router, target);
                      });
  }
}

void Routing::recall(NodeId level, const WaitingTask& task) {
  left(level, task, std::nullopt);
  shop_.agenda.post(kMaster, Happening::kJob, [this, task] { submit(task); });
}

void Routing::started(NodeId level, const WaitingTask& task) {
  if (shop_.mode == Mode::kHierarchicalEft) {
    tell_above(level, [task, now = shop_.world.now()](Router& router, TargetId target) {
      router.started(target, task, now);
    });
  }
}

void Routing::left(NodeId level, const WaitingTask& task, std::optional<Seconds> start) {
  const std::optional<Seconds> told = shop_.mode == Mode::kHierarchicalEft ? start : std::nullopt;
  tell_above(level,
             [task, told](Router& router, TargetId target) { router.left(target, task, told); });
}

void Routing::roster_changed(NodeId level) {
  ++burden_.messages_in;
  for (NodeId node = level; node != kMaster; node = shop_.platform.nodes[node].parent) {
    shop_.agenda.post(shop_.platform.nodes[node].parent, Happening::kMembership,
                      [this, node] { describe(node); });
  }
  shop_.agenda.post(kMaster, Happening::kMembership, [this] {
    is_unbalanced_ = shop_.mode != Mode::kFlat;
    for (const WaitingTask& task : std::exchange(homeless_, {})) {
      submit(task);
    }
  });
}

std::vector<std::pair<NodeId, Flops>> Routing::take_surpluses() {
  std::vector<std::pair<NodeId, Flops>> found;
  if (std::exchange(is_unbalanced_, false)) {
    find_surpluses(kMaster, routers_[kMaster].total_work(), found);
  }
  return found;
}

void Routing::find_surpluses(NodeId level, Flops to_keep,
                             std::vector<std::pair<NodeId, Flops>>& found) const {
  const IdVector<TargetId, Flops> shares = routers_[level].fair_shares(to_keep);
  for (const TargetId target : shares.ids()) {
    const NodeId submaster = shop_.platform.nodes[level].children[index(target)];
    const Flops work = routers_[level].work(target);
    if (!shop_.platform.nodes[submaster].is_cluster()) {
      find_surpluses(submaster, shares[target], found);
    } else if (work > shares[target] * kTolerableShare) {
      found.emplace_back(submaster, work - shares[target]);
    }
  }
}

MasterBurden Routing::master_burden() const {
  MasterBurden burden = burden_;
  burden.examined = shop_.mode == Mode::kFlat ? 0 : routers_[kMaster].examined();
  return burden;
}

}  // namespace echelon
