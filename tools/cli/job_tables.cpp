#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "cli/explanation_text.hpp"
#include "cli/table.hpp"
#include "io/diagnostics.hpp"
#include "io/plural.hpp"

namespace echelon::cli {
namespace {

struct Turn {
  const Explanation::Task& task;
  const Explanation::Choice& choice;
};

std::string order_table(const Explanation& explanation) {
  std::vector<std::string> labels;
  for (const Explanation::Task& task : explanation.tasks) {
    for (const auto& [label, value] : task.notes) {
      if (std::ranges::count(labels, label) == 0) {
        labels.push_back(label);
      }
    }
  }
  if (labels.empty()) {
    return "";
  }
  Table table(2);
  std::vector<std::string> row{"step", "task"};
  std::ranges::transform(labels, std::back_inserter(row), printable);
  table.add(row);
  for (const Explanation::Task& task : explanation.tasks) {
    row = {count(task.step), printable(task.name)};
    for (const std::string& label : labels) {
      const auto note =
          std::ranges::find(task.notes, label, &Explanation::Notes::value_type::first);
      row.push_back(note == task.notes.end() ? "-" : brief(note->second));
    }
    table.add(row);
  }
  return "\nThe order of the tasks, and the values that decided it\n" + table.text();
}

std::string option_cell(const Explanation::Option& option, const Explanation::Choice& choice) {
  if (option.finish == kNever) {
    return "no room";
  }
  std::string text = choice.rule == Decision::Rule::kQueue
                         ? brief(option.finish)
                         : brief(option.start) + "–" + brief(option.finish);
  for (const auto& [label, value] : option.notes) {
    text += " +" + brief(value);
  }
  return text;
}

std::string choices_heading(const std::vector<Turn>& turns) {
  const Explanation::Choice& first = turns.front().choice;
  std::string cells =
      first.finish ? "earliest start–finish" : "load before–after, in seconds of work";
  cells = first.rule == Decision::Rule::kQueue ? "expected finish" : cells;
  const auto noted = std::ranges::find_if(
      turns, [](const Turn& turn) { return !turn.choice.options.front().notes.empty(); });
  for (const auto& [label, value] :
       noted == turns.end() ? Explanation::Notes() : noted->choice.options.front().notes) {
    cells += " + " + printable(label);
  }
  return fmt::format("\nChoices of {}: {} on each target, as it believed\n",
                     first.is_master ? "the master" : "the submaster of " + printable(first.level),
                     cells);
}

std::string chosen_cell(const Explanation::Choice& choice) {
  return printable(choice.target) + (choice.was_kept ? "" : " (asked in vain)");
}

// Where targets are few each has a column; otherwise the choice stands beside the best other.
std::string choices_table(const std::vector<Turn>& turns) {
  const std::vector<Explanation::Option>& columns = turns.front().choice.options;
  const bool has_columns = std::ranges::all_of(turns, [&](const Turn& turn) {
    return turn.choice.option_count == columns.size() &&
           std::ranges::equal(turn.choice.options, columns, {}, &Explanation::Option::name,
                              &Explanation::Option::name);
  });
  Table table(3);
  std::vector<std::string> row{"step", "task", "choice"};
  if (has_columns) {
    std::ranges::transform(columns, std::back_inserter(row), [](const Explanation::Option& option) {
      return printable(option.name);
    });
  } else {
    row.insert(row.end(), {"there", "best other", "there"});
  }
  table.add(row);
  for (const auto& [task, choice] : turns) {
    row = {count(task.step), printable(task.name), chosen_cell(choice)};
    std::vector<Explanation::Option> options = choice.options;
    if (!has_columns) {
      std::ranges::stable_sort(options, {}, [](const Explanation::Option& option) {
        return std::pair(!option.is_chosen, option.finish.value());
      });
      options.resize(std::min<std::size_t>(options.size(), 2));
    }
    for (const Explanation::Option& option : options) {
      if (!has_columns && !option.is_chosen) {
        row.push_back(printable(option.name));
      }
      row.push_back((has_columns && option.is_chosen ? "*" : "") + option_cell(option, choice));
    }
    table.add(row);
  }
  return choices_heading(turns) + table.text();
}

std::string choices_tables(const Explanation& explanation) {
  std::map<std::pair<bool, std::string>, std::vector<Turn>> by_level;
  for (const Explanation::Task& task : explanation.tasks) {
    for (const Explanation::Choice& choice : task.choices) {
      if (!choice.options.empty()) {
        by_level[{!choice.is_master, choice.level}].push_back({task, choice});
      }
    }
  }
  std::string text;
  for (const auto& [level, turns] : by_level) {
    text += choices_table(turns);
  }
  for (const Explanation::Task& task : explanation.tasks) {
    if (task.width > 1 && !task.choices.empty()) {
      text += fmt::format(
          "Step {}: {} takes {} cores, starting with {}. There are too many sets of cores to "
          "list.\n",
          task.step, printable(task.name), task.width, printable(task.choices.back().target));
    }
  }
  return text;
}

const Explanation::Choice* master_choice(const Explanation::Task& task) {
  const auto found = std::ranges::find_if(task.choices, [](const Explanation::Choice& choice) {
    return choice.is_master && choice.was_kept;
  });
  return found == task.choices.end() ? nullptr : &*found;
}

std::string knowledge_table(const Explanation& explanation) {
  const Explanation::Choice* last = master_choice(explanation.tasks.back());
  if (last == nullptr || last->options.empty()) {
    return "";
  }
  Table table(3);
  table.add({"target", "the master believed", "true"});
  for (const Explanation::Option& option : last->options) {
    table.add({printable(option.name), cores_text(option.believed), cores_text(option.truth)});
  }
  const std::size_t more = last->option_count - last->options.size();
  return fmt::format("\nWhat the master knew at {} s, against what was true\n{}{}",
                     brief(last->time), table.text(),
                     more == 0 ? "" : fmt::format("and {} more\n", count(more)));
}

std::string outcome_table(const Explanation& explanation) {
  Table table(3);
  table.add({"task", "host", "outcome", "ready", "start", "end", "the master expected", "late by"});
  for (const Explanation::Task& task : explanation.tasks) {
    const Explanation::Choice* choice = master_choice(task);
    for (const Explanation::Run& run : task.runs) {
      const Attempt& attempt = run.attempt;
      const bool is_foreseen =
          choice != nullptr && choice->finish && attempt.outcome == Outcome::kDone;
      table.add(
          {printable(task.name), printable(run.host),
           fmt::format("{}{}", name_of(attempt.outcome), attempt.is_backup ? " (backup)" : ""),
           brief(attempt.ready), brief(attempt.start), brief(attempt.end),
           is_foreseen ? brief(*choice->finish) : "-",
           is_foreseen ? brief(std::round((attempt.end - *choice->finish).value() * 1e6) / 1e6)
                       : "-"});
    }
  }
  const bool was_planned_again = std::ranges::any_of(
      explanation.tasks, [](const Explanation::Task& task) { return task.placings > 1; });
  return "\nWhat happened\n" + table.text() +
         (was_planned_again
              ? "Some tasks were placed again; the tables show each one's last placing.\n"
              : "");
}

}  // namespace

std::string job_tables(const Explanation& explanation) {
  if (explanation.tasks.size() == 1) {
    return task_story(explanation);
  }
  return fmt::format("Under {} in mode {}, the {} of job {} {} from {} s to {} s.\n",
                     printable(explanation.scenario.scheduler), explanation.scenario.mode,
                     counted(explanation.task_count, "task"), explanation.job,
                     plural(explanation.task_count, "runs", "run"), brief(explanation.arrival),
                     brief(explanation.end)) +
         order_table(explanation) + choices_tables(explanation) + knowledge_table(explanation) +
         outcome_table(explanation) + '\n' + text_gantt(explanation);
}

}  // namespace echelon::cli
