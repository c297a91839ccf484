// Publishing to a real OpenLDAP server, and reading back.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "config/platforms.hpp"
#include "io/isolation.hpp"
#include "io/xml.hpp"
#include "support/cases.hpp"
#include "support/slapd.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kTestSuffix =
    "dn: dc=test\nobjectClass: organization\nobjectClass: dcObject\no: test\ndc: test\n\n";

/// The whole tree, with every bit of each speed.
std::string tree_listing(const std::string& source) {
  return run_isolated([&] {
    Warnings warnings;
    const Testbed testbed = load_testbed(source, TransferModel::parse("fixed:1"), {}, warnings);
    const Platform& platform = testbed.platform();
    std::string text;
    for (const Node& node : platform.nodes) {
      text += fmt::format("[{}] below {}, {} hosts, {:a}\n", node.name, index(node.parent),
                          node.hosts.size(), node.own_speed.value_or(Speed()).value());
    }
    for (const HostId id : platform.hosts.ids()) {
      const Host& host = platform.hosts[id];
      text += fmt::format("[{}] in {}, {} x {:a}\n", platform.host_names[id], index(host.cluster),
                          host.slots.size(), host.speed.value());
    }
    return text;
  });
}

/// 2,000 hosts in four sites of five clusters.
std::string awkward_platform() {
  // Among them are names that LDAP takes as equal: by case, by spaces, and by Unicode's rules.
  const std::vector<std::string> stems{
      "a,b",        "a+b=c", "Zürich",    "ZÜRICH",   "Zu\u0308rich",
      "节点,甲+乙", "node",  "NODE",      "ｎｏｄｅ", "a b",
      "a  b",       " a b",  "#1;<\"\\>", "*)(cn=*",  "a&b",
      "x\ty",       ":x",    "n",         "😀",       std::string(300, 'w') + "é"};
  const std::vector<std::string> sites{"Job", "job", "São Paulo, SP", "东+西"};
  std::string body = R"(<zone id="world" routing="None">)";
  std::size_t number = 0;
  for (const std::string& site : sites) {
    body += fmt::format(R"(<zone id="{}" routing="None">)", site);
    for (const char* rack : {"z", "Z", "é,1", "a+", "a+ "}) {
      body += fmt::format(R"(<zone id="{0}/{1}" routing="None">
          <host id="head {0}/{1}" speed="{2}Mf"><prop id="role" value="submaster"/></host>)",
                          site, rack, number + 1);
      for (int host = 0; host < 100; ++host, ++number) {
        body += fmt::format(R"(<host id="{}{}" speed="{}f" core="{}"/>)",
                            xml_escaped(stems[number % stems.size()]), number / stems.size(),
                            1e9 + 1e9 * static_cast<double>(number % 13) / 7, 1 + number % 3);
      }
      body += "</zone>";
    }
    body += "</zone>";
  }
  return platform_xml(body + "</zone>");
}

auto has_counts(int added, int changed, int unchanged, int removed, int stale, int foreign) {
  return HasSubstr(
      fmt::format("\"added\": {},\n  \"changed\": {},\n  \"unchanged\": {},\n  \"removed\": {},\n  "
                  "\"stale\": {},\n  \"foreign\": {},",
                  added, changed, unchanged, removed, stale, foreign));
}

std::string run_on(const std::string& url) {
  return fmt::format("echelon run --workflow epigenomics:tasks=4 --platform '{}'", url);
}

void expect_failure(const Output& output, int status, const std::string& cause) {
  EXPECT_EQ(output.status, status) << output.err;
  EXPECT_THAT(output.err, HasSubstr(cause));
  EXPECT_EQ(output.out, "");
}

