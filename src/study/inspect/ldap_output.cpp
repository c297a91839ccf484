#include "study/inspect/ldap_output.hpp"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "config/platforms.hpp"
#include "config/scenario_file.hpp"
#include "config/scenario_keys.hpp"
#include "formats/ldap/description.hpp"
#include "formats/ldap/dn.hpp"
#include "formats/ldap/schema.hpp"
#include "io/folder.hpp"
#include "io/input_guard.hpp"
#include "io/isolation.hpp"
#include "io/numbers.hpp"
#include "io/parcel.hpp"
#include "io/plural.hpp"
#include "io/text.hpp"
#include "run/laboratory.hpp"
#include "study/sweep/inputs.hpp"

namespace echelon {
namespace {

/// The host properties that a run may depend on.
constexpr auto kPublishedProperties = std::to_array<const char*>({"price", "wattage_per_state"});
constexpr std::size_t kLdifChunk = std::size_t{1} << 16U;

using EntryTaker = std::function<void(ldap::Entry)>;

/// One slave's part of numbers between colons; nothing if the text is anything else.
std::optional<std::string> share_of(std::string_view amounts, double slaves) {
  std::string shares;
  for (const std::string_view text : split(amounts, ':')) {
    const std::optional<double> amount = parse_number(text);
    if (!amount) {
      return std::nullopt;
    }
    shares += fmt::format("{}{}", shares.empty() ? "" : ":", *amount / slaves);
  }
  return shares;
}

// The directory knows neither aggregated hosts nor power states.
std::vector<std::string> published_properties(const Testbed& testbed, HostId host,
                                              Warnings& warnings) {
  const double slaves = parse_number(testbed.property(host, "slaves").value_or("1")).value_or(1);
  std::vector<std::string> properties;
  for (const char* name : kPublishedProperties) {
    if (const std::optional<std::string> value = testbed.property(host, name)) {
      if (const std::optional<std::string> share = share_of(*value, slaves)) {
        properties.push_back(fmt::format("{}={}", name, *share));
      } else {
        warnings.add(fmt::format(
            "the property {} is left out where it has several power states or is not a number",
            name));
      }
    }
  }
  return properties;
}

ldap::Subject subject_of(const Testbed& testbed, Warnings& warnings) {
  if (!testbed.host_profiles().empty()) {
    warnings.add("the directory does not store the hosts' profiles");
  }
  return {testbed.platform(),
          [&](HostId host) { return published_properties(testbed, host, warnings); }};
}

/// The files of work that is not simulated are never read, and are inputs all the same.
void guard_unread_work(const Scenario& scenario) {
  std::vector<std::string> paths = workflows_of_table(scenario);
  for (const ScenarioKey& key : scenario_keys()) {
    if (key.text != nullptr && key.name != "platform" && !(scenario.*key.text).empty()) {
      std::ranges::move(files_named_by({std::string(key.name), scenario.*key.text, {}}),
                        std::back_inserter(paths));
    }
  }
  for (const std::string& path : paths) {
    for (const FolderEntry& file :
         is_folder(path) ? files_within(path) : std::vector{FolderEntry{"", path}}) {
      InputGuard::note_input(file.path);
    }
  }
}

void describe_platform(const Scenario& scenario, const std::string& base, const EntryTaker& take,
                       Warnings& warnings) {
  if (scenario.platform.empty()) {
    throw InputError("no platform is given; try --platform clusters:count=5,hosts=64");
  }
  if (!(scenario.workflow + scenario.arrivals + scenario.workload).empty()) {
    warnings.add("without --at nothing is simulated, and only the platform is written");
  }
  guard_unread_work(scenario);
  const Testbed testbed = concerning(scenario, "platform", [&] {
    return load_testbed(scenario.platform, TransferModel::parse("fixed:0"), scenario.max_depth,
                        warnings);
  });
  ldap::describe(subject_of(testbed, warnings), base, take);
}

void describe_run(const LdapSource& source, const std::string& base, const EntryTaker& take,
                  Warnings& warnings) {
  const Settings settings(source.scenario);
  const RunOptions options;
  const Laboratory laboratory(settings, options, warnings);
  ldap::SnapshotTaker taker(laboratory.testbed().platform(), *source.time);
  laboratory.simulate(settings.mode, {.observer = &taker});
  if (*source.time > taker.clock()) {
    warnings.add(fmt::format("the run ends at {:g} s, before --at", taker.clock().value()));
  }
  ldap::Subject subject = subject_of(laboratory.testbed(), warnings);
  subject.run = {settings.scenario.scheduler, settings.mode.name, std::move(taker).finish()};
  ldap::describe(subject, base, take);
}

/// Needs run_isolated(). Returns the warnings.
std::vector<std::string> describe_source(const LdapSource& source, const std::string& base,
                                         const EntryTaker& take) {
  Warnings warnings;
  if (source.time) {
    describe_run(source, base, take, warnings);
  } else {
    describe_platform(source.scenario, base, take, warnings);
  }
  return warnings.messages();
}

}  // namespace

std::vector<std::string> export_ldif(const LdapSource& source, const std::string& base,
                                     bool with_base_entry,
                                     const std::function<void(std::string_view)>& write) {
  ldap::parse_dn(base);
  // Without LDIF's own version line, which slapadd refuses.
  std::string text =
      fmt::format("# Echelon's directory entries, format version {}\n\n", ldap::kFormatVersion);
  if (with_base_entry) {
    text += ldif_record(ldap::base_entry(base));
  }
  Parcel result(run_isolated([&] {
    Parcel warnings;
    warnings.put_texts(describe_source(source, base, [&](const ldap::Entry& entry) {
      text += ldif_record(entry);
      if (text.size() > kLdifChunk) {
        write(std::exchange(text, {}));
      }
    }));
    write(text);
    return std::move(warnings).bytes();
  }));
  return result.take_texts();
}

PublishResult publish_to_ldap(const LdapSource& source, const ldap::Access& access,
                              const ldap::PublishOptions& options) {
  Parcel result(run_isolated([&] {
    std::vector<ldap::Entry> entries;
    const std::vector<std::string> warnings = describe_source(
        source, access.base, [&](ldap::Entry entry) { entries.push_back(std::move(entry)); });
    ldap::Connection connection(access);
    Parcel parcel;
    parcel.put(ldap::publish(connection, entries, options));
    parcel.put_texts(warnings);
    return std::move(parcel).bytes();
  }));
  PublishResult published{result.take<ldap::Publication>(), result.take_texts()};
  if (published.entries.stale > 0) {
    published.warnings.push_back(fmt::format(
        "{}, and stale hosts count when the platform is read; {}",
        counted(published.entries.stale, "stale entry stays", "stale entries stay"),
        options.prunes ? "they cannot be removed, because entries made by others are below them"
                       : "--prune removes them"));
  }
  return published;
}

}  // namespace echelon
