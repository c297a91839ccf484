#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "study/inspect/inspection.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::StartsWith;

/// Each job as "id submit runtime cores estimate".
std::vector<std::string> job_lines(const Log& log) {
  std::vector<std::string> lines;
  const std::unique_ptr<RecordSource> records = log.open();
  while (const std::optional<LogRecord> job = records->next()) {
    lines.push_back(fmt::format("{} {} {} {} {}", job->id.text(), job->submit.value(),
                                job->runtime.value(), job->cores, job->estimate().value()));
  }
  return lines;
}

std::string swf_record(int id, double submit, double runtime, int cores, int wanted_cores = -1,
                       int wanted_time = -1, int status = 1) {
  return fmt::format("{} {} 3 {} {} -1 -1 {} {} -1 {} 1 1 -1 1 1 -1 -1\n", id, submit, runtime,
                     cores, wanted_cores, wanted_time, status);
}

LogView window_of(std::string_view text) {
  LogView view;
  view.set_window(text);
  return view;
}

class LogFile : public testing::Test {
 protected:
  std::vector<std::string> read(const std::string& text, const LogView& view = {},
                                std::size_t most_in_memory = 100) {
    warnings_ = {};
    log_.emplace(InputFile(folder_.write("log", text)), view, warnings_, most_in_memory);
    return job_lines(*log_);
  }
  std::string fault(const std::string& text, const LogView& view = {}) {
    return refusal([&] { read(text, view); });
  }
  const Log& log() const { return *log_; }
  const auto& skipped() const { return log_->header().skipped; }
  std::vector<std::string> warnings() const { return warnings_.messages(); }

 private:
  Folder folder_;
  Warnings warnings_;
  std::optional<Log> log_;
};

TEST_F(LogFile, SwfIsSortedStablyAndFillsInWhatIsUnknown) {
  EXPECT_THAT(read("\xEF\xBB\xBF; Computer: café\r\n\r\n" + swf_record(1, 9, 2.5, 4, 8, 60) +
                   swf_record(2, 5, 0, -1, 8) + "; between\n" +
                   "\t3 5 0 30 1 -1 -1 1 20 -1 0 1 1 -1 1 1 -1 -1 extra 7"),
              ElementsAre("2 5 0 8 0", "3 5 30 1 30", "1 9 2.5 4 60"));
  EXPECT_THAT(warnings(), IsEmpty());
}

TEST_F(LogFile, LinesMayEndInACarriageReturnAlone) {
  EXPECT_THAT(read("; Version: 2.2\r1 0 0 5 1\r2 3 0 6 1\r"),
              ElementsAre("1 0 5 1 5", "2 3 6 1 6"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:2: the records have fewer than")));
}

TEST_F(LogFile, SwfSkipsAreCountedByReason) {
  const std::string part = swf_record(6, 1, 5, 1, 1, -1, 2);
  EXPECT_THAT(read(swf_record(1, 0, -1, 1) + swf_record(2, 0, -1, 1) + swf_record(3, 0, 5, 0) +
                   swf_record(4, -1, 5, 1) + swf_record(5, 0, 0, -1, 4, 60, 5) + part +
                   swf_record(7, 2, 5, 1, 1, -1, 5)),
              ElementsAre("7 2 5 1 5"));
  EXPECT_THAT(skipped(),
              ElementsAre(Pair("never ran", 1), Pair("no cores", 1), Pair("no run time", 2),
                          Pair("no submit time", 1), Pair(StartsWith("part of a job"), 1)));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:1: a record is skipped: no run time (2 times)")));
  EXPECT_THAT(read("; Preemption: Yes\n" + part), ElementsAre("6 1 5 1 5"));
}

TEST_F(LogFile, SwfHeadersPlaceTheHours) {
  const auto date = [&](const std::string& header, double submit, const LogView& view = {}) {
    read(header + swf_record(1, submit, 1, 1), view);
    return date_text(log().wall_time(Seconds(submit)));
  };
  // Unix time 1711846800 is 2024-03-31 01:00 UTC, when Europe's summer time began.
  const std::string start = "; UnixStartTime: 1711846799\n";
  const std::string zones = start + "; TimeZoneString: Europe/Stockholm\n; TimeZone: -3600\n";
  EXPECT_EQ(date(zones, 0), "2024-03-31T01:59:59");
  EXPECT_EQ(date(zones, 1), "2024-03-31T03:00:00");
  EXPECT_EQ(date(start + "; TimeZone: -3600\n", 1), "2024-03-31T00:00:00");
  EXPECT_EQ(date("", 1711846800), "2024-03-31T01:00:00");
  LogView tokyo;
  tokyo.set_zone("Asia/Tokyo");
  EXPECT_EQ(date(zones, 1, tokyo), "2024-03-31T10:00:00");
  EXPECT_EQ(date("", 60, tokyo), "2024-01-01T00:01:00");
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("the time zone is ignored")));
  date(start + "; TimeZoneString: Mars/Olympus\n", 0);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:2: the time zone 'Mars/Olympus' is unknown")));
}

