#include "formats/workflow/stg.hpp"

#include <fmt/core.h>

#include "formats/workflow/workflow_builder.hpp"
#include "io/numbers.hpp"
#include "io/plural.hpp"

namespace echelon {
namespace {

/// The words of each line that has any before a '#'.
class StgLines {
 public:
  explicit StgLines(const TextFile& file) : path_(file.path), rest_(file.text) {}

  bool advance() {
    constexpr std::string_view kBlanks = " \t\f\x1a";
    text_ = {};
    while (text_.empty() && !rest_.empty()) {
      const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(std::min<std::size_t>(rest_.starts_with("\r\n") ? 2 : 1, rest_.size()));
      ++line_;
      text_ = line.substr(0, line.find('#'));
      text_ = text_.substr(0, text_.find_last_not_of(kBlanks) + 1);
    }
    return !text_.empty();
  }

  bool has_word() const { return !text_.empty(); }
  Line line() const { return Line{line_}; }

  std::string_view word() {
    text_.remove_prefix(std::min(text_.find_first_not_of(" \t"), text_.size()));
    const std::string_view word = text_.substr(0, text_.find_first_of(" \t"));
    text_.remove_prefix(word.size());
    return word;
  }

  std::uint64_t count(std::string_view what) { return read(parse_count, what, "a whole number"); }
  double number(std::string_view what) { return read(parse_number, what, "a finite number"); }

  [[noreturn]] void reject(std::string_view cause) const { refuse(path_, line(), cause); }

 private:
  template <class Value>
  Value read(std::optional<Value> (*parse)(std::string_view), std::string_view what,
             std::string_view kind) {
    const std::string_view text = word();
    const std::optional<Value> value = parse(text);
    if (!value) {
      reject(text.empty() ? fmt::format("the line ends before {}", what)
                          : fmt::format("{} must be {}, not {}", what, kind, in_quotes(text)));
    }
    return *value;
  }

  const std::string& path_;
  std::string_view rest_;
  std::string_view text_;
  std::size_t line_ = 0;
};

// With communication costs, each predecessor has a line of its own.
void read_stg_task(StgLines& lines, WorkflowBuilder& builder, const std::string& path,
                   Warnings& warnings) {
  const std::string id = std::to_string(lines.count("the task's number"));
  const TaskId task = builder.add_task(id, {}, lines.line());
  builder.set_runtime(task, lines.number("the run time"), lines.line());
  const std::uint64_t parents = lines.count("the number of predecessors");
  const bool has_costs = !lines.has_word();
  for (std::uint64_t i = 0; i < parents; ++i) {
    if (has_costs && !lines.advance()) {
      lines.reject(fmt::format("the file ends before the predecessors of task {}", id));
    }
    const std::string parent = std::to_string(lines.count("a predecessor"));
    builder.add_dependency(parent, id, lines.line(),
                           has_costs ? lines.number("the communication cost") : 0);
    if (has_costs) {
      warnings.add(path, lines.line(), "a communication cost has no unit, and is read as bytes");
    }
    if (has_costs && lines.has_word()) {
      lines.reject(fmt::format("a predecessor of task {} and its cost must stand here", id));
    }
  }
  if (lines.has_word()) {
    lines.reject(
        fmt::format("task {} lists more than its {}", id, counted(parents, "predecessor")));
  }
}

}  // namespace

bool is_stg(const TextFile& file) {
  StgLines lines(file);
  if (!lines.advance() || !parse_count(lines.word())) {
    return false;
  }
  if (!lines.has_word()) {
    return true;
  }
  // A table may start with two numbers too, but then its next row has no third.
  return parse_count(lines.word()) && !lines.has_word() && lines.advance() &&
         parse_count(lines.word()) && parse_number(lines.word()) && parse_count(lines.word());
}

WorkflowDraft read_stg(const TextFile& file, Warnings& warnings) {
  StgLines lines(file);
  lines.advance();
  const Line header = lines.line();
  const std::uint64_t promised = lines.count("the number of tasks");
  if (lines.has_word()) {
    warnings.add(file.path, header, "the number after the count of tasks is ignored");
  }
  WorkflowBuilder builder(file.path, warnings);
  std::uint64_t tasks = 0;
  for (; lines.advance(); ++tasks) {
    read_stg_task(lines, builder, file.path, warnings);
  }
  // Nothing else shows that such a file is cut short.
  if (tasks < promised) {
    refuse(file.path, header,
           fmt::format("the file announces {}, but has {}; is it truncated?",
                       counted(promised, "task"), tasks));
  }
  if (tasks != promised && tasks != promised + 2) {
    warnings.add(
        file.path, header,
        fmt::format("the file announces {}, but has {}", counted(promised, "task"), tasks));
  }
  return std::move(builder).build();
}

}  // namespace echelon
