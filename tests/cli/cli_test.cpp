#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/json.hpp"
#include "io/text.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::StartsWith;

constexpr std::string_view kSmall =
    "--platform clusters:hosts=2/3,speed=2Gf/1Gf --workflow epigenomics:tasks=12";

/// What a command prints with --json.
class Printed {
 public:
  explicit Printed(const std::string& command)
      : file_{"output", shell(command + " --json").out}, root_(read_json(file_)) {}

  /// By a path such as "jobs.completed".
  const JsonValue& operator[](std::string_view path) const {
    const JsonValue* value = &root_;
    for (const std::string_view key : split(path, '.')) {
      value = key.empty() ? value : &value->at(key);
    }
    return *value;
  }

  std::vector<std::string> keys(std::string_view path = "") const {
    std::vector<std::string> keys;
    for (const JsonValue& member : (*this)[path].members()) {
      keys.push_back(member.key());
    }
    return keys;
  }

 private:
  TextFile file_;
  JsonValue root_;
};

TEST(Cli, RunPrintsThePromisedKeys) {
  const Printed json(fmt::format("echelon run {} --seed 9", kSmall));
  EXPECT_THAT(
      json.keys(),
      IsSupersetOf({"format_version", "warnings", "makespan", "planned_makespan", "lower_bound",
                    "tasks", "utilization", "master_state_bytes", "master_peak_bytes",
                    "master_targets", "master_reports", "messages_to_master",
                    "messages_from_master", "candidates_examined", "jobs", "scenario"}));
  EXPECT_THAT(json.keys("jobs"),
              IsSupersetOf({"completed", "failed", "rejected", "skipped", "mean_wait", "p95_wait",
                            "mean_turnaround", "mean_bounded_slowdown"}));
  EXPECT_EQ(json["tasks"].text(), "16");
  // Two summaries and 16 completions in; 16 tasks out.
  EXPECT_EQ(json["messages_to_master"].text(), "18");
  EXPECT_EQ(json["messages_from_master"].text(), "16");
  EXPECT_EQ(json["scenario.seed"].text(), "9");
  EXPECT_EQ(json["scenario.mode"].text(), "hierarchical");
  EXPECT_EQ(json["scenario.transfer"].text(), "routes");
  EXPECT_THAT(shell("echelon --version").out, HasSubstr(json["scenario.version"].text()));
}

TEST(Cli, CompareGivesIntervalsOnlyForSeveralReplications) {
  const Printed once(fmt::format("echelon compare {}", kSmall));
  EXPECT_THAT(once.keys("modes"), ElementsAre("flat", "hierarchical", "no-slave-info"));
  EXPECT_THAT(once.keys("modes.flat"),
              IsSupersetOf({"makespan", "ci95", "overhead_percent", "master_state_bytes"}));
  EXPECT_EQ(once["modes.flat"].find("ci95"), nullptr);
  EXPECT_EQ(once["modes.flat.overhead_percent"].number(), 0);

  const Printed often(fmt::format(
      "echelon compare {} --replications 4 --modes sum-only --arrivals genseq:jobs=3", kSmall));
  EXPECT_GT(often["modes.sum-only.ci95"].number(), 0);
  EXPECT_EQ(often["modes.sum-only.jobs.completed"].number(), 3);
  EXPECT_EQ(often["modes.sum-only"].find("overhead_percent"), nullptr);
}

TEST(Cli, EqualInputsGiveEqualBytes) {
  const Folder folder;
  const auto outputs = [&](int seed) {
    const Output output =
        shell(fmt::format("echelon compare examples/contention.json --arrivals genseq:jobs=3 "
                          "--json --seed {} --trace {}",
                          seed, folder.path("t.csv")));
    EXPECT_EQ(output.status, 0);
    return output.out + read_file(folder.path("t.flat.csv")) +
           read_file(folder.path("t.hierarchical.csv"));
  };
  EXPECT_EQ(outputs(1), outputs(1));
  EXPECT_NE(outputs(1), outputs(2));
  EXPECT_THAT(folder.names(),
              ElementsAre("t.flat.csv", "t.hierarchical-eft.csv", "t.hierarchical.csv"));
}

