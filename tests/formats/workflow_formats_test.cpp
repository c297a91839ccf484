#include <filesystem>

#include <gmock/gmock.h>

#include "generate/workflows.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/outline.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WorkflowFormats : public testing::Test {
 protected:
  static std::string sample(const std::string& name) {
    return read_file("tests/samples/workflows/" + name);
  }
  WorkflowDraft draft(const std::string& text, Speed speed = kGigaflops) {
    warnings_ = {};
    return read_draft({"w", text}, speed, warnings_);
  }
  std::vector<std::string> read(const std::string& text) { return outline(draft(text)); }
  std::string fault(const std::string& text) {
    return refusal([&] { draft(text); });
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }

 private:
  Warnings warnings_;
};

TEST_F(WorkflowFormats, SixDialectsGiveOneDiamondInAnyLetterCase) {
  for (const char* name : {"dax-2.dax", "dax-3.dax", "pegasus-5.yml", "wfformat-1.4.json",
                           "wfformat-1.6.json", "daggen.dot"}) {
    SCOPED_TRACE(name);
    std::string text = sample(name);
    EXPECT_THAT(read(text), ElementsAre("a(split):1.5", "a>b:100", "a>c:200", "b(align):20",
                                        "b>d:30", "c(align):30*2", "c>d:40", "d(merge):4"));
    EXPECT_THAT(warnings(), IsEmpty());

    text.erase(0, text.starts_with("<?") ? text.find('\n') : 0);
    for (char& c : text) {
      c = static_cast<char>(std::toupper(c));
    }
    EXPECT_THAT(read(text), ElementsAre("A(SPLIT):1.5", "A>B:100", "A>C:200", "B(ALIGN):20",
                                        "B>D:30", "C(ALIGN):30*2", "C>D:40", "D(MERGE):4"));
  }
}

TEST_F(WorkflowFormats, DotLabelsThatGraphvizOrSnakemakeWrite) {
  const WorkflowDraft graph =
      draft(R"(digraph { node [label="\N", shape=circle]; a; b [label=<<table><tr><td>
      <b>sort</b></td></tr></table>>]; c; a -> b -> c })");
  ASSERT_EQ(graph.workflow.graph.task_count(), 3U);
  EXPECT_EQ(std::pair(graph.name(TaskId{0}), graph.name(TaskId{1})),
            (std::pair<std::string_view, std::string_view>("a", "sort")));
}

TEST_F(WorkflowFormats, AProfileOfCoresThatIsNoNumberIsIgnored) {
  EXPECT_THAT(read("<adag><job id='a' runtime='1'><profile namespace='pegasus' "
                   "key='cores'>${N}</profile></job></adag>"),
              ElementsAre("a:1"));
  EXPECT_THAT(warnings(),
              ElementsAre(HasSubstr("a cores profile that is not a number is ignored")));
}

TEST_F(WorkflowFormats, ASubWorkflowIsOneTask) {
  for (
      const char* text :
      {"<adag version='3.4'><job id='a'/><dax id='b' file='inner'/>"
       "<child ref='b'><parent ref='a'/></child></adag>",
       "pegasus: 5.0.4\njobs: [{id: a}, {id: b, type: pegasusWorkflow, file: inner}]\n"
       "jobDependencies: [{id: a, children: [b]}]",
       R"({"pegasus": "5.0", "jobs": [{"id": "a"}, {"id": "b", "type": "condorWorkflow", "file": "inner"}],
            "jobDependencies": [{"id": "a", "children": ["b"]}]})"}) {
    EXPECT_THAT(read(text), ElementsAre("a:?", "a>b:0", "b(inner):?")) << text;
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("a sub-workflow counts as one task")));
  }
}

