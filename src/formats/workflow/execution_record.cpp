#include "formats/workflow/execution_record.hpp"

#include <cmath>
#include <unordered_set>

#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "model/platform.hpp"

namespace echelon {
namespace {

constexpr double kShortestMakespan = 1e-6;
constexpr double kLongestMakespan = 1e12;
constexpr double kMostRecordedBytes = 1e24;

/// The member with the first of these keys that is there, in any letter case. The keys changed from
/// version to version.
const JsonValue* first_member(const JsonValue& object,
                              std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    for (const JsonValue& member : object.members()) {
      if (same_in_any_case(member.key_view(), key) && member.type() != JsonValue::Type::kNull) {
        return &member;
      }
    }
  }
  return nullptr;
}

std::span<const JsonValue> first_list(const JsonValue& object,
                                      std::initializer_list<std::string_view> keys) {
  const JsonValue* member = first_member(object, keys);
  return member == nullptr ? std::span<const JsonValue>() : member->items();
}

std::string text_or_empty(const JsonValue& object, std::string_view key) {
  const JsonValue* member = first_member(object, {key});
  return member == nullptr ? "" : std::string(trimmed(member->text_view()));
}

Bytes recorded_bytes(const JsonValue& value, double unit = 1) {
  if (value.number() > kMostRecordedBytes) {
    value.reject(fmt::format("{} is too large: {}", value.key(), value.shown_number()));
  }
  return Bytes(std::max(0.0, value.number()) * unit);
}

Seconds read_makespan(const JsonValue& execution) {
  const JsonValue* makespan = first_member(execution, {"makespanInSeconds", "makespan"});
  if (makespan == nullptr) {
    execution.reject("this workflow records no run: it lacks 'makespanInSeconds'");
  }
  if (makespan->number() == 0) {
    makespan->reject("this workflow records no run: its makespan is 0");
  }
  if (makespan->number() < kShortestMakespan || makespan->number() > kLongestMakespan) {
    makespan->reject(fmt::format("the makespan must be from {:g} to {:g} seconds, not {}",
                                 kShortestMakespan, kLongestMakespan, makespan->shown_number()));
  }
  return Seconds(makespan->number());
}

std::size_t read_core_count(const JsonValue& count) {
  const double cores = count.number();
  if (cores < 1 || cores > static_cast<double>(kMaxSlots) || cores != std::floor(cores)) {
    count.reject(fmt::format("a machine's cores must be a whole number from 1 to {}, not {}",
                             kMaxSlots, count.shown_number()));
  }
  return static_cast<std::size_t>(cores);
}

RecordedMachine read_machine(const JsonValue& json) {
  RecordedMachine machine{text_or_empty(json, "nodeName"), json.line()};
  if (machine.name.empty()) {
    json.reject("a machine needs a 'nodeName'");
  }
  if (const JsonValue* cpu = first_member(json, {"cpu"})) {
    if (const JsonValue* count = first_member(*cpu, {"coreCount", "count"})) {
      machine.cores = read_core_count(*count);
    }
  }
  if (const JsonValue* memory = first_member(json, {"memoryInBytes", "memory"})) {
    // Up to 1.3 it is in KB.
    const double unit = same_in_any_case(memory->key_view(), "memory") ? 1e3 : 1;
    if (const Bytes size = recorded_bytes(*memory, unit); size >= Bytes(1)) {
      machine.memory = size;
    }
  }
  return machine;
}

/// A task has one `machine` up to 1.4, and then a list.
std::span<const JsonValue> machines_of_task(const JsonValue& task) {
  const JsonValue* named = first_member(task, {"machines", "machine"});
  if (named == nullptr) {
    return {};
  }
  return named->type() == JsonValue::Type::kArray ? named->items() : std::span(named, 1);
}

void read_machines_and_tasks(const JsonValue& execution, ExecutionRecord& record) {
  std::unordered_set<std::string> known;
  for (const JsonValue& json : first_list(execution, {"machines"})) {
    const RecordedMachine& machine = record.machines.emplace_back(read_machine(json));
    if (!known.insert(machine.name).second) {
      json.reject(fmt::format("the machine {} is listed twice", in_quotes(machine.name)));
    }
  }
  for (const JsonValue& task : first_list(execution, {"tasks", "jobs"})) {
    bool is_placed = false;
    for (const JsonValue& machine : machines_of_task(task)) {
      const std::string name(trimmed(machine.text_view()));
      is_placed = is_placed || !name.empty();
      if (!name.empty() && known.insert(name).second) {
        record.machines.push_back({.name = name, .line = machine.line(), .is_listed = false});
      }
    }
    record.placed_tasks += is_placed ? 1 : 0;
    // The older `bytesRead` is left alone, since files disagree on its unit.
    if (const JsonValue* bytes = first_member(task, {"readBytes"})) {
      record.bytes_read += recorded_bytes(*bytes);
    }
  }
}

}  // namespace

ExecutionRecord read_execution_record(const TextFile& file) {
  constexpr std::string_view kNoRecord = "this is not a recorded run in WfFormat";
  if (file.first_character() != '{') {
    refuse(file.path, Line{1}, fmt::format("{}, which is a JSON object", kNoRecord));
  }
  const JsonValue root = read_json(file);
  const JsonValue* workflow = first_member(root, {"workflow"});
  if (workflow == nullptr || workflow->type() != JsonValue::Type::kObject) {
    root.reject(fmt::format("{}: it lacks the object 'workflow'", kNoRecord));
  }
  const JsonValue* part = first_member(*workflow, {"execution"});
  const JsonValue& execution = part == nullptr ? *workflow : *part;

  ExecutionRecord record;
  record.makespan = read_makespan(execution);
  record.executed_at = text_or_empty(execution, "executedAt");
  if (const JsonValue* engine = first_member(root, {"runtimeSystem", "wms"})) {
    record.engine =
        trimmed(text_or_empty(*engine, "name") + ' ' + text_or_empty(*engine, "version"));
  }
  read_machines_and_tasks(execution, record);
  return record;
}

}  // namespace echelon
