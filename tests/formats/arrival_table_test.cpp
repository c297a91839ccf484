#include "formats/arrivals/arrival_table.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Each row as "seconds workflow jobs".
std::vector<std::string> arrival_rows(const std::string& text, Warnings& warnings) {
  const ArrivalTable table = read_arrival_table({"t.csv", text}, warnings);
  std::vector<std::string> rows;
  rows.reserve(table.rows.size());
  for (const ArrivalTable::Row& row : table.rows) {
    rows.push_back(fmt::format("{} {} {}", row.time.value(),
                               row.workflow ? table.workflows[*row.workflow].text : "-", row.jobs));
  }
  return rows;
}

std::vector<std::string> arrival_rows(const std::string& text) {
  Warnings warnings;
  std::vector<std::string> rows = arrival_rows(text, warnings);
  EXPECT_THAT(warnings.messages(), IsEmpty()) << text;
  return rows;
}

std::string arrival_refusal(const std::string& text) {
  return refusal([&] { arrival_rows(text); });
}

TEST(ArrivalTables, ReadTheSameHoweverTheyAreSaved) {
  for (const std::string text :
       {"time,workflow\n0,a\n5400,b\n", "0,a\n1.5h,b", "Workflow\tArrival (min)\nb\t90\na\t0\n",
        "sep=;\nsubmit;pipeline\n0;a\n1,5h;b\n", ",time,workflow\n\n,0:00:00, a \n,1:30:00,\"b\"\n",
        "time,workflow\n2024-02-29 23:00,a\n2024-03-01T00:30:00,b\n",
        "date;time;workflow\n29.2.2024;23:00;a\n1.3.2024;00:30;b\n",
        "when,dag\n2/29/2024 11:00 PM,a\n3/1/2024 12:30 AM,b\n",
        "2024-03-31T01:00:00+01:00,a\n2024-03-31T03:30:00+02:00,b\n",
        "2024-03-01T00:00:00Z,a\n2024-02-29T22:00:00-03:30,b\n"}) {
    EXPECT_THAT(arrival_rows(text), ElementsAre("0 a 1", "5400 b 1")) << text;
  }
}

TEST(ArrivalTables, KeepDurationsFromZeroAndTheFilesOrderAmongEqualTimes) {
  EXPECT_THAT(arrival_rows("time,workflow,samples\n9,b,96\n5,c,1\n7,d,0\n9,a,2\n"),
              ElementsAre("5 c 1", "9 b 96", "9 a 2"));
  EXPECT_THAT(arrival_rows("10\n2m\n"), ElementsAre("10 - 1", "120 - 1"));
  EXPECT_THAT(arrival_rows("day,jobs\n1,4\n"), ElementsAre("86400 - 4"));
}

TEST(ArrivalTables, SayWhatTheyLeaveOutOrAssume) {
  Warnings warnings;
  EXPECT_THAT(arrival_rows("Runs\ntime,owner,workflow\n1700000060,x,a\n1700000000,y,b\n", warnings),
              ElementsAre("0 b 1", "60 a 1"));
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("t.csv:1: a row above the table"),
                                               HasSubstr("t.csv:2: the column 'owner' is not used"),
                                               HasSubstr("Unix times")));
  arrival_rows("time,workflow\n45352.25,a\n45355.5,a\n", warnings);
  EXPECT_THAT(warnings.messages().back(), HasSubstr("look like a spreadsheet's counts of days"));
}

TEST(ArrivalTables, AreRefusedWithLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "t.csv: the table has no arrival"},
           {"time,workflow\n", "t.csv:1: the table has no arrival"},
           {"time,workflow\n0,a\nsoon,b\n", "t.csv:3: 'soon' in column 1 is not a time"},
           {"soon,a\n5,b\n", "t.csv:1: 'soon' is neither a time nor a known heading"},
           {"time,workflow\n-1,a\n", "t.csv:2: the time '-1' in column 1 is negative"},
           {"time,workflow\n1e13,a\n", "t.csv:2: the time '1e13' is above the limit"},
           {"time,workflow\n0,a\n1,\n", "t.csv:3: the row names no workflow"},
           {"time,workflow\n0,a\n,b\n", "t.csv:3: the row has no time"},
           {"time,workflow\n0,montage:tasks=20,bytes=1\n", "t.csv:2: 'bytes=1' stands beyond"},
           {"time,workflow\n01/03/2024,a\n", "write 2024-03-01 or 2024-01-03"},
           {"time,workflow\n13/03/2024,a\n03/14/2024,a\n", "t.csv:3: '03/14/2024' is not a date"},
           {"time,workflow\n2024-03-01,a\n5,a\n", "t.csv:3: '5' is not a date"},
           {"date,workflow\n45352,a\n", "give the column a date format"},
           {"2024-03-01T08:00Z\n2024-03-01T09:00\n", "t.csv:2: some dates have a time zone"},
           {"time,jobs\n0,2.5\n", "t.csv:2: '2.5' in column 2 is not a number of jobs"},
           {"time;jobs\n0;1.000\n", "t.csv:2: '1.000' in column 2 is not a number of jobs"},
           {"time,jobs\n0,1e9\n1,1\n", "t.csv:3: the table has more than the limit of 1000000000"},
           {"time,jobs\n0,0\n", "every row has zero jobs"}}) {
    EXPECT_THAT(arrival_refusal(text), HasSubstr(message)) << text;
  }
  std::string many;
  for (int row = 0; row <= 10'000; ++row) {
    many += fmt::format("0,w{}\n", row);
  }
  EXPECT_THAT(arrival_refusal(many), HasSubstr("t.csv:10001: the table names more than the limit"));
}

}  // namespace
}  // namespace echelon::test