TEST_F(WorkflowFormats, PegasusFaultsNameLineAndCause) {
  EXPECT_EQ(fault("<adag version='3.6'><job id='a'>\n<profile namespace='pegasus' "
                  "key='runtime'>1,5</profile></job></adag>"),
            "w:2: runtime must be a finite number, not '1,5'");
  const std::string head = "pegasus: '5.0'\njobs:\n- id: a\n";
  EXPECT_EQ(fault(head + "- id: a"), "w:4: the task id 'a' is already used on line 3");
  EXPECT_EQ(fault(head + "- name: b"), "w:4: the key 'id' is missing");
  EXPECT_EQ(fault(head + "  id: b"), "w:4: the key 'id' appears twice");
  EXPECT_EQ(fault(head + "  uses: []\n  uses:\n  - {}"), "w:5: the key 'uses' appears twice");
  EXPECT_EQ(fault(head + "  uses: f"), "w:4: 'uses' must be a list");
  EXPECT_EQ(fault(head + "  metadata: {time: .nan}"),
            "w:4: time must be a finite number, not '.nan'");
  EXPECT_EQ(fault(head + "jobDependencies:\n- id: a\n  children: [z]"),
            "w:6: the child 'z' is not a task of this workflow");
  EXPECT_EQ(fault(head + "jobDependencies:\n- id: a\n  parents: [a]"),
            "w:5: the key 'children' is missing");
  EXPECT_THAT(fault(head + "\t- id: b"), HasSubstr("w:4: malformed YAML"));
  EXPECT_THAT(fault(head + "---\n" + head), HasSubstr("w:5: a second YAML document"));
  EXPECT_THAT(fault(head + "x: &x [*x]"), HasSubstr("w:4: the alias 'x' names no anchor"));
  EXPECT_THAT(fault("pegasus: '5.0'\nsites: []"), HasSubstr("lacks the list 'jobs'"));
}

TEST_F(WorkflowFormats, AYamlAliasStandsForTheLatestAnchorOfItsName) {
  EXPECT_THAT(read("pegasus: '5.0'\njobs:\n- {&key id: a, metadata: &m {time: 1}}\n"
                   "- {*key : b, metadata: &m {time: 2}}\n- {id: c, metadata: *m, [id]: d}"),
              ElementsAre("a:1", "b:2", "c:2"));
}

TEST_F(WorkflowFormats, SimGridsDotNeedNotDeclareRootAndEnd) {
  EXPECT_THAT(read(sample("simgrid.dot")), ElementsAre("1:2", "1>2:500", "2:3", "2>end:0", "end:0",
                                                       "root:0", "root>1:0", "root>2:0"));
  EXPECT_THAT(warnings(), ElementsAre("w:5: a negative edge size counts as zero"));
  EXPECT_THAT(outline(draft(sample("simgrid.dot"), Speed(4e9))), Contains("1:0.5"));
}

TEST_F(WorkflowFormats, SnakemakesTasksAreNamedByTheirRules) {
  EXPECT_THAT(read("Building the DAG of jobs...\n" + sample("snakemake.dot")),
              ElementsAre("0(merge):?", "1(align):?", "1>0:0", "2(align):?", "2>0:0", "3(split):?",
                          "3>1:0", "3>2:0"));
  EXPECT_THAT(warnings(), ElementsAre("w:1: the text before 'digraph' is skipped"));
}

TEST_F(WorkflowFormats, NextflowsDependenciesPassThroughItsOperators) {
  EXPECT_THAT(read(sample("nextflow.dot")), ElementsAre("v1(split):?", "v1>v3:0", "v1>v5:0",
                                                        "v3(align):?", "v3>v5:0", "v5(merge):?"));
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("w:2: a point"), HasSubstr("(4 times)"))));
}

TEST_F(WorkflowFormats, DotHasGroupsDefaultsPortsAndQuotes) {
  EXPECT_THAT(read("digraph { {a b a} -> {c; d} -> e [size=5] }"),
              ElementsAre("a:?", "a>c:5", "a>d:5", "b:?", "b>c:5", "b>d:5", "c:?", "c>e:5", "d:?",
                          "d>e:5", "e:?"));
  EXPECT_THAT(read("/* digraph */ strict digraph { size=\"7,7\"; graph [size=\"7,7\"]\n"
                   "a; node [size=1e9]; a; subgraph s { node [size=2e9]; edge [size=3]; b -> c }\n"
                   "d:out:s -> subgraph s {} // the end\n}"),
              ElementsAre("a:?", "b:2", "b>c:3", "c:2", "d:1", "d>b:0", "d>c:0"));
  EXPECT_THAT(
      read("digraph { \"x\\\"\" + \"y\\\nz\", \"node\" -> <<b>é</b>> }"),
      ElementsAre("<b>é</b>:?", "node:?", "node><b>é</b>:0", "x\"yz:?", "x\"yz><b>é</b>:0"));
  EXPECT_THAT(read("digraph { a -> b; a -> b [size=4]\n a -> b [size=9] }"), Contains("a>b:4"));
  EXPECT_THAT(warnings(), ElementsAre("w:2: an edge is given a size twice; the first holds"));
}

