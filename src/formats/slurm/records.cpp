#include "formats/slurm/records.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/limits.hpp"
#include "io/line_reader.hpp"
#include "io/sheet.hpp"
#include "io/text.hpp"

namespace echelon::slurm {
namespace {

constexpr std::string_view kBlanks = " \t\r";

std::string key_of(std::string_view spelled) {
  std::string key = lower_case(spelled);
  std::erase_if(key, [](char c) { return c == ' ' || c == '_' || c == '"'; });
  return key;
}

bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

/// Unlike split(), it leaves their blanks.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1) {
    lines.push_back(text.substr(start, text.find('\n', start) - start));
  }
  return lines;
}

std::string_view take_word(std::string_view& rest, std::string_view ends) {
  const std::string_view word = rest.substr(0, rest.find_first_of(ends));
  rest = trimmed(rest.substr(word.size()));
  return word;
}

/// Adds the "Key=Value" pairs of a line. Returns the first word that is none.
std::string_view read_pairs(std::string_view rest, const std::string& path, Line line,
                            Record& record) {
  std::string_view stray;
  for (rest = trimmed(rest); !rest.empty();) {
    const std::string_view key = take_word(rest, "= \t");
    if (!rest.starts_with('=')) {
      stray = stray.empty() ? key : stray;
      continue;
    }
    rest.remove_prefix(1);
    // Blanks may follow the sign, unless the next key does.
    const std::string_view next = trimmed(rest);
    const bool is_empty =
        next.size() < rest.size() && !next.starts_with('"') &&
        next.substr(0, next.find_first_of(kBlanks)).find('=') != std::string_view::npos &&
        !record.values.empty();
    rest = next;
    std::string_view text;
    if (const std::size_t quote = rest.find('"', 1);
        rest.starts_with('"') && quote != std::string_view::npos) {
      text = rest.substr(1, quote - 1);
      rest = trimmed(rest.substr(quote + 1));
    } else if (!is_empty) {
      text = take_word(rest, kBlanks);
    }
    record.values.push_back({key_of(key), std::string(key), std::string(text), path, line});
  }
  return stray;
}

std::string_view without_comment(std::string_view line) {
  std::size_t hash = line.find('#');
  while (hash != std::string_view::npos && hash > 0 && line[hash - 1] == '\\') {
    hash = line.find('#', hash + 1);
  }
  return trimmed(line.substr(0, hash));
}

class ConfigLines {
 public:
  ConfigLines(std::vector<std::string>& included, Warnings& warnings)
      : included_(included), warnings_(warnings) {}

  void read(const TextFile& file) {
    const std::vector<std::string_view> lines = lines_of(file.text);
    for (std::size_t at = 0; at < lines.size(); ++at) {
      const Line line{at + 1};
      std::string whole(without_comment(lines[at]));
      for (std::size_t start = 0; whole.size() > start && whole.back() == '\\';) {
        whole.pop_back();
        start = whole.size();
        if (++at < lines.size()) {
          // As in Slurm, blanks at the start of the next line part it from this one.
          const bool is_apart = lines[at].find_first_of(kBlanks) == 0 && !whole.ends_with(',');
          whole.append(is_apart ? " " : "").append(without_comment(lines[at]));
        }
      }
      read_line(whole, file.path, line);
    }
  }

  std::vector<Record> records;

 private:
  void read_line(std::string_view text, const std::string& path, Line line) {
    std::string_view rest = text;
    if (same_in_any_case(take_word(rest, kBlanks), "include")) {
      include(rest, path, line);
      return;
    }
    Record record;
    const std::string_view stray = read_pairs(text, path, line, record);
    if (!stray.empty() && record.values.empty() && records.empty() &&
        index(line) <= limits::kTitleLines) {
      warnings_.add(path, line, "a line above the settings is taken for a title");
    } else if (!stray.empty()) {
      refuse(path, line,
             fmt::format("{} is not of the form Key=Value; a value with blanks needs quotes",
                         in_quotes(stray)));
    } else if (!record.values.empty()) {
      records.push_back(std::move(record));
    }
    if (!records.empty() && records.back().values.front().key == "clustername") {
      cluster_ = lower_case(records.back().values.front().text);
    }
  }

