#include "config/rule_specs.hpp"

#include <array>

#include <fmt/core.h>

#include "config/plugins.hpp"
#include "config/scenario_keys.hpp"
#include "config/schedulers.hpp"
#include "policy/plugged/plugged_speculator.hpp"

namespace echelon {
namespace {

constexpr SpecParameter kAfterTaskAge{"after", "60", "seconds that a task must have run"};
constexpr auto kHadoopParameters = std::to_array<SpecParameter>(
    {{"gap", "0.2", "how far its progress must lag the mean of its kind"}, kAfterTaskAge});
constexpr auto kLateParameters = std::to_array<SpecParameter>(
    {{"slow_task", "0.25", "a task is slow below this quantile of rates"},
     {"slow_host", "0.25", "a host is slow below this quantile of work done"},
     {"cap", "0.1", "most backups at once, as a share of the slots"},
     kAfterTaskAge});
constexpr auto kLearnedParameters = std::to_array<SpecParameter>(
    {{"slow_task", "0.25", "a task is slow this far below the mean rate of its kind"},
     {"slow_host", "0.2", "a host is slow this far below the mean over hosts"},
     {"cap", "0.2", "most backups at once, as a share of the slots"},
     {"test_share", "0.05",
      "share of the tasks of a kind that must end before their weights are used"},
     {"after", "60", "seconds that the job must have run"}});
constexpr auto kSpeculatorSchemas = std::to_array<SpecSchema>(
    {{"none", "no backups", {}},
     {"hadoop", "backs up tasks whose progress lags (Hadoop 0.20)", kHadoopParameters},
     {"late", "backs up the slow tasks that should end last (Zaharia et al., 2008)",
      kLateParameters},
     {"late-learned", "the same with measured phase weights (Li, 2012)", kLearnedParameters}});

// The costs are a calibration; see docs/information.md.
constexpr SpecParameter kDispatchCost{"dispatch", "5",
                                      "seconds of the scheduler for each task that it hands over"};
constexpr auto kPollingParameters = std::to_array<SpecParameter>(
    {{"poll", "1.7", "seconds of the scheduler for each node that it asks"},
     {"job", "0.004", "seconds of the scheduler for each unfinished job, in each round"},
     kDispatchCost});
constexpr auto kDirectoryParameters = std::to_array<SpecParameter>(
    {{"query", "0.5", "seconds of the server for each query"},
     {"update", "0.01", "seconds of the server for each entry written"},
     {"delay", "15.5", "seconds until a written entry shows in answers"},
     {"period", "60", "seconds between reports of load; 0 reports each change"},
     kDispatchCost});
constexpr auto kInformationSchemas = std::to_array<SpecSchema>(
    {{"perfect", "reports take no time", {}},
     {"polling", "a scheduler asks each of its nodes at each scheduling event", kPollingParameters},
     {"directory", "nodes report to a server, which answers in one query (Zeng, 2008)",
      kDirectoryParameters}});

constexpr auto kRefreshParameters = std::to_array<SpecParameter>(
    {{"period", "", "seconds between refreshes"},
     {"change", "", "also refresh when a cluster's summed speed changes by this share"}});
constexpr SpecSchema kRefreshSchema{
    "refresh", "submasters report changed speeds, and tasks that have not started may move",
    kRefreshParameters};
constexpr auto kRecoveryParameters = std::to_array<SpecParameter>(
    {{"notice", "30", "seconds from a failure until it is noticed"},
     {"failures", "100", "a job is given up when one of its tasks has failed so often"},
     {"adopt", "yes", "an agent does the work of a failed submaster until that restarts"}});
constexpr SpecSchema kRecoverySchema{"recovery", "what happens after a failure",
                                     kRecoveryParameters};

constexpr auto kCostParameters = std::to_array<SpecParameter>(
    {{"preset", "",
      "dask, falkon or work-queue: sets decide to the time that this system needs for a task"},
     {"decide", "0", "seconds for each assignment that an agent makes"},
     {"message", "0", "seconds for each message that it sends or receives"},
     {"task", "0", "seconds for each task that such a message names"},
     {"memory", "", "the most that one agent may hold (default: no limit)"},
     {"batch", "1", "up to this many messages to one receiver may be sent as one"}});
struct CostPreset {
  std::string_view name;
  Seconds decide;
};
// docs/control.md has the sources.
constexpr auto kCostPresets = std::to_array<CostPreset>(
    {{"dask", Seconds(1e-3)}, {"falkon", Seconds(1.0 / 487)}, {"work-queue", Seconds(470e-6)}});
constexpr auto kControlSchemas = std::to_array<SpecSchema>(
    {{"free", "deciding and messages take no time", {}},
     {"costs", "an agent does one thing at a time, and messages take their routes' latency",
      kCostParameters}});
// These two are in the order of their enums.
constexpr auto kPlacementSchemas = std::to_array<SpecSchema>(
    {{"least-load",
      "the core with the least unfinished work for its speed, counting the new task",
      {}},
     {"earliest-finish",
      "the core where the task finishes first, allowing for idle gaps and data transfers",
      {}}});
constexpr auto kExecutionSchemas = std::to_array<SpecSchema>(
    {{"planned", "a core takes its tasks in the planned order", {}},
     {"greedy", "a free core takes the ready task that comes first in the plan", {}}});

constexpr auto kBidParameters = std::to_array<SpecParameter>(
    {{"tasks", "32", "most tasks in one call for bids; 1 asks every cluster about each task"}});
constexpr auto kSummarySchemas = std::to_array<SpecSchema>(
    {{"windows", "the times at which a few of a cluster's cores are free, and their speeds", {}},
     {"bids",
      "each cluster also says when it could finish each of the next tasks, and cpop's critical "
      "path",
      kBidParameters}});

constexpr auto kPrioritySchemas = std::to_array<SpecSchema>(
    {{"none", "queues are ordered by arrival, or as slurm.conf says", {}}});

struct NamedSpec {
  std::string_view name;
  Spec spec;
};

NamedSpec parse_named(std::string_view text, std::span<const SpecSchema> schemas,
                      std::string_view kind) {
  const SpecSchema& schema = find_named(schemas, kind, text.substr(0, text.find(':')));
  return {schema.name, Spec(text, schema)};
}

template <auto kMake, class Settings>
MakeSpeculator built_in_speculator(const Settings& settings) {
  return [settings](const Descriptions*, IdRange<HostId>) { return kMake(settings); };
}

void set_speculator(const Scenario& scenario, Rules& rules) {
  if (const PluginPart* own = plugin_of(scenario).find("speculation", scenario.speculation)) {
    rules.plugged_speculator = own->title();
    rules.speculator = [made = plugged<plugin::Speculator>(*own, scenario.speculation)](
                           const Descriptions* descriptions, IdRange<HostId> hosts) {
      return make_plugged_speculator(made, *descriptions, hosts);
    };
    return;
  }
  const auto [name, spec] =
      parse_named(scenario.speculation, speculator_schemas(scenario), "speculation policy");
  const auto share = [&given = spec](std::string_view key) { return given[key].number(0, 1); };
  if (name == "hadoop") {
    rules.speculator =
        built_in_speculator<make_hadoop>(HadoopSettings{share("gap"), spec["after"].time()});
  } else if (name == "late") {
    rules.speculator = built_in_speculator<make_late>(
        LateSettings{share("slow_task"), share("slow_host"), share("cap"), spec["after"].time()});
  } else if (name == "late-learned") {
    rules.speculator = built_in_speculator<make_learned_late>(
        LearnedLateSettings{share("slow_task"), share("slow_host"), share("cap"),
                            share("test_share"), spec["after"].time()});
  }
}

Plugged<plugin::Priority> priority_of(const Scenario& scenario) {
  const std::string_view text = scenario.priority;
  if (const PluginPart* own = plugin_of(scenario).find("priority", text)) {
    return plugged<plugin::Priority>(*own, text);
  }
  if (!text.empty() && text != "none" && scenario.plugin.empty()) {
    throw InputError("a priority comes from a plugin; pass that with --plugin");
  }
  parse_named(text.empty() ? "none" : text, priority_schemas(scenario), "priority");
  return {};
}

InformationCosts information_of(std::string_view text) {
  const auto [name, spec] = parse_named(text, kInformationSchemas, "information service");
  InformationCosts costs;
  if (name == "polling") {
    costs.kind = InformationCosts::Kind::kPolling;
    costs.dispatch = spec["dispatch"].time();
    costs.poll = spec["poll"].time();
    costs.poll_job = spec["job"].time();
  } else if (name == "directory") {
    costs = {InformationCosts::Kind::kDirectory,
             spec["dispatch"].time(),
             Seconds(),
             Seconds(),
             spec["query"].time(),
             spec["update"].time(),
             spec["delay"].time(),
             spec["period"].time() == Seconds() ? Seconds() : spec["period"].period()};
  }
  return costs;
}

std::optional<ControlCosts> control_of(std::string_view text) {
  if (text.find('=') < text.find(':')) {
    throw InputError("prices follow the word costs, as in costs:decide=1ms,message=100us");
  }
  const auto [name, spec] = parse_named(text.empty() ? "free" : text, kControlSchemas, "control");
  if (name == "free") {
    return std::nullopt;
  }
  const Seconds preset = spec.has("preset")
                             ? find_named(kCostPresets, "preset", spec["preset"].text()).decide
                             : Seconds();
  return ControlCosts{spec.has("decide") ? spec["decide"].time() : preset, spec["message"].time(),
                      spec["task"].time(),
                      spec.has("memory") ? spec["memory"].size() : Bytes::infinite(),
                      spec["batch"].count(1, 1'000'000'000)};
}

template <class Choice>
Choice choice_of(std::string_view text, std::span<const SpecSchema> schemas, std::string_view kind,
                 Choice otherwise) {
  return text.empty() ? otherwise
                      : static_cast<Choice>(&find_named(schemas, kind, text) - schemas.data());
}

void set_summary(const Scenario& scenario, Rules& rules) {
  const std::string_view text = scenario.summary;
  if (const PluginPart* own = plugin_of(scenario).find("summary", text)) {
    rules.summary = plugged<plugin::Summary>(*own, text);
    return;
  }
  const auto [name, spec] = text.empty() ? parse_named("windows", kSummarySchemas, "summary")
                                         : parse_named(text, summary_schemas(scenario), "summary");
  rules.lots = name == "bids" ? spec["tasks"].count(1, 256) : 0;
}

Refresh refresh_of(const std::string& text) {
  const Spec spec("refresh:" + (text == "none" ? "" : text), kRefreshSchema);
  return {spec.has("period") ? std::optional(spec["period"].period()) : std::nullopt,
          spec.has("change") ? std::optional(spec["change"].number(0, 1)) : std::nullopt};
}

}  // namespace

std::vector<SpecSchema> speculator_schemas(const Scenario& scenario) {
  return plugin_of(scenario).schemas("speculation", kSpeculatorSchemas);
}
std::vector<SpecSchema> summary_schemas(const Scenario& scenario) {
  return plugin_of(scenario).schemas("summary", kSummarySchemas);
}
std::vector<SpecSchema> priority_schemas(const Scenario& scenario) {
  return plugin_of(scenario).schemas("priority", kPrioritySchemas);
}
std::span<const SpecSchema> information_schemas() {
  return kInformationSchemas;
}
std::span<const SpecSchema> control_schemas() {
  return kControlSchemas;
}
std::span<const SpecSchema> placement_schemas() {
  return kPlacementSchemas;
}
std::span<const SpecSchema> execution_schemas() {
  return kExecutionSchemas;
}
const SpecSchema& refresh_schema() {
  return kRefreshSchema;
}
const SpecSchema& recovery_schema() {
  return kRecoverySchema;
}

Mode with_choices(Mode mode, const Scenario& scenario) {
  mode.placement = concerning(scenario, "placement", [&] {
    return choice_of(scenario.placement, kPlacementSchemas, "placement", mode.placement);
  });
  mode.execution = concerning(scenario, "execution", [&] {
    return choice_of(scenario.execution, kExecutionSchemas, "execution", mode.execution);
  });
  return mode;
}

Rules rules_of(const Scenario& scenario, const Mode& mode, Speed nominal_speed) {
  // A fault of the plugin must not be laid at the door of --scheduler.
  scheduler_schemas(scenario);
  Rules rules{mode,
              concerning(scenario, "scheduler",
                         [&] { return scheduler_named(scenario.scheduler, scenario); }),
              nominal_speed};
  concerning(scenario, "speculation", [&] { set_speculator(scenario, rules); });
  rules.priority = concerning(scenario, "priority", [&] { return priority_of(scenario); });
  rules.information =
      concerning(scenario, "information", [&] { return information_of(scenario.information); });
  rules.control = concerning(scenario, "control", [&] { return control_of(scenario.control); });
  rules.refresh = concerning(scenario, "refresh", [&] { return refresh_of(scenario.refresh); });
  concerning(scenario, "summary", [&] { set_summary(scenario, rules); });
  rules.heartbeat = concerning(scenario, "heartbeat", [&] {
    return SpecValue("", "the heartbeat", scenario.heartbeat).period();
  });
  concerning(scenario, "recovery", [&] {
    const Spec spec("recovery:" + scenario.recovery, kRecoverySchema);
    rules.notice = spec["notice"].time();
    rules.adopts = spec["adopt"].is_second_of("no", "yes");
    rules.most_failures = spec["failures"].count(1, 250);
  });
  return rules;
}

void check_plugged_parts(const Rules& rules) {
  const SchedulerChoice& scheduler = rules.scheduler;
  if (scheduler.online && scheduler.seat != Seat::kOverHosts && rules.mode.delegates()) {
    throw InputError(fmt::format(
        "{} decides at the master, but in {} the master hands out groups by a rule of its own; "
        "take --mode hierarchical, or derive from QueuePolicy",
        scheduler.online.title, rules.mode.name));
  }
  if (rules.priority && scheduler.plans) {
    throw InputError(fmt::format(
        "{} orders queues, but the scheduler {} makes a plan in an order of its own; take a queue "
        "policy such as --scheduler easy",
        rules.priority.title, in_quotes(scheduler.name)));
  }
  if (rules.summary && scheduler.plans && rules.mode.has_windows()) {
    throw InputError(fmt::format(
        "{} gives a cluster's speed, but plans in {} go by free windows; take --mode hierarchical",
        rules.summary.title, rules.mode.name));
  }
}

}  // namespace echelon
