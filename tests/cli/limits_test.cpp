#include <filesystem>
#include <functional>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "formats/ldap/inventory.hpp"
#include "io/diagnostics.hpp"
#include "io/folder.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::HasSubstr;

std::string times_over(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text += piece;
  }
  return text;
}

/// `pattern` for each number from 1 to `count`, with {0} for it and {1} for the one before.
std::string for_each_number(std::size_t count, const char* pattern) {
  std::string text;
  for (std::size_t i = 1; i <= count; ++i) {
    text += fmt::format(fmt::runtime(pattern), i, i - 1);
  }
  return text;
}

class Limit : public testing::Test {
 protected:
  /// In the folder, with a cap on address space and 20 s of processor time for each process.
  Output capped(const std::string& command) const {
    return shell(fmt::format("cd '{}' && ulimit -v {} && ulimit -t 20 && {}", folder_.path(),
                             kilobytes_, command));
  }

  void expect_refusal(const std::string& command, const std::string& cause) const {
    const Output output = capped(command);
    EXPECT_EQ(output.status, 2) << command;
    EXPECT_THAT(output.err, HasSubstr(cause)) << command;
  }

  void expect_platform_refusal(const std::string& body, const std::string& cause) const {
    folder_.write("p.xml", platform_xml(body));
    expect_refusal("echelon inspect p.xml", "p.xml:4: " + cause);
  }

  /// `command` reads the file `in`, which `text_of` makes for a size.
  void expect_bound(const std::string& command, std::size_t most,
                    const std::function<std::string(std::size_t)>& text_of,
                    const std::string& cause) const {
    folder_.write("in", text_of(most));
    const Output at_limit = capped(command);
    EXPECT_EQ(at_limit.status, 0) << cause << '\n' << at_limit.err;
    folder_.write("in", text_of(most + 1));
    expect_refusal(command, cause);
  }

