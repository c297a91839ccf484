#include "config/settings.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "config/log_view.hpp"
#include "config/logged_outages.hpp"
#include "config/platform_file.hpp"
#include "config/rule_specs.hpp"
#include "config/scenario_keys.hpp"
#include "config/schedulers.hpp"
#include "config/site_setup.hpp"
#include "config/storage_spec.hpp"
#include "formats/ldap/access.hpp"
#include "generate/job_mixes.hpp"
#include "generate/shapes/shapes.hpp"
#include "io/input_guard.hpp"
#include "io/numbers.hpp"

namespace echelon {
namespace {

Scenario with_defaults(Scenario scenario, const WorkflowPlan& plan, bool has_slurm_platform) {
  if (has_slurm_platform && scenario.mode == Scenario().mode && !origin_of(scenario, "mode")) {
    scenario.mode = "flat";
  }
  if (scenario.scheduler.empty()) {
    scenario.scheduler = default_scheduler(scenario, plan.are_all_map_reduce(), has_slurm_platform);
  }
  return scenario;
}

std::vector<Mode> find_modes(const std::vector<std::string>& names) {
  if (names.empty()) {
    throw InputError("the list of modes is empty");
  }
  std::vector<Mode> modes;
  for (const std::string& name : names) {
    modes.push_back(find_named(kModes, "mode", name));
    if (std::ranges::count(names, name) > 1) {
      throw InputError(fmt::format("the mode {} is listed twice", name));
    }
  }
  return modes;
}

void parse_warmup(Settings& settings) {
  const std::string& text = settings.scenario.warmup;
  if (text.ends_with('%')) {
    settings.warmup_share =
        SpecValue("", "the percentage", text.substr(0, text.size() - 1)).number(0, 99) / 100;
  } else if (!text.empty()) {
    settings.warmup_time = SpecValue("", "the warm-up", text).time();
  }
}

void parse_resample(Settings& settings) {
  constexpr Seconds kLongest{100.0 * 365 * 86'400};
  const std::string& given = settings.scenario.resample;
  const std::string text = given.substr(0, given.find(','));
  if (text.size() < given.size()) {
    constexpr auto kOptions = std::to_array<SpecParameter>({{"by", "user", ""}});
    const Spec options("resample:" + given.substr(text.size() + 1), {"resample", "", kOptions});
    settings.resamples_whole_weeks = options["by"].is_second_of("user", "week");
  }
  if (given.empty() || text == "same") {
    return;
  }
  settings.resampled_length = parse_time(text);
  // A bare 4 is more likely meant as weeks than as seconds.
  if (settings.resampled_length < Seconds(3600) || settings.resampled_length > kLongest) {
    SpecValue("", "the length", text).reject("same, or a time from 1h to 100 years such as 30d");
  }
}

void parse_grow(Settings& settings) {
  settings.growth = parse_growth(settings.scenario.grow);
  if (!settings.growth.empty() && !settings.has_job_stream()) {
    throw InputError("this makes more of a stream of jobs, so it needs --workload or --arrivals");
  }
}

void parse_workload(Settings& settings) {
  const std::string& text = settings.scenario.workload;
  if (const std::optional<std::string_view> name = spec_name(text)) {
    if (std::ranges::count(shapes(), *name, &Shape::name) > 0) {
      throw InputError(in_quotes(*name) + " generates a workflow; pass it with --workflow");
    }
    std::vector<SpecSchema> generators(mix_schemas().begin(), mix_schemas().end());
    generators.push_back(arrivals_schema());
    find_named(generators, "workload", *name);
    if (!JobMix::parse(text, 1)) {
      settings.generator = ArrivalSpec::parse(text);
    }
  }
}

void check_slurm_keys(const Settings& settings) {
  const Scenario& scenario = settings.scenario;
  if (!settings.has_slurm_platform && !(scenario.add_nodes + scenario.remove_nodes).empty()) {
    throw InputError(
        "--add-nodes and --remove-nodes change a platform from Slurm's own files; a spec takes "
        "hosts={n}");
  }
  if (settings.has_node_limits == false &&
      (settings.rules.scheduler.name == "slurm" || has_site_keys(scenario)) &&
      settings.rules.scheduler.site_queues) {
    throw InputError(
        "Slurm's rules hold jobs to their nodes, so they do not go with --node-limits loose; "
        "--scheduler easy then counts only cores");
  }
}

// A program may have read or named them before the guard began.
void guard_named_files(const Scenario& scenario) {
  InputGuard::note_input(scenario.file);
  InputGuard::note_input(scenario.plugin);
  for (const ScenarioKey& key : scenario_keys()) {
    if (key.may_be_path) {
      InputGuard::note_input(scenario.*key.text);
    }
  }
}

}  // namespace

Settings::Settings(Scenario given)
    : plan(given),
      has_slurm_platform(
          concerning(given, "platform", [&] { return is_slurm_platform(given.platform); })),
      scenario(with_defaults(std::move(given), plan, has_slurm_platform)),
      mode(with_choices(
          concerning(scenario, "mode", [&] { return find_named(kModes, "mode", scenario.mode); }),
          scenario)),
      modes(concerning(scenario, "modes", [&] { return find_modes(scenario.modes); })),
      transfer(concerning(scenario, "transfer",
                          [&] { return TransferModel::parse(scenario.transfer); })),
      reference_speed(concerning(
          scenario, "reference_speed",
          [&] { return SpecValue("", "the reference speed", scenario.reference_speed).speed(); })),
      rules(rules_of(scenario, mode, reference_speed)),
      dynamics(
          concerning(scenario, "dynamics", [&] { return Dynamics::parse(scenario.dynamics); })),
      log_view(echelon::log_view(scenario)) {
  guard_named_files(scenario);
  for (Mode& compared : modes) {
    compared = with_choices(compared, scenario);
  }
  if (dynamics.loses_submasters() && !rules.adopts) {
    concerning(scenario, "recovery",
               [] { throw InputError("a submaster that never restarts needs adopt=yes"); });
  }
  storage = concerning(scenario, "storage", [&] { return storage_of(scenario.storage); });
  if (!scenario.system.empty()) {
    system = concerning(scenario, "system", [&] { return load_system(scenario.system); });
    overheads = system->overheads;
    storage = scenario.storage.empty() ? system->storage() : storage;
    if (storage.kind == StorageModel::Kind::kShared && storage.rates == DeviceRates() &&
        storage.disk.empty()) {
      storage.rates.total = system->bandwidth;
    }
  }
  has_node_limits =
      concerning(scenario, "node_limits", [&] { return node_limits_of(scenario.node_limits); });
  concerning(scenario, "warmup", [&] { parse_warmup(*this); });

  concerning(scenario, "workload", [&] { parse_workload(*this); });
  if (!(scenario.window + scenario.speedup + scenario.timezone).empty() &&
      (scenario.workload.empty() || spec_name(scenario.workload))) {
    throw InputError("window, speedup and timezone apply to a log, and --workload names none");
  }
  concerning(scenario, "resample", [&] { parse_resample(*this); });
  stall_rule_of(scenario);
  if (!(scenario.resample + scenario.outages).empty() &&
      (scenario.workload.empty() || spec_name(scenario.workload))) {
    throw InputError("resample and outages apply to a log, and --workload names none");
  }
  // A URL with a password in it must be refused before anything logs it.
  if (ldap::is_url(scenario.platform)) {
    concerning(scenario, "platform", [&] { return ldap::Access(scenario.platform); });
  }
  if (scenario.platform.empty()) {
    throw InputError("no platform is given; try --platform clusters:count=5,hosts=64");
  }
  check_slurm_keys(*this);
  if (plan.workflows.empty() && (!scenario.arrivals.empty() || scenario.workload.empty())) {
    throw InputError(
        !scenario.arrivals.empty()
            ? "--arrivals submits a workflow, and none is given; for rigid jobs, use --workload"
            : "no workflow is given; try --workflow epigenomics:tasks=1000, or --workload for "
              "rigid jobs");
  }
  concerning(scenario, "grow", [&] { parse_grow(*this); });
  if (scenario.replications == 0 || scenario.max_depth == 0) {
    throw InputError("replications and max_depth must be at least 1");
  }
}

bool Settings::is_random() const {
  const std::optional<JobMix> mix = JobMix::parse(scenario.workload, 1);
  return plan.is_random() || generator || resamples() || (mix && mix->is_shuffled()) ||
         dynamics.is_random() || rules.scheduler.is_random || rules.has_plugins();
}

}  // namespace echelon
