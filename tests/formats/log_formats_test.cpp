#include <fmt/core.h>
#include <gmock/gmock.h>

#include "study/inspect/inspection.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::StartsWith;

constexpr double kFirstOfMarch = 1'709'251'200;

class LogFormats : public testing::Test {
 protected:
  static std::string sample(const std::string& name) {
    return read_file("tests/samples/logs/" + name);
  }
  static std::string replaced(std::string text, std::string_view from, std::string_view to) {
    return text.replace(text.find(from), from.size(), to);
  }

  /// Each job as "id submit wait runtime cores requested", from 2024-03-01 if the log has dates.
  std::vector<std::string> read(const std::string& text, const LogView& view = {}) {
    warnings_ = {};
    requests_.clear();
    log_.emplace(InputFile(folder_.write("log", text)), view, warnings_);
    std::vector<std::string> lines;
    const std::unique_ptr<RecordSource> records = log_->open();
    while (const std::optional<LogRecord> job = records->next()) {
      lines.push_back(fmt::format("{} {} {} {} {} {}", job->id.text(),
                                  job->submit.value() - (log_->header().origin ? kFirstOfMarch : 0),
                                  job->wait, job->runtime.value(), job->cores,
                                  std::max(job->requested.value(), -1.0)));
      requests_.push_back(job->request ? *job->request : JobRequest());
    }
    return lines;
  }
  std::string fault(const std::string& text) {
    return refusal([&] { read(text); });
  }
  const JobRequest& request(std::size_t job) const { return requests_.at(job); }
  /// As "user account partition nodes MiB GPUs", for a job of so many cores.
  std::string needs(std::size_t job, std::uint32_t cores) const {
    const JobRequest& asked = request(job);
    return fmt::format("{} {} {} {} {} {}", asked.owner.user, asked.owner.account,
                       asked.owner.partition, asked.nodes,
                       asked.total_memory(cores).value() / (1 << 20), asked.gpus);
  }
  const Log& log() const { return *log_; }
  const auto& skipped() const { return log_->header().skipped; }
  std::vector<std::string> warnings() const { return warnings_.messages(); }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
  Warnings warnings_;
  std::optional<Log> log_;
  std::vector<JobRequest> requests_;
};

TEST_F(LogFormats, XdmodsExportsNeedNoHeader) {
  EXPECT_THAT(read(sample("sacct-forms/xdmod.txt")),
              ElementsAre("7 60 60 600 8 3600", "8_3 300 0 30 1 300"));
  EXPECT_EQ(needs(0, 8), "user1 bio main 2 8000 2");
  EXPECT_EQ(request(0).owner.qos, "high");
  EXPECT_FALSE(log().header().is_wall_clock);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:1: there is no header line"),
                                      HasSubstr("log:3: a record is skipped: never ran")));
  for (const char* resources : {"cpu=8|cpu=8,gres/gpu=2", "gpu:1|cpu=8|cpu=8", "gpu:1|cpu=8"}) {
    EXPECT_THAT(
        read(fmt::format("7|7|lab|main|bio|staff|100|user1|501|{0}0:00|{0}0:00|{0}2:00|{0}3:00|"
                         "00:01:00|0:0|COMPLETED|2|8|8|4000Mn|{1}|01:00:00|n[1-2]|a\n",
                         "2024-03-01T00:0", resources)),
        ElementsAre("7 0 120 60 8 3600"));
    EXPECT_EQ(needs(0, 8), "user1 bio main 2 8000 2") << resources;
  }
  const std::string text = sample("sacct-forms/xdmod.txt");
  read(replaced(text, "11|lab", "11|other"));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:2: the jobs ran on several clusters")));
}

