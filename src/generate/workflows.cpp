#include "generate/workflows.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "formats/workflow/dag_page.hpp"
#include "formats/workflow/dax.hpp"
#include "formats/workflow/dot.hpp"
#include "formats/workflow/dot_graph.hpp"
#include "formats/workflow/mermaid.hpp"
#include "formats/workflow/pegasus_yaml.hpp"
#include "formats/workflow/runtime_source.hpp"
#include "formats/workflow/snakemake_benchmarks.hpp"
#include "formats/workflow/stg.hpp"
#include "formats/workflow/wfformat.hpp"
#include "generate/shapes/shapes.hpp"
#include "io/any_case.hpp"
#include "io/json.hpp"
#include "io/output_names.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

enum class WorkflowFormat : std::uint8_t { kDax, kJson, kPegasusYaml, kDot, kMermaid, kPage, kStg };

// Whichever comes first decides, as either may quote the other.
std::optional<WorkflowFormat> yaml_or_dot(std::string_view text) {
  const std::optional<std::size_t> graph = find_dot_graph(text);
  text = text.substr(0, graph.value_or(text.size()));
  const bool is_commented = graph && trimmed(text).starts_with('/');
  while (!text.empty() && !is_commented) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    std::string_view key = trimmed(line.substr(0, line.find(':')));
    if (key.size() > 2 && (key.front() == '"' || key.front() == '\'')) {
      key = key.substr(1, key.size() - 2);
    }
    if (line.find(':') != std::string_view::npos &&
        (same_in_any_case(key, "pegasus") || (!graph && same_in_any_case(key, "jobs")))) {
      return WorkflowFormat::kPegasusYaml;
    }
  }
  return graph ? std::optional(WorkflowFormat::kDot) : std::nullopt;
}

// What a Snakefile prints stands above its graph, and may start as JSON, XML or STG does.
std::optional<WorkflowFormat> graph_below_print(const TextFile& file) {
  constexpr std::size_t kLongestPrint = std::size_t{1} << 16U;
  const std::string_view head = std::string_view(file.text).substr(0, kLongestPrint);
  const std::string_view text = trimmed(file.text);
  if (text.find_first_of("{<0123456789") != 0 || is_html(file)) {
    return std::nullopt;
  }
  if (text.ends_with('}') && find_dot_graph(head)) {
    return WorkflowFormat::kDot;
  }
  return !text.ends_with('>') && find_flowchart(head) ? std::optional(WorkflowFormat::kMermaid)
                                                      : std::nullopt;
}

std::optional<WorkflowFormat> workflow_format(const TextFile& file) {
  if (const auto format = graph_below_print(file)) {
    return format;
  }
  if (file.first_character() == '<') {
    return is_html(file) ? WorkflowFormat::kPage : WorkflowFormat::kDax;
  }
  if (file.first_character() == '{') {
    return WorkflowFormat::kJson;
  }
  if (const auto format = is_stg(file) ? WorkflowFormat::kStg : yaml_or_dot(file.text)) {
    return format;
  }
  return find_flowchart(file.text) ? std::optional(WorkflowFormat::kMermaid) : std::nullopt;
}

// Pegasus can write its workflows as JSON, which is YAML too. The search spares WfFormat a parse.
bool is_pegasus_json(const TextFile& file) {
  if (file.text.find("\"pegasus\":") == std::string::npos) {
    return false;
  }
  const JsonValue root = read_json(file);
  return root.find("pegasus") != nullptr && root.find("workflow") == nullptr;
}

/// Shows `check` each id and name that is written to `path`.
template <class Check>
void for_each_written_name(const WorkflowDraft& draft, const std::string& path,
                           const Check& check) {
  for (const TaskId task : draft.workflow.graph.tasks()) {
    check(draft.id(task));
    check(draft.name(task));
  }
  if (draft.workflow.files && !names_dot(path)) {
    for (const FileId file : draft.workflow.files->ids()) {
      check(draft.workflow.files->name(file));
    }
  }
}

// XML forbids most control characters. DOT cannot escape any, and its line ends get changed.
void check_control_characters(const WorkflowDraft& draft, const std::string& path) {
  const std::string_view allowed = names_dot(path) ? "\t\n" : "\t\n\r";
  const auto is_forbidden = [&](char c) {
    return static_cast<unsigned char>(c) < ' ' && allowed.find(c) == std::string_view::npos;
  };
  for_each_written_name(draft, path, [&](std::string_view text) {
    if (std::ranges::any_of(text, is_forbidden)) {
      refuse(path, kWholeFile,
             fmt::format("this format cannot hold the control character in {}; write a .json file",
                         in_quotes(text)));
    }
  });
}

