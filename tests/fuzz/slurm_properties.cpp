#include <array>

#include "config/site_setup.hpp"
#include "formats/platform/platform_xml.hpp"
#include "fuzz/properties.hpp"
#include "io/text.hpp"

namespace echelon::fuzz {
namespace {

void check_site(const Scenario& scenario) {
  Warnings warnings;
  SiteSetup setup(scenario, warnings);
  const TextFile platform = setup.platform_file();
  const SlurmSite site = std::move(setup).finish(nullptr, true);
  check_warnings(warnings);
  for (const slurm::Node& node : site.nodes) {
    require(node.capacity.cores > 0 && node.capacity.memory > Bytes(),
            "a node has cores and memory", node.name);
  }
  for (const slurm::AssociationId id : site.associations.ids()) {
    const slurm::Association& own = site.associations[id];
    require(id == slurm::kRoot || own.parent < id, "a parent comes first", own.account);
    require(is_amount(own.usage) && is_amount(own.shares.value_or(0)),
            "shares and usage are amounts");
  }
  for (const slurm::Reservation& reservation : site.reservations) {
    require(reservation.start <= reservation.end, "a reservation ends after it starts");
  }
  read_again([&] { return prepare_platform(platform, Detail::kRoutes, warnings); });
}

void screen_includes(const TextFile& file) {
  const std::string text = lower_case(file.text);
  if (text.find_first_of("/\\", text.find("include")) != std::string::npos) {
    refuse(file.path, kWholeFile, "the test includes no file from another folder");
  }
}

}  // namespace

void check_slurm_nodes_file(const std::string& path) {
  const TextFile file = read_text_file(path);
  screen_includes(file);
  if (file.first_character() == '<') {
    refuse(path, kWholeFile, "this is for another test");
  }
  Scenario scenario;
  scenario.platform = path;
  check_site(scenario);
}

// The file is tried as each kind of table, until one takes it.
void check_slurm_table_file(const std::string& path) {
  const std::array keys{&Scenario::reservations, &Scenario::usage, &Scenario::qos,
                        &Scenario::associations};
  for (const auto key : keys) {
    Scenario scenario;
    scenario.platform = path_beside(path, "slurm.conf");
    save(scenario.platform, "NodeName=n[1-6] CPUs=4\n");
    scenario.*key = path;
    try {
      check_site(scenario);
      return;
    } catch (const InputError& error) {
      check_message(error.what());
      if (key == keys.back()) {
        throw;
      }
    }
  }
}

void check_slurm_changes_file(const std::string& path) {
  constexpr auto kChangeKeys = std::to_array<std::string_view>(
      {"add_nodes", "remove_nodes", "slurm_set", "account_set", "submit_as"});
  screen_includes(read_text_file(path));
  Scenario scenario;
  apply_lines(path, kChangeKeys, scenario);
  scenario.platform = path_beside(path, "slurm.conf");
  save(scenario.platform, "NodeName=n[1-6] CPUs=4\nPartitionName=batch Nodes=ALL Default=YES\n");
  scenario.associations = path_beside(path, "assoc.txt");
  save(scenario.associations, "Account|User|ParentName\nlab||root\nlab|ann|\n");
  scenario.qos = path_beside(path, "qos.txt");
  save(scenario.qos, "Name|Priority\nnormal|0\n");
  check_site(scenario);
}

}  // namespace echelon::fuzz