TEST_F(LogFile, SwfFaultsNameLineAndCause) {
  const std::string good = swf_record(1, 0, 1, 1);
  EXPECT_THAT(fault(good + "2 5 0 7 1 -1"),
              HasSubstr("log:2: an SWF record needs 18 fields, and this has 6"));
  EXPECT_THAT(fault(good + "2 5 0 NaN" + good.substr(7)),
              HasSubstr("log:2: the run time must be a number, not 'NaN'"));
  EXPECT_THAT(fault(good + swf_record(2, 1e13, 1, 1)), HasSubstr("log:2: the limits are"));
  EXPECT_THAT(fault("job,submit\n1,2\n"), HasSubstr("log:1: this is not a log in SWF"));
}

std::string accounting_record(std::string_view name, std::string_view times, int slots, int task,
                              std::string_view category, std::string_view parallel_task = "NONE") {
  return fmt::format(
      "all.q:n1:lab:ann:{}:42:sge:0:{}:0:0:9:1.0:0.1:5.0:0:0:0:0:7:0:0:0.0:8:0:0:0:3:2:NONE:dept:"
      "smp:"
      "{}:{}:1.1:0.2:0.0:{}:0.000000:{}:4096.0:0:0\n",
      name, times, slots, task, category, parallel_task);
}

TEST_F(LogFile, GridEngineHasArraysColonsAndTwoUnits) {
  const std::string times = "1700000100:1700000110:1700000140";
  EXPECT_THAT(
      read("# Version: 8.1.9\n" + accounting_record("a", times, 4, 2, "-l h_rt=600,mem=1G") +
           accounting_record("b:1:c", times, 1, 1, "-l h_rt=1:00:30 -pe smp 1") +
           accounting_record("d", "1700000000500:1700000001000:1700000003250", 2, 0, "-l h_rt=90") +
           accounting_record("e", "1700000000:0:0", 1, 0, "NONE") +
           accounting_record("f", times, 1, 0, "NONE", "1.n1")),
      ElementsAre("42 1700000000.5 2.25 2 90", "42.2 1700000100 30 4 600",
                  "42.1 1700000100 30 1 3630"));
  EXPECT_THAT(skipped(), ElementsAre(Pair("never ran", 1), Pair(StartsWith("part of a job"), 1)));
  const std::string good = accounting_record("a", times, 1, 0, "NONE");
  EXPECT_THAT(fault(good + good.substr(0, 90)),
              AllOf(HasSubstr("log:2: "), HasSubstr("truncated")));
}

