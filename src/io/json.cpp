#include "io/json.hpp"

#include <algorithm>
#include <cctype>
#include <istream>
#include <map>
#include <memory_resource>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "model/names.hpp"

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

/// Feeds the parser, and tells the line of the last token read, which its events do not.
class TextBuffer final : public std::streambuf {
 public:
  explicit TextBuffer(std::string_view text) : counted_(text.data()) {
    char* start = const_cast<char*>(text.data());  // NOLINT(*-const-cast): it is only read.
    setg(start, start, start + text.size());
  }

  Line line() {
    const std::string_view read(counted_, gptr());
    const std::string_view to_token = read.substr(0, read.find_last_not_of('\n') + 1);
    line_ += static_cast<std::size_t>(std::ranges::count(to_token, '\n'));
    counted_ += to_token.size();
    return Line{line_};
  }

 private:
  const char* counted_;
  std::size_t line_ = 1;
};

class JsonEvents final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonEvents(const TextFile& file, JsonKeys keys)
      : file_(file), keys_(keys), lines_(file.text), values_(file.path) {}

  JsonValue read() && {
    std::istream text(&lines_);
    nlohmann::json::sax_parse(text, this);
    return std::move(values_).finish().front();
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
    values_.add(Type::kString, keys_ == JsonKeys::kAnyCase ? lower_case(key) : std::move(key),
                lines_.line());
    return true;
  }

  bool end_array() override {
    values_.close();
    return true;
  }

  bool end_object() override {
    members_.clear();
    const JsonValue object = values_.close();
    for (const JsonValue& member : object.members()) {
      members_.emplace_back(member.key_view(), member.line());
    }
    std::ranges::sort(members_);
    const auto twice = std::ranges::adjacent_find(members_, {}, &Member::first);
    if (twice != members_.end()) {
      refuse(file_.path, twice[1].second,
             fmt::format("the key {} appears twice", in_quotes(twice->first)));
    }
    return true;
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
  using Member = std::pair<std::string_view, Line>;

  void count_value() {
    if (++count_ > limits::kTagsOrValues) {
      refuse(file_.path, lines_.line(),
             fmt::format("the limit is {} values", limits::kTagsOrValues));
    }
  }

  bool scalar(Type type, std::string_view text) {
    count_value();
    values_.add(type, text, lines_.line());
    return true;
  }

  bool open(Type type) {
    count_value();
    values_.open(type, lines_.line());
    return true;
  }

  const TextFile& file_;
  JsonKeys keys_;
  TextBuffer lines_;
  JsonBuilder values_;
  std::size_t count_ = 0;
  std::vector<Member> members_;
};

}  // namespace

struct JsonValue::Store {
  std::string path;
  Names<std::uint32_t> texts;                  ///< The first is empty.
  std::pmr::monotonic_buffer_resource values;  ///< They own nothing, so none is destroyed.
  std::map<std::string, std::uint32_t, std::less<>> keys;

  /// A large file repeats a few keys millions of times, so those share their texts.
  std::uint32_t add_key(std::string_view key) {
    constexpr std::size_t kMostShared = 64;
    if (const auto known = keys.find(key); known != keys.end()) {
      return known->second;
    }
    const std::uint32_t place = texts.add(key);
    if (keys.size() < kMostShared) {
      keys.emplace(key, place);
    }
    return place;
  }
};

JsonBuilder::JsonBuilder(const std::string& path)
    : store_(std::make_shared<JsonValue::Store>()), open_(1) {
  store_->path = path;
  store_->texts.add({});
}

JsonValue JsonBuilder::make(JsonValue::Type type, Line line) const {
  JsonValue value;
  value.store_ = {std::shared_ptr<void>(), store_.get()};
  value.type_ = type;
  value.line_ = static_cast<std::uint32_t>(line);
  name(value);
  return value;
}

void JsonBuilder::name(JsonValue& value) const {
  const auto& [parent, first_pending, key] = open_.back();
  value.key_line_ = key ? key->line_ : parent.key_line_;
  value.key_ = parent.key_;
  if (key) {
    value.key_ = key->written().empty() ? 0 : key->content_ & ((1U << JsonValue::kPlaceBits) - 1);
  }
}

