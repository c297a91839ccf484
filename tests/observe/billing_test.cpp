#include "observe/billing.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <simgrid/plugins/energy.h>
#include <simgrid/s4u/Actor.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Host.hpp>
#include <xbt/log.h>

#include "io/isolation.hpp"
#include "network/simgrid/versions.hpp"
#include "support/cases.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

constexpr double kJoulesInKwh = 3.6e6;
constexpr const char* kOneHourTask = "random:tasks=1,min_cost=1h,max_cost=1h";

RunResult billed(const std::string& platform, const std::string& price, const std::string& watts) {
  Scenario scenario = make_scenario(platform, kOneHourTask, "fixed:0");
  scenario.price = price;
  scenario.watts = watts;
  return run(scenario);
}

std::string hosts_xml(const std::string& hosts) {
  return platform_xml(R"(<zone id="z" routing="Full">)" + hosts + "</zone>");
}

/// What SimGrid's plugin meters while plain actors compute as the trace says.
double joules_by_simgrid(const std::string& platform, const std::map<std::string, Row>& trace) {
  namespace s4u = simgrid::s4u;
  return std::stod(run_isolated([&] {
    xbt_log_control_set("root.threshold:error");
    static const s4u::Engine engine("meter");
    sg_host_energy_plugin_init();
    engine.load_platform(platform);
    for (const auto& [task, row] : trace) {
      any_simgrid::add_actor(task, *engine.host_by_name(row.host), [attempt = row] {
        s4u::this_actor::sleep_until(attempt.start);
        s4u::this_actor::execute((attempt.end - attempt.start) *
                                 s4u::this_actor::get_host()->get_speed());
      });
    }
    engine.run();
    double joules = 0;
    for (const s4u::Host* host : engine.get_all_hosts()) {
      joules += sg_host_get_consumed_energy(host);
    }
    return fmt::format("{}", joules);
  }));
}

