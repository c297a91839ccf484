#include "formats/workflow/wfformat.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "formats/workflow/workflow_builder.hpp"
#include "formats/workflow/written_files.hpp"
#include "io/any_case.hpp"
#include "io/json.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kVersions =
    std::to_array<std::string_view>({"1.0", "1.1", "1.2", "1.3", "1.4", "1.5", "1.6"});

constexpr double kAlikeClockRates = 1.1;

/// As JsonValue::find(), but in any letter case.
const JsonValue* member_of(const JsonValue& object, std::string_view key) {
  if (const JsonValue* exact = object.find(key)) {
    return exact;
  }
  for (const JsonValue& member : object.members()) {
    if (same_in_any_case(member.key_view(), key) && member.type() != JsonValue::Type::kNull) {
      return &member;
    }
  }
  return nullptr;
}

const JsonValue& required_member(const JsonValue& object, std::string_view key) {
  const JsonValue* member = member_of(object, key);
  return member == nullptr ? object.at(key) : *member;
}

std::span<const JsonValue> list(const JsonValue& object, std::string_view key) {
  const JsonValue* member = member_of(object, key);
  return member == nullptr ? std::span<const JsonValue>() : member->items();
}

const JsonValue* either(const JsonValue& object, std::string_view key, std::string_view older_key) {
  const JsonValue* member = member_of(object, key);
  return member == nullptr ? member_of(object, older_key) : member;
}

class WfFormatReader {
 public:
  WfFormatReader(const std::string& path, Warnings& warnings)
      : path_(path), warnings_(warnings), builder_(path, warnings) {}

  void read(const JsonValue& root) {
    const JsonValue* workflow = member_of(root, "workflow");
    if (workflow == nullptr || workflow->type() != JsonValue::Type::kObject) {
      root.reject("this is not a WfFormat workflow: it lacks the object 'workflow'");
    }
    const JsonValue* version = member_of(root, "schemaVersion");
    if (version != nullptr &&
        std::ranges::find(kVersions, version->text_view()) == kVersions.end()) {
      version->reject(fmt::format("this is WfFormat {}; versions 1.0 to 1.6 are read",
                                  in_quotes(version->text_view())));
    }
    if (const JsonValue* specification = member_of(*workflow, "specification")) {
      read_specification(*specification);
      if (const JsonValue* execution = member_of(*workflow, "execution")) {
        read_execution(*execution);
        compare_machines(*execution);
      }
    } else if (const JsonValue* tasks = either(*workflow, "tasks", "jobs")) {
      read_sizes(*workflow);
      read_combined(*tasks);
      compare_machines(*workflow);
    } else {
      workflow->reject("'workflow' needs the key 'specification' or, before WfFormat 1.5, 'tasks'");
    }
    for (const auto& [file, size] : std::exchange(sizes_, {})) {
      builder_.set_listed_size(file, size.bytes, size.line);
    }
  }

  WorkflowDraft build() && { return std::move(builder_).build(); }

 private:
  struct ListedSize {
    double bytes;
    Line line;
  };

  TaskId add_task(const JsonValue& task, std::string_view id) {
    if (member_of(task, "parents") == nullptr && member_of(task, "children") == nullptr) {
      warnings_.add(path_, task.line(),
                    "a task has neither 'parents' nor 'children', so it declares no dependency");
    }
    for (const JsonValue& parent : list(task, "parents")) {
      builder_.add_dependency(parent.text_view(), id, parent.line());
    }
    for (const JsonValue& child : list(task, "children")) {
      builder_.add_dependency(id, child.text_view(), child.line());
    }
    const JsonValue* name = either(task, "category", "name");
    const bool has_name = name != nullptr && name->type() == JsonValue::Type::kString;
    return builder_.add_task(id, has_name ? name->text_view() : "", task.line());
  }

  void read_cost(const JsonValue& task, TaskId id) {
    if (const JsonValue* runtime = either(task, "runtimeInSeconds", "runtime")) {
      builder_.set_runtime(id, runtime->number(), runtime->line());
    }
    read_demand(task, id);
  }

