#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "config/scenario_file.hpp"
#include "formats/log/calendar.hpp"
#include "formats/platform/profile_text.hpp"
#include "io/numbers.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"
#include "study/inspect/inspection.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string with_all_replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

std::string sample_text(const std::string& name) {
  return read_file("tests/samples/" + name);
}

class SavedFile : public testing::Test {
 protected:
  std::string write(const std::string& text) const { return folder_.write("f", text); }

  /// The file at `path` after a shell pipeline.
  std::string resaved(const std::string& path, const std::string& pipeline) const {
    const std::string copy = folder_.path("данные (2) 数据");
    EXPECT_EQ(shell(fmt::format("cat '{}' | {} > '{}'", path, pipeline, copy)).status, 0);
    return copy;
  }

  /// Each job as "id submit runtime cores estimate".
  std::vector<std::string> jobs(const std::string& path) {
    warnings_ = {};
    const Log log(InputFile(path), {}, warnings_, 2);
    std::vector<std::string> lines;
    const std::unique_ptr<RecordSource> records = log.open();
    while (const std::optional<LogRecord> job = records->next()) {
      lines.push_back(fmt::format("{} {} {} {} {}", job->id.text(),
                                  date_text(log.wall_time(job->submit)), job->runtime.value(),
                                  job->cores, job->estimate().value()));
    }
    return lines;
  }

  std::string log_fault(const std::string& text) {
    return refusal([&] { jobs(write(text)); });
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }
  const Folder& folder() const { return folder_; }

 private:
  Folder folder_;
  Warnings warnings_;
};

auto are_swf_sample_jobs() {
  return ElementsAre("1 2024-03-01T01:00:00 600 4 3600", "2 2024-03-01T01:00:30 120.5 1 300",
                     "3 2024-03-01T01:01:35 7200 32 7200", "5 2024-03-02T02:00:00 45 16 45");
}

auto are_sacct_sample_jobs() {
  return ElementsAre("101 2024-03-01T08:30:15 600 4 3600",
                     "102_1 2024-03-02T13:00:00 93600 32 172800",
                     "104 2024-03-25T23:45:30 45 16 45");
}

constexpr std::array kWaysToSave{"cat",
                                 "sed '1s/^/\xEF\xBB\xBF/; s/$/\r/'",
                                 "tr '\\n' '\\r'",
                                 "sed G",
                                 "iconv -t UTF-16",
                                 "iconv -t UTF-16BE",
                                 "iconv -t UTF-32",
                                 "sed 's/$/\r/' | iconv -t UTF-16 | gzip"};

TEST_F(SavedFile, EverySampleGivesTheSameHoweverItWasSaved) {
  for (const std::string way : kWaysToSave) {
    SCOPED_TRACE(way);
    const auto saved = [&](const std::string& name) {
      return resaved("tests/samples/" + name, way);
    };
    EXPECT_THAT(jobs(saved("logs/small.swf")), are_swf_sample_jobs());
    EXPECT_THAT(jobs(saved("logs/sacct.txt")), are_sacct_sample_jobs());
    EXPECT_THAT(
        jobs(saved("logs/grid-engine.txt")),
        ElementsAre("7 2024-03-01T08:30:15 600 4 3600", "8.3 2024-03-01T08:31:15 7200 32 7200",
                    "10 2024-03-02T08:30:15 45 16 45"));
    // 8 cores at 2, 4 at 1.5, and 8 Gflop/s in the rack.
    EXPECT_EQ(
        std::get<PlatformFacts>(inspect(saved("platforms/two-sites.xml"), 1).facts).total_speed,
        Speed(30e9));
    EXPECT_EQ(read_model(read_text_file(saved("models/small.json"))).classes.at(1).share, 0.25);
    EXPECT_EQ(read_settings(saved("scenarios/run.json")).at(3).text, "fixed:0.1");
    const TextFile profile = read_text_file(saved("profiles/speed.txt"));
    EXPECT_EQ(
        parse_profile({"p", profile.text, Line{1}, {}}, ProfileKind::kSpeed)->steps.at(2).time,
        Seconds(90.5));
  }
}

// With the mark and "; ", the first chunk of 64 KiB ends between the halves of a character.
TEST_F(SavedFile, ALongLogInUtf16IsStreamed) {
  std::string text = "; ";
  for (int i = 0; i < 40'000; ++i) {
    text += "𝄞";
  }
  text += '\n';
  for (int job = 1; job <= 5000; ++job) {
    text += fmt::format("{0} {0} 0 7 2 -1 -1 2 9 -1 1 1 1 -1 1 1 -1 -1\n", job);
  }
  const std::vector<std::string> read =
      jobs(resaved(write(text), "iconv -f UTF-8 -t UTF-16 | gzip"));
  EXPECT_EQ(read.size(), 5000U);
  EXPECT_EQ(read.back(), "5000 2024-01-01T01:23:20 7 2 9");
  EXPECT_THAT(refusal([&] { jobs(resaved(write(text), "iconv -f UTF-8 -t UTF-16 | head -c -1")); }),
              HasSubstr("cut short"));
}

