#include <filesystem>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "formats/workflow/runtime_source.hpp"
#include "generate/workflows.hpp"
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
using testing::IsSupersetOf;

constexpr double kTracedGigabyte = 1024.0 * 1024 * 1024;
constexpr const char* kTwoProcesses = "digraph { A -> B }";

std::string pipeline_sample(const std::string& name) {
  return "tests/samples/pipelines/" + name;
}

/// As "parent>child", sorted.
std::vector<std::string> links_of(const WorkflowDraft& draft) {
  std::vector<std::string> links;
  for (const TaskId task : draft.workflow.graph.tasks()) {
    for (const Neighbour& child : draft.workflow.graph.children(task)) {
      links.push_back(fmt::format("{}>{}", draft.id(task), draft.id(child.task)));
    }
  }
  std::ranges::sort(links);
  return links;
}

class Pipelines : public testing::Test {
 protected:
  WorkflowDraft apply(const RuntimeSource& source, const std::string& graph) {
    Warnings of_graph;
    WorkflowDraft draft = read_draft({"g", graph}, kGigaflops, of_graph);
    warnings_ = {};
    source.apply(draft, warnings_);
    return draft;
  }
  WorkflowDraft samples(const std::string& graph, const std::string& records) {
    return apply(RuntimeSource(pipeline_sample(records)), read_file(pipeline_sample(graph)));
  }
  WorkflowDraft records(const std::string& text, const std::string& graph = kTwoProcesses) {
    return apply(RuntimeSource(TextFile{"t", text}), graph);
  }
  /// Of a trace with these names, in this order, and nothing else.
  std::vector<std::string> links(const std::vector<std::string>& names,
                                 const std::string& graph = kTwoProcesses) {
    std::string trace = "name\tstatus\trealtime\n";
    for (const std::string& name : names) {
      trace += name + "\tCOMPLETED\t1s\n";
    }
    return links_of(records(trace, graph));
  }
  /// Each file is a benchmark of that many seconds.
  std::vector<std::string> with_folder(const std::vector<std::pair<std::string, int>>& files,
                                       const std::string& graph) {
    const Folder folder;
    for (const auto& [name, seconds] : files) {
      folder.write(name, fmt::format("s\th:m:s\n{}\t-\n", seconds));
    }
    std::vector<std::string> tasks = outline(apply(RuntimeSource(folder.path()), graph));
    std::erase_if(tasks, [](const std::string& line) { return line.find('>') < line.size(); });
    return tasks;
  }
  std::string fault(const std::string& text, const std::string& graph = kTwoProcesses) {
    return refusal([&] { records(text, graph); });
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }

 private:
  Warnings warnings_;
};

TEST_F(Pipelines, ATraceExpandsEveryKindOfGraphBySample) {
  for (const char* graph :
       {"nextflow.dot", "nextflow.html", "nextflow-22.mmd", "nextflow-22.html"}) {
    EXPECT_THAT(
        links_of(samples(graph, "trace.txt")),
        ElementsAre("RNA:ALIGN (s10_L1)>RNA:MERGE (s10)", "RNA:ALIGN (s1_L1)>RNA:MERGE (s1)",
                    "RNA:ALIGN (s1_L2)>RNA:MERGE (s1)", "RNA:INDEX (genome.fa)>RNA:ALIGN (s10_L1)",
                    "RNA:INDEX (genome.fa)>RNA:ALIGN (s1_L1)",
                    "RNA:INDEX (genome.fa)>RNA:ALIGN (s1_L2)", "RNA:MERGE (s1)>RNA:REPORT",
                    "RNA:MERGE (s10)>RNA:REPORT", "RNA:TRIM (s10_L1)>RNA:ALIGN (s10_L1)",
                    "RNA:TRIM (s1_L1)>RNA:ALIGN (s1_L1)", "RNA:TRIM (s1_L2)>RNA:ALIGN (s1_L2)"))
        << graph;
  }
  EXPECT_THAT(warnings(),
              ElementsAre(HasSubstr(":7: a task without cpus"), HasSubstr(":2: a cached task runs"),
                          HasSubstr(":6: a failed attempt is left out")));
}

