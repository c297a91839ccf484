#include "study/inspect/inspection.hpp"

#include "config/task_times.hpp"
#include "formats/ldap/access.hpp"
#include "formats/log/log_reader.hpp"
#include "formats/slurm/site_reader.hpp"
#include "formats/workflow/dag_page.hpp"
#include "formats/workflow/symbols.hpp"
#include "generate/job_sources.hpp"
#include "generate/shapes/relative_costs.hpp"
#include "generate/workflows.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"
#include "study/inspect/generators.hpp"

namespace echelon {
namespace {

FileFacts facts_of(const FileTable& files) {
  FileFacts facts{files.ids().size(), files.external_bytes(), {}, {}};
  for (const FileId file : files.ids()) {
    if (files[file].writer) {
      (files.readers(file).empty() ? facts.final : facts.intermediate) += files[file].size;
    }
  }
  return facts;
}

WorkflowFacts facts_of(const Workflow& workflow) {
  const TaskGraph& graph = workflow.graph;
  WorkflowFacts facts{graph.task_count(),      graph.edge_count(),      0, 0,
                      total_runtime(workflow), critical_path(workflow), {}};
  for (const TaskId task : graph.tasks()) {
    facts.roots += graph.parents(task).empty() ? 1U : 0U;
    facts.sinks += graph.children(task).empty() ? 1U : 0U;
    for (const Neighbour& child : graph.children(task)) {
      facts.total_bytes += child.bytes;
    }
    facts.most_memory = std::max(facts.most_memory, workflow.needs(task).memory);
    facts.most_gpus = std::max(facts.most_gpus, workflow.needs(task).gpus);
  }
  facts.most_cores = widest_task(workflow);
  if (workflow.files) {
    facts.files = facts_of(*workflow.files);
  }
  return facts;
}

WorkflowFacts facts_of(const WorkflowDraft& draft) {
  WorkflowFacts facts = facts_of(draft.workflow);
  facts.untimed = draft.untimed.size();
  facts.files.unsized_inputs = draft.unsized_inputs.size();
  Symbols names;
  for (const WorkflowDraft::Untimed& untimed : draft.untimed) {
    const std::size_t name = index(names.intern(draft.name(untimed.task)));
    if (name == facts.untimed_names.size()) {
      facts.untimed_names.emplace_back(draft.name(untimed.task), 0);
    }
    ++facts.untimed_names[name].second;
  }
  return facts;
}

LogFacts facts_of(const ArrivalSpec& spec, std::uint64_t seed) {
  if (spec.utilization) {
    throw InputError(
        "utilization= needs a platform; write the jobs with 'echelon generate SPEC "
        "--platform PLATFORM -o FILE.swf', and inspect that");
  }
  LogFacts facts;
  facts.header.format = "generated";
  GeneratedRecords records(spec, seed);
  while (const std::optional<LogRecord> record = records.next()) {
    facts.totals.add(*record);
  }
  facts.first_date = spec.calendar.start + static_cast<WallTime>(facts.totals.first_submit.value());
  facts.last_date = spec.calendar.start + static_cast<WallTime>(facts.totals.last_submit.value());
  return facts;
}

Inspection inspect_spec(const std::string& spec, std::uint64_t seed) {
  if (ldap::is_url(spec) || is_platform_spec(spec)) {
    return inspect_platform(spec);
  }
  if (is_workload_spec(spec)) {
    return {facts_of(ArrivalSpec::parse(spec), seed), {}};
  }
  std::vector<std::string> warnings;
  if (const RelativeCosts relative(spec); relative.ccr() || relative.is_heterogeneous()) {
    warnings.emplace_back(
        "ccr= and heterogeneity= need a platform, so these figures are from before they apply");
  }
  return {facts_of(generate_workflow(spec, seed)), std::move(warnings)};
}

std::optional<double> quotient(double amount, double divisor) {
  return divisor > 0 ? std::optional(amount / divisor) : std::nullopt;
}

}  // namespace

std::optional<double> LogFacts::jobs_per_hour() const {
  const Log::Totals jobs = complete.value_or(totals);
  return quotient(static_cast<double>(jobs.jobs),
                  (jobs.last_submit - jobs.first_submit).value() / kSecondsPerHour);
}

std::optional<double> LogFacts::mean_core_seconds() const {
  return quotient(totals.core_seconds.value(), static_cast<double>(totals.jobs));
}

std::optional<double> LogFacts::busy_cores() const {
  const Log::Totals jobs = complete.value_or(totals);
  return quotient(jobs.core_seconds.value(), (jobs.last_submit - jobs.first_submit).value());
}

std::optional<double> LogFacts::mean_wait() const {
  return quotient(totals.waits.value(), static_cast<double>(totals.known_waits));
}

LogFacts facts_of(const Log& log) {
  LogFacts facts{log.header(), log.totals(), {}, {}, log.complete_totals()};
  if (log.header().origin && facts.totals.jobs > 0) {
    facts.first_date = log.wall_time(facts.totals.first_submit);
    facts.last_date = log.wall_time(facts.totals.last_submit);
  }
  return facts;
}

Inspection inspect(const std::string& file_or_spec, std::uint64_t seed,
                   const std::optional<LogView>& view, const Scenario& times) {
  Warnings warnings;
  if (!(times.runtimes + times.default_runtime).empty()) {
    if (view) {
      throw InputError(
          "--runtimes and --default-runtime are for a workflow, and --window, --speedup and "
          "--timezone for a log");
    }
    WorkflowDraft draft = load_draft(file_or_spec, seed, kUsualReferenceSpeed, warnings);
    TaskTimes(times).apply_runtimes(draft, warnings);
    return {facts_of(draft), warnings.messages()};
  }
  std::optional<InputFile> input;
  if (!spec_name(file_or_spec) && is_log(input.emplace(file_or_spec))) {
    LogFacts facts = facts_of(Log(std::move(*input), view.value_or(LogView()), warnings));
    return {std::move(facts), warnings.messages()};
  }
  if (view) {
    refuse(file_or_spec, kWholeFile, "--window, --speedup and --timezone are for log files only");
  }
  if (!input) {
    return inspect_spec(file_or_spec, seed);
  }
  const TextFile file = read_text_file(std::move(*input));
  if (is_model(file)) {
    return {read_model(file), {}};
  }
  if (!may_be_workflow(file) && slurm::describes_nodes(file.text)) {
    slurm::LeftOut left_out;
    slurm::SiteReader reader(left_out, warnings);
    reader.read(file);
    const SlurmSite site = std::move(reader).finish();
    Inspection inspection = inspect_platform(slurm::platform_of(site, file.path));
    std::get<PlatformFacts>(inspection.facts).site = facts_of(site);
    slurm::warn_of(left_out, warnings);
    inspection.warnings = warnings.messages();
    return inspection;
  }
  if (!may_be_workflow(file)) {
    refuse(file.path, Line{1},
           "this is " + std::string(kNoWorkflow) +
               ", not a platform (XML), not a model (JSON), and " + std::string(kNoLog));
  }
  if (file.first_character() == '<' && !is_html(file) && !trimmed(file.text).ends_with('}') &&
      lower_case(XmlDocument(file).root_name()) == "platform") {
    return inspect_platform(file);
  }
  const WorkflowFacts facts = facts_of(read_draft(file, kUsualReferenceSpeed, warnings));
  return {facts, warnings.messages()};
}

}  // namespace echelon