  void read_demand(const JsonValue& task, TaskId id) {
    if (const JsonValue* cores = either(task, "coreCount", "cores")) {
      builder_.set_cores(id, cores->number(), cores->line());
    }
    if (const JsonValue* memory = either(task, "memoryInBytes", "memory")) {
      // The format's own migration tool takes the older key's KB as 1,000 bytes.
      const Bytes unit(same_in_any_case(memory->key_view(), "memory") ? 1000 : 1);
      builder_.set_memory(id, unit * memory->number(), memory->line());
    }
    if (const JsonValue* machines = member_of(task, "machines");
        machines != nullptr && machines->type() == JsonValue::Type::kArray) {
      builder_.set_spans_hosts(id, machines->items().size() > 1);
    }
    // The schema has no keys for these two, but allows further ones.
    if (const JsonValue* gpus = member_of(task, "gpuCount")) {
      builder_.set_gpus(id, gpus->number(), gpus->line());
    }
    if (const JsonValue* type = member_of(task, "jobType");
        type != nullptr && type->type() == JsonValue::Type::kString) {
      builder_.set_spans_hosts(id, same_in_any_case(type->text_view(), "mpi"));
    }
  }

  void read_specification(const JsonValue& specification) {
    read_sizes(specification);
    for (const JsonValue& task : required_member(specification, "tasks").items()) {
      const TaskId id = add_task(task, required_member(task, "id").text_view());
      read_files(task, id);
      if (const JsonValue* demand = task.find("resourceDemand")) {
        read_demand(*demand, id);
      }
    }
  }

  void read_sizes(const JsonValue& owner) {
    for (const JsonValue& file : list(owner, "files")) {
      if (const JsonValue* size = member_of(file, "sizeInBytes")) {
        const ListedSize listed{size->number(), size->line()};
        if (sizes_.emplace(required_member(file, "id").text_view(), listed).first->second.bytes !=
            listed.bytes) {
          warnings_.add(path_, file.line(), "a file is listed with several sizes; the first holds");
        }
      }
    }
  }

  std::optional<double> listed_size(std::string_view file) const {
    const auto size = sizes_.find(file);
    return size == sizes_.end() ? std::nullopt : std::optional(size->second.bytes);
  }

  // `files` belongs to the versions before 1.5 and the other two to the later ones, but converters
  // mix them.
  void read_files(const JsonValue& task, TaskId id) {
    for (const JsonValue& file : list(task, "files")) {
      read_file_use(file, id);
    }
    for (const JsonValue& file : list(task, "inputFiles")) {
      builder_.add_input(id, file.text_view(), std::nullopt, file.line());
    }
    for (const JsonValue& file : list(task, "outputFiles")) {
      builder_.add_output(id, file.text_view(), listed_size(file.text_view()), file.line());
    }
  }

  void read_execution(const JsonValue& execution) {
    for (const JsonValue& task : list(execution, "tasks")) {
      const std::string_view name = required_member(task, "id").text_view();
      const std::optional<TaskId> id = builder_.find_task(name);
      if (!id) {
        task.reject(
            fmt::format("the executed task {} is not in the specification", in_quotes(name)));
      }
      read_cost(task, *id);
    }
  }

  // A clock rate is that of the moment at which it was recorded, so it cannot scale a run time.
  void compare_machines(const JsonValue& execution) {
    const auto part = [](const JsonValue* object, std::string_view key, std::string_view older) {
      return object != nullptr && object->type() == JsonValue::Type::kObject
                 ? either(*object, key, older)
                 : nullptr;
    };
    const JsonValue* machines = member_of(execution, "machines");
    if (machines == nullptr || machines->type() != JsonValue::Type::kArray) {
      return;
    }
    std::vector<double> rates;
    for (const JsonValue& machine : machines->items()) {
      const JsonValue* rate = part(part(&machine, "cpu", "cpu"), "speedInMHz", "speed");
      if (rate != nullptr && rate->type() == JsonValue::Type::kNumber && rate->number() > 0) {
        rates.push_back(rate->number());
      }
    }
    if (rates.empty()) {
      return;
    }
    if (const auto [least, most] = std::ranges::minmax(rates); most > least * kAlikeClockRates) {
      warnings_.add(path_, machines->line(),
                    fmt::format("the machines ran at {:g} to {:g} MHz, but the run times are taken "
                                "as they are, as if from machines of one speed",
                                least, most));
    }
  }

  // Before 1.5 one list holds everything, and dependencies give names or, less often, ids.
  void read_combined(const JsonValue& tasks) {
    for (const JsonValue& task : tasks.items()) {
      const TaskId id = add_task(task, required_member(task, "name").text_view());
      read_cost(task, id);
      read_files(task, id);
    }
    for (std::size_t i = 0; i < tasks.items().size(); ++i) {
      if (const JsonValue* alias = member_of(tasks.items()[i], "id")) {
        builder_.add_alias(alias->text_view(), to_id<TaskId>(i));
      }
    }
  }