TEST_F(WorkflowFormats, DotFaultsNameLineAndCause) {
  EXPECT_EQ(fault("digraph {\na [size=big] }"), "w:2: size must be a finite number, not 'big'");
  EXPECT_EQ(fault("digraph {\na -> b\nb -> a }"),
            "w:2: the dependencies form a cycle: 'a' -> 'b' -> 'a'");
  EXPECT_EQ(fault("digraph {\n\"a -> b\n}"), "w:2: a quote opens here and never closes");
  EXPECT_EQ(fault("digraph {}"), "w: the workflow has no tasks");
  EXPECT_THAT(fault("digraph {\na -> b\n"), AllOf(HasSubstr("w:2: "), HasSubstr("truncated")));
  EXPECT_THAT(fault("digraph {\nmy-task }"), AllOf(HasSubstr("w:2: "), HasSubstr("hyphen")));
  EXPECT_THAT(fault("graph { a -- b }"), HasSubstr("undirected"));
  EXPECT_THAT(fault("digraph { a }\ndigraph { b }"), HasSubstr("w:2: 'digraph' follows the end"));
}

TEST_F(WorkflowFormats, StgMayOrMayNotCountItsDummies) {
  const std::string text = sample("standard.stg");
  for (const char* count : {"3", "5"}) {
    EXPECT_THAT(read(count + text.substr(text.find('\n'))),
                ElementsAre("0:0", "0>1:0", "0>2:0", "1:5", "1>3:0", "2:7", "2>3:0", "3:2", "3>4:0",
                            "4:0"));
    EXPECT_THAT(warnings(), IsEmpty());
  }
  EXPECT_THAT(read(sample("communication.stg")),
              ElementsAre("0:4", "0>1:10", "0>2:20", "1:5", "1>2:30", "2:6"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("read as bytes")));
}

TEST_F(WorkflowFormats, StgFaultsNameLineAndCause) {
  EXPECT_EQ(fault("9\n0 0 0"), "w:1: the file announces 9 tasks, but has 1; is it truncated?");
  EXPECT_EQ(fault("2\r\n0 0 0\r\n1 1 2 0"), "w:3: the line ends before a predecessor");
  EXPECT_EQ(fault("2\n0 0 0\n1 1 1 0 0"), "w:3: task 1 lists more than its 1 predecessor");
  EXPECT_EQ(fault("2\n0 0 0\n1 1 1 7"), "w:3: the parent '7' is not a task of this workflow");
  EXPECT_EQ(fault("1\n0 inf 0"), "w:2: the run time must be a finite number, not 'inf'");
}

TEST_F(WorkflowFormats, EverySampleSurvivesEveryWriter) {
  const Folder folder;
  const std::vector<std::string> samples =
      files_in("tests/samples/workflows", {".dax", ".json", ".yml", ".dot", ".stg"});
  ASSERT_GE(samples.size(), 11U);
  for (const std::string& path : samples) {
    const WorkflowDraft original = draft(read_file(path));
    for (const char* name : {"w.dax", "w.json", "w.dot"}) {
      write_draft(original, kGigaflops, folder.path(name));
      EXPECT_EQ(read(read_file(folder.path(name))), outline(original)) << path << " as " << name;
      EXPECT_THAT(warnings(), IsEmpty());
    }
  }
}