TEST_F(SavedFile, LinesKeepTheirNumbersWithAnyLineEnd) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    EXPECT_THAT(
        refusal([&] { read_settings(write(with_all_replaced("{\n\n\"sed\": 1}", "\n", end))); }),
        HasSubstr("f:3: unknown key 'sed'; did you mean 'seed'?"));
  }
}

TEST_F(SavedFile, WhatIsNoTextIsNamed) {
  using namespace std::string_literals;
  EXPECT_THAT(log_fault("PK\x03\x04..."), HasSubstr("zip archive or a spreadsheet"));
  EXPECT_THAT(log_fault("BZh91AY"), HasSubstr("bzip2"));
  EXPECT_THAT(refusal([&] {
                read_text_file(
                    write("\x7F"
                          "ELF\0\0\1"s));
              }),
              HasSubstr("not text"));
  folder().write("Grid.xml", "<");
  EXPECT_THAT(refusal([&] { read_text_file(folder().path("grid.xml")); }),
              HasSubstr("did you mean 'Grid.xml'?"));
}

TEST_F(SavedFile, XmlIsReadInTheEncodingThatItDeclares) {
  const auto root = [](const std::string& encoding, const std::string& name) {
    const TextFile file{"f",
                        fmt::format("<?xml version='1.0' encoding='{}'?><{}/>", encoding, name)};
    return std::string(XmlDocument(file).root_name());
  };
  EXPECT_EQ(root("Shift_JIS", "\x90\xDF"), "節");
  EXPECT_EQ(root("GB2312", "\xBD\xDA"), "节");
  EXPECT_EQ(root("ISO-8859-16", "\xBA"), "ș");
  EXPECT_EQ(root("windows-1252", "\x9C"), "œ");
  EXPECT_EQ(root("ISO-8859-1", "é"), "é");
  EXPECT_EQ(root("UTF-16", "é"), "é");
  EXPECT_THAT(refusal([&] { root("Runic", "\x9C"); }),
              HasSubstr("f:1: the text cannot be read as 'runic'"));
}

TEST_F(SavedFile, SwfMayHaveATitleSeparatorsAndDecimalCommas) {
  const std::string swf = sample_text("logs/small.swf");
  EXPECT_THAT(jobs(write("Jobs of March 2024\n\n" + swf)), are_swf_sample_jobs());
  EXPECT_THAT(warnings(), Contains(HasSubstr("f:1: a line above the log is taken for a title")));
  EXPECT_THAT(jobs(write(with_all_replaced(swf, "1 0 5 600", "job submit wait\n1 0 5 600"))),
              are_swf_sample_jobs());
  EXPECT_THAT(jobs(write(with_all_replaced(swf, "120.5", "120,5"))), are_swf_sample_jobs());
  for (const char* way : {R"(sed '/^;/s/.*/"&";;;/; /^[0-9]/y/ ./;,/; $a;;;')",
                          "sed '/^;/s/$/,,,/; /^[0-9]/y/ /,/'"}) {
    EXPECT_THAT(jobs(resaved("tests/samples/logs/small.swf", way)), are_swf_sample_jobs()) << way;
  }
  EXPECT_THAT(log_fault(with_all_replaced(swf, "120.5", "1,205")),
              AllOf(HasSubstr("f:7: "), HasSubstr("decimals or thousands")));
  // A damaged first record is no title.
  EXPECT_THAT(log_fault(with_all_replaced(swf, "1 0 5 600", "1 x 5 600")),
              HasSubstr("f:6: the submit time must be a number"));
}

TEST_F(SavedFile, SacctMayHaveBeenThroughASpreadsheet) {
  for (const char* way :
       {"tr '|' ';'", "tr '|' '\\t'", "tr '|' ','", "tr a-z A-Z", "tr A-Z a-z",
        R"(sed 's/|/"|"/g; s/.*/"&"/')", R"(sed 's/|/,/g; s/align/"a,""b""|\nc"/')",
        "sed '1s/JobID/Job ID/; 1s/AllocCPUS/alloc_cpus/; 2a||||||||'",
        R"(sed 'y/|/;/; 1isep=;\nJobs, March;;;\n;;;')",
        R"(sed -E 's,2024-03-(..)T,\1/03/2024 ,g')", R"(sed -E 's,2024-03-(..)T,3/\1/2024 ,g')",
        R"(sed -E 's,2024-03-(..)T,\1.03.2024 ,g')",
        R"(sed -E 's,2024-03-(..)T,\1 Mar 2024 ,g')"}) {
    EXPECT_THAT(jobs(resaved("tests/samples/logs/sacct.txt", way)), are_sacct_sample_jobs()) << way;
  }
  const std::string header = "JobID,Submit,Elapsed,NCPUS,JobName\n";
  EXPECT_THAT(log_fault(header + "1,01/03/2024 08:30,00:10,1,a\n"),
              AllOf(HasSubstr("f:2: "), HasSubstr("write 2024-03-01 or 2024-01-03")));
  EXPECT_THAT(log_fault(header + "1,25/03/2024,00:10,1,a\n2,03/26/2024,00:10,1,a\n"),
              HasSubstr("f:3: the submit '03/26/2024'"));
  EXPECT_THAT(log_fault(header + "1,45352.5,00:10,1,a\n"), HasSubstr("a count of days"));
  EXPECT_THAT(log_fault(header + "1,2024-03-01,00:10,1,5,a\n"),
              HasSubstr("f:2: the record does not have"));
}

