#include "formats/platform/platform_schema.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

struct ElementRule {
  std::string_view name;
  std::string_view attributes;
};

// The facts of SimGrid 3.32's DTD. SimGrid itself checks the order and what is required.
constexpr auto kElementRules = std::to_array<ElementRule>({
    {"host", "id speed core speed_file availability_file state_file coordinates pstate"},
    {"link", "id bandwidth latency sharing_policy bandwidth_file latency_file state_file"},
    {"link_ctn", "id direction"},
    {"route", "src dst symmetrical"},
    {"host_link", "id up down"},
    {"prop", "id value"},
    {"platform", "version"},
    {"zone", "id routing"},
    {"AS", "id routing"},
    {"cluster",
     "id prefix suffix radical speed core bw lat sharing_policy topology topo_parameters bb_bw "
     "bb_lat bb_sharing_policy router_id limiter_link loopback_bw loopback_lat"},
    {"cabinet", "id prefix suffix radical speed bw lat"},
    {"peer", "id speed bw_in bw_out lat coordinates speed_file availability_file state_file"},
    {"router", "id coordinates"},
    {"backbone", "id bandwidth latency"},
    {"disk", "id read_bw write_bw"},
    {"zoneRoute", "src dst gw_src gw_dst symmetrical"},
    {"ASroute", "src dst gw_src gw_dst symmetrical"},
    {"bypassRoute", "src dst"},
    {"bypassZoneRoute", "src dst gw_src gw_dst"},
    {"bypassASroute", "src dst gw_src gw_dst"},
    {"trace", "id file periodicity"},
    {"trace_connect", "kind trace element"},
    {"config", "id"},
    {"random", "id min max mean std_deviation seed radical generator"},
    {"actor", "host function start_time kill_time on_failure"},
    {"process", "host function start_time kill_time on_failure"},
    {"argument", "value"},
    // These are of older releases, and are left out.
    {"storage_type", "id model size content content_type"},
    {"model_prop", "id value"},
    {"storage", "id typeId content content_type attach"},
    {"mount", "storageId name"},
});

/// By attribute.
constexpr auto kKeywordRules = std::to_array<ElementRule>({
    {"routing", "Full Floyd Dijkstra DijkstraCache Cluster Vivaldi Wifi None"},
    {"sharing_policy", "SHARED SPLITDUPLEX FULLDUPLEX FATPIPE WIFI"},
    {"bb_sharing_policy", "SHARED FATPIPE"},
    {"topology", "FLAT TORUS FAT_TREE DRAGONFLY"},
    {"symmetrical", "YES NO"},
    {"direction", "UP DOWN NONE"},
    {"kind", "HOST_AVAIL SPEED LINK_AVAIL BANDWIDTH LATENCY"},
});

constexpr auto kAttributesOfProfiles = std::to_array<std::string_view>(
    {"speed_file", "availability_file", "state_file", "bandwidth_file", "latency_file"});

using Words = std::vector<std::string_view>;

struct Vocabulary {
  Words names;
  std::vector<Words> words;  ///< For each name.

  explicit Vocabulary(std::span<const ElementRule> rules) {
    for (const ElementRule& rule : rules) {
      names.push_back(rule.name);
      words.push_back(split(rule.attributes, ' '));
    }
  }
};

std::optional<std::size_t> place_in_any_case(std::span<const std::string_view> known,
                                             std::string_view word) {
  auto found = std::ranges::find(known, word);
  if (found == known.end()) {
    found = std::ranges::find_if(
        known, [&](std::string_view other) { return same_in_any_case(other, word); });
  }
  return found == known.end() ? std::nullopt : std::optional<std::size_t>(found - known.begin());
}

class Speller final : public XmlVisitor {
 public:
  Speller(const std::string& path, XmlVisitor& visitor) : path_(path), visitor_(visitor) {}

  void open(const XmlElement& written) override {
    element_.line = written.line;
    element_.parent = open_.empty() ? "" : open_.back();
    const std::size_t rule = rule_of(written.name);
    element_.name = open_.emplace_back(elements_.names[rule]);
    element_.attributes.clear();
    for (const auto& [name, value] : written.attributes) {
      if (name != "xmlns" && name.find(':') == std::string_view::npos) {
        add_attribute(elements_.words[rule], name, value);
      }
    }
    if (element_.parent.empty()) {
      check_version();
    }
    visitor_.open(element_);
  }

  void text(std::string_view text, Line line) override { visitor_.text(text, line); }

  void close(std::string_view /*name*/) override {
    visitor_.close(open_.back());
    open_.pop_back();
  }

 private:
  [[noreturn]] void reject(std::string_view cause) const { refuse(path_, element_.line, cause); }

  std::size_t rule_of(std::string_view name) const {
    if (open_.empty() && lower_case(name) != "platform") {
      reject(fmt::format("a SimGrid platform starts with <platform>, not <{}>",
                         printable(name.substr(0, 200))));
    }
    if (const std::optional<std::size_t> rule = place_in_any_case(elements_.names, name)) {
      return *rule;
    }
    if (lower_case(name) == "include") {
      reject("<include> is not read; put that file's elements in this one");
    }
    reject(unknown_name("element", name, elements_.names));
  }

  void add_attribute(const Words& known, std::string_view name, std::string_view value) {
    if (const std::optional<std::size_t> place = place_in_any_case(known, name)) {
      name = known[*place];
    } else if (name == "power") {
      reject("the attribute power is called speed since version 4");
    } else if (std::ranges::find(kAttributesOfProfiles, name) == kAttributesOfProfiles.end()) {
      // A profile in the wrong place gets its own message.
      reject(unknown_name(fmt::format("<{}> attribute", element_.name), name, known));
    }
    if (element_.find(name)) {
      reject(fmt::format("the attribute {} appears twice", name));
    }
    if (const auto rule = std::ranges::find(keywords_.names, name); rule != keywords_.names.end()) {
      const Words& keywords =
          keywords_.words[static_cast<std::size_t>(rule - keywords_.names.begin())];
      const std::optional<std::size_t> place = place_in_any_case(keywords, trimmed(value));
      if (!place) {
        reject(unknown_name(*rule, value, keywords));
      }
      value = keywords[*place];
    }
    element_.attributes.emplace_back(name, value);
  }

  void check_version() const {
    const std::optional<std::string_view> version = element_.find("version");
    if (!version) {
      reject("<platform> needs version=\"4.1\"");
    }
    if (const double number = parse_number(*version).value_or(0); number < 4 || number > 4.1) {
      reject(
          fmt::format("the version must be 4 or 4.1, not {}; SimGrid's simgrid_update_xml "
                      "converts older files",
                      in_quotes(*version)));
    }
  }

  const std::string& path_;
  XmlVisitor& visitor_;
  Vocabulary elements_{kElementRules};
  Vocabulary keywords_{kKeywordRules};
  Words open_;
  XmlElement element_;
};

}  // namespace

void visit_platform(const XmlDocument& document, const std::string& path, XmlVisitor& visitor) {
  Speller speller(path, visitor);
  document.visit(speller);
}

}  // namespace echelon