TEST(Cli, TheTraceHasTheUsersNamesAndTimesThatRoundTrip) {
  const Folder folder;
  const std::string dax = folder.write("w.dax", "<adag><job id='=a,b' runtime='1'/></adag>");
  shell(fmt::format("echelon run --platform clusters:hosts=1,speed=3Gf --workflow {} --trace {}",
                    dax, folder.path("t.csv")));
  EXPECT_EQ(read_file(folder.path("t.csv")),
            "job,task,attempt,cluster,host,cores,ready,start,end,outcome,backup,core_ids\n"
            "1,\"'=a,b\",1,c0,c0-0,1,0,0,0.3333333333333333,done,0,0\n");
}

TEST(Cli, FlagsOverrideAScenarioWhosePathsAreRelativeToIt) {
  const Folder folder;
  folder.write("in put/w.dax", "<adag><job id='a' runtime='6'/></adag>");
  const std::string scenario = folder.write(
      "in put/s.json",
      R"({"format_version": 1, "platform": "clusters:speed=2Gf", "workflow": "w.dax", "seed": 4})");
  EXPECT_EQ(Printed(fmt::format("echelon run '{}'", scenario))["makespan"].number(), 3);
  const Printed overridden(fmt::format("echelon run --platform clusters:speed=3Gf '{}'", scenario));
  EXPECT_EQ(overridden["makespan"].number(), 2);
  EXPECT_EQ(overridden["scenario.seed"].number(), 4);
}

TEST(Cli, TheResolvedScenarioRunsAgainAsAFile) {
  const Folder folder;
  const std::string first =
      shell(fmt::format("echelon run {} --seed 3 --arrivals genseq:jobs=2 --mode flat --json",
                        kSmall))
          .out;
  const std::size_t begin = first.find('{', first.find("\"scenario\""));
  const std::string scenario =
      folder.write("s.json", first.substr(begin, first.find('}', begin) + 1 - begin));
  EXPECT_EQ(shell("echelon run --json " + scenario).out, first);
}

TEST(Cli, AGeneratedFileRunsLikeItsSpec) {
  const Folder folder;
  const std::string flags = "echelon run --seed 3 --mode hierarchical-eft --transfer fixed:1 ";
  const double expected =
      Printed(flags +
              "--platform clusters:count=2x2,hosts=3 --workflow montage:tasks=40")["makespan"]
          .number();
  for (const std::string name : {"w.dax", "w.json"}) {
    EXPECT_EQ(shell(fmt::format("echelon generate montage:tasks=40 --seed 3 -o {} && echelon "
                                "generate clusters:count=2x2,hosts=3 -o {}",
                                folder.path(name), folder.path("p.xml")))
                  .status,
              0);
    EXPECT_EQ(Printed(flags + fmt::format("--platform {} --workflow {}", folder.path("p.xml"),
                                          folder.path(name)))["makespan"]
                  .number(),
              expected);
  }
}

// index, quantify_4, compare and summary: 700 + 1,650 + 200 + 30.
TEST(Cli, InspectTellsKindsApartByContent) {
  const Printed workflow("echelon inspect workflows/rna-seq.json");
  EXPECT_EQ(workflow["kind"].text(), "workflow");
  EXPECT_EQ(workflow["tasks"].number(), 11);
  EXPECT_EQ(workflow["edges"].number(), 13);
  EXPECT_EQ(workflow["critical_path"].number(), 2580);

  const Printed platform("cat platforms/campus.xml | echelon inspect /dev/stdin");
  EXPECT_EQ(platform["kind"].text(), "platform");
  EXPECT_EQ(platform["hosts"].number(), 15);
  EXPECT_EQ(platform["cores"].number(), 40);
  EXPECT_EQ(platform["clusters"].number(), 2);
}

TEST(Cli, OneOfAThingIsSingular) {
  EXPECT_THAT(shell("echelon run --platform clusters:hosts=1 --workflow random:tasks=1").out,
              AllOf(StartsWith("1 task of "), HasSubstr(" for 1 target\n")));
}

