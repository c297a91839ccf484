#include "study/sweep/manifest.hpp"

#include <array>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "config/settings.hpp"
#include "echelon/experiment/experiment.hpp"
#include "io/spec.hpp"
#include "study/compare/json_document.hpp"
#include "study/sweep/runner.hpp"

namespace echelon {
namespace {

struct ManifestPart {
  const char* key;
  std::string_view difference;
};

/// The members that make an experiment what it is, with the likeliest cause of a difference first.
constexpr auto kDecisiveParts = std::to_array<ManifestPart>({
    {"vary", "its variables differ"},
    {"precision", "its precision differs"},
    {"replications", "its number of replications differs"},
    {"max_replications", "its limit on replications differs"},
    {"seeds", "its seeds differ"},
    {"inputs_sha256", "its input files differ, or its LDAP inventory does"},
    {"scenarios_sha256", "its scenario differs"},
});

/// What the hash of a scenario held when the folder format began.
constexpr auto kFirstKeys = std::to_array<std::string_view>(
    {"format_version", "version",  "platform",  "workflow",    "arrivals",
     "workload",       "window",   "speedup",   "timezone",    "warmup",
     "mode",           "modes",    "scheduler", "transfer",    "reference_speed",
     "dynamics",       "recovery", "refresh",   "speculation", "heartbeat",
     "information",    "price",    "watts",     "max_depth",   "seed"});

constexpr auto kListedOptions =
    std::to_array<const char*>({"precision", "baseline", "goals", "show"});
/// A manifest has these only where they are given.
constexpr auto kRareOptions =
    std::to_array<const char*>({"map", "rivals", "minimize", "tie", "planned"});

std::string as_text(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// With each file's hash in place of its path, which may differ from machine to machine.
Json essence_of(const Scenario& scenario, const std::vector<Setting>& settings,
                const Inputs& inputs) {
  const Json all = scenario_json(scenario);
  Json json;
  for (const auto& [key, value] : all.items()) {
    // Younger keys count only where they are set, whatever their defaults are.
    if (std::ranges::count(kFirstKeys, key) > 0 || (!value.is_null() && origin_of(scenario, key))) {
      json[key] = value;
    }
  }
  json.erase("replications");
  // Hashes name that release for good, so that later ones can go on with its folders.
  json["version"] = kFirstRelease;
  for (Setting setting : settings) {
    const std::vector<std::string> paths = inputs_named_by(setting);
    std::size_t place = std::string::npos;
    for (const std::string& path : std::views::reverse(paths)) {
      place = setting.text.rfind(path, place);
      json[setting.key] = setting.text.replace(place, path.size(), inputs.files().at(path).sha256);
      place -= place > 0 ? 1 : 0;
    }
  }
  for (const std::string& path : workflows_of_table(scenario)) {
    json["tabled_workflows"].push_back(inputs.files().at(path).sha256);
  }
  return json;
}

void add_inputs(Json& json, const Inputs& inputs) {
  std::set<std::string> hashes;
  json["inputs"] = Json::array();
  for (const auto& [path, file] : inputs.files()) {
    json["inputs"].push_back({{"path", path}, {"bytes", file.bytes}, {"sha256", file.sha256}});
    hashes.insert(file.sha256);
  }
  Sha256 all;
  all.add(as_text(hashes));
  json["inputs_sha256"] = std::move(all).digest();
}

void add_design(Json& json, const Design& design) {
  json["vary"] = Json::object();
  for (const Variable& variable : design.grid().variables()) {
    json["vary"][variable.name] = variable.values;
  }
  json["replications"] = design.replications();
  json["max_replications"] = design.precisions().empty() ? Json() : Json(design.max_replications());
  for (const char* key : kListedOptions) {
    json[key] = Json::array();
    for (const Setting& option : with_key(design.options(), key)) {
      json[key].push_back(option.text);
    }
  }
  for (const Setting& option : design.options()) {
    if (std::ranges::count(kRareOptions, option.key) > 0) {
      json[option.key].push_back(option.text);
    }
  }
}

Design design_in(const JsonValue& root, const std::string& path) {
  std::vector<Variable> variables;
  for (const JsonValue& member : root.at("vary").members()) {
    if (member.items().empty()) {
      member.reject("a variable needs values");
    }
    variables.push_back({member.key(), {}});
    for (const JsonValue& value : member.items()) {
      variables.back().values.push_back(value.text());
    }
  }
  std::vector<Setting> options;
  const auto add_option = [&](const char* key) {
    for (const JsonValue& item : root.at(key).items()) {
      options.push_back({key, item.text(), Origin::file(path)});
    }
  };
  std::ranges::for_each(kListedOptions, add_option);
  for (const char* key : kRareOptions) {
    if (root.find(key) != nullptr) {
      add_option(key);
    }
  }
  const JsonValue* runs = root.find("runs_are");
  if (const JsonValue* most = root.find("max_replications")) {
    options.push_back({most->key(), most->text(), Origin::file(path)});
  }
  return {Grid(std::move(variables)),
          SpecValue(path, "replications", root.at("replications").text()).count(1, kMostRuns),
          std::move(options), runs == nullptr || runs->text() != "exact"};
}

}  // namespace

Manifest Manifest::parse(TextFile file) {
  const JsonValue root = read_json(file);
  if (root.type() != JsonValue::Type::kObject || root.find("experiment") == nullptr) {
    refuse(file.path, kWholeFile, "this is not the manifest of a sweep");
  }
  if (const JsonValue& format = root.at("format_version"); format.number() != kSweepFormatVersion) {
    format.reject(fmt::format("this release reads format_version {}, not {}", kSweepFormatVersion,
                              format.shown_number()));
  }
  std::string experiment = root.at("experiment").text();
  Design design = design_in(root, file.path);
  std::vector<Setting> scenario;
  for (const JsonValue& member : root.at("scenario").members()) {
    scenario.push_back({member.key(), member.text(), Origin::file(file.path)});
  }
  return {std::move(file), std::move(experiment), std::move(design), std::move(scenario)};
}

std::string Manifest::difference_from(const Manifest& other) const {
  const Json own = Json::parse(file.text);
  const Json others = Json::parse(other.file.text);
  for (const ManifestPart& part : kDecisiveParts) {
    if (own.value(part.key, Json()) != others.value(part.key, Json())) {
      return std::string(part.difference);
    }
  }
  return "its hash differs";
}

Description describe(const Study& study, const Inputs& inputs) {
  const Design design(study.grid(), study.replications(), study.options());
  Sha256 scenarios;
  std::set<std::uint64_t> first_seeds;
  bool is_random = false;
  for (const PointId point : study.grid().points()) {
    at_point(study.grid(), point, [&] {
      const Settings settings(study.scenario(point));
      scenarios.add(as_text(essence_of(settings.scenario, study.settings(point), inputs)));
      first_seeds.insert(settings.scenario.seed);
      is_random = is_random || settings.is_random();
    });
  }

  Json json{{"format_version", kSweepFormatVersion},
            {"version", version()},
            {"experiment", ""},
            {"scenario", Json::object()}};
  for (const Setting& setting : study.templates()) {
    json["scenario"][setting.key] = setting.text;
  }
  add_design(json, design);
  json["runs_are"] = is_random ? "random" : "exact";
  for (const std::uint64_t first : first_seeds) {
    json["seeds"].push_back({{"first", first}, {"last", first + design.max_replications() - 1}});
  }
  add_inputs(json, inputs);
  json["scenarios_sha256"] = std::move(scenarios).digest();
  Sha256 experiment;
  experiment.add(as_text(kFirstRelease) + '\n');
  for (const ManifestPart& part : kDecisiveParts) {
    experiment.add(as_text(json[part.key]) + '\n');
  }
  json["experiment"] = std::move(experiment).digest();
  // Read back, so that a sweep and a merge work from the very same design.
  return {Manifest::parse({"", as_text(json, 2) + '\n'}), is_random};
}

}  // namespace echelon
