#include "formats/log/sacct_free_text.hpp"

#include <algorithm>
#include <array>

#include "formats/log/sacct_jobs.hpp"
#include "formats/log/sacct_values.hpp"
#include "io/any_case.hpp"
#include "io/numbers.hpp"

namespace echelon::sacct {
namespace {

/// Those where a bar is likelier come first: in a constraint it means "or", and in a command it is
/// a pipe.
constexpr auto kFreeText = std::to_array<std::string_view>(
    {"constraints", "submitline", "jobname", "comment", "admincomment", "systemcomment", "extra",
     "workdir", "stdout", "stderr", "stdin", "wckey"});

bool is_among(std::string_view column, std::initializer_list<std::string_view> columns) {
  return std::ranges::count(columns, column) > 0;
}

/// The ways to share out the bars. A state is a column, and how many bars went to those before it.
class BarSharing {
 public:
  /// A `sign` of 1 finds the likeliest way, and -1 the least likely.
  BarSharing(std::span<const std::string_view> cells, std::span<const std::string> columns,
             DateOrder order, int sign)
      : cells_(cells),
        columns_(columns),
        surplus_(cells.size() - columns.size()),
        states_((columns.size() + 1) * (surplus_ + 1)) {
    states_.back().cost = 0;
    for (std::size_t column = columns.size(); column-- > 0;) {
      for (std::size_t given = surplus_ + 1; given-- > 0;) {
        solve(column, given, order, sign);
      }
    }
  }

  std::optional<std::vector<std::string_view>> fields() const {
    if (!states_.front().cost) {
      return std::nullopt;
    }
    std::vector<std::string_view> fields;
    for (std::size_t column = 0, given = 0; column < columns_.size(); ++column) {
      const std::string_view first = cells_[column + given];
      while (states_[place(column, given)].takes_bar) {
        ++given;
      }
      fields.emplace_back(first.begin(), cells_[column + given].end());
    }
    return fields;
  }

 private:
  struct State {
    std::optional<int> cost;  ///< Of the best way on, if there is any.
    bool takes_bar = false;
  };

  std::size_t place(std::size_t column, std::size_t given) const {
    return (column * (surplus_ + 1)) + given;
  }

  void solve(std::size_t column, std::size_t given, DateOrder order, int sign) {
    State& state = states_[place(column, given)];
    const std::string& name = columns_[column];
    if (const std::optional<int> cost = states_[place(column + 1, given)].cost;
        cost && fits(name, cells_[column + given], order)) {
      state.cost = cost;
    }
    const auto* const free = std::ranges::find(kFreeText, name);
    if (free == kFreeText.end() || given == surplus_) {
      return;
    }
    // "Or" stands between two names.
    if (name == "constraints" &&
        (cells_[column + given].empty() || cells_[column + given + 1].empty())) {
      return;
    }
    const int price = sign * static_cast<int>(free - kFreeText.begin());
    if (const std::optional<int> rest = states_[place(column, given + 1)].cost;
        rest && (!state.cost || *rest + price <= *state.cost)) {
      state = {*rest + price, true};
    }
  }

  std::span<const std::string_view> cells_;
  std::span<const std::string> columns_;
  std::size_t surplus_;
  std::vector<State> states_;
};

}  // namespace

bool is_free_text(std::string_view column) {
  return std::ranges::count(kFreeText, column) > 0;
}

bool fits(std::string_view column, std::string_view text, DateOrder order) {
  if (column == "jobid" || column == "jobidraw") {
    return is_id(text);
  }
  if (is_unset(text) || same_in_any_case(text, "invalid")) {
    return column != "submit";
  }
  if (is_among(column, {"submit", "eligible", "start", "end"})) {
    return parse_moment(text, order).has_value();
  }
  if (is_among(column, {"elapsed", "suspended"})) {
    return parse_duration(text).has_value();
  }
  if (is_among(column, {"elapsedraw", "cputimeraw"})) {
    return parse_number(text).has_value();
  }
  if (is_among(column, {"alloccpus", "ncpus", "reqcpus", "nnodes"})) {
    return parse_cores(text).has_value();
  }
  if (column == "timelimit") {
    return parse_duration(text) || same_in_any_case(text, "UNLIMITED") ||
           same_in_any_case(text, "Partition_Limit");
  }
  return !is_among(column, {"reqtres", "alloctres"}) || text.find('=') != std::string_view::npos;
}

std::optional<Regrouped> regroup(std::span<const std::string_view> cells,
                                 std::span<const std::string> columns, DateOrder order) {
  std::optional<std::vector<std::string_view>> best = BarSharing(cells, columns, order, 1).fields();
  if (!best) {
    return std::nullopt;
  }
  const std::vector<std::string_view> worst =
      BarSharing(cells, columns, order, -1).fields().value_or(*best);
  Regrouped result{std::move(*best)};
  for (std::size_t column = 0; column < columns.size(); ++column) {
    result.is_a_guess = result.is_a_guess || (result.fields[column] != worst[column] &&
                                              SacctJobs::reads(columns[column]));
  }
  return result;
}

}  // namespace echelon::sacct
