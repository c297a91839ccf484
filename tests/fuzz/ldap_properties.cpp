#include "formats/ldap/dn.hpp"
#include "formats/ldap/inventory_xml.hpp"
#include "formats/ldap/schema.hpp"
#include "formats/platform/platform_xml.hpp"
#include "fuzz/properties.hpp"
#include "io/text.hpp"

namespace echelon::fuzz {
namespace {

/// As a server would give them for the base dc=t.
std::vector<ldap::Entry> entries_in(const TextFile& file) {
  std::vector<ldap::Entry> entries;
  for (const std::string_view line : split(file.text, '\n')) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("dn: ")) {
      entries.push_back({std::string(line.substr(colon + 2)) + ",dc=t"});
    } else if (colon != std::string_view::npos && !entries.empty()) {
      entries.back().add(line.substr(0, colon), line.substr(colon + 2));
    }
  }
  return entries;
}

void check_published_names(const ldap::InventoryCluster& cluster) {
  ldap::SiblingNames siblings;
  std::set<std::string> names;
  for (const ldap::InventoryHost& host : cluster.hosts) {
    const std::string name = ldap::rdn_text(siblings.add("cn", host.name));
    require(names.insert(ldap::folded_rdn(read_again([&] { return ldap::parse_dn(name); }).front()))
                .second,
            "siblings get different names", name);
    require(host.cores > 0 && is_amount(host.speed.value()) && host.speed > Speed(),
            "a host has cores and a speed", host.name);
  }
  for (const ldap::InventoryCluster& inner : cluster.clusters) {
    check_published_names(inner);
  }
}

}  // namespace

void check_ldap_file(const std::string& path) {
  const TextFile file = read_text_file(path);
  // That is a fault of the server's state, and so no InputError.
  if (file.text.find(ldap::kIncomplete) != std::string::npos) {
    refuse(path, kWholeFile, "the test leaves out a publication that was cut short");
  }
  Warnings warnings;
  const ldap::InventoryCluster root =
      ldap::read_inventory(path, "dc=t", entries_in(file), warnings);
  check_published_names(root);
  const bool has_links = file.text.size() % 2 == 0;
  prepare_platform(
      ldap::inventory_xml(root, path, has_links ? ldap::Links::kAll : ldap::Links::kNone, warnings),
      has_links ? Detail::kFlows : Detail::kRoutes, warnings);
  check_warnings(warnings);
}

}  // namespace echelon::fuzz