TEST_F(LogFormats, SacctMayHaveAnyDelimiterOrNone) {
  const auto both = ElementsAre("41 0 -1 600 2 -1", "42 60 -1 86400 16 -1");
  const std::string delimited = sample("sacct-forms/delimiter.txt");
  for (const std::string_view delimiter : {"<|>", "||", "@", " ~ "}) {
    std::string text = delimited;
    for (std::size_t at = 0; (at = text.find("<|>", at)) != std::string::npos;) {
      text.replace(at, 3, delimiter);
      at += delimiter.size();
    }
    EXPECT_THAT(read(text), both) << delimiter;
    EXPECT_EQ(request(0).constraints, "old|new");
  }
  const std::string aligned = sample("sacct-forms/aligned.txt");
  EXPECT_THAT(read(aligned), both);
  EXPECT_THAT(skipped(), ElementsAre(Pair("a step of a job", 1)));
  EXPECT_EQ(read("Jobs of March\n" + aligned + aligned).size(), 2U);
  EXPECT_THAT(fault(replaced(aligned, "41.batch    ", "1234567_100+")),
              HasSubstr("log:4: the jobid '1234567_100+' is cut short"));
  EXPECT_THAT(fault(replaced(aligned, "42     ", "42")),
              HasSubstr("log:5: the fields do not stand"));
  EXPECT_THAT(fault("JobID Submit Elapsed NCPUS\n1 2024-03-01 00:10 1\n"), HasSubstr("the dashes"));
  read(replaced(aligned, "JobName", "Account"));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:3: a name under account is cut short")));
}

TEST_F(LogFormats, BarsAndLineBreaksMayStandInSeveralFields) {
  const std::string header = "JobID|JobName|Submit|Elapsed|Constraints|Comment|NCPUS\n";
  const std::string last = "2|b|2024-03-01T00:01:00|00:20|||4\n";
  for (const char* record :
       {"1|a|b|2024-03-01T00:00:00|00:10|x|y||2\n", "1|a\nb|c|2024-03-01T00:00:00|00:10|x|y||2\n",
        "1|a|b|c|2024-03-01T00:00:00|00:10|x|y|one\ntwo|2\n"}) {
    EXPECT_THAT(read(fmt::format("{}{}{}", header, record, last)),
                ElementsAre("1 0 -1 10 2 -1", "2 60 -1 20 4 -1"));
    EXPECT_EQ(request(0).constraints, "x|y") << record;
  }
  // The first line has just as many bars as the header.
  EXPECT_THAT(read(header + "1|a|b|2024-03-01T00:00:00|00:10|x|one\ntwo|2\n" + last),
              ElementsAre("1 0 -1 10 2 -1", "2 60 -1 20 4 -1"));
  EXPECT_THAT(fault(header + "1|a|2024-03-01T00:00:00\n" + last), HasSubstr("log:2: the record"));

  read(
      "JobID|Submit|JobName|Partition|Constraints|Elapsed|NCPUS\n1|2024-03-01|a|main|x|y|00:10|"
      "1\n");
  EXPECT_EQ(request(0).owner.partition, "main");
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:2: a bar could belong to several fields")));

  const auto with_bars = [&](std::size_t bars) {
    return header + "1|" + std::string(bars, '|') + "|2024-03-01|00:10|||2\n";
  };
  EXPECT_EQ(read(with_bars(1000)).size(), 1U);
  EXPECT_THAT(fault(with_bars(1001)), HasSubstr("log:2: the limit is 1000 bars"));
}

TEST_F(LogFormats, SacctMayLackIdsAndHaveNegativeTimes) {
  EXPECT_THAT(read("Submit,Elapsed,NCPUS,Timelimit\n2024-03-01,00:10,2,01:00\n2024-03-01,00:10,2,\n"
                   "2024-03-01,-0:00:09,1,01:00\n2024-03-01,00:20,1,01:00\n"),
              ElementsAre("2 0 -1 10 2 60", "5 0 -1 20 1 60"));
  EXPECT_THAT(skipped(), ElementsAre(Pair("a step of a job", 1), Pair("no run time", 1)));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:1: there is no column JobID")));
}

