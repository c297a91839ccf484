#pragma once

#include "study/options/options.hpp"
#include "study/sweep/goal_words.hpp"

// What the text, the JSON and the page of a study of options all say.

namespace echelon {

/// "60,000 EUR" or "$60,000".
std::string money_text(double amount, std::string_view currency);
/// The figure of the table and the chart.
const Figure& shown_figure(const OptionsResult& result);
FigureUnit unit_for(const OptionsResult& result, const Figure& figure);

/// One sentence.
std::string recommendation_of(const OptionsResult& result);
/// Whole sentences: how sure that is, what came close, and what the limit is.
std::vector<std::string> findings_of(const OptionsResult& result);
/// For one of its outcomes that has a limit.
std::string limit_in_words(const OptionsResult& result, const LimitingResource& limit);
std::vector<std::string> assumptions_of(const OptionsResult& result);

struct OptionsTable {
  std::vector<std::string> groups;  ///< For each column, what stands above its heading.
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>>
      rows;  ///< Of the contenders. The first two cells are words.
  std::string note;
};

OptionsTable table_of(const OptionsResult& result);

}  // namespace echelon
