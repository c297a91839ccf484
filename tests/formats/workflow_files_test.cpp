#include <fmt/core.h>
#include <gmock/gmock.h>

#include "generate/workflows.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/outline.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WorkflowFile : public testing::Test {
 protected:
  std::vector<std::string> read(const std::string& text) {
    return outline(read_workflow({"w", text}, warnings_));
  }
  std::vector<std::string> read_dax(const std::string& body) {
    return read("<adag version='2.1'>\n" + body + "</adag>");
  }
  std::string fault(const std::string& text) {
    return refusal([&] { read(text); });
  }
  std::string dax_fault(const std::string& body) {
    return refusal([&] { read_dax(body); });
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }

 private:
  Warnings warnings_;
};

TEST_F(WorkflowFile, DeclaredDependenciesAreTheGraphRedundantOnesToo) {
  EXPECT_THAT(read_dax("<child ref='c'><parent ref='a'/><parent ref='b'/><parent ref='a'/></child>"
                       "<job id='a' name='x' runtime='1'/><job id='b' name='x' runtime='2'/>"
                       "<job id='c' runtime='0'/><job id='alone' runtime='4'/><child "
                       "ref='b'><parent ref='a'/></child>"),
              ElementsAre("a:1", "a>b:0", "a>c:0", "alone:4", "b:2", "b>c:0", "c:0"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(WorkflowFile, AnEdgeCarriesItsFilesAtTheWritersSize) {
  EXPECT_THAT(
      read_dax("<job id='a' runtime='1'><uses file='f' link='output' size='5000000000'/>"
               "<uses file='g' link='output' size='7'/><uses file='unread' link='output' "
               "size='9'/></job>"
               "<job id='b' runtime='1'><uses file='f' link='input' size='1'/><uses file='f' "
               "link='input'/>"
               "<uses name='g' link='input'/><uses file='in-place' link='input' size='3'/></job>"
               "<child ref='b'><parent ref='a'/></child>"),
      ElementsAre("a:1", "a>b:5000000007", "b:1"));
}

TEST_F(WorkflowFile, ANameWithSeveralWritersImpliesNoEdge) {
  const std::string writers =
      "<job id='a' runtime='1'><uses file='fit' link='output' size='10'/></job>"
      "<job id='b' runtime='1'><uses file='fit' link='output' size='20'/></job>"
      "<job id='r' runtime='1'><uses file='fit' link='input'/></job>";
  EXPECT_THAT(read_dax(writers + "<child ref='r'><parent ref='b'/></child>"),
              ElementsAre("a:1", "b:1", "b>r:20", "r:1"));
  EXPECT_THAT(read_dax(writers + "<child ref='r'><parent ref='b'/><parent ref='a'/></child>"),
              ElementsAre("a:1", "a>r:10", "b:1", "b>r:20", "r:1"));
}

TEST_F(WorkflowFile, AFileWithOneWriterImpliesAnEdgeButNoLoop) {
  EXPECT_THAT(read_dax("<job id='a' runtime='1'><uses file='f' link='inout' size='3'/><uses "
                       "file='g' link='output' size='4'/></job>\n"
                       "<job id='b' runtime='1'><uses file='f' link='input'/><uses file='g' "
                       "link='input'/></job>"),
              ElementsAre("a:1", "a>b:7", "b:1"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("w:3: a task reads a file whose only writer")));
}

TEST_F(WorkflowFile, DeclaredOrderWinsOverAFile) {
  EXPECT_THAT(
      read_dax("<job id='a' runtime='1'><uses file='db' link='input'/><uses file='g' "
               "link='input'/></job>\n"
               "<job id='b' runtime='1'><uses file='g' link='output' size='2'/></job>\n"
               "<job id='c' runtime='1'><uses file='db' link='inout' size='5'/></job>\n"
               "<job id='d' runtime='1'><uses file='db' link='input'/></job>\n"
               "<child ref='b'><parent ref='a'/></child><child ref='c'><parent ref='b'/></child>"),
      ElementsAre("a:1", "a>b:0", "b:1", "b>c:0", "c:1", "c>d:5", "d:1"));
  EXPECT_THAT(
      warnings(),
      ElementsAre(testing::AllOf(HasSubstr("w:2: "), HasSubstr("declared order holds"),
                                 HasSubstr("(2 times)")),
                  HasSubstr("w:5: a task reads a file whose only writer is not its parent")));
}

TEST_F(WorkflowFile, ACycleOfFilesAloneNamesAFile) {
  EXPECT_EQ(dax_fault("<job id='a' runtime='1'><uses file='f' link='output' size='1'/><uses "
                      "file='g' link='input'/></job>\n"
                      "<job id='b' runtime='1'><uses file='g' link='output' size='1'/><uses "
                      "file='f' link='input'/></job>"),
            "w:3: the files imply a cycle: 'a' -> 'b' -> 'a'; 'b' reads 'f', which only 'a' "
            "writes, so declare which of the two comes first");
}

TEST_F(WorkflowFile, AnOutputWithTwoSizesKeepsTheFirst) {
  EXPECT_THAT(read_dax("<job id='a' runtime='1'><uses file='f' link='output' size='3'/><uses "
                       "file='f' link='output' size='3'/>\n"
                       "<uses file='f' link='output' size='9'/></job><job id='b' runtime='1'><uses "
                       "file='f' link='input'/></job>"
                       "<child ref='b'><parent ref='a'/></child>"),
              ElementsAre("a:1", "a>b:3", "b:1"));
  EXPECT_THAT(warnings(),
              ElementsAre("w:3: a task lists one output with several sizes; the first holds"));
}

TEST_F(WorkflowFile, EachRepairIsCounted) {
  EXPECT_THAT(read_dax("<job id='a' runtime='-1'/>\n<job id='b' runtime='-2' cores='4'><uses "
                       "file='f' link='output' size='-5'/></job>\n<jobb/>"),
              ElementsAre("a:0", "b:0*4"));
  EXPECT_THAT(warnings(), ElementsAre("w:2: a negative run time counts as zero (2 times)",
                                      "w:3: a negative file size counts as zero",
                                      "w:4: <jobb> inside <adag> is ignored"));
}

TEST_F(WorkflowFile, DaxMayHaveAPrefixAndBeLatin1) {
  EXPECT_THAT(read("<?xml version='1.0' encoding='ISO-8859-1'?>\r\n<p:adag xmlns:p='x'><p:job "
                   "id='caf\xE9' runtime=' 2 '/></p:adag>"),
              ElementsAre("café:2"));
}

TEST_F(WorkflowFile, DaxFaultsNameLineAndCause) {
  const std::string ab = "<job id='a' runtime='1'/>\n<job id='b' runtime='1'/>\n";
  EXPECT_EQ(dax_fault(ab + "<job id='a' runtime='1'/>"),
            "w:4: the task id 'a' is already used on line 2");
  EXPECT_EQ(dax_fault(ab + "<child ref='a'><parent ref='z'/></child>"),
            "w:4: the parent 'z' is not a task of this workflow");
  EXPECT_THAT(dax_fault(ab + "<job id='c'/>"),
              HasSubstr("w:4: task 'c' has no run time; give --default-runtime"));
  EXPECT_EQ(dax_fault("<job id='a' runtime='NaN'/>"),
            "w:2: runtime must be a finite number, not 'NaN'");
  EXPECT_EQ(dax_fault("<job runtime='1'/>"), "w:2: <job> needs the attribute 'id'");
  EXPECT_THAT(dax_fault("<job id='a' runtime='1' runtime='2'/>"), HasSubstr("w:2: malformed XML"));
  EXPECT_THAT(dax_fault("<job id='a' runtime='1e300'/>"), HasSubstr("above the limit"));
  EXPECT_EQ(dax_fault(""), "w: the workflow has no tasks");
  EXPECT_THAT(fault("<adag>\n" + ab + "<job id="),
              testing::AllOf(HasSubstr("w:4:"), HasSubstr("truncated")));
  EXPECT_THAT(fault("<adag>\n" + ab), HasSubstr("truncated"));
  EXPECT_THAT(fault("<adag version='4.0'/>"), HasSubstr("2.1 and 3.x are read"));
  EXPECT_THAT(fault("<!DOCTYPE adag [<!ENTITY e 'x'>]><adag/>"),
              HasSubstr("entities are not expanded"));
  EXPECT_THAT(fault("a b c"), HasSubstr("neither DAX"));
}

TEST_F(WorkflowFile, ACycleIsNamedWithoutTheTasksAroundIt) {
  EXPECT_EQ(
      dax_fault(
          "<job id='after' runtime='1'/>\n<job id='a' runtime='1'/><job id='b' runtime='1'/><job "
          "id='c' runtime='1'/>"
          "<child ref='after'><parent ref='a'/></child><child ref='b'><parent ref='a'/></child>"
          "<child ref='c'><parent ref='b'/></child><child ref='a'><parent ref='c'/></child>"),
      "w:3: the dependencies form a cycle: 'a' -> 'b' -> 'c' -> 'a'");
  EXPECT_THAT(dax_fault("<job id='a' runtime='1'/><child ref='a'><parent ref='a'/></child>"),
              HasSubstr("'a' -> 'a'"));
}

std::string wfformat(const std::string& tasks, const std::string& executed) {
  return R"({"schemaVersion": "1.5", "workflow": {"specification": {"files": [{"id": "f", "sizeInBytes": 8}], "tasks": [)" +
         tasks + "]},\n\"execution\": {\"tasks\": [" + executed + "]}}}";
}

TEST_F(WorkflowFile, WfFormatTakesParentsChildrenOrBoth) {
  EXPECT_THAT(
      read(wfformat(R"({"id": "a", "children": ["b", "c"], "outputFiles": ["f"]},
                               {"id": "b", "parents": [], "inputFiles": ["f"]}, {"id": "c", "parents": ["a", "b"]})",
                    R"({"id": "c", "runtimeInSeconds": 3}, {"id": "a", "runtimeInSeconds": 1.5},
                               {"id": "b", "runtimeInSeconds": "2"})")),
      ElementsAre("a:1.5", "a>b:8", "a>c:0", "b:2", "b>c:0", "c:3"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(WorkflowFile, WfFormatReadsTheFileListsOfEitherVersion) {
  EXPECT_THAT(
      read(wfformat(R"({"id": "a", "parents": [], "files": [{"link": "output", "name": "f"},
                                  {"link": "output", "name": "g", "sizeInBytes": 30}]},
                               {"id": "b", "parents": ["a"], "inputFiles": ["f"], "files": [{"link": "input", "name": "g"}]})",
                    R"({"id": "a", "runtimeInSeconds": 1}, {"id": "b", "runtimeInSeconds": 2})")),
      ElementsAre("a:1", "a>b:38", "b:2"));
  EXPECT_THAT(read(R"({"workflow": {"files": [{"id": "f", "sizeInBytes": 8}], "tasks": [
      {"name": "a", "runtime": 1, "parents": [], "outputFiles": ["f"]},
      {"name": "b", "runtime": 2, "parents": ["a"], "inputFiles": ["f"]}]}})"),
              ElementsAre("a:1", "a>b:8", "b:2"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(WorkflowFile, AWfFormatTaskWithoutParentsOrChildrenIsReported) {
  read(wfformat(R"({"id": "a", "children": []}, {"id": "b", "parent": ["a"]})",
                R"({"id": "a", "runtimeInSeconds": 1}, {"id": "b", "runtimeInSeconds": 2})"));
  EXPECT_THAT(
      warnings(),
      ElementsAre(
          "w:1: a task has neither 'parents' nor 'children', so it declares no dependency"));
}

TEST_F(WorkflowFile, TheNameOfAWrittenFileSetsFormatAndCompression) {
  const Folder folder;
  for (const auto& [name, start] :
       {std::pair("A.JSON", "{"), {"a.dax.gz", "\x1f\x8b"}, {"a.Json.GZ", "\x1f\x8b"}}) {
    write_workflow(make_workflow({1}, {}), folder.path(name));
    EXPECT_THAT(read_file(folder.path(name)), testing::StartsWith(start)) << name;
  }
  EXPECT_EQ(read_text_file(folder.path("a.dax.gz")).first_character(), '<');
  EXPECT_EQ(read_text_file(folder.path("a.Json.GZ")).first_character(), '{');
}

TEST_F(WorkflowFile, OlderWfFormatHoldsEverythingInOneList) {
  EXPECT_THAT(read(R"({"schemaVersion": "1.2", "workflow": {"jobs": [
      {"name": "a", "id": "ID1", "runtime": 1, "parents": [], "files": [{"link": "output", "name": "f", "size": 6}]},
      {"name": "b", "runtime": 2, "parents": ["ID1"], "files": [{"link": "input", "name": "f", "size": 6}]}]}})"),
              ElementsAre("a:1", "a>b:6", "b:2"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("read as bytes")));
}