TEST_F(LogFormats, SacctsJsonIsReadInTheFormOfEachRelease) {
  const std::string text = sample("json/sacct.json");
  // The second job's start is that of Slurm 21.08: it ended 400 s after it came, and ran for 300.
  EXPECT_THAT(read(text), ElementsAre("8_0 60 60 600 8 3600", "12 300 100 300 2 300"));
  EXPECT_EQ(needs(0, 8), "user1 bio main 2 4000 2");
  EXPECT_EQ(needs(1, 2), "user2 bio main 0 2048 0");
  EXPECT_EQ(request(0).constraints, "old|new");
  EXPECT_THAT(skipped(), ElementsAre(Pair("never ran", 1), Pair("not finished", 1)));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:4: jobs ask for 'license/solver'")));
  EXPECT_EQ(read(text + replaced(text, ": 12,", ": 13.0,")).size(), 3U);

  EXPECT_THAT(fault(text.substr(0, 900)), HasSubstr("is it truncated?"));
  EXPECT_THAT(fault(replaced(text, "\"elapsed\": 300", "\"elapsed\": \"long\"")),
              EndsWith("log:19: expected a finite number in 'elapsed', not 'long'"));
  EXPECT_THAT(fault(R"({"meta": {"plugin": {}}, "jobs": [{"job_id": 1}]})"), HasSubstr("squeue"));
  EXPECT_THAT(fault(R"({"meta": {"plugin": {}}, "jobs": [1]})"), HasSubstr("expected an object"));
  EXPECT_THAT(fault(replaced(text, "[1]", std::string(300, '['))), HasSubstr("more than 256 deep"));
}

std::string grid_engine_line(std::string_view name_to_account, std::string_view from_category) {
  return fmt::format(
      "q:h:lab:user1:{}:0:1709251200:1709251210:1709251270:0:0:60:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:"
      "0:NONE:d:NONE:2:0:0:0:0:{}:1024:0:0\n",
      name_to_account, from_category);
}