  void read_file_use(const JsonValue& file, TaskId task) {
    const JsonValue* size = either(file, "sizeInBytes", "size");
    if (size != nullptr && same_in_any_case(size->key_view(), "size")) {
      warnings_.add(
          path_, size->line(),
          "'size' is read as bytes, as in the published instances, though the schema says KB");
    }
    const auto bytes = size == nullptr ? listed_size(required_member(file, "name").text_view())
                                       : std::optional(size->number());
    const std::string_view link = trimmed(required_member(file, "link").text_view());
    if (same_in_any_case(link, "input")) {
      builder_.add_input(task, required_member(file, "name").text_view(), bytes, file.line());
    } else if (same_in_any_case(link, "output")) {
      builder_.add_output(task, required_member(file, "name").text_view(), bytes, file.line());
    } else {
      file.reject(fmt::format("link must be input or output, not {}", in_quotes(link)));
    }
  }

  const std::string& path_;
  Warnings& warnings_;
  WorkflowBuilder builder_;
  std::unordered_map<std::string_view, ListedSize> sizes_;
};

template <class Items, class Text>
std::string joined(const Items& items, const Text& text_of) {
  std::string text;
  for (const auto& item : items) {
    text += (text.empty() ? "" : ", ") + text_of(item);
  }
  return text;
}

std::string demand_members(const Demand& demand) {
  std::string text = fmt::format(R"("coreCount": {})", demand.cores);
  if (demand.memory > Bytes()) {
    text += fmt::format(R"(, "memoryInBytes": {:.0f})", demand.memory.value());
  }
  if (demand.gpus > 0) {
    text += fmt::format(R"(, "gpuCount": {})", demand.gpus);
  }
  return text + (demand.spans_hosts ? R"(, "jobType": "mpi")" : "");
}

}  // namespace

WorkflowDraft read_wfformat(const TextFile& file, Warnings& warnings) {
  WfFormatReader reader(file.path, warnings);
  reader.read(read_json(file));  // The values are gone before the graph takes its room.
  return std::move(reader).build();
}

void write_wfformat(const WorkflowDraft& draft, OutputFile& out) {
  const Workflow& workflow = draft.workflow;
  const TaskGraph& graph = workflow.graph;
  const auto name = [&](TaskId task) { return json_quoted(workflow.names[task]); };
  const auto other_end = [&](const Neighbour& neighbour) { return name(neighbour.task); };
  const WrittenFiles files(draft, WrittenFiles::Naming::kUnique);
  const auto file_name = [&](FileId file) { return json_quoted(files.name(file)); };
  bool is_first = true;
  const auto write_item = [&](const std::string& item) {
    out.write(std::exchange(is_first, false) ? "\n        " : ",\n        ");
    out.write(item);
  };
  const auto open_list = [&](std::string_view text) {
    out.write(text);
    is_first = true;
  };

  open_list(R"({
  "name": "workflow",
  "schemaVersion": "1.5",
  "workflow": {
    "specification": {
      "tasks": [)");
  for (const TaskId task : graph.tasks()) {
    // The schema demands a run time of an executed task.
    const Demand demand = demand_of(workflow, task);
    const bool has_demand_here = !draft.is_timed(task) && demand != Demand();
    write_item(fmt::format(
        R"({{"name": {}, "id": {}, "parents": [{}], "children": [{}], "inputFiles": [{}], "outputFiles": [{}]{}}})",
        json_quoted(draft.name(task)), name(task), joined(graph.parents(task), other_end),
        joined(graph.children(task), other_end), joined(files.table().inputs(task), file_name),
        joined(files.table().outputs(task), file_name),
        has_demand_here ? R"(, "resourceDemand": {)" + demand_members(demand) + '}' : ""));
  }
  open_list("\n      ],\n      \"files\": [");
  for (const FileId file : files.table().ids()) {
    if (const std::optional<Bytes> size = files.size(file)) {
      write_item(
          fmt::format(R"({{"id": {}, "sizeInBytes": {:.0f}}})", file_name(file), size->value()));
    }
  }
  if (draft.untimed.size() == graph.task_count()) {
    out.write("\n      ]\n    }\n  }\n}\n");
    return;
  }
  // The schema demands a makespan and a date, which a workflow that never ran does not have.
  open_list(R"(
      ]
    },
    "execution": {
      "makespanInSeconds": 0,
      "executedAt": "1970-01-01T00:00:00Z",
      "tasks": [)");
  for (const TaskId task : graph.tasks()) {
    if (draft.is_timed(task)) {
      write_item(fmt::format(R"({{"id": {}, "runtimeInSeconds": {}, {}}})", name(task),
                             workflow.runtimes[task].value(),
                             demand_members(demand_of(workflow, task))));
    }
  }
  out.write("\n      ]\n    }\n  }\n}\n");
}

}  // namespace echelon
