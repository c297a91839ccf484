#include "config/schedulers.hpp"

#include <algorithm>
#include <array>

#include "config/plugins.hpp"
#include "io/diagnostics.hpp"
#include "policy/list/plugged_in.hpp"
#include "policy/slurm/site_queues.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostPerHost = 1'000'000;

constexpr auto kOptimalParameters = std::to_array<SpecParameter>(
    {{"steps", "100000000", "partial schedules to try before it gives up"}});
constexpr auto kConservativeParameters = std::to_array<SpecParameter>(
    {{"depth", "500", "waiting tasks that get a reservation; those behind them cannot start"}});
constexpr auto kPullParameters = std::to_array<SpecParameter>(
    {{"map_slots", "", "maps at once on a host (default: its cores)"},
     {"reduce_slots", "", "reduces at once on a host (default: half its cores, rounded up)"},
     {"slow_start", "0.05", "share of a job's maps after which its reduces start to copy"}});
constexpr SpecSchema kConservativeSchema{
    "conservative", "backfills if that delays no task that waits (Mu'alem and Feitelson, 2001)",
    kConservativeParameters};

template <auto kMake>
SchedulerChoice planning(const Spec& /*spec*/) {
  return {kMake, {}};
}

template <auto kMake, auto kMakeForSite>
SchedulerChoice queueing(const Spec& /*spec*/) {
  return {.plans = {}, .queues = kMake, .site_queues = kMakeForSite};
}

SchedulerChoice heft_choice(const Spec& /*spec*/) {
  return {.plans = make_heft, .queues = {}, .goes_by_rank = true};
}

SchedulerChoice random_choice(const Spec& /*spec*/) {
  return {make_random, {}, true};
}

SchedulerChoice optimal_choice(const Spec& spec) {
  return {[steps = spec["steps"].count(1, 1'000'000'000'000)](Level& level) {
            return make_optimal(level, steps);
          },
          {}};
}

std::size_t depth_of(const Spec& conservative) {
  return conservative["depth"].count(1, 1'000'000'000);
}

SchedulerChoice conservative_choice(const Spec& spec) {
  const std::size_t depth = depth_of(spec);
  return {.plans = {},
          .queues = [depth] { return make_conservative(depth); },
          .site_queues =
              [depth](const SlurmSite& site) { return make_site_conservative(site, depth); }};
}

SchedulerChoice pull_choice(const Spec& spec) {
  const auto slots = [&](std::string_view key) {
    return spec.has(key) ? std::optional(spec[key].count(1, kMostPerHost)) : std::nullopt;
  };
  return {
      {},
      [settings = PullSettings{slots("map_slots"), slots("reduce_slots"),
                               spec["slow_start"].number(0, 1)}] { return make_pull(settings); }};
}

struct BuiltInScheduler {
  enum class Suits : std::uint8_t { kWorkflows, kRigidJobs, kSpecialCases };

  SpecSchema schema;
  SchedulerChoice (*choice)(const Spec&);
  Suits suits = Suits::kWorkflows;
};

constexpr auto kBuiltInSchedulers = std::to_array<BuiltInScheduler>({
    {{"heft",
      "takes tasks by their longest path to the end, and puts each where it finishes first "
      "(Topcuoglu, Hariri and Wu, 2002)",
      {}},
     heft_choice},
    {{"cpop",
      "keeps the critical path on one core or cluster (Topcuoglu, Hariri and Wu, 2002)",
      {}},
     planning<make_cpop>},
    {{"peft", "looks ahead with a table of optimistic costs (Arabnejad and Barbosa, 2014)", {}},
     planning<make_peft>},
    {{"dls",
      "picks task and place together, favouring long remaining paths and early starts (Sih and "
      "Lee, 1993)",
      {}},
     planning<make_dls>},
    {{"min-min", "the ready task that can finish first (Ibarra and Kim, 1977)", {}},
     planning<make_min_min>},
    {{"max-min", "the ready task whose earliest finish is last (Ibarra and Kim, 1977)", {}},
     planning<make_max_min>},
    {{"sufferage",
      "the ready task that loses most if it does not get its best place (Maheswaran et al., 1999)",
      {}},
     planning<make_sufferage>},
    {{"mct", "puts each task, as it becomes ready, where it finishes first", {}},
     planning<make_mct>},
    {{"round-robin", "gives tasks, as they become ready, to the cores or clusters in turn", {}},
     planning<make_round_robin>},
    {{"random", "gives each task, as it becomes ready, to a random core or cluster", {}},
     random_choice},
    {{"optimal", "a shortest schedule, by branch and bound; for about a dozen tasks",
      kOptimalParameters},
     optimal_choice,
     BuiltInScheduler::Suits::kSpecialCases},
    {{"fcfs", "first come, first served", {}},
     queueing<make_fcfs, make_site_fcfs>,
     BuiltInScheduler::Suits::kRigidJobs},
    {{"easy",
      "starts later tasks early (backfills) if that does not delay the first in the queue (Lifka, "
      "1995)",
      {}},
     queueing<make_easy, make_site_easy>,
     BuiltInScheduler::Suits::kRigidJobs},
    {kConservativeSchema, conservative_choice, BuiltInScheduler::Suits::kRigidJobs},
    // It always gets a site, and so never needs the first of the two.
    {{"slurm",
      "Slurm's priorities, limits, main loop, backfill and preemption, as slurm.conf sets them",
      {}},
     queueing<make_easy, make_slurm>,
     BuiltInScheduler::Suits::kSpecialCases},
    {{"pull", "hands the next ready task to a free slot; maps and reduces go at heartbeats",
      kPullParameters},
     pull_choice,
     BuiltInScheduler::Suits::kSpecialCases},
});

const BuiltInScheduler* built_in_scheduler(std::string_view name) {
  const auto* const found = std::ranges::find(
      kBuiltInSchedulers, name, [](const BuiltInScheduler& entry) { return entry.schema.name; });
  return found == kBuiltInSchedulers.end() ? nullptr : found;
}

SchedulerChoice plugged_choice(const PluginPart& part, std::string_view spec) {
  SchedulerChoice choice{.plans = {}, .queues = {}, .is_random = true, .is_plugged_in = true};
  if (part.kind == plugin::Kind::kScheduler) {
    choice.plans = [own = plugged<plugin::Scheduler>(part, spec)](Level& level) {
      return make_plugged_in(level, own);
    };
    return choice;
  }
  choice.queues = make_easy;
  choice.online = plugged<plugin::Policy>(part, spec);
  if (part.kind != plugin::Kind::kPolicy) {
    choice.seat = part.kind == plugin::Kind::kMasterPolicy ? Seat::kMasterOnly : Seat::kOverHosts;
  }
  return choice;
}

}  // namespace

