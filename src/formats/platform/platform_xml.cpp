#include "formats/platform/platform_xml.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "formats/platform/platform_amounts.hpp"
#include "formats/platform/platform_schema.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"

namespace echelon {
namespace {

constexpr std::string_view kNoPlatform =
    "this is not a SimGrid platform: it is not XML; nor is it a slurm.conf, or what sinfo -N or "
    "scontrol show nodes print";

class Preparer final : public XmlVisitor {
 public:
  Preparer(const std::string& path, Detail detail, PlatformCensus census, PlatformProfiles profiles,
           Warnings& warnings)
      : census_(std::move(census)), warnings_(warnings) {
    result_.path = path;
    result_.detail = detail;
    result_.profiles = std::move(profiles);
    result_.many_zones = std::move(census_.many_zones);
    for (const auto& [name, link] : result_.profiles.links) {
      changing_links_.insert(name);
      census_.mentioned.insert(name);
    }
    result_.text =
        R"(<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)";
  }

  void open(const XmlElement& element) override {
    if (skipped_depth_ > 0 || is_left_out(element)) {
      ++skipped_depth_;
      return;
    }
    if (result_.many_zones && is_zone_route(element.name)) {
      note_symmetry(element);
      ++skipped_depth_;
      return;
    }
    check_outermost(element);
    note_network(element);
    note_symmetry(element);
    copy(element, abridge(element));
  }

  void text(std::string_view text, Line line) override {
    if (skipped_depth_ == 0) {
      const std::string_view blanks = text.substr(0, text.find_first_not_of(" \t\n"));
      warnings_.add(result_.path,
                    Line{index(line) + static_cast<std::size_t>(std::ranges::count(blanks, '\n'))},
                    "text between elements is ignored; is a '<' missing?");
    }
  }

  void close(std::string_view name) override {
    if (skipped_depth_ > 0) {
      --skipped_depth_;
    } else {
      result_.text += fmt::format("</{}>", name);
      routings_.pop_back();
    }
  }

  PlatformXml finish() && {
    if (!std::ranges::all_of(changing_links_,
                             [&](const std::string& link) { return links_.contains(link); })) {
      result_.topologies.clear();
    }
    return std::move(result_);
  }

 private:
  bool is_left_out(const XmlElement& element) {
    if (element.name == "trace" || element.name == "trace_connect" || element.name == "random") {
      return true;
    }
    if (element.name == "actor" || element.name == "process") {
      warnings_.add(result_.path, element.line, "an actor is ignored");
      return true;
    }
    if (element.name == "storage_type" || element.name == "storage" || element.name == "mount") {
      warnings_.add(result_.path, element.line,
                    "<storage_type>, <storage> and <mount> are ignored, as SimGrid no longer has "
                    "them; for --storage, put a <disk> in the <host>");
      return true;
    }
    // Other settings would swap the models that results rest on, load plugins or write files.
    const std::string_view id = element.find("id").value_or("");
    if (element.parent == "config" && !id.starts_with("network/loopback-")) {
      warnings_.add(result_.path, element.line,
                    fmt::format("the SimGrid setting {} is ignored", in_quotes(id)));
      return true;
    }
    return false;
  }

  // SimGrid reports this without a cause.
  void check_outermost(const XmlElement& element) {
    if (element.parent == "platform" &&
        (element.name == "zone" || element.name == "AS" || element.name == "cluster") &&
        std::exchange(has_outermost_zone_, true)) {
      refuse(result_.path, element.line,
             "a platform has one outermost zone or cluster; put them all in one <zone "
             "routing=\"Full\">, with a <zoneRoute> between each two");
    }
  }

  /// Returns the radical that SimGrid is to see, if the element has one.
  std::string abridge(const XmlElement& element) {
    const std::optional<Radical> radical = Radical::parse(element.find("radical").value_or(""));
    if (!radical) {
      return {};
    }
    const std::string zone(element.find("id").value_or(""));
    if (!result_.uniform_zones.contains(zone)) {
      result_.radical_sizes[zone] = radical->size();
      if (auto topology = Topology::parse(element.find("topology").value_or(""),
                                          element.find("topo_parameters").value_or(""))) {
        result_.topologies.emplace(zone, std::move(*topology));
      }
      return radical->text();
    }
    for (const std::uint64_t number : numbers_with_mentioned_links(zone, changing_links_)) {
      result_.singled_out.insert(fmt::format("{}{}{}", element.find("prefix").value_or(""), number,
                                             element.find("suffix").value_or("")));
    }
    if (result_.detail == Detail::kFlows) {
      return radical->text();
    }
    return result_.abridged.try_emplace(zone, element, radical->numbers(), census_.mentioned)
        .first->second.radical;
  }

  void note_network(const XmlElement& element) {
    routings_.push_back(lower_case(element.find("routing").value_or("")));
    if (!result_.wifi && (routings_.back() == "wifi" || element.find("sharing_policy") == "WIFI")) {
      result_.wifi = element.line;
    }
  }