TEST_F(LogFormats, GridEnginesCategoryAndTaskMayHoldColons) {
  for (const auto& [limit, seconds] : std::map<std::string, int>{
           {"1::", 3600}, {"0:240:00", 14'400}, {":30:", 1800}, {"::45", 45}, {"600", 600}}) {
    for (const char* rest : {":0:NONE", ":0:", ":0.5:", ",gpu=0:0:NONE", " -pe a 2:0.0:"}) {
      EXPECT_THAT(read(grid_engine_line("a:5:sge", "-l s_rt=0:1:0,h_rt=" + limit + rest)),
                  ElementsAre(fmt::format("5 0 10 60 2 {}", seconds)))
          << limit << rest;
    }
    for (const char* task : {":0:1.n1", ":0.0:1.n1:2", ":0:past_usage"}) {
      EXPECT_THAT(read(grid_engine_line("a:1:5:sge", "-l h_rt=" + limit + task)), IsEmpty());
      EXPECT_THAT(skipped(), ElementsAre(Pair(StartsWith("part of a job"), 1))) << limit << task;
    }
  }
  // The name is "a:7", and the account a number.
  const std::string line = grid_engine_line("a:7:5:1234", "NONE:0:NONE");
  EXPECT_THAT(read(line + "x\n0\n" + replaced(line, ":5:", ":6:")),
              ElementsAre("5 0 10 60 2 -1", "6 0 10 60 2 -1"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:2: a line of one character is ignored")));
  EXPECT_THAT(
      read(replaced(line, "200:1709251210:1709251270", "200000:1709251210000:1709251270000")),
      ElementsAre("5 0 10 60 2 -1"));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("taken as milliseconds")));
}

TEST_F(LogFormats, ClusterSchedulerWritesJsonLinesInMicroseconds) {
  const std::string text = sample("json/cluster-scheduler.jsonl");
  EXPECT_THAT(read(text), ElementsAre("5.2 0 10 60.5 2 600"));
  EXPECT_EQ(needs(0, 2), "user1 bio all.q 1 2048 1");
  EXPECT_THAT(skipped(), ElementsAre(Pair("never ran", 1), Pair(StartsWith("part of a job"), 1)));
  EXPECT_EQ(read(grid_engine_line("a:5:sge", "NONE:0:NONE") + text).size(), 2U);
  EXPECT_THAT(fault(text + text.substr(0, 90)),
              AllOf(HasSubstr("log:4: "), HasSubstr("truncated")));
}

TEST_F(LogFormats, PbsAndTorqueGiveAJobForEachEnd) {
  const std::string text = sample("pbs/20240301");
  EXPECT_THAT(read(text), ElementsAre("1 60 60 600 8 3600", "2_3 780 30 30 6 432000"));
  EXPECT_EQ(needs(0, 8), "user1 bio one main 2 4000 2");
  EXPECT_EQ(needs(1, 6), "user2 lab gpu 2 2048 3");
  EXPECT_EQ(request(0).spread, JobRequest::Spread::kEven);
  EXPECT_TRUE(request(1).is_exclusive);
  EXPECT_THAT(skipped(), ElementsAre(Pair(StartsWith("an array"), 1), Pair("never ran", 1),
                                     Pair("not finished", 1)));
  EXPECT_THAT(warnings(), Contains(EndsWith("more than is simulated: 'fast', 'scratch'")));
  EXPECT_THAT(warnings(), Contains(HasSubstr("log:7: a record is skipped: never ran")));

  const std::string start =
      "20240301:03/01/2024 09:00:00;E;6-2.head;qtime=1709251200 start=1709251200 ";
  EXPECT_THAT(read(start + "end=1709261200 Resource_List.nodes=2:ppn=3+big Resource_List.mem=1mw "
                           "resources_used.walltime=100\n"),
              ElementsAre("6_2 0 0 10000 7 -1"));
  EXPECT_EQ(needs(0, 7), "   3 8 0");
  EXPECT_THAT(warnings(),
              ElementsAre(HasSubstr("perhaps as it was suspended"), EndsWith("'named nodes'")));
  EXPECT_THAT(fault(start), HasSubstr("log:1: the record of a job's end lacks 'end'"));
  EXPECT_THAT(fault(replaced(text, "2gb", "lots")),
              HasSubstr("log:5: Resource_List.mem must be a size"));
  EXPECT_THAT(fault(text + "03/01/2024 00:1"),
              AllOf(HasSubstr("log:11: "), HasSubstr("truncated")));
}

TEST_F(LogFormats, LsfGivesAJobForEachFinish) {
  const std::string text = sample("lsf/lsb.acct");
  // The first held its cores for 700 s, of which it was suspended for 100.
  EXPECT_THAT(read(text), ElementsAre("7_3 60 60 600 8 3600", "8 300 0 30 3 -1"));
  EXPECT_EQ(needs(0, 8), "user1 bio main 2 16384 2");
  EXPECT_EQ(needs(1, 3), "user2 default main 2 1000 0");
  EXPECT_TRUE(request(0).is_exclusive);
  EXPECT_EQ(request(0).spread, JobRequest::Spread::kEven);
  EXPECT_EQ(request(1).spread, JobRequest::Spread::kAnyNodes);
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("log:2: a job waited for other jobs"),
                                      HasSubstr("taken as MB"), HasSubstr("each host"),
                                      HasSubstr("log:3: a record is skipped: never ran"),
                                      HasSubstr("log:4: a record of type 'EVENT_ADRSV_FINISH'"),
                                      EndsWith("more than is simulated: 'named hosts', 'solver'")));
  EXPECT_EQ(read(replaced(text, "a b", "a\n\nb")).size(), 2U);
  for (const std::size_t length : {60U, 150U, 230U}) {
    EXPECT_THAT(fault(text.substr(0, length)), HasSubstr("log:1: the line is not a whole record"));
  }
}

TEST_F(LogFormats, JoinedExportsGiveEachJobOnce) {
  for (const char* name : {"sacct.txt", "sacct-forms/xdmod.txt", "json/sacct.json", "pbs/20240301",
                           "lsf/lsb.acct", "grid-engine.txt", "json/cluster-scheduler.jsonl"}) {
    const std::vector<std::string> once = read(sample(name));
    const Seconds work = log().totals().core_seconds;
    EXPECT_EQ(read(sample(name) + sample(name)), once) << name;
    EXPECT_EQ(log().totals().core_seconds, work) << name;
    EXPECT_THAT(skipped(), Contains(Pair("a repeat of an earlier record", once.size()))) << name;
  }
}

