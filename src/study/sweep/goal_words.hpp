#pragma once

#include "config/job_class.hpp"
#include "study/sweep/goal.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

// Goals and figures in plain English. Names of classes are as the user wrote them, so make the
// texts printable() for a terminal.

/// A clause: "95% of jobs start within an hour".
std::string words_of(const Goal& goal);
/// The clauses, with "and" between them.
std::string words_of(const std::vector<Goal>& goals);
/// A noun: "95th-percentile turnaround of the jobs of account genomics".
std::string words_of(const Figure& figure);
/// "workflows", or "the jobs of account genomics".
std::string words_of(const JobClass& jobs);
/// "8 of 20 like months (95% interval: 22% to 61%)". `periods` names what was drawn.
std::string words_of(const MonthsMet& months, std::string_view periods = "like months");

/// How often a goal must hold over so many months: "9 of 10 like months", or with fewer than ten
/// "all 3 like months drawn".
std::string months_needed(std::size_t months, std::string_view periods);
/// One if the point is judged over too few like months.
std::vector<std::string> warnings_of_few_months(const Judgement& judgement);

std::string capitalized(std::string words);

/// What all values of one figure are shown in.
struct FigureUnit {
  std::string_view symbol;  ///< "h", "%", "GB", or empty.
  double size = 1;

  /// With three digits or all that are whole, and without the symbol.
  std::string number(double value) const;
  std::string number(double value, int decimals) const;
  /// "22.4 h".
  std::string text(double value) const;
};

/// That of the limit if one of the goals is on the figure, for any class. Otherwise it is the one
/// that suits `typical`.
FigureUnit unit_of(const Figure& figure, const std::vector<Goal>& goals, double typical);

}  // namespace echelon
