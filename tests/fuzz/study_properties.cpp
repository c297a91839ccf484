#include <algorithm>
#include <filesystem>

#include "fuzz/properties.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "observe/asked_figures.hpp"
#include "study/options/options_plan.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/study_report.hpp"
#include "study/sweep/sweep_folder.hpp"

namespace echelon::fuzz {
namespace {

void check_figure(const Figure& asked) {
  require(read_again([&] { return &named_figure(asked.name); }) == &asked,
          "a figure is found by its own name", asked.name);
  require(!words_of(asked).empty(), "a figure has words", asked.name);
}

void check_goal(const Goal& goal) {
  require(std::isfinite(goal.limit), "a goal's limit is finite", goal.text);
  check_figure(*goal.figure);
  const std::string words = words_of(goal);
  for (const char* word : {"inf", "nan"}) {
    require(words.find(word) == std::string::npos || goal.text.find(word) != std::string::npos,
            "the words of a goal hold finite numbers", words);
  }
}

std::string merged_tables(const std::string& folder) {
  const SweepResult result = merge({folder}, folder);
  std::ranges::for_each(result.warnings, check_message);
  read_again([&] {
    read_json({"the result", to_json(result)});
    read_json({"the report", sweep_report(result, "echelon merge")});
  });
  return result.summary ? result.summary->runs_csv() + result.summary->summary_csv() : "";
}

}  // namespace

void check_goal_file(const std::string& path) {
  const std::string text = read_text_file(path).text;
  if (text.find_first_of("<>") != std::string::npos) {
    const Goal goal = Goal::parse(text);
    check_goal(goal);
    if (const std::optional<Goal> percentile = read_again([&] { return as_percentile(goal); })) {
      check_goal(*percentile);
    }
    read_again([&] { return time_behind(goal); });
  } else if (text.find('=', text.rfind(']') + 1) != std::string::npos) {
    const Precision precision = Precision::parse(text);
    require(is_amount(precision.half_width) && precision.half_width > 0,
            "a precision is finite, above zero", text);
  } else {
    for (const Figure* asked : named_figures(text)) {
      check_figure(*asked);
    }
  }
}

void check_sweep_file(const std::string& path) {
  constexpr std::string_view kBorder = "\n--\n";
  const std::string text = content_of(path);
  const std::size_t border = std::min(text.find(kBorder), text.size());
  const std::string folder = path + "-sweep";
  std::filesystem::remove_all(folder);
  std::filesystem::create_directory(folder);
  save(folder + "/manifest.json", text.substr(0, border));
  save(folder + "/journal.jsonl", text.substr(std::min(border + kBorder.size(), text.size())));

  if (const std::optional<Manifest> manifest = SweepFolder(folder).manifest()) {
    // A sweep that finds another experiment in its folder asks for this.
    check_message(manifest->difference_from(*manifest));
    if (manifest->design.grid().size() * manifest->design.replications() > 1000) {
      refuse(path, kWholeFile, "the test leaves out a sweep that is large but within the limit");
    }
  }
  const std::string tables = merged_tables(folder);
  require(read_again([&] { return merged_tables(folder); }) == tables,
          "a second merge gives the same tables");
}

void check_options_file(const std::string& path) {
  // Without slashes and escapes, no value names a server or a file in another folder.
  if (const std::string text = lower_case(read_text_file(path).text);
      text.find_first_of("/\\") != std::string::npos || text.find("plugin") != std::string::npos) {
    refuse(path, kWholeFile, "the test leaves this study out");
  }
  save(path_beside(path, "slurm.conf"),
       "NodeName=n[1-2] CPUs=4 RealMemory=8000\nPartitionName=batch Nodes=n[1-2] Default=YES\n");
  const OptionsPlan plan(read_options_study({path}), false);
  std::ranges::for_each(plan.warnings(), check_message);
  std::ranges::for_each(plan.goals(), check_goal);
  require(plan.named().size() == plan.study().options.size() + 1, "each option is planned");
  for (const PurchaseOption& option : plan.study().options) {
    require(is_amount(option.costs.price) && std::isfinite(option.costs.over(plan.study().years)),
            "costs are finite", option.name);
  }
}

}  // namespace echelon::fuzz