TEST_F(LogFormats, ARowThatASpreadsheetHasSpoiltIsNotAComment) {
  const std::string sacct =
      "JobID|Submit|Start|ElapsedRaw|AllocCPUS\n7|1709251200|1709251210|60|2\n";
  EXPECT_EQ(read(sacct + "#N is a comment\n").size(), 1U);
  EXPECT_THAT(fault(sacct + "#N/A|1709251200|1709251210|60|2\n"), HasSubstr("#N/A"));
  const std::string fields = " 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1\n";
  EXPECT_THAT(fault("1" + fields + "#REF!" + fields), HasSubstr("#REF!"));
}

TEST_F(LogFormats, OnlyRecordsThatAgreeInEverythingAreRepeats) {
  const std::string header = "JobID|User|Submit|Start|ElapsedRaw|AllocCPUS\n";
  const std::string job = "7|ann|1709251200|1709251210|60|2\n";
  EXPECT_THAT(read(header + job + replaced(job, "7|", "8|") + replaced(job, "210", "300") +
                   replaced(job, "ann", "bob") + job),
              ElementsAre("7 0 10 60 2 -1", "8 0 10 60 2 -1", "7 0 100 60 2 -1", "7 0 10 60 2 -1"));
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("1 record is skipped for repeating"),
                                            EndsWith("job 7"))));
  const std::string parts = replaced(job, "7|", "7+0|") + replaced(job, "7|", "7+1|");
  EXPECT_THAT(read(header + parts + parts), ElementsAre("7 0 10 60 4 -1"));
  const std::string swf = "1 0 0 10 1 -1 -1 1 10 -1 1 1 1 1 1 1 -1 -1\n";
  EXPECT_EQ(read(swf + swf).size(), 2U);

  // In order, and too long for memory.
  Warnings told;
  EXPECT_EQ(Log(InputFile(folder().write("long", header + job + job)), {}, told, 1).totals().jobs,
            1U);
}

TEST_F(LogFormats, SlurmsOldMarkOfMemoryPerCoreIsNoAmount) {
  // 2^31 + 3000, on each of 8 cores.
  read(
      "JobID|Submit|ElapsedRaw|NCPUS|NNodes|ReqMem\n1|1709251200|60|8|2|2147486648Mn\n"
      "2|1709251200|60|8|2|3000Mn\n");
  EXPECT_EQ(needs(0, 8), "   2 24000 0");
  EXPECT_EQ(needs(1, 8), "   2 6000 0");
}

TEST_F(LogFormats, GridEnginesSoftLimitServesForWantOfAHardOne) {
  EXPECT_THAT(read(grid_engine_line("a:5:sge", "-l s_rt=:10::0:NONE")),
              ElementsAre("5 0 10 60 2 600"));
}

TEST_F(LogFormats, GridEnginesReportingIsNotTakenForItsAccounting) {
  EXPECT_THAT(fault("1709251270:acct:" + grid_engine_line("a:5:sge", "NONE:0:NONE")),
              HasSubstr("give the file 'accounting'"));
}

constexpr std::string_view kPbsEnd =
    "03/01/2024 09:00:00;E;6.head;qtime=1709251200 start=1709251200 end=1709251260 ";

TEST_F(LogFormats, TorquesNcpusCountWhereOneCoreIsNamed) {
  const std::string start(kPbsEnd);
  EXPECT_THAT(read(start + "exec_host=a/0 Resource_List.ncpus=8\n"), ElementsAre("6 0 0 60 8 -1"));
  EXPECT_THAT(read(start + "exec_host=a/0-3 Resource_List.ncpus=1\n"),
              ElementsAre("6 0 0 60 4 -1"));
}

