#include <gmock/gmock.h>

#include "formats/workflow/cost_table.hpp"
#include "formats/workflow/runtime_table.hpp"
#include "generate/workflows.hpp"
#include "io/sheet_times.hpp"
#include "io/spec.hpp"
#include "model/platform_builder.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"
#include "support/outline.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kFourTasks =
    "digraph { a [label=split]; b [label=align]; c [label=align]; d [label=merge] }";

/// The cluster "fast" has p1 (two cores of 2 Gflop/s) and p2 (1 Gflop/s); "slow" has p3 (0.5).
Platform three_named_hosts() {
  PlatformBuilder builder;
  builder.open_zone("fast");
  builder.add_host("p1", Speed(2e9), 2);
  builder.add_host("p2", Speed(1e9), 1);
  builder.close_zone();
  builder.open_zone("slow");
  builder.add_host("p3", Speed(5e8), 1);
  builder.close_zone();
  return std::move(builder).build(std::nullopt);
}

class Tables : public testing::Test {
 protected:
  static std::string sample(const std::string& name) {
    return read_file("tests/samples/tables/" + name);
  }

  /// The times of the second column.
  std::vector<double> times(const std::string& text) {
    warnings_ = {};
    const Sheet sheet({"t", text});
    const SheetTimes reader(sheet, 0, {1, 1}, warnings_);
    std::vector<double> result(sheet.rows());
    for (std::size_t row = 0; row < sheet.rows(); ++row) {
      result[row] = reader.at(row, 1).value();
    }
    return result;
  }

  WorkflowDraft draft(const std::string& workflow) {
    warnings_ = {};
    return spec_name(workflow) ? load_draft(workflow, 1, kGigaflops, warnings_)
                               : read_draft({"w", workflow}, kGigaflops, warnings_);
  }

  std::vector<std::string> with_runtimes(const std::string& table,
                                         const std::string& workflow = kFourTasks) {
    WorkflowDraft timed = draft(workflow);
    apply_runtime_table(Sheet({"t", table}), timed, warnings_);
    return outline(timed);
  }

  Workflow with_costs(const std::string& table, const std::string& workflow = kFourTasks) {
    WorkflowDraft timed = draft(workflow);
    apply_cost_table(Sheet({"t", table}), platform_, kGigaflops, timed, warnings_);
    return finished(std::move(timed));
  }

  /// Task by task, the seconds on each host.
  std::vector<double> costs(const std::string& table, const std::string& workflow = kFourTasks) {
    const Workflow timed = with_costs(table, workflow);
    std::vector<double> result;
    for (const TaskId task : timed.graph.tasks()) {
      for (const HostId host : platform_.hosts.ids()) {
        result.push_back((timed.costs->work(task, host) / platform_.hosts[host].speed).value());
      }
    }
    return result;
  }

  std::string time_fault(const std::string& text) {
    return refusal([&] { times(text); });
  }
  std::string runtime_fault(const std::string& table) {
    return refusal([&] { with_runtimes(table); });
  }
  std::string cost_fault(const std::string& table,
                         const std::string& workflow = "digraph { one; two }") {
    return refusal([&] { with_costs(table, workflow); });
  }
  std::vector<std::string> warnings() const { return warnings_.messages(); }

 private:
  Platform platform_ = three_named_hosts();
  Warnings warnings_;
};

TEST_F(Tables, AnIdHoldsOverANameUnlessTheyDisagree) {
  constexpr const char* kNumbered = "digraph { 1 [label=map]; 2 [label=map]; 3 [label=sort] }";
  EXPECT_THAT(with_runtimes("id,rule,runtime\n1,map,100\n2,map,50\n3,Sorting,7", kNumbered),
              ElementsAre("1(map):100", "2(map):50", "3(sort):7"));
  EXPECT_THAT(with_runtimes("id,rule,runtime\n1,sort,7\n2,map,50", kNumbered),
              ElementsAre("1(map):50", "2(map):50", "3(sort):7"));
}