// 2024-03-01T00:00:00 is 1709251200.
TEST_F(LogFile, SacctCountsJobsAndNotSteps) {
  EXPECT_THAT(read("state|JOBID|Submit|Start|Elapsed|AllocCPUS|Timelimit\n"
                   "COMPLETED|7|2024-03-01T00:00:09|2024-03-01T00:01:00|1-02:03:04|4|2-00:00:00\n"
                   "COMPLETED|7.batch|2024-03-01T00:01:00|2024-03-01T00:01:00|1-02:03:04|4|\n"
                   "COMPLETED|7.0|2024-03-01T00:01:00|2024-03-01T00:01:00|00:00:01|4|\n"
                   "CANCELLED by "
                   "12|8_3|2024-03-01T00:00:00|2024-03-01T00:00:00|00:00:50|2K|Partition_Limit\n"
                   "CANCELLED by 12|9|2024-03-01T00:00:00|None|00:00:00|0|10:00\n"
                   "CANCELLED by 12|10|2024-03-01T00:00:00|2024-03-01T00:05:00|00:00:00|1|10:00\n"
                   "PENDING|11_[1-9]|2024-03-01T00:00:00|Unknown|00:00:00|1|UNLIMITED\n"
                   "RUNNING|12|2024-03-01T00:00:00|2024-03-01T00:00:00|00:00:10|1|10:00\n"),
              ElementsAre("8_3 1709251200 50 2048 50", "7 1709251209 93784 4 172800"));
  EXPECT_THAT(skipped(), ElementsAre(Pair("a step of a job", 2), Pair("never ran", 3),
                                     Pair("not finished", 1)));
}

TEST_F(LogFile, SacctHasSeveralWaysToARunTime) {
  EXPECT_THAT(read("JobID|Submit|NCPUS|CPUTimeRAW|\n1|1709251200|4|100|\n"),
              ElementsAre("1 1709251200 25 4 25"));
  EXPECT_THAT(read("JobIDRaw|Submit|ReqCPUS|ElapsedRaw|TimelimitRaw\n1|1709251200|4|9|2\n"),
              ElementsAre("1 1709251200 9 4 120"));
  EXPECT_THAT(read("JobID|Submit|Start|End|NCPUS\n1|1709251200|1709251201|1709251208|1\n"
                   "2|1709251200|1709251201|Unknown|1\n"),
              ElementsAre("1 1709251200 7 1 7"));
  EXPECT_THAT(skipped(), ElementsAre(Pair("not finished", 1)));
}

TEST_F(LogFile, SacctFieldsMayHoldBarsAndLineBreaks) {
  EXPECT_THAT(read("JobID|JobName|Submit|Elapsed|NCPUS|SubmitLine\n"
                   "1|a|b|2024-03-01T00:00:00|00:10|2|sbatch\n"
                   "2|two\nlines|2024-03-01T00:00:01|00:20|3|sbatch --wrap 'ls | wc\necho | cat'\n"
                   "3|c|2024-03-01T00:00:02|00:30|4|\n"),
              ElementsAre("1 1709251200 10 2 10", "2 1709251201 20 3 20", "3 1709251202 30 4 30"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:5: a line is taken for more")));
}

TEST_F(LogFile, SacctFaultsNameLineAndCause) {
  const std::string header = "JobID|Submit|Elapsed|NCPUS\n";
  EXPECT_THAT(fault("JobID|Elapsed|NCPUS\n"),
              HasSubstr("log:1: the sacct output needs the column Submit"));
  EXPECT_THAT(fault(header + "1|2024-03-01T00:00:00|00:"),
              AllOf(HasSubstr("log:2: "), HasSubstr("truncated")));
  EXPECT_THAT(fault(header + "1|45352.5|00:10|1\n"),
              HasSubstr("log:2: the submit '45352.5' is not"));
  EXPECT_THAT(fault(header + "Total.||00:10|1\n"), HasSubstr("log:2: the job id 'Total.' is not"));
  EXPECT_THAT(fault(header + "1|03/01/24|00:10|1\n"),
              HasSubstr("log:2: the submit '03/01/24' is not"));
}

TEST_F(LogFile, AWindowCutsAndASpeedUpDividesTheGaps) {
  const std::string jobs = swf_record(1, 3600, 7, 1) + swf_record(2, 90000, 7, 1) +
                           swf_record(3, 90100, 7, 1) + swf_record(4, 176400, 7, 1);
  LogView view = window_of("1d..2d");
  view.speedup = 4;
  EXPECT_THAT(read(jobs, view), ElementsAre("2 90000 7 1 7", "3 90025 7 1 7"));
  EXPECT_THAT(skipped(), ElementsAre(Pair("outside the window", 2)));
  EXPECT_EQ(log().totals().last_submit, Seconds(90025));

  const std::string dated = "; UnixStartTime: 1709251200\n; TimeZone: -7200\n" + jobs;
  EXPECT_THAT(read(dated, window_of("2024-03-02..")), ElementsAre("4 176400 7 1 7"));
  EXPECT_THAT(read(dated, window_of("..2024-01-01")), IsEmpty());
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("no job lies in the window")));
  EXPECT_THAT(fault(jobs, window_of("2024-03-02..")), HasSubstr("no UnixStartTime"));
  EXPECT_THAT(refusal([] { window_of("2d..1d"); }), HasSubstr("must end after it starts"));
  EXPECT_THAT(refusal([] { window_of("2024-02-30.."); }), HasSubstr("a window is FROM..TO"));
}

