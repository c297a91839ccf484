#include "cli/options_text.hpp"

#include <fmt/core.h>

#include "cli/table.hpp"
#include "io/text.hpp"
#include "study/options/options_words.hpp"

namespace echelon::cli {
namespace {

/// `mark` starts the first line, and as many blanks the others.
std::string paragraph(std::string_view text, std::string_view mark = "") {
  constexpr std::size_t kWidth = 100;
  std::string lines(mark);
  std::size_t line_start = 0;
  for (const std::string_view word : split(text, ' ')) {
    const bool is_first = lines.size() == mark.size();
    if (!is_first && lines.size() - line_start + word.size() >= kWidth) {
      line_start = lines.size() + 1;
      lines.append("\n").append(mark.size(), ' ');
    } else if (!is_first) {
      lines += ' ';
    }
    lines += word;
  }
  return lines + '\n';
}

std::string options_table_text(const OptionsResult& result) {
  OptionsTable cells = table_of(result);
  Table table(2);
  for (std::size_t column = cells.groups.size(); column-- > 1;) {
    if (cells.groups[column] == cells.groups[column - 1]) {
      cells.groups[column].clear();
    }
  }
  table.add(cells.groups);
  table.add(cells.headings);
  for (std::vector<std::string>& row : cells.rows) {
    table.add(std::move(row));
  }
  return table.text() + paragraph(cells.note);
}

}  // namespace

std::string options_text(const OptionsResult& result) {
  std::string text =
      paragraph(recommendation_of(result)) + '\n' + options_table_text(result) + '\n';
  for (const std::string& finding : findings_of(result)) {
    text += paragraph(finding, "- ");
  }
  // The findings have the limits of today's cluster and of the choice.
  for (std::size_t place = 1; place < result.contenders.size(); ++place) {
    const Contender& other = result.contenders[place];
    if (const auto& limit = other.outcomes.back().limit; limit && place != result.chosen) {
      text += paragraph("With “" + other.name +
                            (other.outcomes.size() > 1 ? "” after growth, " : "”, ") +
                            printable(limit_in_words(result, *limit)),
                        "- ");
    }
  }
  text += "\nAssumptions:\n";
  for (const std::string& assumption : assumptions_of(result)) {
    text += paragraph(assumption, "- ");
  }
  return text;
}

std::string options_shard_text(const SweepResult& result) {
  const std::string done =
      result.summary ? "All shards are merged"
                     : fmt::format("Shard {}/{} is done", result.shard.number, result.shard.count);
  return fmt::format("{}: {}. {} 'echelon options' with --out {} gives the answer.\n", done,
                     count(result.runs, "run"), result.summary ? "Now" : "When all are,",
                     in_quotes(result.folder));
}

}  // namespace echelon::cli