TEST_F(Tables, UnitsCountWhereverTheyStand) {
  EXPECT_THAT(with_runtimes("rule,runtime,unit\nsplit,2,h\nalign,10,min\nmerge,5,"),
              ElementsAre("a(split):7200", "b(align):600", "c(align):600", "d(merge):5"));
  EXPECT_THAT(refusal([&] { with_runtimes("rule,runtime,unit\nsplit,2,MB"); }),
              HasSubstr("t:2: 'MB' is not a unit of time"));
  EXPECT_THAT(costs("task (min),fast,slow\na,1,2", "digraph { a }"), ElementsAre(60, 60, 120));
  EXPECT_THAT(times("a,1m 3s\nb,1-02:00:00"), ElementsAre(63, 93600));
}

TEST_F(Tables, CellsMayBeQuotedAndRowsKnowTheirLines) {
  const Sheet sheet({"t", "\r\n \"a,\"\"b\"\"\nc\" , 1 ,,\r\n,,\r\n,x\u00A0,2"});
  ASSERT_EQ(sheet.rows(), 2U);
  EXPECT_EQ(sheet.cell(0, 0), "a,\"b\"\nc");
  EXPECT_EQ(sheet.width(0), 2U);
  EXPECT_EQ(sheet.cell(1, 1), "x");
  EXPECT_EQ(sheet.line(1), Line{5});
  EXPECT_EQ(time_fault("a,1\n\"b,2"), "t:2: a quote opens here and never closes");
  EXPECT_THAT(time_fault("a 1\nb 2"), HasSubstr("t:1: no row has two cells"));
}

TEST_F(Tables, AStrayQuoteStaysWithinItsCell) {
  const Sheet sheet({"t", "\"big\" task,1\n5\" disk,2\n\u00A0\"a,b\",3\nc,\"4\"h\n\"d\" \"e\",5"});
  std::vector<std::string> rows;
  rows.reserve(sheet.rows());
  for (std::size_t row = 0; row < sheet.rows(); ++row) {
    rows.push_back(std::string(sheet.cell(row, 0)) + '=' + std::string(sheet.cell(row, 1)));
  }
  EXPECT_THAT(rows, ElementsAre("big task=1", "5\" disk=2", "a,b=3", "c=4h", "d \"e\"=5"));
  EXPECT_EQ(time_fault("a,1\n\"b\nc\",\"2\n"), "t:3: a quote opens here and never closes");
}

TEST_F(Tables, TheSeparatorIsFoundOrDeclared) {
  for (const char* text : {"a,1.5\nb,2", "a;1,5\rb;2", "a\t1,5\nb\t2", "a;b,\"1,5\"\nc;d,2",
                           "a,\t1.5\nb,\t2", "sep=|\na|1.5\nb|2"}) {
    EXPECT_THAT(times(text), ElementsAre(1.5, 2)) << text;
  }
}

TEST_F(Tables, TimesHaveManySpellings) {
  EXPECT_THAT(times("a;1.234,5\nb;1 234\nc;0,125\nd;1,5E+03\ne;2 MIN\nf;1:30:00\ng;1,5h"),
              ElementsAre(1234.5, 1234, 0.125, 1500, 120, 5400, 5400));
  EXPECT_THAT(times("a,\"1,234,567\"\nb,1'000.5"), ElementsAre(1'234'567, 1000.5));
  for (const std::string cell : {"1:30", "12,34,5", "NaN", "1 5", "#N/A"}) {
    EXPECT_THAT(time_fault("a;1\nb;" + cell),
                HasSubstr("t:2: '" + cell + "' in column 2 is not a time"));
  }
}