TEST(Cli, AClusterWithoutJobsOfItsOwnHasNoWaitAndNoSlowdown) {
  // The one job counts for one cluster, though its tasks fill both.
  EXPECT_THAT(shell("echelon run --platform clusters:count=2,hosts=1 --workflow fork-join:width=4 "
                    "--arrivals every:jobs=1,gap=1")
                  .out,
              testing::ContainsRegex("\nc[01] +0 +- +- +- +0.00 "));
}

TEST(Cli, ListAndHelpShowWhatThereIs) {
  EXPECT_THAT(shell("echelon list").out, AllOf(HasSubstr("no-slave-info"), HasSubstr("heft"),
                                               HasSubstr("lane=4"), HasSubstr("genseq")));
  EXPECT_EQ(Printed("echelon list")["modes"].items().size(), 6U);
  for (const std::string command : {"", "run", "compare", "inspect", "generate", "list"}) {
    const Output help = shell("echelon " + command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Example"));
  }
}

TEST(Cli, DebugShowsEachDecisionWithItsSimulatedTime) {
  const std::string command =
      "echelon run --platform clusters:hosts=2 --workflow random:tasks=1,min_cost=5,max_cost=5";
  const Output quiet = shell(command);
  const Output loud = shell(command + " --log-level debug");
  EXPECT_THAT(quiet.err, IsEmpty());
  EXPECT_EQ(loud.out, quiet.out);
  EXPECT_THAT(
      loud.err,
      AllOf(
          HasSubstr(
              "[t=0.000000] master gives task 'task_1' of job 1 to c0, to finish at 5.000000\n"),
          HasSubstr(
              "[t=0.000000] c0 gives task 'task_1' of job 1 to c0-0 core 0, the least loaded\n")));
}

TEST(Cli, WarningsGoToStandardErrorAndIntoTheJson) {
  const Folder folder;
  const std::string command = "echelon run --platform clusters: --workflow " +
                              folder.write("w.dax", "<adag><job id='a' runtime='-1'/></adag>");
  EXPECT_THAT(shell(command).err,
              AllOf(StartsWith("warning: "), HasSubstr("w.dax:1: a negative run time")));
  EXPECT_EQ(Printed(command)["warnings"].items().size(), 1U);
}

TEST(Cli, BadInputGetsStatusTwoOneMessageAndNoOutput) {
  const Folder inputs;
  const Folder outputs;
  const std::string cut =
      inputs.write("cut.dax", read_file("workflows/variant-calling.dax").substr(0, 400));
  const std::string no_route =
      inputs.write("p.xml",
                   "<platform version='4.1'><zone id='z' routing='Dijkstra'><host id='a' "
                   "speed='1Gf'/><host id='b' speed='1Gf'/></zone></platform>");
  const std::string run = fmt::format("run --trace {} ", outputs.path("t.csv"));
  const std::string small = fmt::format("{}{} ", run, kSmall);
  const std::vector<std::pair<std::string, std::string>> cases{
      {run + "--platform clusters: --workflow absent.dax", "absent.dax: cannot open the file"},
      {run + "--platform clusters: --workflow " + cut, "cut.dax:7: malformed XML"},
      {run + "--platform platforms --workflow epigenomics:", "platforms: cannot read the file"},
      {run + "--platform workflows/variant-calling.dax --workflow epigenomics:",
       "starts with <platform>"},
      {run + "--workflow epigenomics: --platform " + no_route, "no route"},
      {run + "--workflow epigenomics:", "no platform is given"},
      {run + "--platform clusters:host=3 --workflow epigenomics:", "did you mean 'hosts'"},
      {run + "workflows/rna-seq.json", "pass it with --workflow"},
      {run + inputs.write("key.json", "{\n\"platfrom\": \"x\"}"),
       "key.json:2: unknown key 'platfrom'; did you mean 'platform'"},
      {run + inputs.write("mode.json", "{\n\n\"mode\": \"flatt\"}"),
       "mode.json:3: unknown mode 'flatt'"},
      {run + inputs.write("spec.json",
                          "{\"platform\": \"clusters:\",\n\"workflow\": \"montage:tasks=2\"}"),
       "spec.json:2: montage:tasks=2: tasks must be"},
      {run + inputs.write("new.json", R"({"format_version": 2})"), "reads format_version 1"},
      {small + "--mdoe flat", "unknown flag '--mdoe'; did you mean '--mode'"},
      {small + "--schedulers heft,cpop", "unknown flag '--schedulers' (it is for compare)"},
      {small + "--scheduler heft,cpop", "use 'echelon compare --schedulers'"},
      {small + "--workload montage:tasks=50", "pass it with --workflow"},
      {run + "--workflow epigenomics: --platform clusters", "write 'clusters:'"},
      {small + "--transfer fixed", "fixed:S must be a time"},
      {small + "--transfer fixed:-1", "fixed:S must be a time"},
      {small + "--scheduler best", "--scheduler: unknown scheduler 'best'"},
      {small + "--seed -1", "--seed: the seed must be"},
      {small + "--reference-speed 0", "--reference-speed"},
      {small + "--arrivals genseq:jobs=1,lod=2", "did you mean 'load'"},
      {small + "--log-level loud", "unknown log level"},
      {small + "--mode", "--mode"},
      {fmt::format("compare {} --modes flat,flat", kSmall), "listed twice"},
      {fmt::format("compare {} --replications 0", kSmall), "--replications"},
      {fmt::format("run {} --trace {}", kSmall, outputs.path("absent/t.csv")),
       "cannot write the file"},
      {"generate epigenomics:tasks=0 -o " + outputs.path("w.dax"), "tasks must be"},
      {"generate epigenomics:tasks=5", "--output is required"},
      {"comapre", "did you mean 'compare'"},
  };
  for (const auto& [arguments, message] : cases) {
    SCOPED_TRACE(arguments);
    const Output output = shell("echelon " + arguments);
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.out, IsEmpty());
    EXPECT_THAT(split(trimmed(output.err), '\n'),
                ElementsAre(AllOf(StartsWith("error: "), HasSubstr(message))));
    EXPECT_THAT(outputs.names(), IsEmpty());
  }
}