TEST_F(WorkflowFile, WfFormatFaultsNameLineAndCause) {
  const std::string ran = R"({"id": "a", "runtimeInSeconds": 1})";
  EXPECT_EQ(fault(wfformat("{\"id\": \"a\",\n\"parents\": [\"z\"]}", ran)),
            "w:2: the parent 'z' is not a task of this workflow");
  EXPECT_EQ(fault(wfformat(R"({"id": "b"})", ran)),
            "w:2: the executed task 'a' is not in the specification");
  EXPECT_THAT(fault(wfformat(R"({"id": "a"})", "")), HasSubstr("w:1: task 'a' has no run time"));
  EXPECT_THAT(fault(wfformat(R"({"id": "a"})", ran + "," + ran)), HasSubstr("second run time"));
  EXPECT_THAT(fault(R"({"schemaVersion": "2.0", "workflow": {}})"), HasSubstr("1.0 to 1.6"));
  EXPECT_THAT(fault(R"({"platform": "x"})"), HasSubstr("not a WfFormat workflow"));
}

TEST_F(WorkflowFile, WhatIsWrittenReadsBackTheSame) {
  const Folder folder;
  Workflow workflow = make_workflow({0.1, 1e-7, 12345.678901234}, {{0, 1, 3e12}, {2, 1, 0}});
  workflow.names = {};
  for (const char* name : {"<a & \"b\">", "名前\n", "back\\slash"}) {
    workflow.names.add(name);
  }
  for (const char* name : {"w.dax", "w.json"}) {
    write_workflow(workflow, folder.path(name));
    EXPECT_EQ(read(read_file(folder.path(name))), outline(workflow)) << name;
  }
  EXPECT_THAT(warnings(), IsEmpty());
}

}  // namespace
}  // namespace echelon::test
