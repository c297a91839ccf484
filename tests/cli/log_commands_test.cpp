#include <gmock/gmock.h>

#include "io/json.hpp"
#include "io/text.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

class LogCommands : public testing::Test {
 protected:
  /// Runs in a folder of its own, which holds the sample log as "log.swf".
  Output in_folder(const std::string& command) const {
    return shell("cd " + folder_.path() + " && " + command);
  }
  std::string content(const std::string& name) const { return read_file(folder_.path(name)); }
  /// By a path such as "in_sample.size.ks".
  std::string value(const std::string& command, std::string_view path) const {
    const TextFile file{"output", in_folder(command + " --json").out};
    const JsonValue root = read_json(file);
    const JsonValue* found = &root;
    for (const std::string_view key : split(path, '.')) {
      found = found == nullptr ? nullptr : found->find(key);
    }
    return found == nullptr ? "null" : found->text();
  }
  void SetUp() override { folder_.write("log.swf", read_file("examples/logs/sample.swf")); }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
};

TEST_F(LogCommands, GenerateWritesValidSwf) {
  const std::string command = "echelon generate genseq:jobs=500,start=2024-03-01 -o ";
  ASSERT_EQ(in_folder(command + "a.swf && " + command + "b.swf.gz && " + command + "c.swf --seed 2")
                .status,
            0);
  const std::string text = content("a.swf");
  EXPECT_THAT(
      text,
      AllOf(StartsWith("; Version: 2.2\n"), HasSubstr("; MaxJobs: 500\n"),
            HasSubstr("; MaxProcs: 745\n; UnixStartTime: 1709251200\n; TimeZoneString: UTC\n")));
  EXPECT_EQ(in_folder("awk '!/^;/ && NF == 18 && /^[-0-9 ]+$/ && $1 == n + 1 && $2 >= t && $5 > 0 "
                      "{ n++; t = $2 } END { print n }' a.swf")
                .out,
            "500\n");
  EXPECT_EQ(in_folder("gzip -dc b.swf.gz").out, text);
  EXPECT_EQ(value("echelon inspect b.swf.gz", "span"),
            value("echelon inspect genseq:jobs=500,start=2024-03-01", "span"));
  EXPECT_NE(value("echelon inspect c.swf", "span"), value("echelon inspect a.swf", "span"));
}

// 0.7 of 256 cores of twice the reference speed. Work has a relative deviation near 9, so over
// 300,000 jobs and 1,200 random hours the result has one of 3%.
TEST_F(LogCommands, UtilizationFillsThePlatform) {
  EXPECT_NEAR(
      std::stod(value("echelon generate genseq:jobs=300000,utilization=0.7 -o u.swf --platform "
                      "clusters:count=2,hosts=128,speed=2Gf && echelon inspect u.swf",
                      "busy_cores")) /
          (0.7 * 512),
      1, 0.12);
  EXPECT_THAT(
      in_folder("echelon generate genseq:jobs=999 -o u.swf --platform clusters:count=1,hosts=4")
          .err,
      AllOf(HasSubstr("times the platform's capacity"), HasSubstr("wide enough for")));
}

// Some 870 random hours give a deviation near 4%.
TEST_F(LogCommands, UtilizationHoldsForWorkflowsToo) {
  EXPECT_NEAR(
      std::stod(value(
          "echelon run --platform clusters:count=1,hosts=32,speed=2Gf --workflow "
          "random:tasks=1,min_cost=1e4,max_cost=1e4 --arrivals genseq:jobs=10000,utilization=0.5",
          "utilization")) /
          0.5,
      1, 0.16);
}

TEST_F(LogCommands, TheSampleLogIsWhatItsHeaderSays) {
  EXPECT_EQ(
      shell(
          "echelon generate genseq:jobs=3000,utilization=0.7,model=examples/logs/sample-model.json "
          "--platform clusters:count=2,hosts=64,speed=1Gf -o /dev/stdout")
          .out,
      content("log.swf"));
}