TEST_F(Pipelines, RawAndReadableTracesGiveTimesNeedsAndBytes) {
  const WorkflowDraft draft = samples("nextflow.dot", "trace.txt");
  EXPECT_EQ(critical_path(draft.workflow), Seconds(60 + 300 + 50 + 1.5));
  EXPECT_EQ(total_runtime(draft.workflow), Seconds(60 + 60 + 600 + 90 + 1.5));
  EXPECT_THAT(needs_outline(draft),
              IsSupersetOf({"RNA:ALIGN (s1_L1) 4/6442450944/0", "RNA:REPORT 1/268435456/0"}));
  // The index reads 1 GB and each trim 4. An aligner's 5 are the index's 2 and a trim's 3.
  EXPECT_EQ(draft.workflow.files->external_bytes(), Bytes(13 * kTracedGigabyte));
  // The report reads 1.5 of the 3 GB that the merges write: half of each.
  EXPECT_THAT(file_outline(draft),
              IsSupersetOf({"RNA.MERGE_s1.out:1073741824 RNA:MERGE (s1)>RNA:REPORT",
                            "RNA.MERGE_s1.out2:1073741824 RNA:MERGE (s1)>"}));
  const WorkflowDraft raw = samples("nextflow.dot", "trace-raw.csv");
  EXPECT_EQ(outline(raw), outline(draft));
  EXPECT_EQ(file_outline(raw), file_outline(draft));
  EXPECT_EQ(needs_outline(raw), needs_outline(draft));
}

TEST_F(Pipelines, EachTaskReadsAndWritesJustItsBytes) {
  const std::string head = "name\trealtime\trchar\twchar\nA\t1\t0\t100\n";
  EXPECT_THAT(file_outline(records(head + "B (x)\t1\t30\t0\nB (y)\t1\t60\t0")),
              ElementsAre("A.out2:60 A>B (y)", "A.out3:10 A>", "A.out:30 A>B (x)"));
  EXPECT_THAT(file_outline(records(head + "B (x)\t1\t30\t0\nB (y)\t1\t105\t0")),
              ElementsAre("A.out2:70 A>B (y)", "A.out:30 A>B (x),B (y)", "B_y.in:5 >B (y)"));
  std::string many = head;
  for (int read = 1; read <= 120; ++read) {
    many += fmt::format("B ({0})\t1\t{0}\t0\n", read);
  }
  const Workflow workflow = records(many).workflow;
  EXPECT_EQ(workflow.files->size_of(workflow.files->outputs(TaskId{})), Bytes(100));
  for (std::uint32_t task = 1; task <= 120; ++task) {
    EXPECT_EQ(workflow.files->size_of(workflow.files->inputs(TaskId{task})), Bytes(task));
  }
}

TEST_F(Pipelines, TagsTellWhichTaskFeedsWhich) {
  EXPECT_THAT(links({"A (s1)", "A (s1_b)", "B (s1_b_chr1)", "B (s1_chr1)", "B (s1_chr2)"}),
              ElementsAre("A (s1)>B (s1_chr1)", "A (s1)>B (s1_chr2)", "A (s1_b)>B (s1_b_chr1)"));
  EXPECT_THAT(links({"A (t)", "A (n)", "A (x)", "B ([t, n])"}),
              ElementsAre("A (n)>B ([t, n])", "A (t)>B ([t, n])"));
  EXPECT_THAT(links({"A (s1.bam)", "A (s2.bam)", "B (s2.vcf)", "B (s1.vcf)"}),
              ElementsAre("A (s1.bam)>B (s1.vcf)", "A (s2.bam)>B (s2.vcf)"));
  // Only one sample passed through A.
  EXPECT_THAT(links({"A (s1)", "B (s1)", "B (s2)"}), ElementsAre("A (s1)>B (s1)"));
  // A count is no sample.
  EXPECT_THAT(links({"A (1)", "A (2)", "B (1)"}), ElementsAre("A (1)>B (1)", "A (2)>B (1)"));
  EXPECT_THAT(links({"A (1)", "B (1)", "B (2)"}), ElementsAre("A (1)>B (1)", "A (1)>B (2)"));
  EXPECT_THAT(links({"A (x)", "A (x)", "B (x)", "B (x)"}),
              ElementsAre("A (x) #2>B (x) #2", "A (x)>B (x)"));
  EXPECT_THAT(warnings(), IsEmpty());

  EXPECT_THAT(links({"A (x)", "A (y)", "B (p)", "B (q)"}), testing::SizeIs(4));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("t:4: no tags tell which tasks feed this one")));
  EXPECT_THAT(links({"A (x)", "A (y)", "B (x)", "B (y)"},
                    R"(digraph { c [shape=circle, label="", xlabel=collect]; A -> c -> B })"),
              testing::SizeIs(4));
}

