#include "echelon/experiment/scenario.hpp"

#include <array>
#include <limits>

#include "config/scenario_keys.hpp"
#include "io/input_guard.hpp"
#include "io/numbers.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::size_t kMostReplications = 1'000'000;

void set_modes(Scenario& scenario, std::string_view text) {
  const std::vector<std::string_view> names = split(text, ',');
  scenario.modes.assign(names.begin(), names.end());
}

void set_max_depth(Scenario& scenario, std::string_view text) {
  scenario.max_depth = SpecValue("", "the depth", text).count(1, 1000);
}

void set_seed(Scenario& scenario, std::string_view text) {
  scenario.seed =
      SpecValue("", "the seed", text).count(0, std::numeric_limits<std::uint64_t>::max());
}

void set_replications(Scenario& scenario, std::string_view text) {
  scenario.replications =
      SpecValue("", "the number of replications", text).count(1, kMostReplications);
}

/// What an outside program means by an origin that it gives as text.
Origin stated_origin(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon != std::string_view::npos && colon + 1 < text.size() &&
      text.find_first_not_of("0123456789", colon + 1) == std::string_view::npos) {
    return Origin::file(std::string(text.substr(0, colon)),
                        parse_count(text.substr(colon + 1)).value_or(0));
  }
  return {text.starts_with("--") ? Origin::Kind::kFlag : Origin::Kind::kProgram, std::string(text)};
}