  void include(std::string_view written, const std::string& path, Line line) {
    std::string name(written);
    std::erase(name, '"');
    if (const std::size_t mark = name.find("%c"); mark != std::string::npos) {
      name.replace(mark, 2, cluster_);
    }
    // A copy of /etc/slurm has its files beside each other, and this machine's may be others.
    const std::string beside = path_beside(path, std::filesystem::path(name).filename().string());
    const std::string stated = path_beside(path, name);
    std::error_code missing;
    const auto is_there = [&](const std::string& own) {
      return std::filesystem::is_regular_file(own, missing);
    };
    const bool is_copy = is_there(beside) && !std::filesystem::equivalent(beside, path, missing) &&
                         (name.starts_with('/') || !is_there(stated));
    const std::string& found = is_copy ? beside : stated;
    if (!is_there(found)) {
      refuse(
          path, line,
          fmt::format("the included file {} is missing; put it beside this one", in_quotes(name)));
    }
    if (included_.size() >= limits::kIncludedFiles || depth_ >= kDeepestInclude) {
      refuse(path, line,
             fmt::format("the limit is {} included files, {} deep; does one include itself?",
                         limits::kIncludedFiles, kDeepestInclude));
    }
    included_.push_back(found);
    ++depth_;
    read(read_text_file(InputFile(found), limits::kSlurmFileBytes));
    --depth_;
  }

  static constexpr std::size_t kDeepestInclude = 16;

  std::vector<std::string>& included_;
  Warnings& warnings_;
  std::string cluster_;
  std::size_t depth_ = 0;
};

struct Header {
  std::size_t line = 0;  ///< From zero.
  char separator = ' ';
};

std::optional<Header> find_header(std::string_view text,
                                  std::initializer_list<std::string_view> keys) {
  std::size_t titles = 0;
  std::size_t number = 0;
  for (const std::string_view line :
       split(text.substr(0, 65'536), line_end_of(text.substr(0, 65'536)))) {
    for (const char separator : {'|', '\t', ';', ',', ' '}) {
      const std::vector<std::string_view> cells = split(line, separator);
      if (cells.size() > 1 && !line.starts_with('#') && line.find('=') == std::string_view::npos &&
          (separator != ' ' ||
           std::ranges::none_of(cells,
                                [](std::string_view cell) {
                                  return cell.find_first_of("abcdefghijklmnopqrstuvwxyz") !=
                                         std::string_view::npos;
                                }) ||
           is_among(key_of(cells.front()), keys) || line.find("  ") != std::string_view::npos) &&
          std::ranges::any_of(
              cells, [&](std::string_view cell) { return is_among(key_of(cell), keys); })) {
        return Header{number, separator};
      }
    }
    ++number;
    if (line.find_first_not_of("\t;,| ") != std::string_view::npos &&
        ++titles > limits::kTitleLines) {
      break;
    }
  }
  return std::nullopt;
}

/// Empty lines in place of the title, so that lines keep their numbers, and bars in place of
/// blanks.
std::string table_text(std::span<const std::string_view> lines, const Header& header) {
  std::string text(header.line, '\n');
  for (std::string_view rest : lines.subspan(header.line)) {
    if (header.separator != ' ') {
      text += rest;
    }
    for (rest = header.separator == ' ' ? trimmed(rest) : ""; !rest.empty(); text += '|') {
      text += take_word(rest, kBlanks);
    }
    text += '\n';
  }
  return text;
}

// `sacctmgr show assoc tree` shows an account's depth by the blanks before its name.
std::size_t indent_of(std::string_view line, char separator, std::size_t column) {
  for (; column > 0 && line.find(separator) != std::string_view::npos; --column) {
    line.remove_prefix(line.find(separator) + 1);
  }
  line.remove_prefix(line.starts_with('"') ? 1 : 0);
  return std::min(line.find_first_not_of(' '), line.size());
}

// A list of a few bytes may stand for all nodes, so a small file could take hours to read.
void limit_listed_nodes(const std::vector<Record>& records) {
  constexpr std::size_t kMostListedNodes = 10'000'000;
  std::size_t listed = 0;
  for (const Record& record : records) {
    for (const Value& list : record.values) {
      listed += is_among(list.key, {"nodename", "nodelist", "hostnames", "nodes"})
                    ? host_list_size(list.text)
                    : 0;
      if (listed > kMostListedNodes) {
        refuse(list.path, list.line,
               fmt::format("the limit is {} nodes in all lists together", kMostListedNodes));
      }
    }
  }
}

}  // namespace

