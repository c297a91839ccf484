#include <fmt/core.h>

#include "cli/platform_text.hpp"
#include "cli/show.hpp"
#include "cli/table.hpp"
#include "cli/workload_text.hpp"
#include "config/log_view.hpp"
#include "study/inspect/conversion.hpp"
#include "study/inspect/generators.hpp"

namespace echelon::cli {
namespace {

std::string untimed_text(const WorkflowFacts& facts) {
  constexpr std::size_t kMostNames = 30;
  const std::size_t shown = std::min(facts.untimed_names.size(), kMostNames);
  Table table;
  table.add({"name without a run time", "tasks"});
  for (const auto& [name, tasks] : std::span(facts.untimed_names).first(shown)) {
    table.add({printable(name), count(tasks)});
  }
  const std::size_t more = facts.untimed_names.size() - shown;
  return fmt::format(
      "\n{}{}\nTo simulate it, give --default-runtime TIME or --runtimes FILE.csv.\n", table.text(),
      more > 0 ? fmt::format("and {} more, which --json lists\n", count(more)) : "");
}

std::string text_of(const WorkflowFacts& facts) {
  Table table(2);
  table.add({"kind", "workflow"});
  table.add({"tasks", count(facts.tasks)});
  table.add({"edges", count(facts.edges)});
  table.add({"roots", count(facts.roots)});
  table.add({"sinks", count(facts.sinks)});
  if (facts.untimed == 0) {
    table.add({"total run time", seconds(facts.total_runtime.value()) + " s"});
    table.add({"critical path", seconds(facts.critical_path.value()) + " s"});
  } else {
    table.add({"tasks without a run time", count(facts.untimed)});
  }
  table.add({"data on edges", scaled(facts.total_bytes.value(), "B")});
  if (facts.files.count > 0) {
    table.add({"files", count(facts.files.count)});
    table.add({"external inputs", scaled(facts.files.external.value(), "B")});
    table.add({"intermediate files", scaled(facts.files.intermediate.value(), "B")});
    table.add({"final outputs", scaled(facts.files.final.value(), "B")});
  }
  if (facts.files.unsized_inputs > 0) {
    table.add({"inputs without a size", count(facts.files.unsized_inputs)});
  }
  if (facts.most_cores > 1) {
    table.add({"most cores of a task", count(facts.most_cores)});
  }
  if (facts.most_memory > Bytes()) {
    table.add({"most memory of a task", scaled(facts.most_memory.value(), "B")});
  }
  if (facts.most_gpus > 0) {
    table.add({"most GPUs of a task", count(facts.most_gpus)});
  }
  return table.text() + (facts.untimed == 0 ? "" : untimed_text(facts));
}

std::string text_of(const PlatformFacts& facts) {
  return platform_facts_text(facts);
}

std::string text_of(const LogFacts& facts) {
  return log_text(facts);
}

std::string text_of(const WorkloadModel& model) {
  return model_text(model);
}

std::string inspection_text(const Inspection& inspection) {
  return std::visit([](const auto& facts) { return text_of(facts); }, inspection.facts);
}

void inspect_route(const Arguments& arguments) {
  if (!arguments.has("--from") || !arguments.has("--to") || !arguments.settings.empty()) {
    throw InputError("a route needs both --from and --to, and no flag for workflows or logs");
  }
  show(inspect_platform(arguments.text("FILE"),
                        HostPair{arguments.text("--from"), arguments.text("--to")}),
       arguments, inspection_text);
}

void inspect_file(const Arguments& arguments) {
  if (arguments.has("--from") || arguments.has("--to")) {
    inspect_route(arguments);
    return;
  }
  const Scenario scenario = arguments.scenario();
  const bool has_view =
      !scenario.window.empty() || !scenario.speedup.empty() || !scenario.timezone.empty();
  show(inspect(arguments.text("FILE"), scenario.seed,
               has_view ? std::optional(log_view(scenario)) : std::nullopt, scenario),
       arguments, inspection_text);
}

void generate_file(const Arguments& arguments) {
  log_warnings(generate(arguments.text("SPEC"), arguments.scenario(), arguments.text("--output")));
}

void convert_file(const Arguments& arguments) {
  log_warnings(convert(arguments.text("FILE"), arguments.scenario(), arguments.text("--output")));
}

}  // namespace

std::vector<Command> file_commands() {
  return {{"inspect",
           "Show what is read from a workflow, platform, log or workload model",
           R"(echelon inspect workflows/rna-seq.json
              echelon inspect platforms/national-grid.xml --json
              echelon inspect clusters:count=2x3 --from c0.0-0 --to c1.2-5
              echelon inspect examples/logs/sample.swf --window 7d..14d
              echelon inspect montage:tasks=500)",
           {{"FILE", "", "A file or a generator spec", true},
            {"--from", "HOST", "With --to: show a platform's route between two hosts"},
            {"--to", "HOST", "The end of that route"},
            kJson},
           {"seed", "window", "speedup", "timezone", "default_runtime", "runtimes"},
           inspect_file},
          {"generate",
           "Write a generated workflow, platform or log",
           R"(echelon generate epigenomics:tasks=1000,lane=4 --seed 3 -o epigenomics.dax
              echelon generate random:tasks=200,width=20 -o layers.json
              echelon generate clusters:hosts=16/32/64,speed=4Gf/2Gf/1Gf -o platform.xml
              echelon generate genseq:jobs=5000,utilization=0.7 --platform platform.xml -o jobs.swf)",
           {{"SPEC", "", "A generator spec; see 'echelon list'", true},
            {"-o,--output", "FILE",
             "The file to write: .dax, .json or .dot for a workflow, .xml for a platform, .swf for "
             "jobs, .json for genseq's model; add .gz to compress",
             true}},
           {"seed", "platform", "reference_speed"},
           generate_file},
          {"convert",
           "Write a log, or a part of it, as SWF, or a workflow as WfFormat, DAX or DOT",
           R"(echelon convert examples/logs/sample.swf --window 7d..14d --speedup 2 -o week.swf
              echelon convert workflows/variant-calling.dax -o variant-calling.dot)",
           {{"FILE", "", "A log or a workflow; it may be gzipped", true},
            {"-o,--output", "FILE",
             "The file to write: .swf for a log; .json, .dax or .dot for a workflow; add .gz to "
             "compress",
             true}},
           {"window", "speedup", "timezone", "default_runtime", "runtimes", "reference_speed"},
           convert_file}};
}

}  // namespace echelon::cli
