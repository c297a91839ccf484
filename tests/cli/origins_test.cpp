// Whether a value came from a file or a flag does not hang on how either is named.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::HasSubstr;

class Origins : public testing::Test {
 protected:
  Output in_folder(const std::string& command) const {
    return shell(fmt::format("cd {} && {}", folder.path(), command));
  }

  Folder folder;
};

TEST_F(Origins, NoOutputOverwritesTheScenarioEvenIfFlagsOverrideAllOfIt) {
  const std::string text = R"({"platform": "clusters:hosts=2", "workflow": "random:tasks=5"})";
  for (const std::string name : {"s.json", "a:1.json"}) {
    folder.write(name, text);
    for (const char* flags : {"", "--platform clusters:hosts=3 --workflow random:tasks=6"}) {
      EXPECT_THAT(in_folder(fmt::format("echelon run {0} {1} --chrome-trace {0}", name, flags)).err,
                  HasSubstr("would overwrite the input"));
      EXPECT_EQ(read_file(folder.path(name)), text);
    }
  }
}

TEST_F(Origins, NoOutputOverwritesAFileThatAnotherInputNames) {
  const std::map<std::string, std::string> inputs{
      {"speed.txt", "0 1\n"},
      {"p.xml", R"(<?xml version="1.0"?><platform version="4.1"><zone id="z" routing="Full">)"
                R"(<host id="a" speed="1Gf" speed_file="speed.txt"/></zone></platform>)"},
      {"nodes.conf", "NodeName=n CPUs=1\n"},
      {"slurm.conf", "ClusterName=c\nInclude nodes.conf\n"},
      {"log.swf", "1 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1\n"}};
  for (const auto& [name, text] : inputs) {
    folder.write(name, text);
  }
  for (const char* command :
       {"run --platform p.xml --workload log.swf --trace speed.txt",
        "run --platform slurm.conf --workload log.swf --jobs-csv nodes.conf",
        "backtest --platform p.xml --workload log.swf --trace speed.txt",
        "directory export --platform p.xml -o p.xml",
        "directory export --platform p.xml -o speed.txt",
        "directory export --platform p.xml --workload log.swf -o ./log.swf"}) {
    EXPECT_THAT(in_folder(std::string("echelon ") + command).err,
                HasSubstr("would overwrite the input"))
        << command;
    for (const auto& [name, text] : inputs) {
      EXPECT_EQ(read_file(folder.path(name)), text) << command;
    }
  }
}

TEST_F(Origins, AnExportOfThePlatformSparesTheWorkThatItDoesNotRead) {
  folder.write("a.dot", "digraph { a }");
  folder.write("model.json", "{}");
  folder.write("table.csv", "time,workflow\n0,a.dot\n");
  ASSERT_EQ(in_folder("mkdir times && echo 1 > times/a.tsv").status, 0);
  for (const char* flags :
       {"--workflow a.dot --workflow random:tasks=2 -o a.dot", "--arrivals table.csv -o a.dot",
        "--workload genseq:model=model.json -o model.json",
        "--arrivals genseq:model=model.json -o model.json", "--runtimes times -o times/a.tsv"}) {
    EXPECT_THAT(
        in_folder(std::string("echelon directory export --platform clusters:hosts=1 ") + flags).err,
        HasSubstr("would overwrite the input"))
        << flags;
  }
  EXPECT_EQ(in_folder("cat a.dot model.json times/a.tsv").out, "digraph { a }{}1\n");
}

TEST_F(Origins, ASweepWritesNoTableThroughALinkToItsInput) {
  folder.write("a.dot", "digraph { a [size=1] }");
  const std::string sweep =
      "echelon sweep --platform clusters:hosts=1 --workflow a.dot --vary seed=1,2 --out out";
  EXPECT_THAT(in_folder(sweep + " && ln -sf ../a.dot out/runs.csv && " + sweep).err,
              HasSubstr("would overwrite the input"));
  EXPECT_EQ(read_file(folder.path("a.dot")), "digraph { a [size=1] }");
}

TEST_F(Origins, AFlagIsNoFile) {
  folder.write("--seed", "an old trace");
  const Output output = in_folder(
      "echelon run --platform clusters:hosts=2 --workflow random:tasks=5 --seed 2 --trace "
      "./--seed");
  EXPECT_EQ(output.status, 0) << output.err;
}

TEST_F(Origins, AFileIsNoFlag) {
  // A file's modes give way to its mode, and its paths are relative to it.
  folder.write("--modes.json", R"({"platform": "clusters:hosts=2", "workflow": "random:tasks=5",
                                   "mode": "flat", "modes": ["flat", "sum-only"]})");
  in_folder("mkdir ./--in && echelon generate random:tasks=5 -o ./--in/w.dax");
  folder.write("--in/s.json",
               R"({"platform": "clusters:hosts=2", "vary": {"workflow": ["w.dax"]}})");
  for (const char* command : {"echelon compare --schedulers heft,cpop -- --modes.json",
                              "echelon sweep --out out -- --in/s.json"}) {
    const Output output = in_folder(command);
    EXPECT_EQ(output.status, 0) << command << output.err;
  }
}

}  // namespace
}  // namespace echelon::test
