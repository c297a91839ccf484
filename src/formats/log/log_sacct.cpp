#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/log/log_formats.hpp"
#include "formats/log/log_sacct_layout.hpp"
#include "formats/log/sacct_free_text.hpp"
#include "formats/log/sacct_jobs.hpp"
#include "formats/log/sacct_values.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr std::string_view kContinuedField = "a line is taken for more of the last field above it";

std::size_t bars_in(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count(text, '|'));
}

/// Finds the fields of each record in sacct's table.
class SacctReader final : public LineLog {
 public:
  SacctReader(LineReader lines, Warnings& warnings)
      : LineLog("sacct", std::move(lines), warnings), head_(head()) {}

 private:
  using Form = SacctLayout::Form;

  /// What the start of the file says.
  struct Table {
    SacctLayout layout;
    DateOrder date_order;
    SacctJobs jobs;
    std::size_t first_free_text;
    std::size_t id_or_submit;
  };

  std::optional<Entry> parse(std::string_view text) override {
    if (is_hash_comment(text) || text == header_line_ || (!table_ && text.starts_with(';'))) {
      return std::nullopt;
    }
    if (!table_ && read_header(text)) {
      return std::nullopt;
    }
    if (table_->layout.take_dashes(text)) {
      return std::nullopt;
    }
    const Line first_line = line();
    text = whole_row(text);
    if (continues_last_field(text)) {
      warn(kContinuedField);
      return std::nullopt;
    }
    read_record(text, first_line);
    if (table_->layout.form() == Form::kAligned) {
      mend_cut_fields();
    }
    return table_->jobs.read(row_);
  }

  const std::vector<std::string>& columns() const { return table_->layout.columns(); }

  /// False if the line is a job already.
  bool read_header(std::string_view text) {
    std::optional<SacctLayout> layout = SacctLayout::of_xdmod_record(text);
    const bool has_header = !layout;
    if (has_header) {
      header_line_ = text;
      layout = SacctLayout::of_header(text);
    } else {
      warn("there is no header line, so the columns are taken for XDMoD's, and the dates for UTC");
    }
    if (!layout) {
      reject("the sacct output needs its header line");
    }
    const std::vector<std::string> names = layout->columns();
    if (names.size() > limits::kLogColumns) {
      reject(fmt::format("the limit is {} columns", limits::kLogColumns));
    }
    if (layout->form() == Form::kAligned && !layout->take_dashes(look_ahead().value_or(""))) {
      reject("without bars, the sacct output needs the dashes below its header; or use sacct -P");
    }
    const DateOrder order = layout->date_order_in(std::exchange(head_, {}));
    const auto first = [&](const auto& is_wanted) {
      return static_cast<std::size_t>(std::ranges::find_if(names, is_wanted) - names.begin());
    };
    const std::size_t id = first([](std::string_view name) { return name.starts_with("jobid"); });
    table_ = std::make_unique<Table>(Table{
        std::move(*layout), order, SacctJobs(*this, {names, order, !has_header}),
        first(sacct::is_free_text),
        id < names.size() ? id : first([](std::string_view name) { return name == "submit"; })});
    return has_header;
  }

  /// With bars, and with the further lines of any field in quotes.
  std::string_view whole_row(std::string_view text) {
    const Line first_line = line();
    std::string_view row = table_->layout.with_bars(text);
    for (std::size_t bytes = 0; table_->layout.is_in_quotes();) {
      const std::optional<std::string_view> next = next_line();
      if (!next && bytes == 0) {
        break;
      }
      if (!next || bytes + index(line()) - index(first_line) > limits::kLineBytes) {
        refuse(path(), first_line, "a quote opens here and never closes");
      }
      bytes += next->size();
      // If the quote was a slip, this line is a job.
      if (!next->empty() && is_whole(row)) {
        warn(kContinuedField);
      }
      row = table_->layout.with_bars(*next);
    }
    return row;
  }

  bool fits(std::size_t column, std::string_view field) const {
    return sacct::fits(columns()[column], field, table_->date_order);
  }

  bool starts_like_record(std::string_view text) const {
    const std::vector<std::string_view> fields = split(text, '|');
    const std::size_t column = table_->id_or_submit;
    return fields.size() > column + 1 && fits(column, fields[column]);
  }

  bool is_whole(std::string_view text) const { return bars_in(text) + 1 >= columns().size(); }

  bool continues_last_field(std::string_view text) const {
    return !record_.empty() && table_->layout.form() != Form::kAligned && !is_whole(text) &&
           sacct::is_free_text(columns().back()) && !starts_like_record(text);
  }