  /// Most of it is a hole, which takes no room on the disk.
  void write_huge(const std::string& name, const std::string& start) const {
    std::filesystem::resize_file(folder_.write(name, start + std::string(70'000, ' ')),
                                 3'000'000'000);
  }

  /// For limits that hold only once that much has been read.
  void allow_more_memory() { kilobytes_ = 3'000'000; }

  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
  int kilobytes_ = 500'000;
};

std::string cluster_with(const std::string& attributes, const std::string& prefix = "n") {
  return fmt::format("<cluster id='c' prefix='{}' suffix='' speed='1Gf' bw='1Gbps' lat='0s' {}/>",
                     prefix, attributes);
}

std::string zone_of_hosts(const std::string& routing, int hosts, const std::string& rest) {
  std::string text = fmt::format("<zone id='z' routing='{}'>", routing);
  for (int host = 0; host < hosts; ++host) {
    text += fmt::format("<host id='h{}' speed='1Gf'/>", host);
  }
  return text + rest + "</zone>";
}

TEST_F(Limit, OnFilesHoldsBeforeTheyAreRead) {
  write_huge("huge", "<");
  expect_refusal("echelon inspect huge", "huge: the file holds more than the limit of 2048 MiB");
  expect_refusal("echelon run --workflow random: --platform huge", "the limit of 512 MiB");
  expect_refusal("echelon run huge", "the limit of 16 MiB");
  expect_refusal("echelon inspect genseq:model=huge", "the limit of 16 MiB");
  expect_refusal("echelon options huge", "the limit of 16 MiB");
  const std::string run = "echelon run --workflow random:tasks=1 --platform ";
  expect_refusal(run + "clusters: --system huge", "the limit of 16 MiB");
  expect_refusal(run + "clusters: --runtimes huge", "the limit of 2048 MiB");
  expect_refusal(run + "clusters: --arrivals huge", "the limit of 256 MiB");
  write_huge("sweep/manifest.json", "{");
  expect_refusal("echelon merge sweep", "the limit of 2048 MiB");
  write_huge("huge.conf", "NodeName=n\n");
  expect_refusal(run + "huge.conf", "the limit of 256 MiB");
  folder().write("outer.conf", "NodeName=m\nInclude huge.conf\n");
  expect_refusal(run + "outer.conf", "the limit of 256 MiB");
  folder().write("slurm.conf", "NodeName=n\n");
  for (const char* flag : {"--associations", "--qos", "--usage", "--reservations"}) {
    expect_refusal(run + "slurm.conf " + flag + " huge", "the limit of 256 MiB");
  }
  write_huge("batsim", R"({"nb_res": 1, "profiles": {}, "jobs": [)");
  expect_refusal("echelon inspect batsim", "the limit of 2048 MiB");
  expect_platform_refusal("<host id='a' speed='1Gf' speed_file='huge'/>",
                          "the profile huge: the file holds more than the limit of 256 MiB");
}

TEST_F(Limit, EndsEndlessInput) {
  expect_refusal("echelon inspect /dev/zero", "not text");
  expect_refusal("echelon convert /dev/zero -o x.swf", "not text");
  expect_refusal("yes | echelon inspect /dev/stdin", "/dev/stdin: the file holds more than");
  expect_refusal("yes | echelon run /dev/stdin", "the limit of 16 MiB");
  expect_refusal("yes | echelon run --workflow random: --platform /dev/stdin", "it is not XML");
  expect_refusal("yes '; x' | echelon inspect /dev/stdin", "10000000 lines in a row without a job");
  expect_refusal("yes '; x' | tr -d '\\n' | echelon inspect /dev/stdin",
                 "line is longer than the limit of 16 MiB");
  expect_refusal(
      "{ echo 'JobID|JobName|Submit|Elapsed|NCPUS'; echo '1|a'; yes 'more of the name'; } | "
      "echelon inspect /dev/stdin",
      ":2: the record does not have");
}

// gzip files may be joined, which makes 4 GB from one packed megabyte.
TEST_F(Limit, OnGzipCountsWhatItUnpacksTo) {
  const std::string packed = shell("yes '; <a/> ; <a/> ; <a/>' | head -c 1000000 | gzip -9").out;
  folder().write("log.gz", times_over(packed, 4000));
  folder().write("xml.gz", shell("echo '<platform>' | gzip").out + times_over(packed, 4000));
  expect_refusal("echelon inspect log.gz", "grows more than the limit of 250 times");
  expect_refusal("echelon inspect xml.gz", "grows more than the limit of 250 times");
}

TEST_F(Limit, OnNestingAndEntities) {
  folder().write("deep.json", times_over("{\"a\":", 1'000'000));
  expect_refusal("echelon run deep.json", "nest more than 256 deep");
  expect_platform_refusal(
      times_over("<zone id='z' routing='Full'>", 100'000) + times_over("</zone>", 100'000),
      "elements nest more than 256 deep");
  std::string entities = "<!ENTITY e0 'ha'>";
  for (int level = 1; level <= 12; ++level) {
    entities +=
        fmt::format("<!ENTITY e{} '{}'>", level, times_over(fmt::format("&e{};", level - 1), 10));
  }
  folder().write("p.xml", "<!DOCTYPE platform [" + entities + "]><platform version='&e12;'/>");
  expect_refusal("echelon inspect p.xml", "p.xml:1: entities are not expanded");
  folder().write("keys.json",
                 "{\"" + std::string(1'000'000, 'k') + "\": [" + times_over("0,", 100'000) + "0]}");
  expect_refusal("echelon run keys.json", "unknown key");
}

TEST_F(Limit, NoFileThatXmlNamesIsOpened) {
  const std::string outside = folder().write("outside", "<host id='x' speed='1Gf'/>");
  const int watch = inotify_init1(IN_NONBLOCK);
  ASSERT_GE(inotify_add_watch(watch, outside.c_str(), IN_OPEN), 0);
  const auto was_opened = [&] {
    std::array<char, 4096> events{};
    return read(watch, events.data(), events.size()) > 0;
  };
  const auto status = [&](const std::string& prologue, const std::string& inner) {
    folder().write("p.xml", prologue + "<platform version='4.1'>" +
                                zone_of_hosts("Full", 1, inner) + "</platform>");
    return capped("echelon inspect p.xml").status;
  };
  EXPECT_EQ(status(fmt::format("<!DOCTYPE platform SYSTEM '{}'>", outside), ""), 0);
  EXPECT_EQ(status(fmt::format("<!DOCTYPE platform [<!ENTITY x SYSTEM '{}'>]>", outside), "&x;"),
            2);
  EXPECT_EQ(status(fmt::format("<!DOCTYPE platform [<!ENTITY % x SYSTEM '{}'> %x;]>", outside), ""),
            2);
  EXPECT_EQ(status("", fmt::format("<include file='{}'/>", outside)), 2);
  EXPECT_EQ(status("", fmt::format("<xi:include href='{}'/>", outside)), 2);
  EXPECT_FALSE(was_opened());
  // A profile is read, which shows that the watch works.
  status("", "<host id='b' speed='1Gf' speed_file='outside'/>");
  EXPECT_TRUE(was_opened());
  close(watch);
}

TEST_F(Limit, OnPlatformsHoldsBeforeAnyHostIsMade) {
  expect_platform_refusal(cluster_with("radical='0-2000000000'"), "the limit is 100000000 hosts");
  expect_platform_refusal("<zone id='z' routing='Full'>" +
                              times_over(cluster_with("radical='1-60000000'"), 2) + "</zone>",
                          "the limit is 100000000 hosts");
  expect_platform_refusal("<host id='a' speed='1Gf'><prop id='slaves' value='1e15'/></host>",
                          "the limit is 100000000 hosts");
  expect_platform_refusal(cluster_with("radical='1-1000000' core='101'"),
                          "the limit is 100000000 cores");
  expect_platform_refusal("<host id='a' speed='1Gf' core='3000000000'/>",
                          "the limit is 100000000 cores");
  expect_platform_refusal(cluster_with("radical='1-1000000'", std::string(5000, 'n')),
                          "the limit is 2147483648 bytes in the names");
  expect_platform_refusal("<zone id='z' routing='None'>" +
                              times_over("<zone id='y' routing='None'/>", 50'000) + "</zone>",
                          "the limit is 50000 zones");
  for (const char* topology : {"'FAT_TREE' topo_parameters='2;2,2;1,200000000;1,1'",
                               "'TORUS' topo_parameters='40000,40000'",
                               "'DRAGONFLY' topo_parameters='1,1;1,1;90000,1;1'"}) {
    expect_platform_refusal(cluster_with(fmt::format("radical='0-3' topology={}", topology)),
                            "the limit is 10000000 links");
  }
  const std::string route = "<route src='h0' dst='h1'/>";
  expect_platform_refusal(zone_of_hosts("Floyd", 5001, route), "the limit is 5000 members");
  expect_platform_refusal(zone_of_hosts("Full", 30'001, route), "the limit is 30000 members");

  // SimGrid's table of all pairs would take 8 GB.
  folder().write("p.xml", platform_xml(zone_of_hosts("Full", 32'000, "")));
  EXPECT_THAT(capped("echelon inspect p.xml --json").out, HasSubstr("\"hosts\": 32000"));
}

TEST_F(Limit, OnSpecsAndGrids) {
  expect_refusal("echelon inspect clusters:count=2,hosts=6e7", "the limit is 100000000 cores");
  expect_refusal("echelon inspect clusters:count=1000x1000x1000", "the limit is 1000000 clusters");
  expect_refusal(
      "echelon run --workflow random: --platform clusters:hosts=3e6 --transfer contention",
      "the limit is 2000000 hosts");
  expect_refusal("echelon inspect random:tasks=1e9", "from 1 to 100000000");
  expect_refusal("echelon inspect genseq:jobs=1e10", "from 1 to 1000000000");
  expect_refusal(
      "echelon run --platform clusters: --workload mix:counts=" + times_over("1e7/", 10) + "1",
      "the limit is 100000000 jobs");
  const auto with_hosts = [&](std::size_t items) {
    folder().write("s.json", R"({"workflow": "random:", "platform": "clusters:hosts=)" +
                                 times_over("1e+0/", items) + "x\"}");
    return "echelon run s.json";
  };
  expect_refusal(with_hosts(200'000), "not 'x'");
  expect_refusal(with_hosts(300'000), "longer than the limit of 1 MiB");

  const std::string sweep =
      "echelon sweep --out o --workflow random:tasks={a} --platform clusters:hosts={b} ";
  expect_refusal(sweep + "--vary a=1..1e9 --vary b=1", "more than 1000000 values");
  expect_refusal(sweep + "--vary b=1 --vary a=" + times_over("1..600000,", 1000) + "1",
                 "more than 1000000 values");
  expect_refusal(sweep + "--vary a=1..2000 --vary b=1..2000", "more than 1000000 points");
  std::string many = sweep;
  for (int variable = 0; variable < 100; ++variable) {
    many += fmt::format(" --vary v{}=1..200000", variable);
  }
  expect_refusal(many, "more than 1000000 points");
}

TEST_F(Limit, OnLinesHoldsForEachKindOfLog) {
  for (const char* sample :
       {"sacct-forms/xdmod.txt", "pbs/20240301", "lsf/lsb.acct", "json/cluster-scheduler.jsonl"}) {
    folder().write(
        "log", read_file(std::string("tests/samples/logs/") + sample) + std::string(17 << 20, 'x'));
    expect_refusal("echelon inspect log", "line is longer than the limit of 16 MiB");
  }
}

TEST_F(Limit, OnSacct) {
  allow_more_memory();
  expect_bound(
      "echelon inspect in", 1000,
      [](std::size_t columns) {
        return "JobID|Submit|Elapsed|NCPUS" + for_each_number(columns - 4, "|c{0}") +
               "\n1|2024-03-01T00:00:00|00:01:00|1" + times_over("|", columns - 4) + '\n';
      },
      "the limit is 1000 columns");
  expect_refusal(
      "{ echo 'JobID|Submit|Elapsed|NCPUS|User'; seq 1000001 | sed "
      "'s/.*/&|1709251200|00:01:00|1|u&/'; } > log && echelon inspect log",
      "the limit is 1000000 combinations");
  folder().write("start", R"({"meta": {"plugin": {}}, "jobs": [{"job_id": 1, "steps": [)");
  expect_refusal(R"({ cat start; yes '"a long step",'; } | echelon inspect /dev/stdin)",
                 "the record is longer than the limit of 256 MiB");
}

TEST_F(Limit, OnPbsJobsThatHaveNotEnded) {
  allow_more_memory();
  folder().write("pbs", read_file("tests/samples/logs/pbs/20240301"));
  // Other jobs end in between, or the limit on lines without a job would come first.
  expect_refusal(
      "for half in 1 2; do grep -m 1 ';E;1.head' pbs; seq 5000001 | "
      R"(sed "s|.*|03/01/2024 00:00:00;Q;$half&.head;queue=q|"; done | echelon inspect /dev/stdin)",
      "the limit is 10000000 jobs that have not ended");
}

TEST_F(Limit, OnBatsimsSequences) {
  expect_bound(
      "echelon inspect in", 256,
      [](std::size_t depth) {
        return fmt::format(
            R"({{"nb_res": 1, "jobs": [{{"id": 1, "subtime": 0, "res": 1, "profile": "p{}"}}],)"
            R"("profiles": {{"p0": {{"type": "delay", "delay": 1}}{}}}}})",
            depth, for_each_number(depth, R"(, "p{0}": {{"type": "composed", "seq": ["p{1}"]}})"));
      },
      "sequences nest more than 256 deep");
}

TEST_F(Limit, OnSlurmsFiles) {
  allow_more_memory();
  const std::string inspect = "echelon inspect in";
  expect_bound(
      inspect, 100'000,
      [](std::size_t nodes) { return fmt::format("NodeName=a\nNodeName=n[2-{}]\n", nodes); },
      "the limit is 100000 nodes");
  expect_bound(
      inspect, 65'535, [](std::size_t cpus) { return fmt::format("NodeName=n CPUs={}\n", cpus); },
      "65535");
  expect_bound(
      inspect, 1000,
      [](std::size_t partitions) {
        return "NodeName=n\n" + for_each_number(partitions, "PartitionName=p{0} Nodes=n\n");
      },
      "the limit is 1000 partitions");
  folder().write("i0", "# No more.\n");
  expect_bound(
      inspect, 1000,
      [](std::size_t files) { return "NodeName=n\n" + times_over("Include i0\n", files); },
      "the limit is 1000 included files");
  for (int depth = 1; depth <= 16; ++depth) {
    folder().write(fmt::format("i{}", depth), fmt::format("Include i{}\n", depth - 1));
  }
  expect_bound(
      inspect, 16,
      [](std::size_t depth) { return fmt::format("NodeName=n\nInclude i{}\n", depth - 1); },
      "16 deep");
  folder().write("slurm.conf", "NodeName=n\nPartitionName=p Nodes=n Default=YES\n");
  expect_bound(
      "echelon run --platform slurm.conf --workflow random:tasks=1 --associations in", 100,
      [](std::size_t depth) {
        return "Account|ParentName\na1|root\n" + for_each_number(depth, "a{0}|a{1}\n").substr(6);
      },
      "its own ancestor, or has more than 100");
}

TEST_F(Limit, OnTheListsInSlurmsFiles) {
  const std::string cause = "the limit is 10000000 nodes in all lists together";
  // With its one node, the file names 1 + 99 × 100 × 1,000 + (size − 9,900,001) of them.
  expect_bound(
      "echelon inspect in", 10'000'000,
      [](std::size_t size) {
        return "NodeName=n\n" + for_each_number(99, "NodeSet=s{0} Nodes=r[1-99,200]n[1-1000]\n") +
               fmt::format("NodeSet=t Nodes=m,m[2-{}]\n", size - 9'900'001);
      },
      "in:101: " + cause);
  folder().write("in", "NODELIST|CPUS\n" + times_over("n[1-100000]|8\n", 20'000));
  expect_refusal("echelon inspect in", "in:102: " + cause);
  folder().write("slurm.conf", "NodeName=n1\n");
  folder().write(
      "in", times_over("ReservationName=r StartTime=1h EndTime=2h Nodes=n[1-100000]\n", 20'000));
  expect_refusal("echelon run --platform slurm.conf --workflow random:tasks=1 --reservations in",
                 "in:101: " + cause);
  expect_bound(
      "echelon inspect in", 255,
      [](std::size_t bytes) { return "NodeName=" + std::string(bytes, 'n'); },
      "the limit is 255 bytes in a node's name");
}

// A folder at the true limit would take a minute to make and to remove.
TEST_F(Limit, OnAFolderCountsFilesAndFoldersAtAnyDepth) {
  for (const char* name : {"a.tsv", "map/b.tsv", "map/A/c.tsv"}) {
    folder().write(name, "");
  }
  EXPECT_EQ(files_within(folder().path(), 5).size(), 3U);
  EXPECT_THAT(refusal([&] { files_within(folder().path(), 4); }),
              HasSubstr("the folder holds more than the limit of 4 entries"));
}

TEST_F(Limit, OnTheDepthOfLdapEntries) {
  const auto refusal_at = [](std::size_t depth) {
    std::vector<ldap::Entry> entries;
    for (std::size_t level = 1; level <= depth; ++level) {
      ldap::Entry& entry = entries.emplace_back(ldap::Entry{times_over("cn=a,", level) + "dc=t"});
      entry.add("objectClass", level < depth ? "echelonCluster" : "echelonHost");
    }
    entries.back().add("echelonSpeed", "1Gf");
    Warnings warnings;
    return refusal([&] { ldap::read_inventory("url", "dc=t", entries, warnings); });
  };
  EXPECT_EQ(refusal_at(256), "accepted");
  EXPECT_THAT(refusal_at(257), HasSubstr("the limit is 256 levels below the base"));
}

TEST_F(Limit, OnMermaidsSubgraphs) {
  expect_bound(
      "echelon inspect in", 256,
      [](std::size_t depth) {
        return "flowchart TB\n" + times_over("subgraph s\n", depth) + "a --> b\n" +
               times_over("end\n", depth);
      },
      "subgraphs nest more than 256 deep");
}

TEST_F(Limit, OnAddedLoad) {
  expect_refusal("echelon run --platform clusters: --workload genseq:jobs=1e9 --grow 100",
                 "at most 10000000 jobs");
  expect_refusal("echelon run --platform clusters: --workflow '" + times_over("w;", 10'000) + "w'",
                 "the limit of 10000 workflows");
}

TEST_F(Limit, OnMaps) {
  const std::string sweep =
      "echelon sweep --out o --workflow random:tasks={a} --platform clusters:hosts={b} ";
  expect_refusal(sweep + "--vary a=1..2501 --vary b=1,2 --map a", "up to 2500 cells, not 2501");
  expect_refusal(sweep + "--vary a=1,2 --vary b=1..13 --map a", "up to 12 rivals");
}

TEST_F(Limit, OnTheRecordsOfPipelines) {
  folder().write("dag.dot", "digraph { A -> B }");
  const std::string inspect = "echelon inspect dag.dot --runtimes in";
  expect_bound(
      inspect, 1000,
      [](std::size_t fields) {
        const std::string rest = times_over("\t-", fields - 4) + '\n';
        return "task_id\tname\tstatus\trealtime" + for_each_number(fields - 4, "\tf{0}") +
               "\n1\tA\tCOMPLETED\t1s" + rest + "2\tB\tCOMPLETED\t1s" + rest;
      },
      "more than the limit of 1000 fields");
  // Without tags, each of 4,000 tasks may feed each of 3,000.
  folder().write("in", "task_id\tname\tstatus\trealtime\n" +
                           for_each_number(4000, "1{0:04}\tA ({0})\tCOMPLETED\t1s\n") +
                           for_each_number(3000, "2{0:04}\tB ({0})\tCOMPLETED\t1s\n"));
  expect_refusal(inspect, "bring the edges to more than the limit of 10000000");
  // Each of 3,000 benchmarks fits each of 4,000 jobs.
  folder().write("dag.dot",
                 "digraph snakemake_dag {\n" +
                     for_each_number(4000, "{0}[label = \"map\\nsample: A\\nlane: x{0}\"];\n") +
                     "}");
  folder().write("in", "file\ts\th:m:s\n" + for_each_number(3000, "map/A/y{0}.tsv\t1\t0:00:01\n"));
  expect_refusal(inspect, "more than the limit of 10000000 comparisons");
}

TEST_F(Limit, OnTheOptionsOfAStudy) {
  expect_bound(
      "echelon options in --months 1 --limits none", 50,
      [](std::size_t options) {
        return R"({"today": {"platform": "clusters:hosts=1", "workflow": "random:tasks=1"},)"
               R"("options": [)" +
               for_each_number(
                   options, R"(,{{"name": "o{0}", "price": 1, "platform": "clusters:hosts=1{0}"}})")
                   .substr(1) +
               "]}";
      },
      "from 1 to 50 options");
}

TEST(Warnings, OfEndlessKindsAreCountedAsOne) {
  Warnings warnings;
  for (std::size_t line = 1; line <= 1000; ++line) {
    warnings.add("f", Line{line}, std::to_string(line));
  }
  EXPECT_EQ(warnings.messages().size(), 201U);
  EXPECT_EQ(warnings.messages().back(),
            "f:201: further kinds of warning are not shown (800 times)");
}

}  // namespace
}  // namespace echelon::test