TEST_F(WorkflowFormats, HostileNamesStayNames) {
  const std::vector<std::string> names{
      "\"]; x -> y; //", "ends in \\", "a\\nb\\N", "two\nlines\\\n", " padded\t",    "node",
      "<b>&amp;]]>",     "名前 é",     "/* # */",  "\\\"",           "\"pegasus\":", "-1"};
  std::vector<Link> chain;
  for (std::size_t i = 1; i < names.size(); ++i) {
    chain.push_back({i - 1, i, 7});
  }
  WorkflowDraft original{"w", make_workflow(std::vector(names.size(), 2.5), chain),
                         Names<TaskId>()};
  original.workflow.names = {};
  for (std::size_t i = 0; i < names.size(); ++i) {
    original.workflow.names.add(names[i]);
    original.names->add(names[(i + 1) % names.size()]);
  }
  const Folder folder;
  for (const char* name : {"w.dax", "w.json", "w.dot", "w.gv.gz"}) {
    write_draft(original, kGigaflops, folder.path(name));
    EXPECT_EQ(read(read_text_file(folder.path(name)).text), outline(original)) << name;
  }

  const WorkflowDraft bell = draft(R"({"workflow": {"tasks": [{"name": "a\u0007"}]}})");
  for (const char* name : {"bell.dax", "bell.dot"}) {
    EXPECT_THAT(refusal([&] { write_draft(bell, kGigaflops, folder.path(name)); }),
                HasSubstr("the control character in 'a\\x07'"));
    EXPECT_FALSE(std::filesystem::exists(folder.path(name)));
  }
}

TEST_F(WorkflowFormats, AGraphWithoutCostsIsInspectedConvertedAndRunWithFlags) {
  const Folder folder;
  const std::string graph = " tests/samples/workflows/snakemake.dot ";
  EXPECT_THAT(shell("echelon inspect" + graph).out,
              AllOf(testing::ContainsRegex("tasks without a run time +4"),
                    testing::ContainsRegex("align +2")));
  EXPECT_THAT(shell("echelon inspect --json" + graph).out, HasSubstr("\"critical_path\": null"));

  const std::string run = "echelon run --platform clusters:count=1,hosts=2,speed=1Gf --workflow";
  const Output refused = shell(run + graph);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, AllOf(HasSubstr("snakemake.dot:5: task '0' ('merge') and 3 more"),
                                 HasSubstr("--default-runtime"), HasSubstr("--runtimes")));
  EXPECT_THAT(shell(run + graph + "--mode flat --default-runtime 1m").out,
              testing::ContainsRegex("\nmakespan +180\\.0"));

  const std::string timed = folder.path("timed.json");
  EXPECT_EQ(
      shell("echelon convert" + graph + "--runtimes tests/samples/tables/runtimes.csv -o " + timed)
          .err,
      "");
  EXPECT_EQ(critical_path(draft(read_file(timed)).workflow), Seconds(1.5 + 20 + 4));
  EXPECT_THAT(shell("echelon convert " + timed + " -o " + timed).err, HasSubstr("would overwrite"));
  EXPECT_THAT(shell("echelon convert examples/logs/sample.swf -o " + timed).err,
              HasSubstr("a log is written as .swf"));
}

TEST_F(WorkflowFormats, RealFilesHaveTheirIndependentlyComputedFacts) {
  const std::string corpus = "../shared/corpus/";
  if (!std::filesystem::exists(corpus)) {
    GTEST_SKIP() << "no corpus";
  }
  std::map<std::string, std::map<std::string_view, double>> found;
  for (const std::string& path :
       files_in(corpus + "workflows", {".xml", ".dax", ".json", ".yml", ".dot", ".stg"})) {
    const Workflow workflow = draft(read_text_file(path).text).workflow;
    found[path.substr(corpus.size())] = {
        {"tasks", static_cast<double>(workflow.graph.task_count())},
        {"edges", static_cast<double>(workflow.graph.edge_count())},
        {"total_runtime", total_runtime(workflow).value()},
        {"critical_path", critical_path(workflow).value()}};
  }
  const std::string expected = read_file(corpus + "EXPECTED.tsv");
  std::size_t checked = 0;
  for (const std::string_view line : split(expected, '\n')) {
    if (!line.starts_with("workflows/")) {
      continue;
    }
    const std::vector<std::string_view> cells = split(line, '\t');
    for (const std::string_view fact : split(cells.at(1), ' ')) {
      const std::vector<std::string_view> sides = split(fact, '=');
      EXPECT_NEAR(found.at(std::string(cells[0])).at(sides[0]), *parse_number(sides.at(1)), 1e-3)
          << line;
      ++checked;
    }
  }
  EXPECT_GT(checked, 0U);
}

