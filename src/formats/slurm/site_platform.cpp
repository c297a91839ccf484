// A site as a SimGrid platform.

#include <algorithm>

#include <fmt/core.h>

#include "formats/slurm/site_reader.hpp"
#include "io/diagnostics.hpp"

namespace echelon::slurm {
namespace {

std::string xml_text(std::string_view name) {
  std::string text;
  for (const char c : printable(name)) {
    text += std::string_view("<>&\"").find(c) == std::string_view::npos
                ? std::string(1, c)
                : fmt::format("&#{};", int{c});
  }
  return text;
}

}  // namespace

TextFile platform_of(const SlurmSite& site, const std::string& path) {
  std::string xml = fmt::format(
      R"(<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">)"
      R"(<platform version="4.1"><zone id="{}" routing="Cluster">)",
      xml_text(site.name.empty() ? "cluster" : site.name) +
          (std::ranges::count(site.nodes, site.name, &Node::name) > 0 ? " cluster" : ""));
  for (const Node& node : site.nodes) {
    const auto [cores, gpus, memory] = node.capacity;
    xml += fmt::format(
        R"(<host id="{0}" speed="1Gf" core="{1}"><prop id="gpus" value="{2}"/>{3}</host>)"
        R"(<link id="{0}" bandwidth="125MBps" latency="50us" sharing_policy="SPLITDUPLEX"/>)"
        R"(<host_link id="{0}" up="{0}_UP" down="{0}_DOWN"/>)",
        xml_text(node.name), cores, gpus,
        memory < Bytes::infinite()
            ? fmt::format(R"(<prop id="memory" value="{:.0f}B"/>)", memory.value())
            : "");
  }
  return {path, xml + R"(<router id="the switch"/></zone></platform>)"};
}

}  // namespace echelon::slurm