TEST_F(Tables, ANumberThatReadsTwoWaysFollowsItsNeighboursOrIsRefused) {
  EXPECT_THAT(times("a;1,234\nb;2,5"), ElementsAre(1.234, 2.5));
  EXPECT_THAT(times("a,1.234\nb,2"), ElementsAre(1.234, 2));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_THAT(times("a;1,234\nb;2.5"), ElementsAre(1234, 2.5));
  EXPECT_THAT(times("a;1.234\nb;2,5"), ElementsAre(1234, 2.5));
  EXPECT_THAT(warnings(), ElementsAre(HasSubstr("t:1: 1.234 is read as 1234")));
  EXPECT_EQ(time_fault("a;2\nb;1,234"),
            "t:2: '1,234' is ambiguous; write 1234 if the mark separates thousands, or 1.2340 if "
            "it is a decimal mark");
  EXPECT_THAT(time_fault("a;1.5\nb;2,5\nc;1.234"), HasSubstr("t:3: '1.234' is ambiguous"));
}

TEST_F(Tables, RunTimesAreFoundInEveryLayout) {
  for (const std::string& table :
       std::vector<std::string>{sample("runtimes.csv"), sample("runtimes-semicolons.csv"),
                                "split,1.5\nalign,20\nmerge,4",
                                "Version,2\n\nseconds,name\n1.5,split\n20,align\n4,merge",
                                "Messung\n;Aufgabe;Dauer\n;split;1,5\n;align;20\n;merge;4",
                                "task,time_ms\nsplit,1500\nalign,20000\nmerge,4000"}) {
    EXPECT_THAT(with_runtimes(table),
                ElementsAre("a(split):1.5", "b(align):20", "c(align):20", "d(merge):4"))
        << table;
  }
}

TEST_F(Tables, AnIdComesBeforeANameAndUnusedRowsAreCounted) {
  EXPECT_THAT(with_runtimes("task,time\nalign,20\nc,30\nmerg,4\nsort,5"),
              ElementsAre("a(split):?", "b(align):20", "c(align):30", "d(merge):?"));
  EXPECT_THAT(warnings(),
              ElementsAre(AllOf(HasSubstr("t:4: a row is not used"),
                                HasSubstr("did you mean 'merge'"), HasSubstr("(2 times)"))));
  EXPECT_THAT(with_runtimes("map,7\nx,1", "digraph { map_1 [size=9]; map_ID0002; x; X; x_1 }"),
              ElementsAre("X:?", "map_1:7", "map_ID0002:7", "x:1", "x_1:?"));
}

TEST_F(Tables, RunTimeFaultsNameLineAndCause) {
  EXPECT_EQ(runtime_fault("split,1\nSplit,2"),
            "t:2: the task 'Split' already has a row, on line 1");
  EXPECT_EQ(runtime_fault("task,time\nsplit,-1"), "t:2: the time '-1' in column 2 is negative");
  for (const std::string cell : {"1O", "NaN", ""}) {
    for (const char* above : {"Title", "task,time", "Aufgabe,Dauer"}) {
      EXPECT_THAT(runtime_fault(above + ("\nsplit," + cell) + "\nalign,2"),
                  HasSubstr("t:2: '" + cell + "' in column 2 is not a time"));
    }
  }
  EXPECT_THAT(runtime_fault("task,time\nsplit,1,5"), HasSubstr("t:2: '5' stands beyond"));
  EXPECT_THAT(runtime_fault(sample("costs.csv")), HasSubstr("t:1: of more than two columns"));
}

// Split is 28 Gflop on each core of p1, 16 on p2 and 4.5 on p3: 76.5 over four slots.
TEST_F(Tables, CostsBecomeWorkAndTheirMeanOverTheSlots) {
  EXPECT_THAT(costs(sample("costs.csv")),
              ElementsAre(14, 16, 9, 13, 19.5, 18, 13, 19.5, 18, 11, 13, 1900));
  EXPECT_THAT(warnings(), IsEmpty());
  EXPECT_EQ(with_costs(sample("costs.csv")).runtimes[TaskId{}], Seconds(19.125));
}

