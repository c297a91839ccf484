#include <array>

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/table.hpp"
#include "formats/ldap/schema.hpp"
#include "io/json.hpp"
#include "io/output_file.hpp"
#include "io/spec.hpp"
#include "study/inspect/ldap_output.hpp"

namespace echelon::cli {
namespace {

constexpr int kPublicationFormatVersion = 1;

struct SchemaFormat {
  std::string_view name;
  std::string (*text)();
};

constexpr auto kSchemaFormats = std::to_array<SchemaFormat>(
    {{"ldif", ldap::schema_for_cn_config}, {"schema", ldap::schema_for_slapd_conf}});

struct PublicationRow {
  std::string_view name;
  std::string_view label;
  std::size_t ldap::Publication::* count;
};

constexpr auto kPublicationRows = std::to_array<PublicationRow>(
    {{"added", "added", &ldap::Publication::added},
     {"changed", "changed", &ldap::Publication::changed},
     {"unchanged", "unchanged", &ldap::Publication::unchanged},
     {"removed", "removed", &ldap::Publication::removed},
     {"stale", "left, though stale", &ldap::Publication::stale},
     {"foreign", "left, made by others", &ldap::Publication::foreign}});

LdapSource ldap_source(const Arguments& arguments) {
  LdapSource source{arguments.scenario(), {}};
  if (arguments.has("--at")) {
    source.time = SpecValue("--at", "the time", arguments.text("--at")).time();
  }
  return source;
}

void print_ldap_schema(const Arguments& arguments) {
  print(find_named(kSchemaFormats, "format", arguments.text("--format", "ldif")).text());
}

void export_directory(const Arguments& arguments) {
  const LdapSource source = ldap_source(arguments);
  std::optional<OutputFile> file;
  if (arguments.has("--output")) {
    file.emplace(arguments.text("--output"));
  }
  log_warnings(export_ldif(source, arguments.text("--base", "dc=Computing Environment"),
                           !arguments.has("--no-base-entry"), [&](std::string_view text) {
                             if (file) {
                               file->write(text);
                               file->flush();
                             } else {
                               print(text);
                             }
                           }));
  if (file) {
    file->commit();
  }
}

std::string publication_json(const PublishResult& result, const std::string& url, bool is_dry_run) {
  std::string text =
      fmt::format("{{\n  \"format_version\": {},\n  \"url\": {},\n  \"dry_run\": {},\n",
                  kPublicationFormatVersion, json_quoted(url), is_dry_run);
  for (const PublicationRow& row : kPublicationRows) {
    text += fmt::format("  \"{}\": {},\n", row.name, result.entries.*row.count);
  }
  std::string warnings;
  for (const std::string& warning : result.warnings) {
    warnings += (warnings.empty() ? "" : ", ") + json_quoted(warning);
  }
  return fmt::format("{}  \"warnings\": [{}]\n}}\n", text, warnings);
}

std::string publication_text(const PublishResult& result, const std::string& url, bool is_dry_run) {
  Table table;
  for (const PublicationRow& row : kPublicationRows) {
    table.add({std::string(row.label), count(result.entries.*row.count)});
  }
  return fmt::format("Entries at {}{}\n\n{}", printable(url),
                     is_dry_run ? " (a dry run: nothing was written)" : "", table.text());
}

void publish_directory(const Arguments& arguments) {
  const ldap::Access access(arguments.text("--url"), arguments.values);
  const ldap::PublishOptions options{arguments.has("--prune"), arguments.has("--dry-run")};
  const PublishResult result = publish_to_ldap(ldap_source(arguments), access, options);
  log_warnings(result.warnings);
  const auto to_text = arguments.has(kJson.names) ? publication_json : publication_text;
  print(to_text(result, access.url, options.is_dry_run));
}

}  // namespace

std::vector<Command> directory_commands() {
  constexpr Option kAt{"--at", "TIME", "Simulate, and add the jobs, queues and load at this time"};
  const std::vector<std::string_view> keys =
      keys_except({"modes", "replications", "price", "watts"});
  return {
      {"directory",
       "Put a platform or a run's state into an LDAP directory",
       R"(echelon directory schema
          echelon directory export --platform platforms/campus.xml
          $ echelon run --platform ldaps://ldap.example.org/ou=grid,dc=example,dc=org --workflow montage:tasks=500)",
       {},
       {}},
      {"directory schema",
       "Print the schema that the server needs",
       "echelon directory schema --format schema",
       {{"--format", "FORMAT", "ldif (default) for cn=config, or schema for slapd.conf"}},
       {},
       print_ldap_schema},
      {"directory export",
       "Write the entries as LDIF",
       R"(echelon directory export --platform platforms/campus.xml --base ou=grid,dc=example,dc=org
          echelon directory export examples/arrivals.json --at 2h -o state.ldif)",
       {kScenarioFile,
        kAt,
        {"--base", "DN", "The entry that holds the others (default: dc=Computing Environment)"},
        {"--no-base-entry", "", "Leave out the base's own entry, for a server that has it"},
        {"-o,--output", "FILE.ldif", "Write here in place of standard output"}},
       keys,
       export_directory},
      {"directory publish",
       "Add and update the entries on a server",
       "$ echelon directory publish --platform platforms/campus.xml --url "
       "ldaps://ldap.example.org/ou=grid,dc=example,dc=org --bind-dn cn=admin,dc=example,dc=org "
       "--password-file secret",
       {kScenarioFile,
        {"--url", "URL", "ldap://HOST[:PORT]/BASE-DN, or the same with ldaps", true},
        kAt,
        {"--bind-dn", "DN", "The user (default: ECHELON_LDAP_BIND_DN, or anonymous)"},
        {"--password-file", "FILE",
         "A file that holds the password (default: ECHELON_LDAP_PASSWORD)"},
        {"--starttls", "", "Encrypt an ldap:// connection"},
        {"--ca-file", "FILE", "The certificate authorities to trust (default: those of ldap.conf)"},
        {"--allow-plaintext", "", "Send the password to another machine without TLS"},
        {"--timeout", "TIME",
         "How long to wait for the connection and for each request (default: 30s)"},
        {"--prune", "", "Remove hosts and clusters that were published earlier and are gone"},
        {"--dry-run", "", "Count what would change, and write nothing"},
        kJson},
       keys,
       publish_directory}};
}

}  // namespace echelon::cli