TEST(LdapServer, TwoThousandAwkwardHostsSurvivePublishAndReadBack) {
  const Slapd server;
  const Folder folder;
  const std::string file = folder.write("awkward.xml", awkward_platform());
  // The base, ou=Job and the master's four entries, and six for each of 24 submasters.
  EXPECT_THAT(server.publish("--json --platform " + file).out, has_counts(2150, 0, 0, 0, 0, 0));

  // This reader is anonymous, so slapd's default limit of 500 entries applies.
  EXPECT_EQ(tree_listing(server.url()), tree_listing(file));
  const auto result = [&](const std::string& platform, const std::string& trace) {
    RunOptions options;
    options.trace_path = folder.path(trace);
    options.validate = true;
    return run(make_scenario(platform, "epigenomics:tasks=5000", "fixed:0.1"), options);
  };
  const RunResult read_back = result(server.url(), "directory.csv");
  EXPECT_EQ(read_back.metrics.makespan, result(file, "file.csv").metrics.makespan);
  EXPECT_TRUE(read_file(folder.path("directory.csv")) == read_file(folder.path("file.csv")));
  EXPECT_THAT(read_back.warnings, testing::IsEmpty());

  const std::string stamps = server.search("entryCSN");
  EXPECT_THAT(server.publish("--json --platform " + file).out, has_counts(0, 0, 2150, 0, 0, 0));
  EXPECT_TRUE(server.search("entryCSN") == stamps);
}

TEST(LdapServer, ExportLoadsWithOpenLdapsToolsAndEqualsWhatPublishWrites) {
  const Slapd server;
  const Folder folder;
  const std::string file = folder.write("awkward.xml", awkward_platform());
  const std::string source =
      "--workflow montage:tasks=200 --transfer fixed:1 --at 9 --platform " + file;
  const std::string ldif = folder.path("state.ldif");
  shell(fmt::format("echelon directory export --base dc=test -o {} {}", ldif, source));
  EXPECT_EQ(shell(fmt::format("/usr/sbin/slapadd -u -f {} -l {}", server.path("slapd.conf"), ldif))
                .status,
            0);
  server.apply(read_file(ldif));
  EXPECT_THAT(server.publish("--json " + source).out, has_counts(0, 0, 2151, 0, 0, 0));

  // The other form of the schema, in a cn=config of its own.
  const std::string config =
      folder.write("config.ldif",
                   "dn: cn=config\nobjectClass: olcGlobal\ncn: config\n\n"
                   "dn: cn=schema,cn=config\nobjectClass: olcSchemaConfig\ncn: schema\n\n"
                   "include: file:///etc/ldap/schema/core.ldif\n\n" +
                       read_file("examples/ldap/echelon.ldif"));
  const Output loaded =
      shell(fmt::format("mkdir {0} && /usr/sbin/slapadd -n0 -F {0} -l {1} && /usr/sbin/slapcat -n0 "
                        "-F {0} -o ldif-wrap=no",
                        folder.path("slapd.d"), config));
  EXPECT_THAT(loaded.out, HasSubstr("NAME 'echelonJob'")) << loaded.err;
}

TEST(LdapServer, SamplePlatformsKeepTheirTrees) {
  const Slapd server;
  for (const std::string& file : files_in("platforms", {".xml"})) {
    ASSERT_EQ(server.publish("--prune --platform " + file).status, 0) << file;
    EXPECT_EQ(tree_listing(server.url()), tree_listing(file)) << file;
  }
}

TEST(LdapServer, NamesThatNoDnCanHoldSurvive) {
  const Slapd server;
  const Folder folder;
  std::string body = R"(<zone id="z" routing="None">)";
  for (const char* piece : {" ", ",", "&#10;", "&#160;", "\xE9", "\uFDFA", "\u3316"}) {
    std::string name;
    for (int count = 0; count < 70; ++count) {
      name += piece;
    }
    body += fmt::format(R"(<host id="{}" speed="1.1e-20f"/>)", name);
  }
  const std::string file = folder.write("names.xml", platform_xml(body + "</zone>"));
  EXPECT_EQ(server.publish("--platform " + file).err, "");
  EXPECT_EQ(tree_listing(server.url()), tree_listing(file));
}

TEST(LdapServer, AssumesTheNetworkOfAClustersSpec) {
  const Slapd server;
  const std::string spec = "clusters:count=2x2,hosts=3,speed=1Gf+2Gf";
  server.publish("--platform " + spec);
  for (const char* transfer : {"routes", "contention"}) {
    const RunResult result = run(make_scenario(server.url(), "montage:tasks=60", transfer));
    EXPECT_NEAR(result.metrics.makespan,
                run(make_scenario(spec, "montage:tasks=60", transfer)).metrics.makespan, 1e-9);
    EXPECT_THAT(result.warnings, testing::ElementsAre(HasSubstr("125MBps and 50us are assumed"),
                                                      HasSubstr("1.25GBps and 500us are assumed")));
  }
  // A cluster's entry is a base too.
  EXPECT_THAT(tree_listing(server.url("ou=c1,dc=test")),
              AllOf(HasSubstr("[c1.1-2]"), Not(HasSubstr("[c0"))));
}