JsonValue JsonBuilder::add(JsonValue::Type type, std::string_view text, Line line) {
  JsonValue value = make(type, line);
  const bool is_key = open_.back().value.type_ == JsonValue::Type::kObject && !open_.back().key;
  value.content_ = is_key ? store_->add_key(text) : store_->texts.add(text);
  repeat(value);
  return value;
}

void JsonBuilder::repeat(JsonValue value) {
  Open& parent = open_.back();
  if (parent.value.type_ == JsonValue::Type::kObject && !parent.key) {
    parent.key = std::move(value);
    return;
  }
  name(value);
  parent.key.reset();
  pending_.push_back(std::move(value));
}

void JsonBuilder::open(JsonValue::Type type, Line line) {
  if (depth() == limits::kNesting) {
    refuse(store_->path, line, fmt::format("values nest more than {} deep", limits::kNesting));
  }
  open_.push_back({make(type, line), pending_.size(), {}});
}

JsonValue JsonBuilder::close() {
  JsonValue value = std::move(open_.back().value);
  const auto children = std::span(pending_).subspan(open_.back().first_pending);
  JsonValue* kept =
      std::pmr::polymorphic_allocator<JsonValue>(&store_->values).allocate(children.size());
  std::uninitialized_move(children.begin(), children.end(), kept);
  value.children_ = kept;
  value.content_ = static_cast<std::uint32_t>(children.size());
  pending_.resize(open_.back().first_pending);
  open_.pop_back();
  repeat(value);
  return value;
}

std::vector<JsonValue> JsonBuilder::finish() && {
  for (JsonValue& root : pending_) {
    root.store_ = store_;
  }
  return std::move(pending_);
}

std::string_view JsonValue::key_view() const {
  return store_->texts[key_];
}

std::string_view JsonValue::written() const {
  return store_->texts[type_ == Type::kArray || type_ == Type::kObject ? 0 : content_];
}

std::string_view JsonValue::text_view() const {
  if (type_ != Type::kString && type_ != Type::kNumber) {
    reject_type("a string or a number");
  }
  return written();
}

double JsonValue::number() const {
  std::optional<double> value = parse_number(written());
  value = value ? value : parse_number(with_decimal_point(written()));
  if (!value) {
    reject_type("a finite number");
  }
  return *value;
}

std::string JsonValue::shown_number() const {
  constexpr std::size_t kLongest = 200;
  const std::string_view digits = trimmed(written());
  return printable(digits.substr(0, kLongest)) + (digits.size() > kLongest ? "..." : "");
}

std::span<const JsonValue> JsonValue::children(Type type, std::string_view expected) const {
  if (type_ != type) {
    reject_type(expected);
  }
  return {children_, content_};
}

std::span<const JsonValue> JsonValue::items() const {
  return children(Type::kArray, "an array");
}

std::span<const JsonValue> JsonValue::members() const {
  return children(Type::kObject, "an object");
}

const JsonValue* JsonValue::find(std::string_view key) const {
  for (const JsonValue& member : members()) {
    if (member.key_view() == key && member.type_ != Type::kNull) {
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
    if (std::ranges::find(keys, member.key_view()) == keys.end()) {
      member.reject(unknown_name("key", member.key_view(), keys));
    }
  }
}

void JsonValue::reject(std::string_view cause) const {
  refuse(store_->path, line(), cause);
}

void JsonValue::reject_key(std::string_view cause) const {
  refuse(store_->path, Line{key_line_}, cause);
}

void JsonValue::reject_type(std::string_view expected) const {
  const std::string where = key_view().empty() ? "" : " in " + in_quotes(key_view());
  const std::string found = written().empty() ? "" : ", not " + in_quotes(written());
  reject(fmt::format("expected {}{}{}{}", expected, where, found, comma_advice(written())));
}

JsonValue read_json(const TextFile& file, JsonKeys keys) {
  return JsonEvents(file, keys).read();
}

std::string json_quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace echelon