TEST_F(Tables, ACostColumnMayNameACluster) {
  EXPECT_THAT(costs(sample("costs-tabs.tsv")),
              ElementsAre(15, 15, 9, 16.25, 16.25, 18, 16.25, 16.25, 18, 12, 12, 1900));
  EXPECT_THAT(warnings(), ElementsAre("t:1: a row above the table is taken as its title"));
  for (const char* table :
       {",p2,slow,fast\nx,2,3,1", "p1,p2,p3\nx,1,2,3", "Costs, 2024\nid,p1,,p2,p3\nx,1,,2,3"}) {
    EXPECT_THAT(costs(table, "digraph { x }"), ElementsAre(1, 2, 3)) << table;
  }
}

TEST_F(Tables, CostFaultsNameLineAndCause) {
  const std::string head = "task,fast,slow\none,1,2\n";
  EXPECT_EQ(cost_fault(head), "t:2: the table ends without a row for the task 'two'");
  EXPECT_THAT(cost_fault(head + "twoo,1,2"),
              HasSubstr("t:3: unknown task 'twoo'; did you mean 'two'?"));
  EXPECT_EQ(cost_fault(head + "one,1,2"), "t:3: the task 'one' already has a row, on line 2");
  EXPECT_EQ(cost_fault(head + "two,1"), "t:3: the row has no time for 'slow'");
  EXPECT_EQ(cost_fault(head + "two,1,-2"), "t:3: the time '-2' in column 3 is negative");
  EXPECT_THAT(cost_fault(head + "two,1,2,3"), HasSubstr("t:3: '3' stands beyond"));
  EXPECT_THAT(cost_fault("task,fast,slw\none,1,2"),
              HasSubstr("t:1: unknown host 'slw'; did you mean 'slow'?"));
  EXPECT_THAT(cost_fault("task,p1\none,1"),
              HasSubstr("t:1: no column is given for the host 'p2' and 1 more"));
  EXPECT_EQ(cost_fault("task,p1,P1\none,1,2"), "t:1: 'P1' heads both column 2 and column 3");
  EXPECT_THAT(cost_fault("task,fast,slow\none,?,?\ntwo,1,2"), HasSubstr("t:2: '?' in column 2"));
  EXPECT_THAT(cost_fault("fast,slow,task\n1,2,one"), HasSubstr("t:1: the first column must hold"));
  EXPECT_THAT(cost_fault("host,one,two\np1,1,2"), HasSubstr("'one' is a task"));
  EXPECT_THAT(cost_fault(head, "digraph { one [cores=2] }"), HasSubstr("task 'one' takes 2 cores"));
  EXPECT_THAT(cost_fault(head, "mapreduce:maps=2,reduces=1"), HasSubstr("MapReduce"));
}

TEST_F(Tables, TheFlagsReachTheSimulation) {
  const Folder folder;
  Scenario scenario = make_scenario("clusters:count=1,hosts=1,speed=4Gf",
                                    folder.write("w.dot", "digraph { a -> b }"), "fixed:0");
  scenario.costs = folder.write("costs.csv", "task,c0\na,3\nb,5");
  EXPECT_EQ(trace_of(scenario).at("1/b").end, 3 + 5);

  scenario.runtimes = folder.write("runtimes.csv", "a,8");
  scenario.default_runtime = "4";
  EXPECT_THAT(refusal([&] { trace_of(scenario); }),
              HasSubstr("--costs gives every task its times"));
  scenario.costs = "";
  EXPECT_EQ(trace_of(scenario).at("1/b").end, (8 + 4) / 4);

  EXPECT_THAT(
      shell("echelon run --platform clusters: --workload genseq:jobs=5 --default-runtime 1").err,
      HasSubstr("no --workflow is given"));
  EXPECT_THAT(shell("echelon run --platform clusters:count=1,hosts=10001 --workflow "
                    "random:tasks=10000 --costs " +
                    folder.path("costs.csv"))
                  .err,
              HasSubstr("10000 tasks on 10001 hosts make more than the limit"));
}

}  // namespace
}  // namespace echelon::test