// JSON and DAX are UTF-8, but a name that came from DOT or XML may hold any bytes.
void check_utf8_names(const WorkflowDraft& draft, const std::string& path) {
  for_each_written_name(draft, path, [&](std::string_view text) {
    if (!is_utf8(text)) {
      refuse(path, kWholeFile,
             fmt::format("this format cannot hold {}, which is not UTF-8; save {} as UTF-8",
                         in_quotes(text), printable(draft.source)));
    }
  });
}

}  // namespace

bool may_be_workflow(const TextFile& file) {
  return workflow_format(file) || advice_for_records(file);
}

WorkflowDraft read_draft(const TextFile& file, Speed reference_speed, Warnings& warnings) {
  const std::optional<WorkflowFormat> format = workflow_format(file);
  if (const auto advice =
          !format || is_benchmark_json(file.text) ? advice_for_records(file) : std::nullopt) {
    refuse(file.path, Line{1}, *advice);
  }
  if (!format) {
    refuse(file.path, Line{1}, fmt::format("this is {}", kNoWorkflow));
  }
  switch (*format) {
    case WorkflowFormat::kDax:
      return read_dax(file, warnings);
    case WorkflowFormat::kJson:
      return is_pegasus_json(file) ? read_pegasus_yaml(file, warnings)
                                   : read_wfformat(file, warnings);
    case WorkflowFormat::kPegasusYaml:
      return read_pegasus_yaml(file, warnings);
    case WorkflowFormat::kDot:
      return read_dot(file, reference_speed, warnings);
    case WorkflowFormat::kMermaid:
      return read_graph(parse_mermaid(file), file, warnings);
    case WorkflowFormat::kPage:
      return read_graph(parse_dag_page(file), file, warnings);
    default:
      return read_stg(file, warnings);
  }
}

Workflow finished(WorkflowDraft draft) {
  if (!draft.untimed.empty()) {
    const auto [task, line] = draft.untimed.front();
    const std::size_t others = draft.untimed.size() - 1;
    refuse(draft.source, line,
           fmt::format(
               "task {}{} {} no run time; give --default-runtime TIME, or --runtimes "
               "FILE.csv with a row for each task name or id",
               in_quotes(draft.id(task)),
               draft.name(task) == draft.id(task) ? "" : " (" + in_quotes(draft.name(task)) + ")",
               others == 0 ? "has" : fmt::format("and {} more have", others)));
  }
  return std::move(draft.workflow);
}

Workflow read_workflow(const TextFile& file, Warnings& warnings) {
  return finished(read_draft(file, kUsualReferenceSpeed, warnings));
}

Workflow generate_workflow(std::string_view spec, std::uint64_t seed) {
  const Shape& shape = find_named(shapes(), "workflow generator", spec.substr(0, spec.find(':')));
  return make_shape(shape, Spec(spec, shape), seed);
}

WorkflowDraft load_draft(const std::string& file_or_spec, std::uint64_t seed, Speed reference_speed,
                         Warnings& warnings) {
  if (std::ranges::count(shapes(), file_or_spec, &Shape::name) > 0 &&
      !std::filesystem::exists(file_or_spec)) {
    refuse(file_or_spec, kWholeFile,
           "there is no such file; for the generator, write " + in_quotes(file_or_spec + ':'));
  }
  return spec_name(file_or_spec)
             ? WorkflowDraft{file_or_spec, generate_workflow(file_or_spec, seed)}
             : read_draft(read_text_file(file_or_spec), reference_speed, warnings);
}

Workflow load_workflow(const std::string& file_or_spec, std::uint64_t seed, Warnings& warnings) {
  return finished(load_draft(file_or_spec, seed, kUsualReferenceSpeed, warnings));
}

bool names_dot(std::string_view path) {
  const std::string extension = format_extension(path);
  return extension == ".dot" || extension == ".gv";
}

bool names_workflow_format(std::string_view path) {
  const std::string extension = format_extension(path);
  return extension == ".dax" || extension == ".xml" || extension == ".json" || names_dot(path);
}

void write_draft(const WorkflowDraft& draft, Speed reference_speed, const std::string& path) {
  if (draft.workflow.map_reduce) {
    refuse(path, kWholeFile,
           "no file format holds a MapReduce job's phases; pass its spec to --workflow");
  }
  check_extension(path, "a workflow", {".dax", ".xml", ".json", ".dot"});
  OutputFile out(path);
  if (format_extension(path) == ".json") {
    check_utf8_names(draft, path);
    write_wfformat(draft, out);
  } else if (names_dot(path)) {
    check_control_characters(draft, path);
    write_dot(draft, reference_speed, out);
  } else {
    check_control_characters(draft, path);
    check_utf8_names(draft, path);
    write_dax(draft, out);
  }
  out.commit();
}

void write_workflow(const Workflow& workflow, const std::string& path) {
  write_draft({path, workflow}, kUsualReferenceSpeed, path);
}

}  // namespace echelon