std::vector<SpecSchema> scheduler_schemas(const Scenario& scenario) {
  std::vector<SpecSchema> built_in(kBuiltInSchedulers.size());
  std::ranges::transform(kBuiltInSchedulers, built_in.begin(), &BuiltInScheduler::schema);
  return plugin_of(scenario).schemas("scheduler", built_in);
}

std::string default_scheduler(const Scenario& scenario, bool is_map_reduce,
                              bool has_slurm_platform) {
  if (const auto own = plugin_of(scenario).schemas("scheduler", {}); !own.empty()) {
    return std::string(own.front().name);
  }
  if (has_slurm_platform && !is_map_reduce) {
    return "slurm";
  }
  const char* for_workflow = is_map_reduce ? "pull" : "heft";
  return scenario.workload.empty() ? for_workflow : "easy";
}

SchedulerChoice scheduler_named(std::string_view text, const Scenario& scenario) {
  const std::vector<SpecSchema> schemas = scheduler_schemas(scenario);
  const std::string_view name = text.substr(0, text.find(':'));
  if (name.find(',') != std::string_view::npos) {
    throw InputError("give one scheduler; to rank several, use 'echelon compare --schedulers'");
  }
  const SpecSchema& schema = find_named(schemas, "scheduler", name);
  const PluginPart* own = plugin_of(scenario).find("scheduler", text);
  SchedulerChoice choice = own != nullptr
                               ? plugged_choice(*own, text)
                               : built_in_scheduler(schema.name)->choice(Spec(text, schema));
  choice.name = schema.name;
  return choice;
}

std::vector<std::string> all_schedulers(const Scenario& scenario) {
  const auto wanted = scenario.workload.empty() ? BuiltInScheduler::Suits::kWorkflows
                                                : BuiltInScheduler::Suits::kRigidJobs;
  std::vector<std::string> names;
  for (const SpecSchema& schema : scheduler_schemas(scenario)) {
    const bool is_own = plugin_of(scenario).find("scheduler", schema.name) != nullptr;
    if (is_own || built_in_scheduler(schema.name)->suits == wanted) {
      names.emplace_back(schema.name);
    }
  }
  return names;
}

std::optional<std::size_t> reservation_depth(std::string_view scheduler) {
  return scheduler.substr(0, scheduler.find(':')) == kConservativeSchema.name
             ? std::optional(depth_of(Spec(scheduler, kConservativeSchema)))
             : std::nullopt;
}

}  // namespace echelon