TEST_F(LogCommands, ConvertKeepsTimesSizesAndTheClock) {
  folder().write("acct",
                 "JobID|Submit|Start|Elapsed|NCPUS|Timelimit\n"
                 "7|1700000100|1700000110|00:30|4|10:00\n"
                 "8|1700000000|None|00:00|1|10:00\n"
                 "9|1700000000|1700000001|00:02|2|UNLIMITED\n");
  EXPECT_THAT(
      in_folder("gzip -c acct | echelon convert /dev/stdin --timezone Asia/Tokyo -o a.swf").err,
      HasSubstr(":3: a record is skipped: never ran"));
  EXPECT_THAT(content("a.swf"),
              AllOf(HasSubstr("1 skipped (never ran)"),
                    testing::EndsWith(
                        "; MaxProcs: 4\n; UnixStartTime: 1700000000\n; TimeZoneString: Asia/Tokyo\n"
                        "1 0 1 2 2 -1 -1 2 -1 -1 -1 -1 -1 -1 -1 -1 -1 -1\n"
                        "2 100 10 30 4 -1 -1 4 600 -1 -1 -1 -1 -1 -1 -1 -1 -1\n")));
  EXPECT_EQ(value("echelon inspect a.swf", "first_submit"), "2023-11-15T07:13:20");
  EXPECT_EQ(value("echelon inspect acct", "kind"), "log");
  EXPECT_EQ(value("echelon inspect acct", "skipped_by_reason.never ran"), "1");
  EXPECT_EQ(value("echelon inspect acct", "logged_mean_wait"), "5.5");
}

TEST_F(LogCommands, FitSaysWhatItChoseAndItsModelGenerates) {
  EXPECT_THAT(
      in_folder("echelon fit log.swf -o m.json").out,
      AllOf(HasSubstr("with bursts"), HasSubstr("table of 2"), HasSubstr("Anderson-Darling")));
  const std::string first = content("m.json");
  const std::string fit = "echelon fit log.swf -o m.json";
  EXPECT_EQ(value(fit, "model.bursts.gaps.form"), "table");
  EXPECT_EQ(content("m.json"), first);
  EXPECT_EQ(value("echelon inspect m.json", "kind"), "model");
  EXPECT_EQ(value("echelon inspect genseq:jobs=900,model=m.json", "widest"), "64");
  EXPECT_EQ(value(fit + " --form pure", "in_sample.size.ks_p_value"), "null");
  EXPECT_NE(value(fit + " --form pure", "held_back.size.ks_p_value"), "null");
  EXPECT_EQ(value(fit + " --form pure --window 7d..", "in_sample.jobs"),
            value("echelon inspect log.swf --window 7d..", "jobs"));
}

TEST_F(LogCommands, MistakesGetStatusTwoAndHarmNoFile) {
  ASSERT_EQ(in_folder("echelon generate genseq: -o m.json && echelon generate clusters: -o p && "
                      "ln -s log.swf link.json && ln m.json hard.swf")
                .status,
            0);
  const std::string before = in_folder("ls; cat *").out;
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"convert log.swf -o ./log.swf", "would overwrite the input"},
           {"fit log.swf -o link.json", "would overwrite the input"},
           {"generate genseq:model=m.json -o hard.swf", "would overwrite the input"},
           {"generate genseq:model=m.json -o m.json", "would overwrite the input"},
           {"generate genseq: --platform p -o p", "would overwrite the input"},
           {"generate genseq:utilization=0.7 -o x.swf", "needs --platform"},
           {"inspect genseq:utilization=0.7", "needs a platform"},
           {"generate genseq:load=1,utilization=0.7 -o x.swf", "not both"},
           {"generate genseq:jobs=5 -o x.json", "write a .swf file"},
           {"generate genseq:model=log.swf -o x.swf", "this is not a workload model"},
           {"generate genseq: -o x.dax", "is written as .swf or .json, not .dax"},
           {"generate montage: -o x.SWF.gz", "not .swf"},
           {"generate clusters: -o x.json", "is written as .xml"},
           {"generate montage: -o x.dax.xz", "use .gz"},
           {"generate montage: --platform p -o x.dax", "only for a genseq"},
           {"inspect p --window 1d..", "for log files only"},
           {"convert p -o x.swf", "this is not a log"},
           {"fit log.swf -o x.json --form puer", "did you mean 'pure'"},
           {"fit log.swf -o x.json --holidays easter", "--holidays: the days must be dates"},
           {"fit log.swf -o x.json --timezone Sweden", "unknown time zone"}}) {
    const Output output = in_folder("echelon " + command);
    EXPECT_EQ(output.status, 2) << command;
    EXPECT_THAT(output.err, HasSubstr(cause)) << command;
  }
  EXPECT_TRUE(in_folder("ls; cat *").out == before);
}

}  // namespace
}  // namespace echelon::test
