#include "cli/capacity_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "cli/table.hpp"
#include "study/capacity/conclusion.hpp"
#include "study/capacity/trial_table.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostMixesPrinted = 40;

std::string trials_text(const TrialTable& trials, const Grid& grid, std::optional<PointId> answer,
                        std::string_view mark) {
  Table table(grid.variables().size());
  std::vector<std::string> headings;
  headings.reserve(trials.columns.size() + 1);
  for (const TrialTable::Column& column : trials.columns) {
    headings.push_back(printable(column.heading));
  }
  const bool has_verdicts = std::ranges::any_of(
      trials.verdicts, [](const std::string& verdict) { return !verdict.empty(); });
  headings.emplace_back(has_verdicts ? "goals" : "");
  table.add(headings);
  for (std::size_t row = 0; row < trials.points.size(); ++row) {
    std::vector<std::string> cells;
    cells.reserve(trials.columns.size() + 2);
    for (const TrialTable::Column& column : trials.columns) {
      cells.push_back(printable(column.cells[row]));
    }
    cells.push_back(trials.verdicts[row]);
    cells.emplace_back(trials.points[row] == answer ? mark : "");
    table.add(cells);
  }
  return table.text();
}

std::string note_text(const TrialTable& trials) {
  return trials.note.empty() ? "" : '\n' + trials.note + '\n';
}

std::string search_text(const CapacityResult& result) {
  const auto text_for = [&](const TrialTable& trials) {
    return trials_text(trials, result.grid, result.answer,
                       result.answer == result.recommended() ? "<- answer" : "<-");
  };
  if (result.quest != Quest::kCheapest) {
    const TrialTable all(result, result, points_in_order(result, result));
    return text_for(all) + note_text(all);
  }
  std::string text;
  if (result.curve.size() <= kMostMixesPrinted) {
    text = text_for({result, result, points_in_order(result, result)}) + '\n';
  } else if (result.answer && std::ranges::count(result.front, *result.answer) == 0) {
    text = text_for({result, result, {*result.answer}}) + '\n';
  }
  const TrialTable front(result, result, result.front);
  return text + fmt::format("The {}–{} front of {}:\n\n{}{}", printable(result.objective->name),
                            printable(result.traded->name),
                            count(result.curve.size(), "configuration"), text_for(front),
                            note_text(front));
}

}  // namespace

std::string capacity_text(const CapacityResult& result) {
  std::string text = search_text(result);
  if (const std::optional<LikeMonths>& months = result.like_months) {
    const TrialTable trials(result, months->tried, points_in_order(result, months->tried));
    text = fmt::format("The log as it was:\n\n{}\n{} {}, drawn from the weeks of the log:\n\n{}{}",
                       text, months->tried.replications, result.periods,
                       trials_text(trials, result.grid, result.recommended(), "<- answer"),
                       note_text(trials));
  }
  text += '\n' + printable(headline_of(result)) + '\n';
  for (const std::string& remark : remarks_on(result)) {
    text += printable(remark) + '\n';
  }
  return text;
}

}  // namespace echelon::cli