TEST_F(WorkflowFormats, DasksBlankBoxesAreData) {
  const std::string edges = "f -> x; x -> g; g -> y }";
  const std::string tasks = "digraph { node [shape=circle] f [label=load] g [label=sum] ";
  const WorkflowDraft read = draft(tasks + R"(node [shape=box label=""] )" + edges);
  EXPECT_EQ(read.workflow.graph.task_count(), 2U);
  EXPECT_EQ(read.workflow.graph.edge_count(), 1U);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("a blank box is taken as Dask's data")));
  EXPECT_EQ(draft(tasks + "node [shape=box] " + edges).workflow.graph.task_count(), 4U);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("boxes and circles alternate")));
}

TEST_F(WorkflowFormats, DotIdsThatDifferInBackslashesStayApart) {
  const WorkflowDraft read = draft(R"(digraph { "a\\b" -> "a\b"; "a\b" -> c; "a\\b" -> c })");
  EXPECT_EQ(read.workflow.graph.task_count(), 3U);
  EXPECT_EQ(read.workflow.graph.edge_count(), 3U);
  EXPECT_EQ(read.id(TaskId{0}), R"(a\b)");
}

TEST_F(WorkflowFormats, WhatIsPrintedAboveAGraphMayLookLikeAnotherFormat) {
  for (const std::string printed :
       {"{'threads': 2}\n", "{\"a\": 1}\n", "<Config at 0x1>\n", "3\n"}) {
    EXPECT_EQ(draft(printed + "digraph { a -> b }\n").workflow.graph.task_count(), 2U);
    EXPECT_THAT(warnings(), ElementsAre("w:1: the text before 'digraph' is skipped"));
    EXPECT_EQ(draft(printed + "flowchart TB\n a --> b\n").workflow.graph.task_count(), 2U);
  }
}

TEST_F(WorkflowFormats, StgMayStartWithTwoNumbers) {
  EXPECT_EQ(total_runtime(draft("2 8\n1 4 0\n2 6 1 1\n").workflow), Seconds(10));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("w:1: the number after the count")));
  EXPECT_THAT(fault("2 8\n1 4\n"), HasSubstr("this is not a workflow"));
}

TEST_F(WorkflowFormats, AUseWithoutALinkAndAConflictOfSizesAreTold) {
  const WorkflowDraft read = draft(R"(<adag version="2.1">
      <job id="a" runtime="1"><uses file="f" link="output" size="10"/><uses file="notes"/></job>
      <job id="b" runtime="1"><uses file="f" link="input" size="99"/></job>
      <child ref="b"><parent ref="a"/></child></adag>)");
  EXPECT_EQ(read.workflow.graph.children(TaskId{0}).front().bytes, Bytes(10));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("w:2: a file without a link"),
                                      HasSubstr("w:3: a file has one size where it is written")));
}

TEST_F(WorkflowFormats, MachinesOfUnequalSpeedAreTold) {
  const auto with_second_rate = [](const std::string& rate) {
    return R"({"workflow": {"specification": {"tasks": [{"id": "a", "parents": []}]},
        "execution": {"tasks": [{"id": "a", "runtimeInSeconds": 5}], "machines":
        [{"cpu": {"speedInMHz": 2000}}, {"cpu": {"speedInMHz": )" +
           rate + "}}]}}}";
  };
  EXPECT_EQ(total_runtime(draft(with_second_rate("3000")).workflow), Seconds(5));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("the machines ran at 2000 to 3000 MHz")));
  draft(with_second_rate("2100"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST(RandomWorkflow, TooManyEdgesAreRefusedBeforeAnyIsMade) {
  for (const char* spec :
       {"random:tasks=2000000,parents=1000,span=10", "random:tasks=2000000,out_degree=500"}) {
    EXPECT_THAT(refusal([&] { generate_workflow(spec, 1); }),
                HasSubstr("about 1e+09 edges, and the limit is 2e+08"));
  }
}

}  // namespace
}  // namespace echelon::test