TEST(LdapServer, ReadsAnInventoryWrittenByOthersWithItsLinks) {
  const Slapd server;
  const auto rack = [](const char* name, const char* uplink) {
    return fmt::format(
        "dn: ou={0},dc=test\nobjectClass: echelonCluster\nou: {0}\nechelonBandwidth: {1}\n"
        "echelonLatency: 2\n\ndn: cn={0}1,ou={0},dc=test\nobjectClass: echelonHost\ncn: {0}1\n"
        "echelonSpeed: 2Gf\nechelonBandwidth: 8Mbps\nechelonLatency: 500ms\n\n",
        name, uplink);
  };
  server.apply(kTestSuffix + rack("b", "1kBps") + rack("a", "1GBps"));
  const std::string transfer = run_isolated([&] {
    Warnings warnings;
    const Testbed testbed =
        load_testbed(server.url(), TransferModel::parse("routes"), {}, warnings);
    return fmt::format("{} {} {}", testbed.platform().host_names[HostId{0}],
                       testbed.network().transfer_time(HostId{0}, HostId{1}, Bytes(3000)).value(),
                       warnings.messages().size());
  });
  // 0.5 + 2 + 2 + 0.5 s of latency, and 3,000 bytes at 1,000 a second.
  EXPECT_EQ(transfer, "a1 8 1");
  EXPECT_THAT(shell(run_on(server.url())).err,
              HasSubstr("a host counts as one core, since its echelonCores is missing or this user "
                        "may not read it (2 times)"));

  const std::string host = "dn: cn=a1,ou=a,dc=test\nchangetype: modify\nreplace: ";
  for (const auto& [type, value, cause] : std::vector<std::array<std::string, 3>>{
           {"echelonCores", "0", "cn=a1,ou=a,dc=test: echelonCores must be a whole number"},
           {"echelonName", "b1", "the host 'b1' is also at"},
           {"echelonProperty", "slaves=4", "echelonProperty must be NAME=VALUE"},
           {"echelonFormatVersion", "2", "has the format version 2"}}) {
    server.apply(fmt::format("{0}{1}\n{1}: {2}\n", host, type, value));
    expect_failure(shell(run_on(server.url())), 2, cause);
    server.apply(host + type + '\n');
  }
  server.apply(host + "echelonSpeed\nechelonSpeed: fast\n");
  expect_failure(shell(run_on(server.url())), 2, "echelonSpeed must be a speed");
  expect_failure(shell(run_on(server.url("ou=c,dc=test"))), 2, "no such base");
  expect_failure(shell(run_on(server.url("cn=b1,ou=b,dc=test"))), 2, "no cluster with a host");
}

