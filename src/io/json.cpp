#include "io/json.hpp"

#include <algorithm>
#include <cctype>
#include <iterator>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {

namespace {

/// The cause in a user's words, for the slips that people make in writing JSON by hand. `at` is the
/// character that the parser could not take.
std::string_view usual_json_slip(std::string_view text, std::size_t at, std::string_view cause) {
  const std::string_view before = trimmed(text.substr(0, at));
  const std::string_view rest = text.substr(at);
  if (cause.find("UTF-8") != std::string_view::npos) {
    return "the text is not UTF-8; save the file as UTF-8";
  }
  if (cause.find("after backslash") != std::string_view::npos) {
    return "a backslash starts an escape; write paths with /";
  }
  if (cause.starts_with("invalid string")) {
    return {};
  }
  if (rest.starts_with("//") || rest.starts_with("/*") || rest.starts_with('#')) {
    return "JSON has no comments";
  }
  if (before.ends_with(',') && rest.find_first_of("}]") == 0) {
    return "JSON allows no comma after the last item";
  }
  if (rest.starts_with('\'') || rest.starts_with("“") || rest.starts_with("„")) {
    return "JSON needs straight double quotes";
  }
  if (rest.starts_with("\xC2\xA0")) {
    return "a no-break space stands in place of a blank";
  }
  const std::size_t last = before.find_last_not_of("0123456789");
  if (cause.starts_with("unexpected number") && last != std::string_view::npos && last > 0 &&
      before[last] == ',' && std::isdigit(static_cast<unsigned char>(before[last - 1])) != 0) {
    return "a number holds a comma; write decimals with a point";
  }
  return {};
}

}  // namespace

/// Tracks the line of the last token read, which the parser's events do not tell.
class LineTracker {
 public:
  class Iterator {
   public:
    // NOLINTBEGIN(readability-identifier-naming): std::iterator_traits needs these names.
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    Iterator(const char* at, LineTracker& tracker) : at_(at), tracker_(&tracker) {}
    const char& operator*() const { return *at_; }
    Iterator& operator++() {
      tracker_->pass(*at_++);
      return *this;
    }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }

   private:
    const char* at_;
    LineTracker* tracker_;
  };

  Line line() const { return Line{token_line_}; }

 private:
  void pass(char c) {
    if (c == '\n') {
      ++line_;
    } else {
      token_line_ = line_;
    }
  }

  std::size_t line_ = 1;
  std::size_t token_line_ = 1;
};

class JsonBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(const TextFile& file, JsonKeys keys) : file_(file), keys_(keys) {}

  JsonValue read() {
    const char* text = file_.text.data();
    nlohmann::json::sax_parse(LineTracker::Iterator(text, lines_),
                              LineTracker::Iterator(text + file_.text.size(), lines_), this);
    return std::move(root_);
  }

  bool null() override { return scalar(Type::kNull, {}); }
  bool boolean(bool value) override { return scalar(Type::kBoolean, value ? "true" : "false"); }
  bool number_integer(std::int64_t value) override {
    return scalar(Type::kNumber, std::to_string(value));
  }
  bool number_unsigned(std::uint64_t value) override {
    return scalar(Type::kNumber, std::to_string(value));
  }
  bool number_float(double /*value*/, const std::string& text) override {
    return scalar(Type::kNumber, text);
  }
  bool string(std::string& text) override { return scalar(Type::kString, text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Type::kObject); }
  bool start_array(std::size_t /*size*/) override { return open(Type::kArray); }

  bool key(std::string& key) override {
    key_ = keys_ == JsonKeys::kAnyCase ? lower_case(key) : key;
    return true;
  }

  bool end_array() override {
    open_.pop_back();
    return true;
  }

  bool end_object() override {
    std::vector<const JsonValue*> members;
    for (const JsonValue& member : open_.back()->children_) {
      members.push_back(&member);
    }
    std::sort(members.begin(), members.end(), [](const JsonValue* a, const JsonValue* b) {
      return std::tie(a->key_, a->line_) < std::tie(b->key_, b->line_);
    });
    for (std::size_t i = 1; i < members.size(); ++i) {
      if (members[i]->key_ == members[i - 1]->key_) {
        members[i]->reject(fmt::format("the key {} stands twice", in_quotes(members[i]->key_)));
      }
    }
    return end_array();
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    if (position > file_.text.size()) {
      refuse(file_.path, lines_.line(), "the file ends inside a JSON value; is it truncated?");
    }
    // The library's message starts with its own error code and position.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
    const std::string_view slip =
        usual_json_slip(file_.text, std::max<std::size_t>(position, 1) - 1, cause);
    refuse(
        file_.path, lines_.line(),
        fmt::format("malformed JSON: {}", printable(slip.empty() ? cause.substr(0, 200) : slip)));
  }

 private:
  using Type = JsonValue::Type;

  JsonValue& add(Type type) {
    // Every item has a copy of its array's key.
    constexpr std::size_t kLongestKeyOfItem = 201;
    if (++values_ > limits::kTagsOrValues) {
      refuse(file_.path, lines_.line(),
             fmt::format("the limit is {} values", limits::kTagsOrValues));
    }
    JsonValue& value = open_.empty() ? root_ : open_.back()->children_.emplace_back();
    value.path_ = &file_.path;
    value.type_ = type;
    value.line_ = lines_.line();
    if (!open_.empty() && open_.back()->type_ == Type::kObject) {
      value.key_ = key_;
    } else if (!open_.empty()) {
      value.key_.assign(open_.back()->key_, 0, kLongestKeyOfItem);
    }
    return value;
  }

  bool scalar(Type type, std::string text) {
    add(type).text_ = std::move(text);
    return true;
  }

  bool open(Type type) {
    if (open_.size() == limits::kNesting) {
      refuse(file_.path, lines_.line(),
             fmt::format("values nest more than {} deep", limits::kNesting));
    }
    open_.push_back(&add(type));
    return true;
  }

  const TextFile& file_;
  JsonKeys keys_;
  LineTracker lines_;
  std::size_t values_ = 0;
  JsonValue root_;
  std::vector<JsonValue*> open_;
  std::string key_;
};

const std::string& JsonValue::text() const {
  if (type_ != Type::kString && type_ != Type::kNumber) {
    reject_type("a string or a number");
  }
  return text_;
}

double JsonValue::number() const {
  std::optional<double> value = parse_number(text_);
  value = value ? value : parse_number(with_decimal_point(text_));
  if (!value) {
    reject_type("a finite number");
  }
  return *value;
}

std::string JsonValue::shown_number() const {
  constexpr std::size_t kLongest = 200;
  const std::string_view digits = trimmed(text_);
  return printable(digits.substr(0, kLongest)) + (digits.size() > kLongest ? "..." : "");
}

const std::vector<JsonValue>& JsonValue::items() const {
  if (type_ != Type::kArray) {
    reject_type("an array");
  }
  return children_;
}

const std::vector<JsonValue>& JsonValue::members() const {
  if (type_ != Type::kObject) {
    reject_type("an object");
  }
  return children_;
}

const JsonValue* JsonValue::find(std::string_view key) const {
  for (const JsonValue& member : members()) {
    if (member.key_ == key && member.type_ != Type::kNull) {
      return &member;
    }
  }
  return nullptr;
}

const JsonValue& JsonValue::at(std::string_view key) const {
  const JsonValue* member = find(key);
  if (member == nullptr) {
    reject(fmt::format("this object needs the key '{}'", key));
  }
  return *member;
}

void JsonValue::allow_only(const std::vector<std::string_view>& keys) const {
  for (const JsonValue& member : members()) {
    if (std::ranges::find(keys, member.key_) == keys.end()) {
      member.reject(unknown_name("key", member.key_, keys));
    }
  }
}

void JsonValue::reject(std::string_view cause) const {
  refuse(*path_, line_, cause);
}

void JsonValue::reject_type(std::string_view expected) const {
  const std::string where = key_.empty() ? "" : " in " + in_quotes(key_);
  const std::string found = text_.empty() ? "" : ", not " + in_quotes(text_);
  reject(fmt::format("expected {}{}{}{}", expected, where, found, comma_advice(text_)));
}

JsonValue read_json(const TextFile& file, JsonKeys keys) {
  return JsonBuilder(file, keys).read();
}

std::string json_quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace echelon
