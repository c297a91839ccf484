#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "formats/workflow/runtime_table.hpp"
#include "generate/workflows.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/outline.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Both aligners write `out`. The merge reads the two; `other` has no such parent.
constexpr const char* kReusedNames = R"(<adag version="2.1">
<job id="a" runtime="1"><uses file="ref" link="input" size="500"/>
  <uses file="out" link="output" size="10"/><uses file="log" link="output" size="3"/></job>
<job id="b" runtime="1"><uses file="ref" link="input"/><uses file="conf" link="input"/>
  <uses file="out" link="output" size="20"/></job>
<job id="merge" runtime="1"><uses file="out" link="input" size="999"/>
  <uses file="ref" link="input" size="600"/></job>
<job id="other" runtime="1"><uses file="out" link="input" size="7"/></job>
<child ref="merge"><parent ref="a"/><parent ref="b"/></child></adag>)";

constexpr const char* kProfiles = R"(<adag version="3.6">
<executable name="align"><profile namespace="pegasus" key="cores">4</profile>
  <profile namespace="pegasus" key="memory">2048</profile></executable>
<job id="a" name="align" runtime="1"><profile namespace="condor" key="request_cpus">9</profile></job>
<job id="b" name="align" runtime="1"><profile namespace="condor" key="request_memory">1.5 KB</profile>
  <profile namespace="pegasus" key="memory">1</profile>
  <profile namespace="globus" key="jobtype">mpi</profile></job>
<job id="c" name="train"><profile namespace="condor" key="request_cpus">2</profile>
  <profile namespace="pegasus" key="gpus">3</profile>
  <profile namespace="pegasus" key="nodes">2</profile></job>
<job id="d" name="align" runtime="1"><profile namespace="pegasus" key="nodes">1</profile>
  <profile namespace="globus" key="jobtype">mpi</profile></job></adag>)";

class FilesAndNeeds : public testing::Test {
 protected:
  WorkflowDraft draft(const std::string& text) {
    warnings_ = {};
    return read_draft({"w", text}, kGigaflops, warnings_);
  }
  WorkflowDraft copy(const WorkflowDraft& original, const std::string& name) {
    write_draft(original, kGigaflops, folder_.path(name));
    return draft(read_file(folder_.path(name)));
  }
  WorkflowDraft with_table(const std::string& table) {
    WorkflowDraft result = draft("digraph { a [size=5e9, cores=2]; b [size=6e9] }");
    apply_runtime_table(Sheet({"t", table}), result, warnings_);
    return result;
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }
  const Folder& folder() const { return folder_; }

 private:
  Warnings warnings_;
  Folder folder_;
};

TEST_F(FilesAndNeeds, EachWriteIsAFileAndOtherReadsAreExternal) {
  const WorkflowDraft read = draft(kReusedNames);
  EXPECT_THAT(file_outline(read),
              ElementsAre("conf:0 >b", "log:3 a>", "out:10 a>merge", "out:20 b>merge",
                          "out:7 >other", "ref:500 >a,b", "ref:600 >merge"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("w:6: a file has one size where it is written")));
  Warnings later;
  read.warn_of_unsized_inputs(later);
  EXPECT_THAT(later.messages(),
              ElementsAre("w:4: an external input without a size counts as empty"));
}

TEST_F(FilesAndNeeds, OnlyARunWithStorageWarnsOfInputsWithoutASize) {
  const std::string run = "echelon run --platform clusters:count=1,hosts=2 --workflow " +
                          folder().write("w.dax", kReusedNames);
  EXPECT_THAT(shell(run).err, testing::Not(HasSubstr("without a size")));
  EXPECT_THAT(shell(run + " --storage shared:bandwidth=1MBps").err,
              HasSubstr("w.dax:4: an external input without a size"));
}

TEST_F(FilesAndNeeds, AWorkflowThatSaysNothingHasNeitherTable) {
  const Workflow workflow = draft("digraph { a -> b [size=5] }").workflow;
  EXPECT_EQ(workflow.files, nullptr);
  EXPECT_EQ(workflow.task_needs, nullptr);
}

TEST_F(FilesAndNeeds, AFileReadBeforeItIsWrittenIsExternal) {
  EXPECT_THAT(file_outline(draft(R"(<adag>
    <job id="a"><uses file="db" link="inout" size="4"/><uses file="late" link="input" size="5"/></job>
    <job id="b"><uses file="late" link="output" size="6"/></job>
    <job id="c"><uses file="db" link="input"/></job>
    <child ref="b"><parent ref="a"/></child></adag>)")),
              ElementsAre("db:4 >a", "db:4 a>c", "late:5 >a", "late:6 b>"));
}

TEST_F(FilesAndNeeds, CataloguesGiveInputsTheirSizes) {
  const WorkflowDraft pegasus = draft(R"(pegasus: "5.0"
replicaCatalog: {replicas: [{lfn: genome, metadata: {size: 3000}}]}
jobs:
  - {id: a, uses: [{lfn: genome, type: input}],
     profiles: {pegasus: {memory: 2 GB}, condor: {request_gpus: 1}}})");
  EXPECT_THAT(file_outline(pegasus), ElementsAre("genome:3000 >a"));
  EXPECT_THAT(needs_outline(pegasus), ElementsAre("a 1/2147483648/1"));

  const WorkflowDraft wfformat = draft(R"({"workflow": {"specification": {
    "tasks": [{"id": "a", "parents": [], "inputFiles": ["genome"]}, {"id": "b", "parents": []}],
    "files": [{"id": "genome", "sizeInBytes": 3000}]}, "execution": {"tasks": [
    {"id": "a", "coreCount": 2, "memoryInBytes": 5000, "machines": ["m"]},
    {"id": "b", "coreCount": 4, "memory": 7, "machines": ["m", "n"]}]}}})");
  EXPECT_THAT(file_outline(wfformat), ElementsAre("genome:3000 >a"));
  EXPECT_THAT(needs_outline(wfformat), ElementsAre("a 2/5000/0", "b 4/7000/0 spans"));
}

