// The entries that Echelon makes, without a server.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "formats/ldap/access.hpp"
#include "formats/ldap/dn.hpp"
#include "formats/ldap/entry.hpp"
#include "formats/ldap/snapshot.hpp"
#include "model/platform_builder.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// The lines of one entry in LDIF.
std::string record_in(const std::string& ldif, const std::string& dn) {
  const std::size_t start = ldif.find("dn: " + dn + '\n');
  return start == std::string::npos ? "" : ldif.substr(start, ldif.find("\n\n", start) + 1 - start);
}

TEST(LdapNames, EscapesAsRfc4514Asks) {
  EXPECT_EQ(ldap::rdn_text({{"cn", R"(#a,b+c"d\e<f>g;h )"}}),
            R"(cn=\23a\2Cb\2Bc\22d\5Ce\3Cf\3Eg\3Bh\20)");
  // An example of that RFC.
  EXPECT_EQ(ldap::rdn_text({{"CN", "Lučić"}}), R"(CN=Lu\C4\8Di\C4\87)");
}

TEST(LdapNames, TagsNamesThatAServerMightTakeAsEqual) {
  ldap::SiblingNames names;
  EXPECT_EQ(ldap::rdn_text(names.add("cn", "FOOBAR")), "cn=FOOBAR");
  // The published FNV-1a hash of this word.
  EXPECT_EQ(ldap::rdn_text(names.add("cn", "foobar")), "cn=foobar+echelonTag=bf9cf968");
  EXPECT_EQ(ldap::rdn_text(names.add("cn", "foobar")), "cn=foobar+echelonTag=bf9cf969");
  EXPECT_THAT(ldap::rdn_text(names.add("cn", " a  b\n\xFF")), HasSubstr("cn=a b??+echelonTag="));
}

TEST(LdapLdif, UsesBase64ForValuesThatAreNotPlain) {
  const ldap::Entry entry{"cn=a", {{"x", {"plain: text", " a", "a ", ":a", "<a", "a\nb", "é"}}}};
  EXPECT_EQ(ldif_record(entry),
            "dn: cn=a\nx: plain: text\nx:: IGE=\nx:: YSA=\nx:: OmE=\nx:: PGE=\nx:: YQpi\n"
            "x:: w6k=\n\n");
}

TEST(LdapSchema, ShippedFilesAreWhatTheProgramPrints) {
  EXPECT_EQ(shell("echelon directory schema").out, read_file("examples/ldap/echelon.ldif"));
  EXPECT_EQ(shell("echelon directory schema --format schema").out,
            read_file("examples/ldap/echelon.schema"));
}

TEST(LdapSnapshot, CountsWideKilledAndRepeatedAttempts) {
  PlatformBuilder builder;
  for (const char* name : {"a", "b"}) {
    builder.open_zone(name);
    builder.add_host(name, kGigaflops, 4);
    builder.close_zone();
  }
  const Platform platform = std::move(builder).build(std::nullopt);
  const auto workflow = std::make_shared<const Workflow>(make_workflow({1, 1, 1, 1, 1}));
  const auto job = [&](std::uint32_t id, double arrival) {
    return Job{JobId{id}, Seconds(arrival), workflow, kGigaflops};
  };
  ldap::SnapshotTaker taker(platform, Seconds(10));
  const auto ran = [&](std::uint32_t id, std::uint32_t task, IdRange<SlotId> slots, double ready,
                       double start, double end, Outcome outcome = Outcome::kDone) {
    taker.attempt_ended(job(id, 0), {TaskId{task},
                                     1,
                                     platform.host_of_slot[slots.front()],
                                     static_cast<std::uint32_t>(slots.size()),
                                     Seconds(ready),
                                     Seconds(start),
                                     Seconds(end),
                                     outcome,
                                     false,
                                     {slots}});
  };
  taker.job_arrived(job(0, 0));
  taker.job_arrived(job(1, 0));
  taker.job_arrived(job(2, 0));  // Never runs.
  ran(1, 0, {SlotId{0}, 1}, 0, 1, 4, Outcome::kFailed);
  ran(0, 0, {SlotId{1}, 1}, 0, 0, 10);
  taker.job_ended(job(0, 0));
  ran(1, 1, {SlotId{0}, 1}, 0, 4, 10);
  taker.job_arrived(job(3, 11));
  ran(1, 2, {SlotId{2}, 3}, 0, 10, 12);
  ran(1, 3, {SlotId{6}, 1}, 0, 9, 13);
  ran(1, 3, {SlotId{7}, 1}, 0, 2, 13, Outcome::kKilled);
  ran(1, 0, {SlotId{5}, 1}, 0, 14, 15);
  ran(1, 4, {SlotId{0}, 1}, 15, 15, 16);
  taker.job_ended(job(1, 0));

  const ldap::Snapshot snapshot = std::move(taker).finish();
  EXPECT_EQ(snapshot.busy_cores[HostId{0}], 2);
  EXPECT_EQ(snapshot.busy_cores[HostId{1}], 3);
  EXPECT_EQ(snapshot.ended_jobs, 2);
  ASSERT_EQ(snapshot.jobs.size(), 1);
  const ldap::JobState& state = snapshot.jobs.front();
  EXPECT_EQ(state.start, Seconds(1));
  EXPECT_EQ(std::tuple(state.done, state.active.running, state.active.waiting, state.busy_cores),
            std::tuple(1, 2, 1, 5));
  const auto queue = [&](std::uint32_t node) {
    return std::tuple(snapshot.queues[NodeId{node}].running, snapshot.queues[NodeId{node}].waiting);
  };
  EXPECT_EQ(queue(0), std::tuple(2, 1));
  EXPECT_EQ(queue(1), std::tuple(1, 0));
  EXPECT_EQ(queue(2), std::tuple(1, 1));
}

TEST(LdapExport, GivesTheStateOfARunAtATime) {
  const Folder folder;
  // On two cores, HEFT starts 30 and 20 at once, and 15 after 20.
  const std::string command =
      "echelon directory export --base o=x --mode flat --platform clusters:hosts=1,cores=2 "
      "--workflow " +
      folder.write("w.dax", R"(<adag><job id="a" runtime="30"/><job id="b" runtime="20"/>
                               <job id="c" runtime="15"/></adag>)");
  const std::string early = shell(command + " --at 10").out;
  EXPECT_THAT(record_in(early, "cn=0,ou=Job,o=x"),
              AllOf(HasSubstr("State: running\n"), HasSubstr("WaitingTasks: 1\n"),
                    HasSubstr("RunningTasks: 2\n"), HasSubstr("RunsOn: c0-0\n")));
  EXPECT_THAT(record_in(early, "cn=Queue,ou=c0,o=x"), HasSubstr("WaitingTasks: 1\n"));
  EXPECT_THAT(record_in(early, "cn=c0-0,cn=Host,ou=c0,o=x"), HasSubstr("Load: 1\n"));

  const std::string later = shell(command + " --at 0.5m").out;
  EXPECT_THAT(record_in(later, "cn=0,ou=Job,o=x"), HasSubstr("DoneTasks: 2\n"));
  EXPECT_THAT(record_in(later, "cn=c0-0,cn=Host,ou=c0,o=x"), HasSubstr("Load: 0.5\n"));

  const Output after = shell(command + " --at 36");
  EXPECT_THAT(after.out, AllOf(Not(HasSubstr("echelonJob")), HasSubstr("EndedJobs: 1\n")));
  EXPECT_THAT(after.err, HasSubstr("the run ends at 35 s"));
}

// The eight jobs start at once, one on each core, and those on c0 end at 100 s.
TEST(LdapExport, MarksHostsThatAreDownAndLeavesThemOutOfTotals) {
  const std::string command =
      "echelon directory export --base o=x --platform clusters:count=2,hosts=2,cores=2,speed=1Gf "
      "--workload mix:counts=8,runtimes=100 --dynamics incident:on=c1,at=50,for=";
  const std::string down = shell(command + "1000 --at 75").out;
  EXPECT_THAT(record_in(down, "cn=c1-0,cn=Host,ou=c1,o=x"),
              AllOf(HasSubstr("Property: state=down\n"), Not(HasSubstr("Load"))));
  EXPECT_THAT(record_in(down, "cn=Resource,ou=c1,o=x"),
              AllOf(HasSubstr("HostCount: 0\n"), Not(HasSubstr("Load"))));
  EXPECT_THAT(record_in(down, "cn=Resource,o=x"),
              AllOf(HasSubstr("HostCount: 2\n"), HasSubstr("echelonCores: 4\n"),
                    HasSubstr("TotalSpeed: 4000000000\n"), HasSubstr("Load: 1\n")));
  for (const char* rest : {"1000 --at 49", "10 --at 75"}) {
    EXPECT_THAT(shell(command + rest).out,
                AllOf(HasSubstr("HostCount: 4\n"), Not(HasSubstr("Property: state=down"))));
  }
  EXPECT_THAT(shell(command + "1000 --recovery failures=1 --at 2000").out,
              HasSubstr("EndedJobs: 8\n"));
}

TEST(LdapExport, RefusesBadInputAndLeavesNoFile) {
  const Folder folder;
  for (const auto& [arguments, cause] : std::map<std::string, std::string>{
           {"", "no platform is given"},
           {"--platform absent.xml", "cannot open the file"},
           {"--platform clusters: --at 5", "no workflow is given"},
           {"--platform clusters: --at -5", "--at: the time must be"},
           {"--platform clusters: --base grid", "'grid' is not a distinguished name"},
           {"--platform clusters: --base l=here", "--no-base-entry"},
           {"--platform clusters: --bose o=x", "did you mean '--base'?"}}) {
    const Output output =
        shell(fmt::format("echelon directory export -o {} {}", folder.path("x.ldif"), arguments));
    EXPECT_EQ(output.status, 2) << arguments;
    EXPECT_THAT(output.err, HasSubstr(cause));
  }
  EXPECT_THAT(folder.names(), testing::IsEmpty());
  EXPECT_THAT(shell("echelon directory").err, HasSubstr("publish"));
  EXPECT_THAT(shell("echelon directory exprt").err, HasSubstr("did you mean 'export'?"));
}

// An Access only parses, so none of these names is ever looked up.
TEST(LdapAccess, ReadsUrls) {
  const ldap::Access plain("ldap://server.invalid/dc=Computing%20Environment");
  EXPECT_EQ(plain.server, "server.invalid:389");
  EXPECT_EQ(plain.base, "dc=Computing Environment");
  EXPECT_EQ(plain.security, ldap::Security::kNone);
  const ldap::Access secure("LDAPS://[::1]/o=a b");
  EXPECT_EQ(secure.server, "[::1]:636");
  EXPECT_EQ(secure.security, ldap::Security::kTls);

  for (const auto& [url, cause] : std::map<std::string, std::string>{
           {"ldap:///o=x", "must name one server"},
           {"ldap://a.invalid,b.invalid/o=x", "must name one server"},
           {"ldap://a.invalid", "must name a base DN"},
           {"ldap://a.invalid/grid", "not a distinguished name"},
           {"ldap://a.invalid:70000/o=x", "expected ldap://"},
           {"ldapi://a/o=x", "expected ldap://"},
           {"a.invalid", "expected ldap://"},
           {"ldap://a.invalid/o=x??sub?(cn=a)", "no user, password, filter"},
           {"ldap://me:hush@a.invalid/o=x", "no user, password, filter"}}) {
    const std::string& text = url;
    EXPECT_THAT(refusal([&] { const ldap::Access access(text); }),
                AllOf(HasSubstr(cause), Not(HasSubstr("hush"))));
  }
}

TEST(LdapAccess, GuardsThePassword) {
  const Folder folder;
  const auto outcome = [](const ldap::AccessFlags& flags) {
    return refusal([&] { const ldap::Access access("ldap://server.invalid/o=x", flags); });
  };
  const std::pair user("--bind-dn", "cn=me");
  const std::pair password("--password-file", folder.write("password", " hush \r\n"));
  EXPECT_THAT(outcome({user, password}), HasSubstr("unencrypted"));
  EXPECT_EQ(outcome({user, password, {"--allow-plaintext", ""}}), "accepted");
  EXPECT_EQ(
      ldap::Access("ldap://server.invalid/o=x", {user, password, {"--starttls", ""}}).password,
      " hush ");
  EXPECT_THAT(outcome({password}), HasSubstr("needs a bind DN"));
  EXPECT_THAT(outcome({user, {"--password-file", folder.write("empty", "\n")}}),
              HasSubstr("needs a password"));
  EXPECT_EQ(outcome({user, {"--password-file", "hush"}}),
            "--password-file: cannot open the file: No such file or directory");
  EXPECT_THAT(outcome({{"--timeout", "0"}}), HasSubstr("--timeout: expected a time"));
}

}  // namespace
}  // namespace echelon::test