TEST_F(Pipelines, TheOrderOfTasksRulesOutEdges) {
  // A (2) ended first, so it fed B (1).
  EXPECT_THAT(links_of(records("name\tsubmit\tcomplete\trealtime\thash\nA (1)\t0\t9000\t1\t-\n"
                               "A (2)\t0\t2000\t1\t-\nB (1)\t2100\t3000\t1\t-\n"
                               "B (2)\t9100\t9900\t1\t-")),
              ElementsAre("A (1)>B (2)", "A (2)>B (1)"));
  EXPECT_THAT(links_of(records("task_id\tname\trealtime\n1\tA (x)\t1\n2\tB\t1\n3\tA (y)\t1")),
              ElementsAre("A (x)>B"));
  EXPECT_THAT(links_of(records("task_id\tname\trealtime\n1\tB\t1\n2\tA\t1")), ElementsAre("A>B"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("the graph holds")));
}

TEST_F(Pipelines, ATaskCountsOnceHoweverOftenItWasTried) {
  const std::string head = "hash\tname\tstatus\trealtime\n";
  EXPECT_THAT(outline(records(head +
                              "a\tA (x)\tFAILED\t1s\nb\tA (x)\tFAILED\t2s\n"
                              "c\tA (y)\tCOMPLETED\t3s\nd\tB (y)\tABORTED\t-\n" +
                              head + "c\tA (y)\tCACHED\t3s\ne\tB (y)\tCOMPLETED\t1h 2m 3s")),
              ElementsAre("A (x)(A):2", "A (y)(A):3", "A (y)>B (y):0", "B (y)(B):3723"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("t:2: a failed attempt is left out"),
                                      HasSubstr("t:3: a task that failed for good"),
                                      HasSubstr("t:5: a task that was aborted"),
                                      HasSubstr("t:7: a cached task that an earlier row has")));
}

TEST_F(Pipelines, TracesMayHaveAnyFieldsAndSeparator) {
  EXPECT_THAT(needs_outline(records("process|tag|realtime|cpus|%cpu|memory|peak_rss|accelerator\n"
                                    "A|x|5s|8|99.0%|2 GB|1 MB|2")),
              ElementsAre("A (x) 8/2147483648/2"));
  EXPECT_THAT(outline(records("name,tag,realtime\nA ([x, y]),[x, y],500")),
              ElementsAre("A ([x,y])(A):0.5"));
  EXPECT_THAT(outline(records("task_id\tname\tscript\trealtime\n1\tA\t\n  sort x\n  \t2s\n"
                              "2\tB\ttrue\t3s")),
              ElementsAre("A:2", "A>B:0", "B:3"));
  EXPECT_THAT(outline(records("hash\tname\tduration\nab/c\tA\t1m", "digraph { A }")),
              ElementsAre("A:60"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("includes its wait in the queue")));
  // These are the columns of a table too.
  EXPECT_THAT(outline(records("task_id,name,status,duration\n1,A,ok,7")),
              ElementsAre("A:7", "A>B:0", "B:?"));
}

