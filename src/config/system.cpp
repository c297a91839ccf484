#include "config/system.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "config/item_texts.hpp"
#include "io/json_numbers.hpp"
#include "io/limits.hpp"

namespace echelon {
namespace {

constexpr int kSystemFormatVersion = 1;
constexpr double kLongestOverhead = 1e12;
constexpr double kLeastAmount = 1e-15;
constexpr double kLargestAmount = 1e45;

std::size_t count_of(const JsonValue& value) {
  return static_cast<std::size_t>(whole_within(value, 1, 1e15));
}

CalibrationBasis read_basis(const JsonValue& json) {
  json.allow_only({"scheduler", "engines", "machines", "undetermined", "runs"});
  CalibrationBasis basis{json.at("scheduler").text(),
                         item_texts(json.at("engines")),
                         item_texts(json.at("machines")),
                         {},
                         item_texts(json.at("undetermined"))};
  for (const JsonValue& run : json.at("runs").items()) {
    run.allow_only({"name", "executed_at", "makespan", "tasks", "bytes", "cores"});
    basis.runs.push_back(
        {run.at("name").text(), run.at("executed_at").text(),
         Seconds(number_within(run.at("makespan"), 0, kLongestOverhead)), count_of(run.at("tasks")),
         Bytes(number_within(run.at("bytes"), 0, kLargestAmount)), count_of(run.at("cores"))});
  }
  if (basis.runs.empty()) {
    json.at("runs").reject("a calibration needs at least one run");
  }
  return basis;
}

std::string quoted_list(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), json_quoted);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

std::string basis_text(const CalibrationBasis& basis) {
  std::vector<std::string> runs;
  runs.reserve(basis.runs.size());
  for (const RunOutline& run : basis.runs) {
    runs.push_back(fmt::format(
        R"({{"name": {}, "executed_at": {}, "makespan": {}, "tasks": {}, "bytes": {}, "cores": {}}})",
        json_quoted(run.name), json_quoted(run.executed_at), run.makespan.value(), run.tasks,
        run.bytes.value(), run.cores));
  }
  return fmt::format(R"(,
  "calibration": {{
    "scheduler": {},
    "engines": {},
    "machines": {},
    "undetermined": {},
    "runs": [
      {}
    ]
  }})",
                     json_quoted(basis.scheduler), quoted_list(basis.engines),
                     quoted_list(basis.machines), quoted_list(basis.undetermined),
                     fmt::join(runs, ",\n      "));
}

}  // namespace

StorageModel System::storage() const {
  if (bandwidth == Bandwidth::infinite()) {
    return {};
  }
  return {.kind = StorageModel::Kind::kShared, .rates = {.total = bandwidth}, .capacity = Bytes()};
}

System read_system(const TextFile& file) {
  constexpr std::string_view kNoSystem =
      "this is not a system file; 'echelon calibrate' makes one from recorded runs";
  // A comment gets the parser's message.
  if (file.first_character() != '{' && file.first_character() != '/') {
    refuse(file.path, Line{1}, kNoSystem);
  }
  const JsonValue root = read_json(file, JsonKeys::kAnyCase);
  if (root.find("workflow") != nullptr) {
    root.reject(kNoSystem);
  }
  const std::vector<std::string_view> keys{"$schema",  "format_version", "description", "start_up",
                                           "dispatch", "bandwidth",      "calibration"};
  // A later version may have other keys, but a misspelt version is no later one.
  if (const JsonValue* version = root.find("format_version");
      version != nullptr && version->number() != kSystemFormatVersion) {
    version->reject(fmt::format("this release reads system files of format_version {}, not {}",
                                kSystemFormatVersion, version->shown_number()));
  }
  root.allow_only(keys);
  root.at("format_version");

  System system{{Seconds(number_within(root.at("start_up"), 0, kLongestOverhead)),
                 Seconds(number_within(root.at("dispatch"), 0, kLongestOverhead))}};
  if (const JsonValue* bandwidth = root.find("bandwidth")) {
    system.bandwidth = Bandwidth(number_within(*bandwidth, kLeastAmount, kLargestAmount));
  }
  if (const JsonValue* basis = root.find("calibration")) {
    system.basis = read_basis(*basis);
  }
  return system;
}

System load_system(const std::string& path) {
  return read_system(read_text_file(InputFile(path), limits::kModelBytes));
}

std::string to_json(const System& system) {
  return fmt::format(
      "{{\n  \"format_version\": {},\n  \"start_up\": {},\n  \"dispatch\": {},\n  \"bandwidth\": "
      "{}{}\n}}\n",
      kSystemFormatVersion, system.overheads.start_up.value(), system.overheads.dispatch.value(),
      system.bandwidth == Bandwidth::infinite() ? "null" : fmt::to_string(system.bandwidth.value()),
      system.basis ? basis_text(*system.basis) : "");
}

}  // namespace echelon