TEST_F(LogFile, ALargeLogInOrderStaysOnDisk) {
  const std::string ordered =
      swf_record(1, 1, 1, 1) + swf_record(2, 2, 1, 1) + swf_record(3, 3, 1, 1);
  EXPECT_THAT(read(ordered + swf_record(4, 0, 1, 1), {}, 2),
              ElementsAre("4 0 1 1 1", "1 1 1 1 1", "2 2 1 1 1", "3 3 1 1 1"));
  EXPECT_THAT(read(ordered, {}, 2), ElementsAre("1 1 1 1 1", "2 2 1 1 1", "3 3 1 1 1"));
  std::filesystem::remove(log().path());
  EXPECT_THAT(refusal([&] { job_lines(log()); }), HasSubstr("cannot open the file"));
}

// The SWF counts come with the files. The others were counted with awk.
TEST(RealLogs, MatchTheIndependentCounts) {
  if (!std::filesystem::exists("../shared/corpus/logs")) {
    GTEST_SKIP() << "the real logs are absent";
  }
  const auto facts = [](const std::string& name) {
    return std::get<LogFacts>(inspect("../shared/corpus/logs/" + name, 1).facts);
  };
  const auto counts = [&](const std::string& name) {
    const LogFacts log = facts(name);
    return fmt::format("jobs={} skipped={}", log.totals.jobs, log.header.skipped_count());
  };
  for (const std::string name :
       {"KTH-SP2-1996-2.1-cln.swf", "NASA-iPSC-1993-3.1-cln.swf", "LLNL-Atlas-2006-2.1-cln.swf"}) {
    EXPECT_THAT(read_file("../shared/corpus/EXPECTED.tsv"), HasSubstr(name + '\t' + counts(name)));
  }
  EXPECT_EQ(counts("wynton-sge-8.1.9.accounting"), "jobs=999 skipped=1");
  EXPECT_EQ(facts("wynton-sge-8.1.9.accounting").totals.core_seconds, Seconds(252'240'400));
  EXPECT_NEAR(facts("xdmod-uge-ms.accounting").totals.core_seconds.value(), 60 + (16 * 12837.318),
              1e-6);
  EXPECT_EQ(counts("slurm2sql-steps.txt"), "jobs=2 skipped=3");
  EXPECT_EQ(facts("slurm2sql-steps.txt").totals.core_seconds, Seconds((2 * 12805) + 17));
}

}  // namespace
}  // namespace echelon::test