TEST(Billing, EnergyIsThatOfSimGridsPlugin) {
  const Folder folder;
  const std::string platform = folder.write("p.xml", hosts_xml(R"(
    <host id="four" speed="1Gf" core="4"><prop id="wattage_per_state" value="100:130:220"/></host>
    <host id="two" speed="2Gf" core="2"><prop id="wattage_per_state" value="60:150"/></host>
    <host id="one" speed="1.5Gf"><prop id="wattage_per_state" value="10:25:40"/></host>
    <host id="eased" speed="3Gf,1.2Gf" core="3" pstate="1">
      <prop id="wattage_per_state" value="95:120:200, 93:115:170"/></host>
    <host id="unused" speed="1kf"><prop id="wattage_per_state" value="7:9"/></host>)"));
  for (const char* workflow : {"montage:tasks=60", "random:tasks=80,width=7"}) {
    for (const char* mode : {"flat", "hierarchical"}) {
      Scenario scenario = make_scenario(platform, workflow, "fixed:300");
      scenario.mode = mode;
      const double joules = joules_by_simgrid(platform, trace_of(scenario));
      EXPECT_NEAR(run(scenario).metrics.energy_kwh.value() * kJoulesInKwh, joules, 1e-9 * joules);
    }
  }
}

TEST(Billing, NothingIsReportedWithoutPricesOrWatts) {
  for (const char* platform : {"clusters:hosts=2", "platforms/campus.xml"}) {
    const Metrics metrics = billed(platform, "", "").metrics;
    EXPECT_FALSE(metrics.cost || metrics.energy_kwh);
  }
}

// One hour, with one host of the first cluster at work.
TEST(Billing, ClustersTakeTheListsInTurn) {
  const Metrics metrics = billed("clusters:count=3,hosts=2/5", "0.1/3", "100:200/10:20").metrics;
  EXPECT_DOUBLE_EQ(*metrics.cost, (4 * 0.1) + (5 * 3));
  EXPECT_DOUBLE_EQ(*metrics.energy_kwh, (200 + (3 * 100) + (5 * 10)) / 1000.0);
}

TEST(Billing, AClusterWithoutHostsKeepsItsPlaceInTheLists) {
  for (const char* transfer : {"routes", "contention"}) {
    Scenario scenario = make_scenario("clusters:count=2x2,hosts=0/0/0/3,speed=1Gf/1Gf/1Gf/2Gf",
                                      kOneHourTask, transfer);
    scenario.price = "1/10/100/1000";
    EXPECT_DOUBLE_EQ(*run(scenario).metrics.cost, 3 * 1000 * 0.5);
  }
  EXPECT_THAT(refusal([] { billed("clusters:hosts=0/0", "", ""); }), HasSubstr("for some cluster"));
}

TEST(ClustersWithoutHosts, LeaveTheRoutesOfTheOthersAsSimGridHasThem) {
  const std::string spec = "clusters:count=3x2,hosts=0/2/0/0/1/3,uplink_latency=40s";
  const Folder folder;
  const std::string file = folder.write("p.xml", ClusterSpec(spec).xml());
  for (const std::string& mode : all_modes()) {
    Scenario scenario = make_scenario(spec, "montage:tasks=50", "routes");
    scenario.mode = mode;
    RunOptions options;
    options.validate = true;
    const double makespan = run(scenario, options).metrics.makespan;
    scenario.platform = file;
    EXPECT_NEAR(run(scenario).metrics.makespan, makespan, 1e-6) << mode;
  }
}

TEST(Billing, PropertiesComeBeforeFlags) {
  const Folder folder;
  const std::string platform = folder.write("p.xml", platform_xml(R"(<zone id="w" routing="Full">
    <zone id="z" routing="Full">
      <host id="boss" speed="1Gf"><prop id="role" value="master"/><prop id="price" value="99"/></host>
      <host id="plain" speed="1Gf"/>
      <host id="many" speed="4Mf"><prop id="slaves" value="4"/><prop id="price" value="8"/>
        <prop id="wattage_per_state" value="400:800"/></host></zone>
    <cluster id="c" prefix="c" suffix="" radical="0-9" speed="1Mf" bw="1GBps" lat="0s">
      <prop id="price" value="2"/><prop id="wattage_per_state" value="50:90"/></cluster></zone>)"));
  const RunResult bare = billed(platform, "", "");
  EXPECT_DOUBLE_EQ(*bare.metrics.cost, 8 + (10 * 2));
  EXPECT_THAT(bare.warnings,
              Contains(HasSubstr("the property price is missing on 1 of 15 slaves")));
  const RunResult filled = billed(platform, "0.5", "10:30");
  EXPECT_DOUBLE_EQ(*filled.metrics.cost, 8 + (10 * 2) + 0.5);
  EXPECT_DOUBLE_EQ(*filled.metrics.energy_kwh, (400 + (10 * 50) + 30) / 1000.0);
  EXPECT_THAT(filled.warnings, testing::IsEmpty());
}

TEST(Billing, BadRatesAreRefused) {
  const Folder folder;
  const std::string platform = folder.write("p.xml", hosts_xml(R"(
    <host id="h" speed="2Gf,1Gf" pstate="1"><prop id="wattage_per_state" value="1:2"/></host>)"));
  EXPECT_THAT(refusal([&] { billed(platform, "", ""); }),
              HasSubstr("wattage_per_state of the host 'h': it has no entry for pstate 1"));
  EXPECT_THAT(refusal([] { billed("clusters:hosts=1", "-1", ""); }), HasSubstr("a price must be"));
  EXPECT_THAT(refusal([] { billed("clusters:hosts=1", "", "95"); }), HasSubstr("IDLE:BUSY"));
  EXPECT_THAT(refusal([] { billed("clusters:hosts=1", "1/2", ""); }), HasSubstr("only 1 cluster"));
}

class BillingOfAttempts : public testing::Test {
 protected:
  void attempt(double start, double end, SlotRanges slots, Outcome outcome) {
    Attempt ended;
    ended.start = Seconds(start);
    ended.end = Seconds(end);
    ended.outcome = outcome;
    ended.slots = std::move(slots);
    billing.attempt_ended(job, ended);
  }

  double joules(double makespan) const {
    Metrics metrics;
    metrics.makespan = makespan;
    billing.complete(metrics);
    return *metrics.energy_kwh * kJoulesInKwh;
  }

  // Two hosts of four cores: 100 W idle, 20 W more once awake, and 10 W for each core.
  Platform platform = ClusterSpec("clusters:hosts=2,cores=4").platform({});
  Billing billing{platform, {{}, {{100, 120, 160}, {100, 120, 160}}}};
  Job job;
};

TEST_F(BillingOfAttempts, CountsWideKilledAndOverlappingOnes) {
  billing.job_arrived(job);
  attempt(1, 2, {{SlotId{0}, 1}}, Outcome::kFailed);
  attempt(4, 6, {{SlotId{0}, 1}}, Outcome::kDone);
  attempt(5, 8, {{SlotId{2}, 3}, {SlotId{7}, 1}}, Outcome::kKilled);
  attempt(0, 9, {{SlotId{1}, 1}}, Outcome::kDone);
  EXPECT_NEAR(joules(10), (2 * 100 * 10) + (20 * (9 + 3)) + (10 * (1 + 2 + (4 * 3) + 9)), 1e-9);
}

TEST_F(BillingOfAttempts, ForgetsWhatNoJobAtHandCanOverlap) {
  for (int number = 0; number < 1000; ++number) {
    job.arrival = Seconds(2 * number);
    billing.job_arrived(job);
    attempt(2 * number, (2 * number) + 1, {{SlotId{0}, 1}}, Outcome::kDone);
    billing.job_ended(job);
  }
  EXPECT_LE(billing.spells_held(), 2U);
  EXPECT_NEAR(joules(2000), (2 * 100 * 2000) + (30 * 1000), 1e-6);
}

}  // namespace
}  // namespace echelon::test
