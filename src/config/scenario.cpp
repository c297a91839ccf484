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
    {"default_runtime", "TIME", "For the workflow's tasks that have no run time: 60, or 5m",
     &Scenario::default_runtime},
    {"runtimes", "FILE",
     "Run times and needs: a table by task, a Nextflow trace, or a folder of Snakemake's "
     "benchmarks",
     &Scenario::runtimes, true},
    {"costs", "FILE.csv", "Seconds on each host: a row per task, a column per host or cluster",
     &Scenario::costs, true},
    {"arrivals", "FILE|SPEC",
     "When workflows are submitted: poisson:jobs=200,rate=10/d, every:jobs=200,gap=8h,batch=96, "
     "genseq:jobs=200,load=0.01, or a table of times and workflows",
     &Scenario::arrivals},
    {"workload", "LOG|SPEC",
     "Rigid jobs: a log, such as sacct's or SWF, or genseq:jobs=100000,utilization=0.7",
     &Scenario::workload, true},
    {"window", "FROM..TO", "Use a part of the log: 7d..14d, or 2024-03-01..2024-04-01",
     &Scenario::window},
    {"speedup", "FACTOR", "Divide the gaps between the log's jobs: 2 doubles its load",
     &Scenario::speedup},
    {"timezone", "ZONE", "The log's time zone, if it names none: Europe/Stockholm",
     &Scenario::timezone},
    {"resample", "LENGTH",
     "Draw a log like this one, by user and week: 30d, or same for the log's own length; "
     "30d,by=week keeps users together",
     &Scenario::resample},
    {"grow", "[CLASS:]FACTOR",
     "More work like that of a class, or of all jobs: account=genomics:1.5, or 1.2; repeatable",
     &Scenario::grow, false, nullptr, true},
    {"outages", "RULE",
     "Stop the platform when the real one stalled: log, or log-fifo if it went by order of arrival",
     &Scenario::outages},
    {"associations", "FILE", "Slurm's accounts, shares and limits: sacctmgr -P show assoc tree",
     &Scenario::associations, true},
    {"qos", "FILE", "Slurm's QOS: sacctmgr -P show qos", &Scenario::qos, true},
    {"usage", "FILE", "The usage with which fair share starts: sshare -a -P", &Scenario::usage,
     true},
    {"reservations", "FILE",
     "Reservations and outages: a table of Start, End and Nodes, or scontrol show reservations",
     &Scenario::reservations, true},
    {"add_nodes", "NODE:COUNT",
     "More nodes like one of a Slurm cluster, in its partitions: std1:4; repeatable",
     &Scenario::add_nodes, false, nullptr, true},
    {"remove_nodes", "NODE:COUNT|LIST", "Fewer such nodes: std1:2, or std[4-5]; repeatable",
     &Scenario::remove_nodes, false, nullptr, true},
    {"slurm_set", "LINE",
     "A line of slurm.conf that overrides the file: PriorityWeightAge=1000; repeatable",
     &Scenario::slurm_set, false, nullptr, true},
    {"account_set", "LINE",
     "Other shares or limits: 'account=lab Fairshare=50 GrpTRES=cpu=512'; repeatable",
     &Scenario::account_set, false, nullptr, true},
    {"submit_as", "KEY=VALUE,...",
     "Under Slurm's rules, who submits workflows: user=ann,account=lab,partition=batch,qos=normal",
     &Scenario::submit_as},
    {"warmup", "TIME|SHARE", "Leave the first jobs out of waits and utilization: 2d, or 10%",
     &Scenario::warmup},
    {"mode", "MODE",
     "flat, hierarchical (default), hierarchical-eft, delegated, sum-only or no-slave-info",
     &Scenario::mode},
    {"modes", "MODE,...", "The modes to compare (default: flat,hierarchical,no-slave-info)",
     nullptr, false, set_modes},
    {"scheduler", "NAME",
     "heft (default), cpop, peft, min-min and more; easy for rigid jobs, slurm on its clusters, "
     "pull for MapReduce; see "
     "'echelon list'",
     &Scenario::scheduler},
    {"plugin", "FILE", "Load policies of your own: a built library, or a file of Python",
     &Scenario::plugin, true},
    {"priority", "NAME", "Order queues by a priority from --plugin (default: the scheduler's own)",
     &Scenario::priority},
    {"transfer", "MODEL", "fixed:SECONDS, routes (default), contention or contention:flows=N",
     &Scenario::transfer},
    {"storage", "MODEL",
     "Where files are: none (default), shared:bandwidth=1GBps, master or local; see 'echelon list'",
     &Scenario::storage},
    {"system", "FILE", "The overheads of a real installation, from 'echelon calibrate'",
     &Scenario::system, true},
    {"node_limits", "RULE",
     "strict: a task's threads, memory and GPUs must fit one host; loose; or auto (default)",
     &Scenario::node_limits},
    {"reference_speed", "SPEED", "The speed at which the workflow's run times hold (default: 1Gf)",
     &Scenario::reference_speed},
    {"dynamics", "SPEC;...",
     "What happens to hosts: slow:share=0.1, failures:mtbf=7d and more; see 'echelon list'",
     &Scenario::dynamics},
    {"recovery", "KEY=VALUE,...", "What follows a failure (default: notice=30,failures=100)",
     &Scenario::recovery},
    {"refresh", "KEY=VALUE,...",
     "Pass new speeds on and move waiting work: period=60,change=0.2 (default: never)",
     &Scenario::refresh},
    {"speculation", "POLICY", "none (default), hadoop, late or late-learned",
     &Scenario::speculation},
    {"heartbeat", "TIME", "Between reports of progress (default: 3)", &Scenario::heartbeat},
    {"information", "SERVICE", "perfect (default), polling or directory", &Scenario::information},
    {"control", "COSTS",
     "What agents pay: free (default), or costs:decide=1ms,message=100us,task=10us,memory=64MB",
     &Scenario::control},
    {"placement", "RULE",
     "How a plan picks a core: least-load or earliest-finish (default: the mode's)",
     &Scenario::placement},
    {"execution", "ORDER",
     "planned (default): a core keeps to the plan; greedy: a free core takes ready work",
     &Scenario::execution},
    {"summary", "KIND",
     "What hierarchical-eft knows of a cluster: windows (default), or bids, for costs by host and "
     "cpop",
     &Scenario::summary},
    {"price", "PRICE",
     "Per host and hour, where the platform gives none; clusters take 0.1/0.4 in turn",
     &Scenario::price},
    {"watts", "IDLE:BUSY",
     "Per host, where the platform gives none; clusters take 95:200/60:150 in turn",
     &Scenario::watts},
    {"max_depth", "N", "Levels of submasters to keep; 1 hangs every cluster under the master",
     nullptr, false, set_max_depth},
    {"seed", "N", "Seeds generators and arrivals (default: 1)", nullptr, false, set_seed},
    {"replications", "N", "Instances to compare, with seeds from --seed on (default: 1)", nullptr,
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