TEST_F(Pipelines, AGraphAndATraceMustAgree) {
  EXPECT_THAT(links({"A (x)", "C (x)", "D"}, "digraph { A -> B -> C }"),
              ElementsAre("A (x)>C (x)"));
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("t:4:"), HasSubstr("'D', is not in g")),
                                      HasSubstr("such as 'B', ran no task")));
  const std::string head = "name\trealtime\tstatus\trchar\n";
  EXPECT_THAT(fault(head + "X\t1s\tCOMPLETED\t0"), HasSubstr("t:2: neither 'X' nor any other"));
  EXPECT_THAT(fault(head + "A\t1s\tCOMPLETED\t0", R"(digraph { "P:A" -> "Q:A" })"),
              HasSubstr("t:2: 'A' fits 2 nodes"));
  EXPECT_THAT(fault(head + "A\tsoon\tCOMPLETED\t0"),
              HasSubstr("t:2: 'soon' in column 2 is not a time"));
  EXPECT_THAT(fault(head + "A\t60.000\tCOMPLETED\t0"), HasSubstr("whole milliseconds"));
  EXPECT_THAT(fault(head + "A\t1s\tDONE\t0"), HasSubstr("t:2: status must be"));
  EXPECT_THAT(fault(head + "A\t1s\tCOMPLETED\tmuch"), HasSubstr("t:2: rchar must be a size"));
  EXPECT_THAT(fault(head + "A\t1s\tCOMPLETED\t0\nB"), HasSubstr("t:3: the row ends before"));
  EXPECT_THAT(fault(head + "A\t-\tABORTED\t-"), HasSubstr("t:1: no task of this Nextflow trace"));
}

TEST_F(Pipelines, BenchmarksFindTheirJobsByInheritedWildcards) {
  for (const char* source : {"benchmarks", "benchmarks/", "joined.tsv"}) {
    const WorkflowDraft draft = samples("snakemake.dot", source);
    // The first map ran for 90 s and for 110 s. Sizes are in MiB: 40 and 80.
    EXPECT_THAT(outline(draft),
                ElementsAre("0(all):0", "1(sort):10", "1>0:0", "2(map):100*4", "2>1:41943040",
                            "3(sort):20", "3>0:0", "4(map):200*4", "4>3:83886080"));
    EXPECT_THAT(needs_outline(draft), Contains("2 4/2147483648/0"));
    EXPECT_EQ(draft.workflow.files->external_bytes(), Bytes((100 + 300 + 10) * 1024.0 * 1024));
    EXPECT_THAT(warnings(), ElementsAre(HasSubstr("a job without threads")));
  }
  EXPECT_THAT(outline(samples("snakemake.mmd", "benchmarks")),
              IsSupersetOf({"id1(sort):10", "id3(sort):20", "id4(map):200*4"}));
}

TEST_F(Pipelines, ExtendedBenchmarksGiveWhatWasAskedFor) {
  for (const char* source : {"joined-extended.tsv", "joined-extended.jsonl"}) {
    const WorkflowDraft draft = samples("snakemake.dot", source);
    EXPECT_THAT(outline(draft), IsSupersetOf({"1(sort):10", "2(map):110*8", "2>1:41943040"}));
    EXPECT_THAT(needs_outline(draft), IsSupersetOf({"1 1/4000000000/0", "2 8/4000000000/1"}));
    EXPECT_THAT(warnings(), IsEmpty());
  }
}

TEST_F(Pipelines, APathNamesTheRuleAndTheWildcards) {
  const std::string graph = R"(digraph { i [label=bwa_index]; i -> {a b c}
    a [label="bwa_map\nlane: 1\nsample: s1"]; b [label="bwa_map\nlane: 2\nsample: s1"]
    c [label="bwa_map\nlane: 1\nsample: s10"] })";
  EXPECT_THAT(
      with_folder(
          {{"bwa_index.txt", 1}, {"s1_L1.bwa.txt", 2}, {"s1_L2.bwa.txt", 3}, {"s10_L1.bwa.txt", 4}},
          graph),
      ElementsAre("a(bwa_map):2", "b(bwa_map):3", "c(bwa_map):4", "i(bwa_index):1"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("names only a part of a rule")));

  EXPECT_THAT(with_folder({{"bwa_map_s1_1", 2}, {"bwa_map_s1_2", 4}, {"plot", 9}}, graph),
              ElementsAre("a(bwa_map):2", "b(bwa_map):4", "c(bwa_map):3", "i(bwa_index):?"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("'plot', fits no rule"),
                                      HasSubstr("takes the mean of its rule")));
}

