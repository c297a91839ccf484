#include "study/inspect/conversion.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <filesystem>
#include <map>

#include "config/log_view.hpp"
#include "config/task_times.hpp"
#include "formats/log/log_reader.hpp"
#include "formats/workflow/demands.hpp"
#include "formats/workflow/written_files.hpp"
#include "generate/workflows.hpp"
#include "io/output_names.hpp"
#include "io/spec.hpp"
#include "study/inspect/log_tools.hpp"

namespace echelon {
namespace {

// A pipe can be read only once, so the output's name decides where it can.
bool converts_workflow(const std::string& input, const std::string& output) {
  if (names_workflow_format(output)) {
    return true;
  }
  std::error_code missing;
  if (format_extension(output) == ".swf" || !std::filesystem::is_regular_file(input, missing)) {
    return false;
  }
  InputFile file(input);
  return !is_log(file);
}

bool has_only_letters_digits_and(std::string_view text, std::string_view others) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           others.find(c) != std::string_view::npos;
  });
}

// Other ids would no longer match the user's traces and tables, so they stay.
void warn_of_odd_ids(const Workflow& workflow, const std::string& output, Warnings& warnings) {
  for (const TaskId task : workflow.graph.tasks()) {
    if (!has_only_letters_digits_and(workflow.names[task], "-_.")) {
      warnings.add(output, kWholeFile,
                   "an id has more than letters, digits, '-', '_' and '.'; Echelon reads it, but "
                   "WfFormat's schema forbids it");
    }
  }
}

// "ALIGN (s1)" is an id in neither WfFormat's schema nor that of DAX.
void make_ids_plain(Workflow& workflow) {
  Names<TaskId> ids;
  std::map<std::string, std::size_t> uses;
  for (const TaskId task : workflow.graph.tasks()) {
    const std::string plain = plain_name(workflow.names[task]);
    std::string id = plain;
    while (!uses.try_emplace(id, 1).second) {
      id = plain + '-' + std::to_string(++uses[plain]);
    }
    ids.add(id);
  }
  workflow.names = std::move(ids);
}

void warn_of_changed_files(const WorkflowDraft& draft, const std::string& output,
                           Warnings& warnings) {
  const bool is_wfformat = format_extension(output) == ".json";
  const WrittenFiles files(
      draft, is_wfformat ? WrittenFiles::Naming::kUnique : WrittenFiles::Naming::kShared);
  for (const FileId file : files.table().ids()) {
    if (const double size = files.table()[file].size.value(); size != std::round(size)) {
      warnings.add(output, kWholeFile,
                   draft.workflow.files ? "a file's size is rounded to whole bytes"
                                        : "an edge's size is rounded to whole bytes");
    }
    if (files.name(file) != files.table().name(file)) {
      warnings.add(output, kWholeFile,
                   "a file gets a number after its name, such as '#2', to tell it from another "
                   "of that name");
    }
    if (is_wfformat && !has_only_letters_digits_and(files.name(file), "-_./:#")) {
      warnings.add(output, kWholeFile,
                   "a file's name has more than letters, digits and '-_./:#'; Echelon reads it, "
                   "but WfFormat's schema forbids it");
    }
  }
}

void warn_of_what_dot_lacks(const Workflow& workflow, const std::string& output,
                            Warnings& warnings) {
  const auto warn = [&](bool is_lost, std::string_view what) {
    if (is_lost) {
      warnings.add(output, kWholeFile,
                   "DOT cannot hold " + std::string(what) + "; a .json or .dax file can");
    }
  };
  const IdVector<TaskId, Demand> demands = demands_of(workflow);
  warn(workflow.files != nullptr,
       "files, so only the bytes on edges are kept, and no external inputs or final outputs");
  warn(std::ranges::any_of(demands, [](const Demand& each) { return each.memory > Bytes(); }),
       "a task's memory");
  warn(std::ranges::any_of(demands, [](const Demand& each) { return each.gpus > 0; }),
       "a task's GPUs");
  warn(std::ranges::any_of(demands, &Demand::spans_hosts), "that a task spans hosts");
}

std::vector<std::string> convert_workflow(const std::string& input, const Scenario& scenario,
                                          const std::string& output) {
  if (spec_name(input)) {
    refuse(input, kWholeFile,
           "this is not a file; 'echelon generate' writes a generator's workflow");
  }
  InputFile file(input);
  if (is_log(file)) {
    refuse(output, kWholeFile, "a log is written as .swf, not " + format_extension(output));
  }
  if (!(scenario.window + scenario.speedup + scenario.timezone).empty()) {
    refuse(input, kWholeFile, "--window, --speedup and --timezone are for log files only");
  }
  const Speed reference_speed = reference_speed_of(scenario);
  const TaskTimes times(scenario);
  Warnings warnings;
  WorkflowDraft draft = read_draft(read_text_file(std::move(file)), reference_speed, warnings);
  times.apply_runtimes(draft, warnings);
  if (names_dot(output)) {
    warn_of_what_dot_lacks(draft.workflow, output, warnings);
  } else {
    if (draft.are_ids_from_trace) {
      make_ids_plain(draft.workflow);
    }
    warn_of_changed_files(draft, output, warnings);
  }
  if (format_extension(output) == ".json") {
    warn_of_odd_ids(draft.workflow, output, warnings);
  }
  write_draft(draft, reference_speed, output);
  return warnings.messages();
}

}  // namespace

std::vector<std::string> convert(const std::string& input, const Scenario& scenario,
                                 const std::string& output) {
  if (converts_workflow(input, output)) {
    return convert_workflow(input, scenario, output);
  }
  if (!(scenario.default_runtime + scenario.runtimes).empty() ||
      scenario.reference_speed != Scenario().reference_speed) {
    throw InputError(
        "--default-runtime, --runtimes and --reference-speed are for a workflow, which is written "
        "as .json, .dax or .dot");
  }
  return convert_log(input, log_view(scenario), output);
}

}  // namespace echelon
