#include "io/yaml.hpp"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>
#include <yaml.h>

#include "io/any_case.hpp"

namespace echelon {
namespace {

constexpr std::size_t kDeepestYaml = 256;
constexpr std::size_t kMostYamlNodes = 200'000'000;
// Aliases may stand for this many bytes, and for ten times the file's own size on top.
constexpr std::size_t kAliasAllowance = std::size_t{16} << 20U;

std::string_view yaml_text(const yaml_char_t* text, std::size_t length) {
  return {reinterpret_cast<const char*>(text), length};
}

std::string anchor_name(const yaml_char_t* anchor) {
  return anchor == nullptr ? "" : reinterpret_cast<const char*>(anchor);
}

}  // namespace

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

class YamlDocument::Loader {
 public:
  Loader(YamlDocument& document, const TextFile& file)
      : document_(document), events_(file), allowance_(kAliasAllowance + (10 * file.text.size())) {}

  void load() {
    open_.emplace_back();
    for (const yaml_event_t* event = nullptr;
         (event = &events_.next())->type != YAML_STREAM_END_EVENT;) {
      line_ = static_cast<std::uint32_t>(event->start_mark.line + 1);
      take(*event);
    }
    // A closing "---" opens an empty document.
    std::erase_if(pending_,
                  [&](YamlNode root) { return document_.nodes_[root].type == Type::kNull; });
    if (pending_.empty()) {
      reject("the file holds no YAML document");
    }
    if (pending_.size() > 1) {
      document_.reject(pending_[1], "a second YAML document starts here; give each a file");
    }
    document_.children_.push_back(pending_.front());
  }

 private:
  /// A node, and how large and deep it would be with its aliases written out.
  struct Value {
    YamlNode node{};
    std::size_t bytes = 2;
    std::size_t height = 0;
  };

  struct Open {
    Value value;
    std::string anchor;
    std::size_t first_pending = 0;
  };

  void take(const yaml_event_t& event) {
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        scalar(event);
        break;
      case YAML_ALIAS_EVENT:
        alias(anchor_name(event.data.alias.anchor));
        break;
      case YAML_SEQUENCE_START_EVENT:
        open(Type::kList, event.data.sequence_start.anchor);
        break;
      case YAML_MAPPING_START_EVENT:
        open(Type::kMapping, event.data.mapping_start.anchor);
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        close();
        break;
      default:
        break;
    }
  }

  YamlNode add(Type type, std::string_view text) {
    if (document_.nodes_.size() == kMostYamlNodes) {
      reject(fmt::format("the file has more than the limit of {} values", kMostYamlNodes));
    }
    document_.texts_.add(text);
    return document_.nodes_.add({type, line_, 0, 0});
  }

  void scalar(const yaml_event_t& event) {
    const std::string_view text = yaml_text(event.data.scalar.value, event.data.scalar.length);
    const bool is_null = event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                         (text.empty() || text == "~" || same_in_any_case(text, "null"));
    attach({add(is_null ? Type::kNull : Type::kScalar, text), text.size() + 2, 0},
           anchor_name(event.data.scalar.anchor));
  }

  void alias(const std::string& name) {
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      reject(fmt::format("the alias {} names no anchor that ends before it", in_quotes(name)));
    }
    if (anchor->second.bytes > allowance_) {
      reject("the aliases expand beyond the limit of 16 MiB and ten times the file's size");
    }
    allowance_ -= anchor->second.bytes;
    check_depth(anchor->second.height);
    attach(anchor->second, {});
  }

  void open(Type type, const yaml_char_t* anchor) {
    check_depth(1);
    open_.push_back({{add(type, {}), 2, 1}, anchor_name(anchor), pending_.size()});
  }

  void close() {
    const Open closed = std::move(open_.back());
    open_.pop_back();
    std::vector<YamlNode>& children = document_.children_;
    Node& node = document_.nodes_[closed.value.node];
    node.first_child = static_cast<std::uint32_t>(children.size());
    node.children = static_cast<std::uint32_t>(pending_.size() - closed.first_pending);
    children.insert(children.end(), pending_.end() - node.children, pending_.end());
    pending_.resize(closed.first_pending);
    attach(closed.value, closed.anchor);
  }

  void attach(Value value, const std::string& anchor) {
    pending_.push_back(value.node);
    Value& parent = open_.back().value;
    parent.bytes += value.bytes;
    parent.height = std::max(parent.height, value.height + 1);
    if (!anchor.empty()) {
      anchors_[anchor] = value;
    }
  }

  void check_depth(std::size_t height) const {
    if (open_.size() - 1 + height > kDeepestYaml) {
      reject(fmt::format("values nest more than {} deep", kDeepestYaml));
    }
  }

  [[noreturn]] void reject(std::string_view cause) const {
    refuse(document_.path_, Line{line_}, cause);
  }

  YamlDocument& document_;
  YamlEvents events_;
  std::size_t allowance_;
  std::uint32_t line_ = 1;
  std::vector<Open> open_;
  std::vector<YamlNode> pending_;  ///< The children of the open nodes.
  std::unordered_map<std::string, Value> anchors_;
};

YamlDocument::YamlDocument(const TextFile& file) : path_(file.path) {
  Loader(*this, file).load();
}

std::span<const YamlNode> YamlDocument::children(YamlNode node) const {
  return std::span(children_).subspan(nodes_[node].first_child, nodes_[node].children);
}

std::string_view YamlDocument::text(YamlNode scalar) const {
  if (nodes_[scalar].type != Type::kScalar) {
    reject(scalar, "a name or a number must stand here");
  }
  return texts_[scalar];
}

std::optional<YamlNode> YamlDocument::find(std::optional<YamlNode> mapping,
                                           std::string_view key) const {
  if (!mapping) {
    return std::nullopt;
  }
  if (!is_mapping(*mapping)) {
    reject(*mapping, fmt::format("a mapping with keys such as '{}' must stand here", key));
  }
  std::optional<YamlNode> found;
  std::span<const YamlNode> merged;
  const std::span<const YamlNode> members = children(*mapping);
  for (std::size_t i = 0; i < members.size(); i += 2) {
    const std::string_view name = texts_[members[i]];
    if (same_in_any_case(name, key)) {
      if (found) {
        reject(members[i], fmt::format("the key {} stands twice", in_quotes(name)));
      }
      found = members[i + 1];
    } else if (name == "<<") {
      const bool is_list = nodes_[members[i + 1]].type == Type::kList;
      merged = is_list ? children(members[i + 1]) : members.subspan(i + 1, 1);
    }
  }
  for (std::size_t i = 0; i < merged.size() && !found; ++i) {
    found = find(merged[i], key);
  }
  return found && nodes_[*found].type == Type::kNull ? std::nullopt : found;
}

YamlNode YamlDocument::at(YamlNode mapping, std::string_view key) const {
  const std::optional<YamlNode> member = find(mapping, key);
  if (!member) {
    reject(mapping, fmt::format("the key '{}' is missing", key));
  }
  return *member;
}

std::span<const YamlNode> YamlDocument::items(std::optional<YamlNode> mapping,
                                              std::string_view key) const {
  const std::optional<YamlNode> list = find(mapping, key);
  if (list && nodes_[*list].type != Type::kList) {
    reject(*list, fmt::format("'{}' must be a list", key));
  }
  return list ? children(*list) : std::span<const YamlNode>();
}

void YamlDocument::reject(YamlNode node, std::string_view cause) const {
  refuse(path_, line(node), cause);
}

}  // namespace echelon