void warn_of(const LeftOut& left_out, Warnings& warnings) {
  if (!left_out.empty()) {
    warnings.add(printable(fmt::format(
        "these settings affect scheduling, and are not simulated: {}", fmt::join(left_out, ", "))));
  }
}

bool has_key(std::string_view head, std::initializer_list<std::string_view> keys) {
  return std::ranges::any_of(split(head, line_end_of(head)), [&](std::string_view line) {
    const std::string_view word = take_word(line, "= \t");
    return is_among(key_of(word), keys) && (line.starts_with('=') || key_of(word) == "include");
  });
}

std::vector<Record> read_config_lines(const TextFile& file, std::vector<std::string>& included,
                                      Warnings& warnings) {
  ConfigLines lines(included, warnings);
  lines.read(file);
  limit_listed_nodes(lines.records);
  return std::move(lines.records);
}

std::vector<Record> read_paragraphs(const TextFile& file,
                                    std::initializer_list<std::string_view> first_keys) {
  std::vector<Record> records;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(file.text)) {
    Record own;
    read_pairs(line, file.path, Line{++number}, own);
    if (!own.values.empty() && is_among(own.values.front().key, first_keys)) {
      records.emplace_back();
    }
    for (Value& value : records.empty() ? std::span<Value>() : std::span(own.values)) {
      // Free text, such as a reason, comes late and may hold what looks like a key.
      if (records.back().find({value.key}) == nullptr) {
        records.back().values.push_back(std::move(value));
      }
    }
  }
  limit_listed_nodes(records);
  return records;
}

bool has_column(std::string_view head, std::initializer_list<std::string_view> keys) {
  return find_header(head, keys).has_value();
}

Table read_table(const TextFile& file, std::initializer_list<std::string_view> keys,
                 std::string_view what, Warnings& warnings) {
  const std::optional<Header> header = find_header(file.text, keys);
  if (!header) {
    refuse(file.path, Line{1}, fmt::format("this is not {}, with its header line", what));
  }
  const std::vector<std::string_view> lines = lines_of(file.text);
  for (std::size_t at = 0; at < header->line; ++at) {
    // sinfo -l starts with the date.
    if (lines[at].find_first_not_of("\t;,| ") != std::string_view::npos &&
        header->separator != ' ' && !lines[at].starts_with("sep=") && !lines[at].starts_with('#')) {
      warnings.add(file.path, Line{at + 1}, "a line above the table is taken for a title");
    }
  }
  Table table{{}, {}, header->separator == ' '};
  const Sheet sheet({file.path, table_text(lines, *header)}, Sheet::Columns::kAny,
                    table.is_aligned ? '|' : header->separator);
  if (sheet.width(0) > limits::kLogColumns) {
    sheet.reject(0, fmt::format("the limit is {} columns", limits::kLogColumns));
  }
  std::vector<Value>& columns = table.header.values;
  for (std::size_t column = 0; column < sheet.width(0); ++column) {
    const std::string_view name = sheet.cell(0, column);
    columns.push_back({key_of(name), std::string(name), "", file.path, sheet.line(0)});
  }
  for (std::size_t row = 1; row < sheet.rows(); ++row) {
    if (sheet.cell(row, 0).starts_with('#') ||
        (sheet.cell(row, 0) == sheet.cell(0, 0) && sheet.cell(row, 1) == sheet.cell(0, 1))) {
      continue;
    }
    if (columns.back().key != "reason") {
      sheet.check_width(row, columns.size());
    }
    Record& record = table.rows.emplace_back();
    for (std::size_t column = 0; column < std::min(sheet.width(row), columns.size()); ++column) {
      Value value = columns[column];
      value.text = sheet.cell(row, column);
      value.line = sheet.line(row);
      if (value.key == "account" && index(value.line) <= lines.size()) {
        const std::size_t indent =
            indent_of(lines[index(value.line) - 1], header->separator, column);
        record.values.push_back({"indent", "", std::to_string(indent), file.path, value.line});
      }
      if (!value.text.empty()) {
        record.values.push_back(std::move(value));
      }
    }
  }
  limit_listed_nodes(table.rows);
  return table;
}

}  // namespace echelon::slurm