constexpr auto kKeys = std::to_array<ScenarioKey>({
    {"platform", "FILE|SPEC",
     "SimGrid XML, slurm.conf, the output of sinfo -N or scontrol show nodes, "
     "clusters:count=5,hosts=64,speed=1Gf, or ldap://HOST/BASE-DN",
     &Scenario::platform, true},
    {"workflow", "FILE|SPEC",
     "DAX, WfFormat, Pegasus YAML, DOT, Mermaid or STG, or a generator such as "
     "epigenomics:tasks=1000; repeat it for several, as a.dax,weight=3",
     &Scenario::workflow, true, nullptr, true},
    {"default_runtime", "TIME",
     "The run time of tasks for which the workflow gives none: 60 (seconds), or 5m",
     &Scenario::default_runtime},
    {"runtimes", "FILE",
     "The tasks' run times, cores and memory: a table with a row per task, a Nextflow trace, or a "
     "folder of Snakemake's benchmarks",
     &Scenario::runtimes, true},
    {"costs", "FILE.csv",
     "A table of each task's run time in seconds: a row per task, a column per host or cluster",
     &Scenario::costs, true},
    {"arrivals", "FILE|SPEC",
     "When workflows are submitted: poisson:jobs=200,rate=10/d, every:jobs=200,gap=8h,batch=96, "
     "genseq:jobs=200,load=0.01, or a table of times and workflows",
     &Scenario::arrivals},
    {"workload", "LOG|SPEC",
     "Batch (rigid) jobs: a log, such as sacct's or SWF, or a generator such as "
     "genseq:jobs=100000,utilization=0.7",
     &Scenario::workload, true},
    {"window", "FROM..TO", "Use a part of the log: 7d..14d, or 2024-03-01..2024-04-01",
     &Scenario::window},
    {"speedup", "FACTOR", "Divide the gaps between the log's jobs: 2 doubles its load",
     &Scenario::speedup},
    {"timezone", "ZONE", "The log's time zone, if it names none: Europe/Stockholm",
     &Scenario::timezone},
    {"resample", "LENGTH",
     "Simulate a random log of this length, made of each user's logged weeks: 30d, or 'same' for "
     "the log's own length; with 30d,by=week all users repeat the same week",
     &Scenario::resample},
    {"grow", "[CLASS:]FACTOR",
     "Multiply the work by a factor: 1.2 for all jobs, or account=genomics:1.5 for some; "
     "repeatable",
     &Scenario::grow, false, nullptr, true},
    {"outages", "RULE",
     "Start no jobs while the log shows that the real machine started none: log, or log-fifo for a "
     "machine that served jobs in order of arrival",
     &Scenario::outages},
    {"associations", "FILE",
     "Slurm's accounts, shares and limits, as printed by 'sacctmgr -P show assoc tree'",
     &Scenario::associations, true},
    {"qos", "FILE", "Slurm's qualities of service, as printed by 'sacctmgr -P show qos'",
     &Scenario::qos, true},
    {"usage", "FILE", "The past usage with which fair share starts, as printed by 'sshare -a -P'",
     &Scenario::usage, true},
    {"reservations", "FILE",
     "Reservations and outages: a table of Start, End and Nodes, or scontrol show reservations",
     &Scenario::reservations, true},
    {"add_nodes", "NODE:COUNT",
     "Add copies of a node to a Slurm cluster: std1:4 adds four nodes like std1; repeatable",
     &Scenario::add_nodes, false, nullptr, true},
    {"remove_nodes", "NODE:COUNT|LIST",
     "Remove nodes from a Slurm cluster: std1:2 for two like std1, or std[4-5] by name; repeatable",
     &Scenario::remove_nodes, false, nullptr, true},
    {"slurm_set", "LINE",
     "A line of slurm.conf that overrides the file: PriorityWeightAge=1000; repeatable",
     &Scenario::slurm_set, false, nullptr, true},
    {"account_set", "LINE",
     "Change the shares or limits of a Slurm account: 'account=lab Fairshare=50 GrpTRES=cpu=512'; "
     "repeatable",
     &Scenario::account_set, false, nullptr, true},
    {"submit_as", "KEY=VALUE,...",
     "The Slurm user and account that submit the workflows: "
     "user=ann,account=lab,partition=batch,qos=normal",
     &Scenario::submit_as},
    {"warmup", "TIME|SHARE", "Leave the first jobs out of waits and utilization: 2d, or 10%",
     &Scenario::warmup},
    {"mode", "MODE",
     "What the master knows and decides: flat, hierarchical (default), hierarchical-eft, "
     "delegated, sum-only or no-slave-info; see 'echelon list'",
     &Scenario::mode},
    {"modes", "MODE,...",
     "The modes to compare (default of compare: flat,hierarchical,no-slave-info)", nullptr, false,
     set_modes},
    {"scheduler", "NAME",
     "heft (default), cpop, peft, min-min and more; easy for rigid jobs, slurm for a Slurm "
     "cluster, pull for MapReduce; see 'echelon list'",
     &Scenario::scheduler},
    {"plugin", "FILE", "Load your own policies from a compiled library or a Python file",
     &Scenario::plugin, true},
    {"priority", "NAME", "Order queues by a priority from --plugin (default: the scheduler's own)",
     &Scenario::priority},
    {"transfer", "MODEL",
     "How long data takes between hosts: fixed:SECONDS, routes (default), contention or "
     "contention:flows=N",
     &Scenario::transfer},
    {"storage", "MODEL",
     "Where files are: none (default), shared:bandwidth=1GBps, master or local; see 'echelon list'",
     &Scenario::storage},
    {"system", "FILE", "The overheads of a real installation, from 'echelon calibrate'",
     &Scenario::system, true},
    {"node_limits", "RULE",
     "strict: a task's threads, memory and GPUs must fit one host; loose: only cores count; auto "
     "(default): strict if the platform states memory or GPUs",
     &Scenario::node_limits},
    {"reference_speed", "SPEED", "The speed at which the workflow's run times hold (default: 1Gf)",
     &Scenario::reference_speed},
    {"dynamics", "SPEC;...",
     "What happens to hosts: slow:share=0.1, failures:mtbf=7d and more; see 'echelon list'",
     &Scenario::dynamics},
    {"recovery", "KEY=VALUE,...",
     "The seconds until a failure is noticed, and how often a task may fail (default: "
     "notice=30,failures=100)",
     &Scenario::recovery},
    {"refresh", "KEY=VALUE,...",
     "When submasters report changed speeds, so that waiting tasks can move: period=60,change=0.2 "
     "(default: never)",
     &Scenario::refresh},
    {"speculation", "POLICY",
     "Start backups of slow tasks: none (default), hadoop, late or late-learned",
     &Scenario::speculation},
    {"heartbeat", "TIME", "The time between a slave's reports of progress (default: 3 seconds)",
     &Scenario::heartbeat},
    {"information", "SERVICE",
     "How schedulers learn the state of hosts: perfect (default), polling or directory",
     &Scenario::information},
    {"control", "COSTS",
     "The time that the master and submasters need to decide and to communicate: free (default), "
     "or costs:decide=1ms,message=100us,task=10us,memory=64MB",
     &Scenario::control},
    {"placement", "RULE",
     "How a plan picks a core: least-load or earliest-finish (default: the mode's)",
     &Scenario::placement},
    {"execution", "ORDER",
     "planned (default): a core keeps to the plan; greedy: a free core takes ready work",
     &Scenario::execution},
    {"summary", "KIND",
     "What the master of hierarchical-eft learns of a cluster: windows (default), or bids, which "
     "suit --costs and cpop better",
     &Scenario::summary},
    {"price", "PRICE",
     "The price of a host for an hour, if the platform gives none; 0.1/0.4 gives one for each "
     "cluster",
     &Scenario::price},
    {"watts", "IDLE:BUSY",
     "The power that a host draws, if the platform gives none; 95:200/60:150 gives a pair for each "
     "cluster",
     &Scenario::watts},
    {"max_depth", "N",
     "The most levels of submasters; with 1, every cluster is directly below the master", nullptr,
     false, set_max_depth},
    {"seed", "N", "The seed of the random numbers (default: 1)", nullptr, false, set_seed},
    {"replications", "N",
     "How often to repeat each simulation, each time with the next seed (default: 1)", nullptr,
     false, set_replications},
});

}  // namespace

std::span<const ScenarioKey> scenario_keys() {
  return kKeys;
}

void apply_setting(Scenario& scenario, const Setting& setting) {
  scenario.origins[setting.key] = setting.origin.text();
  scenario.typed_origins[setting.key] = setting.origin;
  pointing_to(setting.origin, [&] {
    const ScenarioKey& known = find_named(kKeys, "key", setting.key);
    if (known.text != nullptr) {
      scenario.*known.text = setting.text;
    } else {
      known.set(scenario, setting.text);
    }
  });
  // The file is an input even if the command turns out to have no use for it.
  if (find_named(kKeys, "key", setting.key).may_be_path) {
    InputGuard::note_input(setting.text);
  }
}

void set_value(Scenario& scenario, std::string_view key, std::string_view text,
               std::string_view origin) {
  apply_setting(scenario, {std::string(key), std::string(text), stated_origin(origin)});
}

std::optional<Origin> origin_of(const Scenario& scenario, std::string_view key) {
  // Programs may edit `origins`, and know nothing of the types.
  const auto stated = scenario.origins.find(key);
  if (stated == scenario.origins.end()) {
    return std::nullopt;
  }
  const auto typed = scenario.typed_origins.find(key);
  return typed != scenario.typed_origins.end() && typed->second.text() == stated->second
             ? typed->second
             : stated_origin(stated->second);
}

}  // namespace echelon