TEST_F(FilesAndNeeds, PegasusProfilesGiveNeeds) {
  EXPECT_THAT(needs_outline(draft(kProfiles)), ElementsAre("a 4/2147483648/0", "b 4/1536/0 spans",
                                                           "c 2/0/3 spans", "d 4/2147483648/0"));
  EXPECT_THAT(warnings(), IsEmpty());
  draft(R"x(<adag><job id="a">
    <profile namespace="condor" key="request_memory">max({1, MemoryUsage})</profile></job></adag>)x");
  EXPECT_THAT(warnings(), ElementsAre("w:2: a memory profile that is not a size is ignored"));
}

TEST_F(FilesAndNeeds, ATableGivesNeedsWithOrWithoutTimes) {
  const WorkflowDraft both =
      with_table("task,runtime,cores,memory,gpus,spans_hosts\na,1,,4GB,,yes\nb,2,8,4G,1,");
  EXPECT_THAT(needs_outline(both), ElementsAre("a 2/4000000000/0 spans", "b 8/4294967296/1"));
  EXPECT_THAT(outline(both), ElementsAre("a:1*2", "b:2*8"));

  const WorkflowDraft needs = with_table("Task;Memory (GB);Threads\na;1,5;1\nb;2 GiB;NA");
  EXPECT_THAT(needs_outline(needs), ElementsAre("a 1/1500000000/0", "b 1/2147483648/0"));
  EXPECT_THAT(outline(needs), ElementsAre("a:5", "b:6"));
  EXPECT_THAT(warnings(), IsEmpty());

  with_table("task,time,mem\na,1,4000");
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("t:2: memory without a unit is taken as bytes")));
  EXPECT_THAT(refusal([&] { with_table("task,time,mem_mb\na,1,lots"); }),
              HasSubstr("t:2: 'lots' is not a size of memory"));
  EXPECT_THAT(refusal([&] { with_table("task,time,gpus\na,1,-1"); }),
              HasSubstr("t:2: a task's GPUs must be from 0"));
}

TEST_F(FilesAndNeeds, CopiesKeepFilesAndNeeds) {
  const WorkflowDraft files = draft(kReusedNames);
  EXPECT_EQ(file_outline(copy(files, "w.dax")), file_outline(files));
  EXPECT_THAT(file_outline(copy(files, "w.json")),
              ElementsAre("conf:0 >b", "log:3 a>", "out#2:20 b>merge", "out#3:7 >other",
                          "out:10 a>merge", "ref#2:600 >merge", "ref:500 >a,b"));
  const WorkflowDraft needs = draft(kProfiles);
  for (const char* name : {"w.dax", "w.json"}) {
    EXPECT_EQ(needs_outline(copy(needs, name)), needs_outline(needs)) << name;
    EXPECT_EQ(copy(files, name).unsized_inputs.size(), 1U) << name;
  }
}

// In the copy `a` is a declared parent, which would then serve `x` too.
TEST_F(FilesAndNeeds, AnImpliedEdgeCarriesNoMoreInACopy) {
  const WorkflowDraft original = draft(R"(<adag>
    <job id="a"><uses file="x" link="output" size="1"/><uses file="y" link="output" size="2"/></job>
    <job id="b"><uses file="x" link="output" size="4"/></job>
    <job id="c"><uses file="x" link="input" size="8"/><uses file="y" link="input"/></job></adag>)");
  EXPECT_THAT(outline(copy(original, "w.dax")), ElementsAre("a:?", "a>c:2", "b:?", "c:?"));
}

TEST_F(FilesAndNeeds, InspectCountsThemAndConvertSaysWhatDotLacks) {
  const std::string path = folder().write("w.dax", kReusedNames);
  const auto facts = nlohmann::json::parse(shell("echelon inspect --json " + path).out);
  EXPECT_EQ(facts["files"], 7);
  EXPECT_EQ(facts["input_bytes"], 7 + 500 + 600);
  EXPECT_EQ(facts["intermediate_bytes"], 10 + 20);
  EXPECT_EQ(facts["output_bytes"], 3);
  EXPECT_EQ(facts["inputs_without_size"], 1);
  EXPECT_THAT(shell("echelon convert " + path + " -o " + folder().path("w.dot")).err,
              HasSubstr("DOT cannot hold files"));
  EXPECT_THAT(shell("echelon convert " + folder().write("p.dax", kProfiles) + " -o " +
                    folder().path("p.dot"))
                  .err,
              AllOf(HasSubstr("memory"), HasSubstr("GPUs"), HasSubstr("spans hosts")));
}

}  // namespace
}  // namespace echelon::test