TEST_F(SavedFile, AQuotedFieldOfSacctHidesNoJob) {
  const auto log = [](const std::string& comment) {
    return "JobID,Submit,Elapsed,NCPUS,Comment\n1,2024-03-01,00:10,1," + comment +
           "\n2,2024-03-02,00:20,2,x\n";
  };
  for (const char* comment : {"\"a\n\"", "\"a\n\n# b\"", "\"a\" b", "5\" disk"}) {
    EXPECT_THAT(jobs(write(log(comment))),
                ElementsAre("1 2024-03-01T00:00:00 10 1 10", "2 2024-03-02T00:00:00 20 2 20"))
        << comment;
  }
  EXPECT_THAT(log_fault(log("\"a")), HasSubstr("f:2: a quote opens here and never closes"));
}

TEST(Dates, HaveManySpellings) {
  const auto read = [](const char* text) {
    const std::optional<WallTime> date = parse_date(text);
    return date ? date_text(*date) : "refused";
  };
  for (const char* text : {"2024-3-14", "2024/03/14", "14.3.2024", "14/03/2024", "3/14/2024",
                           "14 MAR 2024", "14-Mar-2024", "March 14, 2024", "2024年3月14日"}) {
    EXPECT_EQ(read(text), "2024-03-14T00:00:00") << text;
  }
  for (const char* text : {"2024-03-14 20:05", "2024-03-14T20:05:00.250", "3/14/2024 8:05 PM",
                           "14.03.2024, 20:05:00", "Thu Mar 14 20:05:00 2024"}) {
    EXPECT_EQ(read(text), "2024-03-14T20:05:00") << text;
  }
  for (const char* text : {"01/03/2024", "14/03/24", "2024-02-30", "2024-03-14T25:00",
                           "2024-03-14T20:05+02:00", "7d", "1.5", "infinite-future"}) {
    EXPECT_EQ(read(text), "refused") << text;
  }
}

TEST(Dates, InFlagsSayWhatIsAmbiguous) {
  EXPECT_THAT(refusal([] { LogView().set_window("01/03/2024.."); }),
              HasSubstr("write 2024-03-01 or 2024-01-03"));
  EXPECT_THAT(refusal([] { Calendar().set_start({"", "start", "01/03/2024"}); }),
              HasSubstr("write 2024-03-01 or 2024-01-03"));
  for (const char* days : {"2024/05/01", "3/1/5/2024"}) {
    EXPECT_THAT(refusal([&] { Calendar().set_holidays({"", "holidays", days}); }),
                HasSubstr("slashes separate the days"));
  }
  EXPECT_EQ(TimeZone::named("europe/STOCKHOLM").value().name(), "Europe/Stockholm");
  for (const char* zone : {"Europe/Stokholm", "Stockholm"}) {
    EXPECT_THAT(refusal([&] { LogView().set_zone(zone); }),
                HasSubstr("did you mean 'Europe/Stockholm'?"));
  }
}

TEST(ProfileText, MayComeFromASpreadsheet) {
  for (const char* text :
       {"Night load\ntime;factor\n0;1\n60,5;0,25\nperiodicity;600",
        "time,factor\n0,1\n60.5, 0.25\nPeriodicity,600", "0\t1\n60,5\t0,25\nPERIODICITY 600"}) {
    const std::shared_ptr<const Profile> profile =
        parse_profile({"p", text, Line{1}, {}}, ProfileKind::kSpeed);
    ASSERT_EQ(profile->steps.size(), 2U) << text;
    EXPECT_EQ(profile->steps[1].time, Seconds(60.5));
    EXPECT_EQ(profile->steps[1].value, 0.25);
    EXPECT_EQ(profile->period, Seconds(600));
  }
  const auto fault = [](const char* text) {
    return refusal([&] { parse_profile({"p", text, Line{1}, {}}, ProfileKind::kSpeed); });
  };
  EXPECT_THAT(fault("PERIODICTY 600\n0 1"),
              AllOf(HasSubstr("p:1: "), HasSubstr("did you mean 'PERIODICITY'?")));
  EXPECT_THAT(fault("1,500 1"), HasSubstr("decimals or thousands"));
  EXPECT_THAT(fault("1,5,0,5"), HasSubstr("must be TIME VALUE"));
}

