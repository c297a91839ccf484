#include "workload/workflows.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/core.h>

#include "io/output_names.hpp"
#include "workload/dax.hpp"
#include "workload/shapes.hpp"
#include "workload/wfformat.hpp"

namespace echelon {

WorkflowDraft read_draft(const TextFile& file, Speed /*reference_speed*/, Warnings& warnings) {
  switch (file.first_character()) {
    case '<':
      return read_dax(file, warnings);
    case '{':
      return read_wfformat(file, warnings);
    default:
      refuse(file.path, Line{1}, "this is neither DAX (XML) nor WfFormat (JSON)");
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

void write_workflow(const Workflow& workflow, const std::string& path) {
  if (workflow.map_reduce) {
    refuse(path, kWholeFile,
           "no file format holds a MapReduce job's phases; pass its spec to --workflow");
  }
  check_extension(path, "a workflow", {".dax", ".xml", ".json"});
  OutputFile out(path);
  if (format_extension(path) == ".json") {
    write_wfformat(workflow, out);
  } else {
    write_dax(workflow, out);
  }
  out.commit();
}

}  // namespace echelon
