#include <filesystem>

#include <gmock/gmock.h>

#include "config/scenario_file.hpp"
#include "formats/log/log_reader.hpp"
#include "generate/workflows.hpp"
#include "generate/workload_model.hpp"
#include "io/sheet_times.hpp"
#include "study/sweep/goal_words.hpp"
#include "study/sweep/sweep.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

/// Inputs that nobody writes by design, each of which once broke a property of tests/fuzz.
class OddInput : public testing::Test {
 protected:
  WorkflowDraft draft(const std::string& text) {
    return read_draft({"w", text}, kUsualReferenceSpeed, warnings_);
  }

  /// In a table whose other cell is `neighbour`.
  double cell_seconds(const std::string& cell, const std::string& neighbour) {
    const Sheet sheet({"t", "a;" + cell + "\nb;" + neighbour});
    return SheetTimes(sheet, 0, {1, 1}, warnings_).at(0, 1).value();
  }

  std::string refusal_of_elapsed(const std::string& elapsed) {
    const std::string path =
        folder_.write("log", "JobID|Submit|NCPUS|Elapsed\n1|2024-03-01T08:30:15|1|" + elapsed);
    return refusal([&] { open_log(InputFile(path), warnings_)->next(); });
  }

  /// Of a sweep with one point, whose journal has at most one run.
  std::string refusal_of_sweep(const std::string& planned, const std::string& run) {
    folder_.write("manifest.json",
                  R"({"format_version": 1, "experiment": "e", "scenario": {}, "vary": {},
                      "precision": [], "baseline": [], "goals": [], "show": [],
                      "replications": 1, "planned": [")" +
                      planned + "\"]}");
    folder_.write("journal.jsonl",
                  "{\"experiment\": \"e\"}\n{" + run +
                      R"(, "seed": 1, "status": "ok", "figures": {}, "error": "", "warnings": []})"
                      "\n");
    return refusal([&] { merge({folder_.path()}, folder_.path()); });
  }

  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
  Warnings warnings_;
};

TEST_F(OddInput, NamesThatAreNotUtf8AreKeptByDotAndRefusedByJsonAndDax) {
  for (const std::string statement : {"n\xE9 -> n\xE8", "n [label=\"\xE9t\xE9\"]", "n\xED\xA0\x80",
                                      "n\xF4\x90\x80\x80", "n\xC0\xAF"}) {
    const WorkflowDraft original = draft("digraph { " + statement + " }");
    for (const char* name : {"w.json", "w.dax"}) {
      const std::string path = folder().path(name);
      EXPECT_THAT(refusal([&] { write_draft(original, kUsualReferenceSpeed, path); }),
                  testing::EndsWith("which is not UTF-8; save w as UTF-8"));
      EXPECT_FALSE(std::filesystem::exists(path));
    }
    write_draft(original, kUsualReferenceSpeed, folder().path("w.dot"));
    EXPECT_EQ(draft(read_file(folder().path("w.dot"))).name(TaskId{}), original.name(TaskId{}));
  }
}

TEST_F(OddInput, DotDoesNotTurnAMissingRunTimeIntoZero) {
  const std::string path = folder().path("w.dot");
  const auto convert = [&](const std::string& jobs) {
    return refusal(
        [&] { write_draft(draft("<adag>" + jobs + "</adag>"), kUsualReferenceSpeed, path); });
  };
  EXPECT_THAT(convert("<job id='a' runtime='1'/><job id='end'/>"),
              testing::StartsWith("w:1: task 'end' has no run time"));
  EXPECT_FALSE(std::filesystem::exists(path));
  ASSERT_EQ(convert("<job id='a'/><job id='end'/>"), "accepted");
  EXPECT_EQ(draft(read_file(path)).untimed.size(), 2);
}

TEST_F(OddInput, TheLimitOnAnEdgeHoldsForTheSumOfItsFiles) {
  EXPECT_EQ(refusal([&] {
              draft(R"(<adag><job id="a"><uses file="f" link="output" size="1e24"/>
                <uses file="g" link="output" size="1e24"/></job>
                <job id="b"><uses file="f" link="input"/><uses file="g" link="input"/></job></adag>)");
            }),
            "w:3: the edge size 2e+24 is above the limit of 1e+24");
}

TEST_F(OddInput, AfterThousandsSetOffByBlanksAPointOrCommaMarksDecimals) {
  for (const char* neighbour : {"2", "2.5", "2,5"}) {
    EXPECT_EQ(cell_seconds("1 234,567", neighbour), 1234.567) << neighbour;
    EXPECT_EQ(cell_seconds("1'234.567", neighbour), 1234.567) << neighbour;
  }
}

TEST_F(OddInput, ALeapSecondDoesNotLeadIntoTheYear10000) {
  EXPECT_EQ(date_text(parse_date("9999-12-31T23:59:59").value_or(0)), "9999-12-31T23:59:59");
  EXPECT_EQ(parse_date("9999-12-31T23:59:60"), std::nullopt);
  EXPECT_EQ(parse_date("31.12.9999 23:59:60"), std::nullopt);
}

TEST_F(OddInput, ADurationNeitherWrapsAroundNorRunsBackwards) {
  // 2^57 days are a multiple of 2^64 seconds.
  EXPECT_THAT(refusal_of_elapsed("144115188075855872-00:00:01"),
              testing::HasSubstr("log:2: the limits are 1e+12 seconds"));
  EXPECT_THAT(refusal_of_elapsed("1-00:-5:00"),
              testing::HasSubstr("log:2: the elapsed '1-00:-5:00' is not as sacct writes it"));
}

TEST_F(OddInput, ANumberInQuotesBringsNoLineBreakIntoAMessage) {
  const std::string text = R"({"format_version": "\r2\n"})";
  EXPECT_THAT(refusal([&] { read_scenario_file(folder().write("s", text)); }),
              testing::EndsWith("format_version 1, not 2"));
  EXPECT_THAT(refusal([&] { read_model({"m", text}); }),
              testing::EndsWith("format_version 1, not 2"));
}

TEST_F(OddInput, ASweepThatPlansNoRunIsRefused) {
  EXPECT_THAT(refusal_of_sweep("0", R"("point": 1, "replication": 0)"),
              testing::EndsWith("manifest.json: 'planned' needs a run at some point"));
}

TEST_F(OddInput, ARunWhoseNumberExceeds32BitsPassesForNoOther) {
  EXPECT_EQ(refusal_of_sweep("1", R"("point": 0, "replication": 0)"), "accepted");
  for (const char* run :
       {R"("point": 4294967296, "replication": 0)", R"("point": 0, "replication": 4294967296)"}) {
    EXPECT_THAT(refusal_of_sweep("1", run), testing::HasSubstr("with 1 run still to do")) << run;
  }
}

TEST_F(OddInput, AGoalWhosePercentageWouldBeInfiniteIsRefused) {
  EXPECT_EQ(words_of(Goal::parse("utilization<1e24")), "the utilization is less than 1e+26%");
  for (const char* goal : {"utilization>1e308", "utilization>-1e308"}) {
    EXPECT_THAT(refusal([&] { Goal::parse(goal); }), testing::HasSubstr("at most 1e+24")) << goal;
  }
}

TEST_F(OddInput, AControlCharacterInAClassIsEscapedInTheRefusalOfItsAmount) {
  const auto is_escaped = testing::StartsWith(R"(mean_wait[qos=a\x09b] takes a number)");
  EXPECT_THAT(refusal([] { Goal::parse("mean_wait[qos=a\tb]<x"); }), is_escaped);
  EXPECT_THAT(refusal([] { Precision::parse("mean_wait[qos=a\tb]=x"); }), is_escaped);
}

}  // namespace
}  // namespace echelon::test