TEST_F(LogFormats, WhatNarrowsAJobsHostsIsNotDroppedInSilence) {
  const std::string pbs(kPbsEnd);
  for (const auto& [text, names] : std::map<std::string, std::string>{
           {pbs + "Resource_List.ncpus=4 Resource_List.select=ncpus=2:model=sky+1:ncpus=2:host=a\n",
            "'host', 'model'"},
           {pbs + "Resource_List.nodes=a:ppn=2+2:mics=1\n", "'mics', 'named nodes'"},
           {grid_engine_line("a:5:sge", "-u x -l h_rt=60,solver=1 -soft -l arch=arm -ar 4:0:NONE"),
            "'advance reservations', 'arch', 'solver'"},
           {replaced(sample("lsf/lsb.acct"), "solver=1]",
                     "solver=1] affinity[core(4)*1] same[model]"),
            "'affinity[]', 'named hosts', 'same[]', 'solver'"}}) {
    read(text);
    EXPECT_THAT(warnings(), Contains(EndsWith("more than is simulated: " + names)));
  }
}

TEST_F(LogFormats, BatsimsProfilesGiveRunTimes) {
  const std::string text = sample("json/batsim.json");
  // 8 Gflop over 4 resources take 2 s. The sequence is twice 30 s and 5 Gflop.
  EXPECT_THAT(read(text), ElementsAre("1 0 -1 30 2 100", "2 1.5 -1 2 4 -1", "3 2 -1 70 2 -1",
                                      "4 3 -1 10 1 10"));
  EXPECT_EQ(log().header().machine_cores, 8U);
  for (const char* said :
       {"log:6: a job's communication is left out", "log:7: a job runs only until",
        "log:8: profiles of type 'smpi'", "simulated: 'queue'", "1 Gflop/s"}) {
    EXPECT_THAT(warnings(), Contains(HasSubstr(said)));
  }
  EXPECT_THAT(fault(replaced(text, R"(["wait")", R"(["both")")), HasSubstr("holds itself"));
  EXPECT_THAT(fault(replaced(text, R"(["wait")", R"(["none")")),
              HasSubstr("log:14: there is no profile 'none'"));
}

TEST_F(LogFormats, EachSurvivesConversion) {
  for (const char* name :
       {"sacct-forms/xdmod.txt", "json/sacct.json", "pbs/20240301", "lsf/lsb.acct"}) {
    read(sample(name));
    const JobRequest first = request(0);
    ASSERT_EQ(shell(fmt::format("echelon convert tests/samples/logs/{} -o {}", name,
                                folder().path("out.swf")))
                  .status,
              0);
    EXPECT_EQ(read(read_file(folder().path("out.swf"))).size(), 2U);
    EXPECT_EQ(request(0), first) << name;
  }
}

// One job an hour for 200 hours, each of 600 s on 6 cores, and one that came 60 days sooner.
TEST_F(LogFormats, JobsFromLongBeforeTheLogsPeriodChangeNoRate) {
  const auto with_first_wait = [](double wait) {
    const double early = kFirstOfMarch - (60 * 86'400);
    std::string text = fmt::format("JobID|Submit|Start|ElapsedRaw|NCPUS\n999|{:.0f}|{:.0f}|600|1\n",
                                   early, early + wait);
    for (int hour = 0; hour <= 201; ++hour) {
      text += fmt::format("{0}|{1:.0f}|{1:.0f}|600|6\n", hour, kFirstOfMarch + (hour * 3600));
    }
    return text;
  };
  EXPECT_EQ(read(with_first_wait(60 * 86'400)).size(), 203U);
  EXPECT_THAT(warnings(), ElementsAre(AllOf(HasSubstr("no job ends in the first 60.0 days"),
                                            EndsWith("--window 2024-03-01T00:10:00.."))));
  EXPECT_DOUBLE_EQ(*facts_of(log()).jobs_per_hour(), 201.0 / 200);
  EXPECT_DOUBLE_EQ(*facts_of(log()).busy_cores(), 201.0 / 200);

  LogView view;
  view.is_for_rates = true;
  EXPECT_EQ(read(with_first_wait(60 * 86'400), view).size(), 201U);
  view.set_window("2024-01-01..");
  EXPECT_EQ(read(with_first_wait(60 * 86'400), view).size(), 203U);

  // This job ran at once, so the log would show any other of those days.
  read(with_first_wait(0));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_DOUBLE_EQ(*facts_of(log()).jobs_per_hour(), 203.0 / ((60 * 24) + 201));
}

}  // namespace
}  // namespace echelon::test