TEST_F(Pipelines, BenchmarksThatFitNothingAreRefused) {
  EXPECT_THAT(refusal([&] { with_folder({{"map_A", 1}, {"map_B", 2}}, "digraph { map }"); }),
              HasSubstr("not --rulegraph"));
  EXPECT_THAT(refusal([&] { with_folder({}, kTwoProcesses); }), HasSubstr("no benchmark files"));
  EXPECT_THAT(fault("s\th:m:s\n1\t-\ns\th:m:s\n2\t-"), HasSubstr("t:3: several benchmark files"));
  EXPECT_THAT(fault("rule\ts\tmax_rss\nC\t1\t2"), HasSubstr("t:2: neither 'C' nor any other"));
  EXPECT_THAT(fault("rule\ts\tmax_rss\nA\t1\tbig"), HasSubstr("t:2: 'max_rss' must be a number"));
}

TEST_F(Pipelines, MermaidThatIsNotUnderstoodIsRefused) {
  EXPECT_THAT(fault("A,1", "flowchart TB\na --- b"), HasSubstr("g:2: expected '-->'"));
  EXPECT_THAT(fault("A,1", "flowchart TB\na[x --> b"), HasSubstr("g:2: a label lacks its closing"));
  EXPECT_THAT(fault("A,1", "<html><p>report</p></html>"),
              HasSubstr("g:1: this page holds no graph"));
}

TEST_F(Pipelines, EveryCommandTakesThem) {
  const std::string graph = pipeline_sample("nextflow.dot");
  const std::string trace = " --runtimes " + pipeline_sample("trace.txt");
  const std::string platform = " --platform clusters:count=1,hosts=1,cores=16";
  const auto json = [](const std::string& command) {
    return nlohmann::json::parse(shell("echelon " + command + " --json").out);
  };
  EXPECT_EQ(json("inspect " + graph + trace)["tasks"], 10);
  EXPECT_EQ(json("run --workflow " + graph + trace + platform)["makespan"], 411.5);
  EXPECT_THAT(shell("echelon run --workflow " + pipeline_sample("trace.txt") + platform).err,
              HasSubstr("-with-dag"));
  EXPECT_THAT(shell("echelon inspect " + pipeline_sample("joined-extended.jsonl")).err,
              HasSubstr("snakemake --dag"));

  const Folder folder;
  const Output converted =
      shell("echelon convert " + graph + trace + " -o " + folder.path("w.json"));
  EXPECT_THAT(converted.err, testing::Not(HasSubstr("forbids")));
  EXPECT_EQ(json("inspect " + folder.path("w.json"))["input_bytes"], 13 * kTracedGigabyte);
}

TEST_F(Pipelines, ASweepKnowsAFolderByItsFiles) {
  const Folder folder;
  std::filesystem::copy(pipeline_sample("benchmarks"), folder.path("b"),
                        std::filesystem::copy_options::recursive);
  const std::string sweep =
      "echelon sweep --platform clusters:count=1,hosts={n},cores=4 --vary n=1,2"
      " --workflow " +
      pipeline_sample("snakemake.dot") + " --runtimes " + folder.path("b") + " --out " +
      folder.path("out");
  EXPECT_EQ(shell(sweep).status, 0);
  EXPECT_EQ(shell(sweep).status, 0);
  folder.write("b/B/sort.tsv", "s\th:m:s\n21\t-\n");
  EXPECT_THAT(shell(sweep).err, HasSubstr("its input files differ"));
}

TEST(NextflowGraphs, AJoinThatLacksASourceGetsAWarning) {
  const auto warnings_with = [](const std::string& source) {
    Warnings warnings;
    read_draft({"dag.dot",
                "digraph { a [label=A]; b [label=B]; j [shape=circle,label=\"\",xlabel=join];"
                "s [shape=point,label=\"\"" +
                    source + "]; a -> j; s -> j; j -> b }"},
               kUsualReferenceSpeed, warnings);
    return warnings.messages();
  };
  EXPECT_THAT(warnings_with(""), Contains(HasSubstr("a join comes from nowhere")));
  EXPECT_THAT(warnings_with(",xlabel=\"Channel.from\""),
              testing::Not(Contains(HasSubstr("from nowhere"))));
}

}  // namespace
}  // namespace echelon::test