TEST_F(SavedFile, AScenarioMayUseAnyLetterCaseAndWindowsPaths) {
  folder().write("Smith, J/in/m.json", sample_text("models/small.json"));
  const std::string platform = folder().write("Smith, J/in/p.xml", "<");
  const Scenario scenario = load_scenario(folder().write("Smith, J/s.json", R"({"Format_Version": 1,
      "Platform": "in\\p.xml", "Max-Depth": 2, "MODES": ["Flat", "SUM-ONLY"], "Scheduler": "EASY",
      "workload": "GenSeq:Model=in/m.json,Jobs=7"})"));
  EXPECT_EQ(scenario.platform, platform);
  EXPECT_EQ(scenario.max_depth, 2U);
  EXPECT_THAT(scenario.modes, ElementsAre("flat", "sum-only"));
  EXPECT_EQ(scenario.scheduler, "easy");
  EXPECT_EQ(std::get<LogFacts>(inspect(scenario.workload, 1).facts).totals.jobs, 7U);
}

TEST_F(SavedFile, SlipsInJsonAreNamed) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"({"seed": 1, "Seed": 2})", "'seed' appears twice"},
           {R"({"format_verson": 1})", "did you mean 'format_version'?"},
           {R"({"seed": 1,})", "no comma after the last item"},
           {"// Mine\n{}", "JSON has no comments"},
           {"{“seed”: 1}", "straight double quotes"},
           {R"({"price": 0,25})", "write decimals with a point"},
           {R"({"platform": "C:\grid.xml"})", "write paths with /"},
           {"{\"description\": \"caf\xE9\"}", "save the file as UTF-8"}}) {
    const std::string path = write(text);
    EXPECT_THAT(refusal([&] { read_settings(path); }), AllOf(HasSubstr("f:1: "), HasSubstr(cause)));
  }
}

TEST_F(SavedFile, AModelMayUseAnyLetterCaseAndQuotedDecimalCommas) {
  const std::string model = sample_text("models/small.json");
  const std::string path =
      resaved(write(with_all_replaced(model, "0.75", "\"0,75\"")), "tr a-z A-Z");
  EXPECT_EQ(std::get<WorkloadModel>(inspect(path, 1).facts).classes.at(0).share, 0.75);
  for (const std::string key : {"format_version", "bursts", "scale"}) {
    const std::string misspelt = write(with_all_replaced(model, '"' + key, '"' + key.substr(1)));
    EXPECT_THAT(refusal([&] { inspect(misspelt, 1); }), HasSubstr("did you mean '" + key + "'?"));
  }
}

TEST_F(SavedFile, AStudySuggestsTheNearestName) {
  const auto fault = [&](const std::string& flags) {
    return shell("echelon sweep --workflow random: --platform clusters: --out " +
                 folder().path("o ") + flags)
        .err;
  };
  EXPECT_THAT(fault("--vary sheduler=heft,pull"), HasSubstr("did you mean 'scheduler'?"));
  EXPECT_THAT(fault("--vary delay=1,2 --transfer fixed:{dealy}"),
              HasSubstr("did you mean 'delay'?"));
  EXPECT_THAT(fault("--vary mode=flat,sum-only --baseline mode=falt"),
              HasSubstr("did you mean 'flat'?"));
}

TEST(Spec, SaysWhatACommaOrASemicolonDid) {
  const auto fault = [](const char* spec) { return refusal([&] { inspect(spec, 1); }); };
  EXPECT_THAT(fault("clusters:speed=1,5Gf"), HasSubstr("write decimals as 1.5"));
  EXPECT_THAT(fault("clusters:hosts=4;cores=2"), HasSubstr("put commas between parameters"));
  EXPECT_THAT(refusal([] { SpecValue("", "a price", "0,25").number(0, 1); }),
              HasSubstr("decimals with a point"));
  EXPECT_THAT(refusal([] { SpecValue("", "of", "cluster").is_second_of("hosts", "clusters"); }),
              HasSubstr("did you mean 'clusters'?"));
  EXPECT_EQ(std::get<PlatformFacts>(inspect("clusters:Hosts=4,SPEED=2GF", 1).facts).total_speed,
            Speed(8e9));
  EXPECT_EQ(parse_bandwidth("8Kbps"), Bandwidth(1000));
  EXPECT_EQ(parse_bandwidth("8MBPS"), std::nullopt);
}

}  // namespace
}  // namespace echelon::test
