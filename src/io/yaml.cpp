#include "io/yaml.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <yaml.h>

#include "io/any_case.hpp"
#include "io/limits.hpp"

namespace echelon::yaml {
namespace {

using Type = JsonValue::Type;

constexpr std::size_t kMostYamlNodes = 200'000'000;
// Aliases may stand for this many bytes, and for ten times the file's own size on top.
constexpr std::size_t kAliasAllowance = std::size_t{16} << 20U;

std::string anchor_name(const yaml_char_t* anchor) {
  return anchor == nullptr ? "" : reinterpret_cast<const char*>(anchor);
}

/// libyaml's stream of events.
class YamlEvents {
 public:
  explicit YamlEvents(const TextFile& file) : file_(file) {
    if (yaml_parser_initialize(&parser_) == 0) {
      throw std::bad_alloc();
    }
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(file.text.data()),
                                 file.text.size());
  }
  YamlEvents(const YamlEvents&) = delete;
  YamlEvents& operator=(const YamlEvents&) = delete;
  ~YamlEvents() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  /// Valid until the next call.
  const yaml_event_t& next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      fail();
    }
    return event_;
  }

 private:
  [[noreturn]] void fail() const {
    if (parser_.error == YAML_MEMORY_ERROR) {
      throw std::bad_alloc();
    }
    std::size_t line = parser_.problem_mark.line;
    if (parser_.error == YAML_READER_ERROR) {
      line = static_cast<std::size_t>(
          std::ranges::count(std::string_view(file_.text).substr(0, parser_.problem_offset), '\n'));
    }
    refuse(file_.path, Line{line + 1},
           fmt::format("malformed YAML: {}{}", parser_.problem,
                       parser_.context == nullptr ? ""
                                                  : fmt::format(" {} from line {}", parser_.context,
                                                                parser_.context_mark.line + 1)));
  }

  const TextFile& file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
};

class YamlLoader {
 public:
  explicit YamlLoader(const TextFile& file) : file_(file), events_(file), values_(file.path) {}

  JsonValue load() && {
    for (const yaml_event_t* event = nullptr;
         (event = &events_.next())->type != YAML_STREAM_END_EVENT;) {
      line_ = Line{event->start_mark.line + 1};
      take(*event);
    }
    std::vector<JsonValue> documents = std::move(values_).finish();
    // A closing "---" opens an empty document.
    std::erase_if(documents, [](const JsonValue& root) { return root.type() == Type::kNull; });
    if (documents.empty()) {
      reject("the file holds no YAML document");
    }
    if (documents.size() > 1) {
      documents[1].reject("a second YAML document starts here; give each a file");
    }
    return documents.front();
  }

 private:
  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        scalar(event);
        break;
      case YAML_ALIAS_EVENT:
        alias(anchor_name(event.data.alias.anchor));
        break;
      case YAML_SEQUENCE_START_EVENT:
        open(Type::kArray, event.data.sequence_start.anchor);
        break;
      case YAML_MAPPING_START_EVENT:
        open(Type::kObject, event.data.mapping_start.anchor);
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        note(open_anchors_.back(), values_.close());
        open_anchors_.pop_back();
        break;
      default:
        break;
    }
  }

  void count_node() {
    if (++nodes_ > kMostYamlNodes) {
      reject(fmt::format("the file has more than the limit of {} values", kMostYamlNodes));
    }
  }

  void scalar(const yaml_event_t& event) {
    count_node();
    const auto& scalar = event.data.scalar;
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool is_null = scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                         (text.empty() || text == "~" || same_in_any_case(text, "null"));
    note(anchor_name(scalar.anchor),
         values_.add(is_null ? Type::kNull : Type::kString, text, line_));
  }

  void alias(const std::string& name) {
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      reject(fmt::format("the alias {} names no anchor that ends before it", in_quotes(name)));
    }
    charge(anchor->second, 0, values_.depth());
    values_.repeat(anchor->second);
  }

  /// Holds a value to the limits as if it were written out here.
  void charge(const JsonValue& value, std::size_t key_bytes, std::size_t depth) {
    const bool is_mapping = value.type() == Type::kObject;
    charged_ += key_bytes + 2 + (value.type() == Type::kString ? value.text_view().size() : 0);
    if (charged_ > kAliasAllowance + (10 * file_.text.size())) {
      reject("the aliases expand beyond the limit of 16 MiB and ten times the file's size");
    }
    if (!is_mapping && value.type() != Type::kArray) {
      return;
    }
    if (depth == limits::kNesting) {
      reject(fmt::format("values nest more than {} deep", limits::kNesting));
    }
    for (const JsonValue& child : is_mapping ? value.members() : value.items()) {
      charge(child, is_mapping ? child.key_view().size() + 2 : 0, depth + 1);
    }
  }

  void open(Type type, const yaml_char_t* anchor) {
    count_node();
    values_.open(type, line_);
    open_anchors_.push_back(anchor_name(anchor));
  }

  void note(const std::string& anchor, const JsonValue& value) {
    if (!anchor.empty()) {
      anchors_[anchor] = value;
    }
  }

  [[noreturn]] void reject(std::string_view cause) const { refuse(file_.path, line_, cause); }

  const TextFile& file_;
  YamlEvents events_;
  JsonBuilder values_;
  std::size_t charged_ = 0;
  std::size_t nodes_ = 0;
  Line line_{1};
  std::vector<std::string> open_anchors_;
  std::unordered_map<std::string, JsonValue> anchors_;
};

}  // namespace

JsonValue read(const TextFile& file) {
  return YamlLoader(file).load();
}

std::string_view text(const JsonValue& scalar) {
  if (scalar.type() != Type::kString) {
    scalar.reject("a name or a number must stand here");
  }
  return scalar.text_view();
}

const JsonValue* find(const JsonValue* mapping, std::string_view key) {
  if (mapping == nullptr) {
    return nullptr;
  }
  if (mapping->type() != Type::kObject) {
    mapping->reject(fmt::format("a mapping with keys such as '{}' must stand here", key));
  }
  const JsonValue* found = nullptr;
  std::span<const JsonValue> merged;
  for (const JsonValue& member : mapping->members()) {
    const std::string_view name = member.key_view();
    if (same_in_any_case(name, key)) {
      if (found != nullptr) {
        member.reject_key(fmt::format("the key {} appears twice", in_quotes(name)));
      }
      found = &member;
    } else if (name == "<<") {
      merged = member.type() == Type::kArray ? member.items() : std::span(&member, 1);
    }
  }
  for (std::size_t i = 0; i < merged.size() && found == nullptr; ++i) {
    found = find(&merged[i], key);
  }
  return found != nullptr && found->type() == Type::kNull ? nullptr : found;
}

const JsonValue& at(const JsonValue& mapping, std::string_view key) {
  const JsonValue* member = find(&mapping, key);
  if (member == nullptr) {
    mapping.reject(fmt::format("the key '{}' is missing", key));
  }
  return *member;
}

std::span<const JsonValue> items(const JsonValue* mapping, std::string_view key) {
  const JsonValue* list = find(mapping, key);
  if (list != nullptr && list->type() != Type::kArray) {
    list->reject(fmt::format("'{}' must be a list", key));
  }
  return list == nullptr ? std::span<const JsonValue>() : list->items();
}

}  // namespace echelon::yaml