  /// Whether `more` can be the next line of a record that has so many bars so far.
  bool goes_on_with(std::string_view more, std::size_t bars) const {
    if (bars < columns().size() && sacct::is_free_text(columns()[bars])) {
      return table_->first_free_text == 0 || !is_whole(more) || !starts_like_record(more);
    }
    // The line may end in free text all the same, if that holds bars.
    return table_->layout.has_bars() && table_->first_free_text < bars && !starts_like_record(more);
  }

  /// Whether bars in free text make up for the fields that come only after a line break.
  bool only_seems_whole() {
    if (table_->layout.form() != Form::kBars || table_->first_free_text == columns().size()) {
      return false;
    }
    const std::optional<std::string_view> next = look_ahead();
    if (!next || is_whole(*next) || bars_in(*next) == 0 || !goes_on_with(*next, row_.size() - 1)) {
      return false;
    }
    return !sacct::regroup(row_, columns(), table_->date_order);
  }

  /// Whether the record has all its fields, which are then in `row_`.
  bool find_fields() {
    row_ = split(record_, '|');
    if (row_.size() == columns().size()) {
      return !only_seems_whole();
    }
    // Commas and the like stand in too many kinds of field to tell which holds the surplus.
    std::optional<sacct::Regrouped> found =
        table_->layout.has_bars() ? sacct::regroup(row_, columns(), table_->date_order)
                                  : std::nullopt;
    if (!found) {
      return false;
    }
    if (found->is_a_guess) {
      warn(
          "a bar could belong to several fields of free text, and is given to the likeliest; sacct "
          "--delimiter leaves no doubt");
    }
    row_ = std::move(found->fields);
    return true;
  }

  void read_record(std::string_view text, Line first_line) {
    const auto reject_record = [&] {
      refuse(path(), first_line,
             table_->layout.form() == Form::kAligned
                 ? "the fields do not stand below the header's dashes; use sacct -P"
                 : fmt::format(
                       "the record does not have the header's {} fields; is the file truncated?",
                       columns().size()));
    };
    record_ = text;
    for (std::size_t bars = bars_in(text), added = bars;;) {
      if (bars >= columns().size() + sacct::kMostSurplusBars) {
        refuse(path(), first_line,
               fmt::format("the limit is {} bars in the free text of a record",
                           sacct::kMostSurplusBars));
      }
      if (added > 0 && bars + 1 >= columns().size() && find_fields()) {
        return;
      }
      const std::optional<std::string_view> next = next_line();
      const std::string_view more = whole_row(next.value_or(""));
      if (!next || table_->layout.form() == Form::kAligned || !goes_on_with(more, bars) ||
          record_.size() > limits::kLineBytes) {
        reject_record();
      }
      record_.append(" ").append(more);
      added = bars_in(more);
      bars += added;
    }
  }

  void mend_cut_fields() {
    for (std::size_t column = 0; column < row_.size(); ++column) {
      const std::string& name = columns()[column];
      std::string_view& field = row_[column];
      if (!table_->layout.is_cut(column, field) || !SacctJobs::reads(name)) {
        continue;
      }
      const bool is_id = name.starts_with("jobid");
      if (name == "state" || (is_id && field.find_first_of(".[") != std::string_view::npos)) {
        field.remove_suffix(1);
      } else if (name == "user" || name == "account" || name == "partition" || name == "qos") {
        warn(fmt::format("a name under {} is cut short, so two may be taken for one; use sacct -P",
                         name));
      } else if (!is_id &&
                 (name.ends_with("res") || sacct::is_free_text(name) || name == "reservation")) {
        warn(fmt::format("a field under {} is cut short, and is ignored; use sacct -P", name));
        field = {};
      } else {
        reject(fmt::format("the {} {} is cut short; use sacct -P", name, in_quotes(field)));
      }
    }
  }

  std::string head_;
  std::string header_line_;
  std::unique_ptr<Table> table_;
  std::string record_;
  std::vector<std::string_view> row_;
};

bool starts_like_sacct(std::string_view line, bool is_below_title) {
  const std::optional<SacctLayout> layout = SacctLayout::of_header(line);
  if (!layout) {
    return SacctLayout::of_xdmod_record(line).has_value();
  }
  const bool is_as_written = layout->has_bars() || layout->form() == SacctLayout::Form::kAligned;
  if (layout->form() == SacctLayout::Form::kAligned &&
      line.find_first_of(",:;.") != std::string_view::npos) {
    return false;  // A title that names the columns.
  }
  return (is_as_written && !is_below_title) || layout->leaves_no_doubt();
}

}  // namespace

LineFormat sacct_format() {
  return {starts_like_sacct, open_lines<SacctReader>};
}

}  // namespace echelon