  void note_symmetry(const XmlElement& element) {
    const auto value = [&](std::string_view attribute) {
      return std::string(element.find(attribute).value_or(""));
    };
    if (element.find("speed")) {
      result_.lines.emplace(value("id"), element.line);
    }
    if (element.name == "cluster" && element.find("topology").value_or("FLAT") == "FLAT") {
      result_.uniform_zones.insert(value("id"));
    } else if (element.name == "link") {
      links_[value("id")] =
          fmt::format("{} {} {}", value("bandwidth"), value("latency"), value("sharing_policy"));
    } else if (element.name == "host_link" && routings_.at(routings_.size() - 2) == "cluster") {
      // In any other zone the port is not all: under Vivaldi, coordinates add to the latency.
      result_.ports[value("id")] =
          port(value("id"), value("up")) + '|' + port(value("id"), value("down"));
    } else if (element.name == "bypassRoute") {
      result_.singled_out.insert({value("src"), value("dst")});
    }
    if (element.find("gw_src")) {
      result_.singled_out.insert({value("gw_src"), value("gw_dst")});
    }
  }

  std::string port(const std::string& host, const std::string& link) {
    if (const std::string& first_user = port_users_.emplace(link, host).first->second;
        first_user != host) {
      result_.singled_out.insert({first_user, host});
    }
    // SimGrid names the two halves of a split-duplex link by these suffixes.
    const bool is_half =
        !links_.contains(link) && (link.ends_with("_UP") || link.ends_with("_DOWN"));
    const auto declared = links_.find(is_half ? link.substr(0, link.rfind('_')) : link);
    if (changing_links_.contains(link) ||
        (declared != links_.end() && changing_links_.contains(declared->first))) {
      result_.singled_out.insert(host);
    }
    return declared == links_.end() ? link : declared->second;
  }

  std::string spelled(const XmlElement& element, std::string_view name, std::string_view value) {
    if (name == "core") {
      return std::to_string(parse_count(value).value_or(1));
    }
    if (name == "routing" &&
        census_.zones_without_routes.contains(element.find("id").value_or(""))) {
      return "None";
    }
    std::optional<std::string> amounts =
        amounts_for_simgrid(result_.path, element, name, warnings_);
    return amounts ? std::move(*amounts) : xml_escaped(value);
  }

  void copy(const XmlElement& element, std::string_view radical) {
    std::string& text = result_.text;
    text.append(index(element.line) - index(line_), '\n');
    line_ = element.line;
    text += fmt::format("<{}", element.name);
    for (const auto& [name, value] : element.attributes) {
      if (!name.ends_with("_file")) {
        text +=
            fmt::format(" {}=\"{}\"", name,
                        name == "radical" ? std::string(radical) : spelled(element, name, value));
      }
    }
    // The DTD makes this zero by default, but SimGrid's parser then fails on an empty number.
    if (element.name == "link" && !element.find("latency")) {
      text += R"( latency="0s")";
    }
    text += '>';
  }

  PlatformCensus census_;
  Warnings& warnings_;
  PlatformXml result_;
  Line line_{1};
  std::size_t skipped_depth_ = 0;
  bool has_outermost_zone_ = false;
  std::vector<std::string> routings_;  ///< Of the open elements; empty for those that are no zones.
  std::set<std::string, std::less<>> changing_links_;
  std::map<std::string, std::string> links_;
  std::map<std::string, std::string> port_users_;
};

}  // namespace

std::string PlatformXml::likeness(const std::string& zone, const std::string& host) const {
  if (singled_out.contains(host)) {
    return {};
  }
  if (uniform_zones.contains(zone)) {
    return "uniform";
  }
  const auto port = ports.find(host);
  return port == ports.end() ? std::string() : port->second;
}

Line PlatformXml::line_of(const std::string& zone, const std::string& host) const {
  for (const std::string& id : {host, zone}) {
    if (const auto found = lines.find(id); found != lines.end()) {
      return found->second;
    }
  }
  return kWholeFile;
}

TextFile read_platform_file(InputFile input) {
  input.require_text();
  if (const std::string_view head = trimmed(input.peek()); !head.empty() && head.front() != '<') {
    refuse(input.path(), Line{1}, kNoPlatform);
  }
  return read_text_file(std::move(input), limits::kPlatformBytes);
}

PlatformXml prepare_platform(const TextFile& file, Detail detail, Warnings& warnings,
                             const std::vector<std::string>& shown_hosts) {
  if (file.first_character() != '<') {
    refuse(file.path, Line{1}, kNoPlatform);
  }
  file.require_at_most(limits::kPlatformBytes);
  const XmlDocument document(file);
  PlatformCensus census = take_census(document, file.path, detail);
  for (const std::string& host : shown_hosts) {
    // "HOST/3" is a slave of an aggregated host.
    census.mentioned.insert({host, host.substr(0, host.rfind('/'))});
  }
  Preparer preparer(file.path, detail, std::move(census), read_profiles(file, document, warnings),
                    warnings);
  visit_platform(document, file.path, preparer);
  return std::move(preparer).finish();
}

}  // namespace echelon