TEST(LdapServer, CarriesEachSlavesShareOfPriceAndWatts) {
  const Slapd server;
  const Folder folder;
  server.publish("--platform " + folder.write("p.xml", platform_xml(R"(<zone id="z" routing="Full">
      <host id="h" speed="2Gf"><prop id="slaves" value="2"/><prop id="price" value="3"/>
      <prop id="wattage_per_state" value="100:250"/></host></zone>)")));
  EXPECT_THAT(shell("echelon directory export --platform " + server.url()).out,
              HasSubstr("echelonProperty: price=1.5\nechelonProperty: wattage_per_state=50:125\n"));
}

TEST(LdapServer, UpdatesAndPrunesOnlyWhatItPublished) {
  const Slapd server;
  const std::string base = "OU=Grid,dc=test";
  const auto publish = [&](const std::string& arguments) {
    return server.publish("--json --platform clusters:" + arguments, base).out;
  };
  server.apply(kTestSuffix);
  server.publish("--platform clusters:hosts=2", "ou=neighbour,dc=test");
  const auto outside = [&] {
    return server.search("-s base '*' +") + server.search("'*' +", "ou=neighbour,dc=test");
  };
  const std::string before = outside();

  EXPECT_THAT(publish("count=2,hosts=3"), has_counts(24, 0, 0, 0, 0, 0));
  // Another inventory of 13 entries, a note below a host, and a value on a host.
  server.publish("--platform clusters:hosts=1", "ou=inner," + base);
  server.apply(R"(dn: ou=note,cn=c0-2,cn=Host,ou=c0,ou=grid,dc=test
objectClass: organizationalUnit

dn: cn=c0-0,cn=Host,ou=c0,ou=grid,dc=test
changetype: modify
add: echelonLatency
echelonLatency: 1ms
)");
  // One host, two Resources and the top Relation change; two hosts and c1's nine entries go stale.
  const std::string smaller = "count=1,hosts=1,speed=2Gf";
  EXPECT_THAT(publish(smaller + " --prune --dry-run"), has_counts(0, 4, 9, 10, 1, 14));
  EXPECT_THAT(publish(smaller), has_counts(0, 4, 9, 0, 11, 14));
  EXPECT_THAT(shell(run_on(server.url(base))).err,
              AllOf(HasSubstr("6 hosts were read, but the last publication had 1"),
                    HasSubstr("hosts in no cluster of this base are left out: 1")));
  EXPECT_THAT(publish(smaller + " --prune"), has_counts(0, 0, 13, 10, 1, 14));
  EXPECT_THAT(server.search("-s base", "cn=c0-0,cn=Host,ou=c0," + base),
              AllOf(HasSubstr("echelonSpeed: 2000000000\n"), HasSubstr("echelonLatency: 1ms\n")));
  EXPECT_EQ(outside(), before);
}

TEST(LdapServer, JobsAndLoadLeaveWithTheState) {
  const Slapd server;
  const std::string platform = "--platform clusters:hosts=2";
  const std::string run_state = "'(|(objectClass=echelonJob)(echelonLoad=*))' 1.1";
  server.publish(platform + " --workflow epigenomics:tasks=4 --at 0");
  EXPECT_THAT(server.search(run_state), AllOf(HasSubstr("cn=0,ou=Job"), HasSubstr("cn=c0-1")));
  server.publish(platform);
  EXPECT_EQ(server.search(run_state), "");
}

TEST(LdapServer, WritesNothingWhereItWouldOverwriteAnotherKindOfEntry) {
  const Slapd server;
  server.apply(std::string(kTestSuffix) + "dn: ou=c1,dc=test\nobjectClass: organizationalUnit\n");
  expect_failure(server.publish("--platform clusters:count=2"), 2, "'ou=c1,dc=test' exists");
  EXPECT_EQ(server.search("1.1"), "dn: dc=test\n\ndn: ou=c1,dc=test\n\n");
  expect_failure(server.publish("--platform clusters:", "ou=a,ou=b,dc=test"), 2, "No such object");
}

TEST(LdapServer, APublicationCutShortIsNotRead) {
  const Slapd server(
      "access to dn.exact=ou=c1,dc=test by * read\naccess to * by users write by * read");
  server.apply(std::string(kTestSuffix) +
               "dn: cn=me,dc=test\nobjectClass: person\nsn: me\nuserPassword: mine\n");
  const std::string publish =
      "echelon directory publish --platform clusters:count=2,hosts=1 --url " + server.url();
  expect_failure(shell(publish), 2, "bind as a user who has the right");
  expect_failure(shell("ECHELON_LDAP_PASSWORD=mine " + publish + " --bind-dn cn=me,dc=test"), 2,
                 "refused to add 'ou=c1,dc=test'");
  expect_failure(shell(run_on(server.url())), 1, "partial result: a publication");
  server.publish("--platform clusters:count=2,hosts=1");
  EXPECT_EQ(shell(run_on(server.url())).status, 0);
}

TEST(LdapServer, ReadsAllWhateverTheLimitsOrSaysThatItCannot) {
  const std::string spec = "clusters:count=2,hosts=300";
  const std::string tree = tree_listing(spec);
  // In the first, paging is the only way.
  const std::string no_uuids = "\naccess to attrs=entryUUID by * none\naccess to * by * read";
  for (const std::string& settings :
       std::vector<std::string>{"limits * size.prtotal=unlimited" + no_uuids,
                                "limits * size=40 size.prtotal=disabled"}) {
    const Slapd server(settings);
    server.publish("--platform " + spec);
    EXPECT_EQ(tree_listing(server.url()), tree) << settings;
  }
  const Slapd server(no_uuids);
  server.publish("--platform " + spec);
  expect_failure(shell(run_on(server.url())), 1, "partial result: Size limit exceeded");
}

TEST(LdapServer, FollowsNoReferral) {
  const Slapd server;
  const HeldPort elsewhere;
  elsewhere.listen();
  server.publish("--platform clusters:hosts=1");
  server.apply(
      fmt::format("dn: ou=far,dc=test\nobjectClass: referral\nobjectClass: extensibleObject\n"
                  "ou: far\nref: ldap://{}/ou=far,dc=test\n",
                  elsewhere.address()));
  expect_failure(shell(run_on(server.url())), 1, "partial result: the server refers to another");
  expect_failure(server.publish("--platform clusters:", "ou=far,dc=test"), 2, "not followed");
  EXPECT_FALSE(elsewhere.has_caller());
}

TEST(LdapServer, ARefusedBindNamesTheUserAndNeverThePassword) {
  const Slapd server("access to * by anonymous auth");
  server.publish("--platform clusters:hosts=1");
  const auto run_with = [&](const std::string& password) {
    return shell(
        fmt::format("ECHELON_LDAP_BIND_DN=cn=admin,dc=test ECHELON_LDAP_PASSWORD='{}' {} "
                    "--json --log-level trace",
                    password, run_on(server.url())));
  };
  const Output refused = run_with("s3cret but wrong");
  expect_failure(refused, 2, "refused to bind as 'cn=admin,dc=test': Invalid credentials");
  const Output accepted = run_with(Slapd::kPassword);
  EXPECT_EQ(accepted.status, 0);
  EXPECT_THAT(refused.err + accepted.out + accepted.err, Not(HasSubstr("s3cret")));
  expect_failure(shell(run_on(server.url())), 2, "bind as a user who has the right");
}

TEST(LdapServer, SaysWhenAServerIsUnreachableOrSilent) {
  const HeldPort port;
  const std::string rest = "://" + port.address() + "/dc=test";
  expect_failure(shell(run_on("ldap" + rest)), 1, "cannot reach the server " + port.address());
  port.listen();
  for (const std::string& command : {run_on("ldap" + rest), run_on("ldaps" + rest),
                                     "ECHELON_LDAP_STARTTLS=1 " + run_on("ldap" + rest)}) {
    expect_failure(shell("ECHELON_LDAP_TIMEOUT=200ms " + command), 1, "no answer within 0.2 s");
  }
}

TEST(LdapServer, SpeaksTlsAndChecksTheCertificate) {
  const Slapd server("security tls=1", "IP:127.0.0.1");
  const std::string authority = server.path("certificate.pem");
  expect_failure(server.publish("--platform clusters:"), 2, "use ldaps:// or StartTLS");
  EXPECT_EQ(server.publish("--platform clusters: --starttls --ca-file " + authority).err, "");
  for (const char* variable : {"ECHELON_LDAP_CA_FILE", "LDAPTLS_CACERT"}) {
    EXPECT_EQ(shell(fmt::format("{}={} {}", variable, authority, run_on(server.tls_url()))).status,
              0);
  }
  expect_failure(shell("LDAPTLS_REQCERT=never " + run_on(server.tls_url())), 1,
                 "trusted authority");
  expect_failure(server.publish("--platform clusters: --starttls"), 1, "trusted authority");

  const Slapd misnamed("", "DNS:other.invalid");
  expect_failure(shell(fmt::format("ECHELON_LDAP_CA_FILE={} {}", misnamed.path("certificate.pem"),
                                   run_on(misnamed.tls_url()))),
                 1, "name this host");
  expect_failure(Slapd().publish("--platform clusters: --starttls"), 1, "refused to start TLS");
}

}  // namespace
}  // namespace echelon::test