TEST(Cli, AFullDiskGetsStatusOne) {
  for (const std::string redirection : {"> /dev/full", "--trace /dev/full", "--help > /dev/full"}) {
    const Output output = shell(fmt::format("echelon run {} {}", kSmall, redirection));
    EXPECT_EQ(output.status, 1);
    EXPECT_THAT(output.err, HasSubstr("No space left"));
  }
}

TEST(Cli, AReaderThatLeavesEarlyIsNoError) {
  const Output output = shell("echelon directory export --platform clusters:hosts=5000 | head -1");
  EXPECT_THAT(output.out, HasSubstr("# Echelon's directory entries"));
  EXPECT_EQ(output.err, "");
}

TEST(Examples, EveryScenarioRunsUnderTheValidator) {
  const std::vector<std::string> scenarios = files_in("examples", {".json"});
  ASSERT_GE(scenarios.size(), 4U);
  for (const std::string& scenario : scenarios) {
    const Output output = shell("echelon compare --validate " + scenario);
    EXPECT_EQ(output.status, 0) << scenario;
    EXPECT_THAT(output.out, HasSubstr("over flat"));
    for (const std::string_view warning : split(output.err, '\n')) {
      EXPECT_THAT(warning, testing::AnyOf(IsEmpty(), HasSubstr("on every host already")))
          << scenario;
    }
  }
}

TEST(Examples, EveryCommandInTheHelpAndTheDocsRuns) {
  std::string text =
      shell(
          R"(for command in $(echelon --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\).*/\1/p'); do echelon $command --help; done)")
          .out +
      read_file("README.md");
  for (const char* manual : {"docs", "docs/lessons"}) {
    for (const std::string& page : files_in(manual, {".md"})) {
      text += read_file(page);
    }
  }
  const Folder folder;
  shell("cp -r examples include platforms workflows " + folder.path());
  int commands = 0;
  for (std::string_view line : split(text, '\n')) {
    line.remove_prefix(line.starts_with("build/echelon ") ? std::string_view("build/").size() : 0);
    if (line.starts_with("echelon ") || line.starts_with("c++ ")) {
      const Output output = shell(fmt::format("cd {} && {}", folder.path(), line));
      EXPECT_EQ(output.status, 0) << line << '\n' << output.err;
      ++commands;
    }
  }
  EXPECT_GE(commands, 13);
}

}  // namespace
}  // namespace echelon::test
