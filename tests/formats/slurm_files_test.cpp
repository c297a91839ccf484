#include <fmt/format.h>

#include "config/site_setup.hpp"
#include "formats/log/swf_request.hpp"
#include "formats/slurm/values.hpp"
#include "study/inspect/log_tools.hpp"
#include "support/slurm_case.hpp"

namespace echelon::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class SlurmFiles : public SlurmCase {
 protected:
  SlurmSite load(const std::string& platform) {
    scenario.platform = folder.write("cluster", platform);
    warnings = {};
    return SiteSetup(scenario, warnings).finish(nullptr, false);
  }

  /// Each as "name cores megabytes GPUs features partitions".
  std::vector<std::string> nodes(const std::string& platform) {
    const SlurmSite loaded = load(platform);
    std::vector<std::string> all;
    for (const HostId host : loaded.nodes.ids()) {
      const slurm::Node& node = loaded.nodes[host];
      std::string& text = all.emplace_back(fmt::format(
          "{} {} {} {} {}", node.name, node.capacity.cores, node.capacity.memory / slurm::kMegabyte,
          node.capacity.gpus, fmt::join(node.features, "+")));
      for (const slurm::PartitionId id : loaded.partitions.ids()) {
        if (loaded.partitions[id].nodes.contains(host)) {
          text += ' ' + loaded.partitions[id].name + (id == loaded.default_partition ? "*" : "");
        }
      }
    }
    return all;
  }

  std::string fault(const std::string& platform) {
    return refusal([&] { load(platform); });
  }

  /// Each as "id submit wait runtime cores request".
  std::vector<std::string> jobs_in(const std::string& path) {
    const Log log(InputFile(path), {}, warnings);
    std::vector<std::string> all;
    const std::unique_ptr<RecordSource> records = log.open();
    while (const std::optional<LogRecord> job = records->next()) {
      all.push_back(fmt::format("{} {} {} {} {}", (job->submit - log.first_submit()).value(),
                                job->wait, job->runtime.value(), job->cores,
                                request_line(job->request ? *job->request : JobRequest(),
                                             [](const JobRequest& own) { return own.nodes; })));
    }
    return all;
  }

  /// They must survive `convert`.
  std::vector<std::string> jobs(const std::string& text) {
    const std::string path = folder.write("log", text);
    convert_log(path, {}, folder.path("log.swf"));
    std::vector<std::string> converted = jobs_in(folder.path("log.swf"));
    warnings = {};
    EXPECT_EQ(jobs_in(path), converted);
    return converted;
  }

  Scenario scenario;
  Warnings warnings;
};

TEST(SlurmValues, HostListsExpand) {
  EXPECT_THAT(slurm::expand_host_list("a[08-10,3]x,b,r[1-2]n[0-1]"),
              ElementsAre("a08x", "a09x", "a10x", "a3x", "b", "r1n0", "r1n1", "r2n0", "r2n1"));
  for (const char* list : {"a[1-", "a[3-1]", "a[]", "a]", "a[1-2-3]", "a[1e2]"}) {
    EXPECT_THAT(refusal([&] { slurm::expand_host_list(list); }), HasSubstr("not a list of nodes"))
        << list;
  }
  EXPECT_THAT(refusal([] { slurm::expand_host_list("a[1-1000]b[1-1000]"); }),
              HasSubstr("limit is 100000"));
}

TEST(SlurmValues, PeriodsHaveSixForms) {
  for (const auto& [text, seconds] : std::map<std::string, double>{{"30", 1800},
                                                                   {"2:05", 125},
                                                                   {"1:02:03", 3723},
                                                                   {"7-0", 604'800},
                                                                   {"1-2:03", 93'780},
                                                                   {"1-0:0:1", 86'401}}) {
    EXPECT_EQ(slurm::parse_period(text), Seconds(seconds)) << text;
  }
  EXPECT_EQ(slurm::parse_period("Infinite"), kNever);
  EXPECT_FALSE(slurm::parse_period("1h"));
}

TEST_F(SlurmFiles, AllThreeDescriptionsGiveTheSameNodes) {
  const auto expected =
      ElementsAre("c1 8 4000 0 old main*", "c2 8 4000 0 old main*", "g 16 9000 4 new+ib main* gpu");
  folder.write("site-nodes.conf",
               "nodename=g Procs=18 corespeccount=2 REALMEMORY = 10000 MemSpecLimit=1000 \\\n"
               "  Gres=gpu:a100:4 Feature=\"new,ib\" # the new one\n");
  EXPECT_THAT(
      nodes("ClusterName=Site\nSelectType=select/cons_res\nPartitionName=DEFAULT MaxTime=1-0\n"
            "PartitionName=main Nodes=c[1-2],g Default=yes\nNodeName=login CPUs=4\n"
            "NodeName=DEFAULT Sockets=2 CoresPerSocket=2 RealMemory=4000\n"
            "NodeName=c[1-2] ThreadsPerCore=2 Features=old\nNodeName=later State=FUTURE\n"
            "Include /etc/slurm/%c-nodes.conf\nNodeSet=fast Feature=ib\nPartitionName=gpu "
            "Nodes=fast,later\n"),
      expected);
  EXPECT_THAT(warnings.messages(), IsEmpty());
  EXPECT_THAT(
      nodes("NODELIST|PARTITION|CPUS|MEMORY|GRES|AVAIL_FEATURES\nc[1-2]|main*|8|4000|(null)|old\n"
            "g|main*|16|9000|gpu:a100:4(S:0,1)|new,ib\ng|gpu|16|9000|gpu:a100:4(S:0,1)|new,ib\n"),
      expected);
  EXPECT_THAT(
      nodes(
          "Mon Jan  1 10:00:00 2024\nNODELIST  PARTITION CPUS MEMORY GRES   AVAIL_FEATURES REASON\n"
          "c[1-2]    main*     8    4000   (null) old  none\ng main* 16 9000 gpu:4 new,ib none\n"
          "g gpu 16 9000 gpu:4 new,ib a bad fan\n"),
      expected);
  const std::string paragraph =
      " Arch=x86_64\n   CPUAlloc=0 CPUTot=8\n   AvailableFeatures=old\n   Gres=(null)\n"
      "   OS=Linux 6.1 #1 SMP\n   RealMemory=4000 AllocMem=0\n   Partitions=main \n   "
      "AllocTRES=\n\n";
  EXPECT_THAT(nodes("NodeName=c1" + paragraph + "NodeName=c2" + paragraph +
                    "NodeName=g CPUEfctv=16 CPUTot=18 AvailableFeatures=new,ib Gres=gpu:4 "
                    "RealMemory=9000 Partitions=main,gpu\n"),
              expected);
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("Slurm's defaults hold")));
}

TEST_F(SlurmFiles, OneWarningNamesWhatIsNotSimulated) {
  scenario.qos = folder.write("qos.txt", "Name|GrpTRESMins|MaxSubmitPU\nnormal|cpu=100|5\n");
  load(
      "SelectType=select/cons_tres\nSlurmdPort=6818\nTopologyPlugin=topology/"
      "tree\nLicenses=matlab:2\n"
      "PriorityUsageResetPeriod=NONE\nPriorityWeightFairshar=1\nSchedulerParameters=bf_continue,"
      "pack_serial_at_end\n"
      "AccountingStorageEnforce=safe\nNodeName=n Gres=fpga:1\nPartitionName=p Nodes=n "
      "OverSubscribe=FORCE:4 AllowGroups=x\n");
  EXPECT_THAT(
      warnings.messages(),
      Contains(
          "these settings affect scheduling, and are not simulated: Gres=fpga, GrpTRESMins, "
          "Licenses, "
          "OverSubscribe=FORCE:4, PriorityWeightFairshar, TopologyPlugin, pack_serial_at_end"));
}

TEST_F(SlurmFiles, FaultsComeWithFileLineAndCause) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"NodeName=n CPUs=many", "cluster:2: CPUs must be a whole number"},
           {"NodeName=n[1-2]\nNodeName=n2", "cluster:3: the node 'n2' is defined twice"},
           {"NodeName=node1\nPartitionName=p Nodes=node2",
            "cluster:3: there is no node 'node2'; did you mean 'node1'?"},
           {"NodeName=n\nPartitionName=p Nodes=n MaxTime=2h", "cluster:3: MaxTime must be minutes"},
           {"NodeName=n\nSchedulerParameters=bf_interval=0", "cluster:3: bf_interval must be"},
           {"NodeName=n\nPriorityType=priority/magic",
            "cluster:3: PriorityType must be one of multifactor, basic"},
           {"NodeName=n CPUs 4", "cluster:2: 'CPUs' is not of the form Key=Value"},
           {"Include absent.conf", "cluster:2: the included file 'absent.conf' is missing"},
           {"Include cluster", "does one include itself?"},
           {"", "cluster: the cluster has no node"}}) {
    EXPECT_THAT(fault("ClusterName=c\n" + text), HasSubstr(message));
  }
  EXPECT_THAT(fault("NODELIST NODES PARTITION STATE\nn1 1 main* idle\n"),
              HasSubstr("cluster:1: the output of sinfo needs the column CPUS"));
  EXPECT_THAT(fault("NODELIST|CPUS\nn[1-2]|8+\n"),
              HasSubstr("cluster:2: CPUS must be the same for all nodes"));
  EXPECT_THAT(fault("NODELIST;CPUS;MEMORY\nn;8;64.000\n"),
              HasSubstr("cluster:2: MEMORY must be written without a point"));
  scenario.reservations = folder.write("table", "Start,End,Nodes\n45352.5,45353,n\n");
  EXPECT_THAT(fault("NodeName=n"),
              HasSubstr("table:2: Start must be a date, or a time with its unit"));
  scenario.reservations = "";
  scenario.associations = folder.write("assoc", "Account|User|GrpTRES\nlab||cpu=lots\n");
  EXPECT_THAT(fault("NodeName=n"), HasSubstr("assoc:2: GrpTRES must be a list"));
  scenario.associations = folder.write("assoc", "Account|ParentName\na|b\nb|a\n");
  EXPECT_THAT(fault("NodeName=n"), HasSubstr("its own ancestor"));
  scenario.associations = folder.write("assoc", "   Cluster    Account\n---------- ----------\n");
  EXPECT_THAT(fault("NodeName=n"), HasSubstr("without -P"));
}

TEST_F(SlurmFiles, TheTreeOfAccountsComesFromIndentsOrFromParentNames) {
  const auto parent_of_lab = [&](const std::string& table) {
    scenario.associations = folder.write("assoc", table);
    const SlurmSite loaded = load("ClusterName=ours\nNodeName=n");
    return loaded
        .associations[std::ranges::find(loaded.associations, "lab", &slurm::Association::account)
                          ->parent]
        .account;
  };
  EXPECT_EQ(parent_of_lab("Cluster|Account|User\nother|lab|\nours|root|\nours| science|\nours|  "
                          "lab|\nours|   lab|ann\n"),
            "science");
  EXPECT_EQ(
      parent_of_lab(
          "Our accounts\n\naccount;user;Par Name\nLab;;science\nlab;ann;\n;;\nscience;;root\n"),
      "science");
  EXPECT_EQ(parent_of_lab("Account|User\nroot|\nscience|\nlab|\nlab|ann\n"), "root");
  EXPECT_THAT(warnings.messages(),
              Contains(HasSubstr("does not say which accounts lie within others")));
}

TEST_F(SlurmFiles, SacctGivesWhatAJobAskedFor) {
  const std::string rest = "|2024-03-01T00:00:00|00:01:00|8|";
  EXPECT_THAT(
      jobs("JobID|Submit|Elapsed|AllocCPUS|NNodes|ReqMem|ReqTRES|AllocTRES|Constraints|User|"
           "Account|Partition|QOS\n"
           "1" +
           rest +
           "2|4000Mn||||ann|my lab|batch|high\n"
           "2" +
           rest +
           "1|1Gc|||a|b|bo|||\n"
           "3" +
           rest +
           "1|0n|||||||\n"
           "4" +
           rest + "2|1G|cpu=8,mem=1G,node=1,gres/gpu:A100=2|cpu=8,mem=2G,node=2,gres/gpu=4|||||\n"),
      ElementsAre("0 -1 60 8 user=ann account=my%20lab partition=batch qos=high nodes=2 "
                  "memory_per_node=4194304000",
                  "0 -1 60 8 user=bo constraints=a|b nodes=1 memory_per_core=1073741824",
                  "0 -1 60 8 nodes=1 memory_per_node=all",
                  "0 -1 60 8 gpu_type=a100 nodes=2 gpus=4 memory_per_node=1073741824 spread=any"));
  EXPECT_THAT(refusal([&] { jobs("JobID|Submit|Elapsed|AllocCPUS|ReqMem\n1" + rest + "lots\n"); }),
              HasSubstr("log:2: the reqmem 'lots' is not as sacct writes it"));
}

TEST_F(SlurmFiles, AJobWaitsFromEligibleAndRunsWhileNotSuspended) {
  EXPECT_THAT(jobs("JobID|Submit|Eligible|Start|End|Suspended|NCPUS\n"
                   "1|1700000000|1700000500|1700000510|1700001000|00:05:00|1\n"
                   "2|1700000000|Unknown|1700000020|1700000030|00:00:00|1\n"),
              ElementsAre("0 20 10 1 ", "500 10 190 1 "));
  EXPECT_THAT(refusal([&] { jobs("JobID|Submit|ReqCPUS|CPUTimeRAW\n1|1700000000|1|3200\n"); }),
              HasSubstr("the cores that a job got"));
}

TEST_F(SlurmFiles, PreemptedRunsAndComponentsMakeOneJob) {
  EXPECT_THAT(
      jobs(
          "JobID|Submit|Start|ElapsedRaw|NCPUS|NNodes|State\n"
          "1|1700000000|1700000005|20|1|1|PREEMPTED\n2|1700000010|1700000010|30|1|1|NODE_FAIL\n"
          "3+0|1700000020|1700000050|10|1|1|COMPLETED\n3+1|1700000020|1700000050|15|4|2|COMPLETED\n"
          "2|1700000040|1700000041|70|1|1|COMPLETED\n1|1700000146|1700000150|90|1|1|COMPLETED\n"),
      ElementsAre("0 5 90 1 nodes=1", "10 0 30 1 nodes=1", "20 30 15 5 component=1x1 component=4x2",
                  "40 1 70 1 nodes=1"));
  EXPECT_THAT(warnings.messages(), ElementsAre(HasSubstr("1 preempted run is skipped"),
                                               HasSubstr("1 heterogeneous job")));
}

TEST_F(SlurmFiles, SwfAndGridEngineGiveOwnersAndMemoryToo) {
  EXPECT_THAT(jobs("1 0 3 60 4 -1 -1 4 100 2048 1 7 2 -1 5 -1 -1 -1\n2 0 3 60 4 -1 -1 4 100 -1 1 7 "
                   "2 -1 5 1 -1 -1\n"),
              ElementsAre("0 3 60 4 user=7 account=2 partition=5 memory_per_core=2097152",
                          "0 3 60 4 user=7 account=2 partition=1 qos=5"));
  EXPECT_THAT(
      read_file(folder.path("log.swf")),
      AllOf(HasSubstr(" 100 2048 -1 7 2 -1 5 -1 -1 -1\n"), testing::Not(HasSubstr("Request"))));
  const std::string usage = "0:0:60:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:0:";
  EXPECT_THAT(jobs("long.q:h:staff:ann:a:b:1:sge:0:1700000000:1700000003:1700000063:" + usage +
                   "NONE:d:smp:4:0:0:0:0:-l h_rt=100,mem_free=2G,gpu=1 -pe smp 4:0:NONE:0:0:0\n"
                   "all.q:h:staff:bo:c:2:sge:0:1700000000:1700000003:1700000063:" +
                   usage + "lab:d:mpi:8:0:0:0:0:-l h_vmem=500m:0:NONE:0:0:0\n"),
              ElementsAre("0 3 60 4 user=ann account=staff partition=long.q environment=smp "
                          "nodes=1 gpus=1 memory_per_core=2147483648",
                          "0 3 60 8 user=bo account=lab partition=all.q environment=mpi "
                          "memory_per_core=500000000"));
}

TEST_F(SlurmFiles, SuchAPlatformMakesSlurmAndFlatTheDefaultsEvenFromAPipe) {
  const Scenario own = site("NodeName=n CPUs=2", {{}}, "");
  const std::string flags =
      fmt::format(" --workload {} --add-nodes n:1 --add-nodes n:2", own.workload);
  for (const std::string& command :
       {"echelon run --platform " + own.platform + flags,
        "cat " + own.platform + " | echelon run --platform /dev/stdin" + flags}) {
    EXPECT_THAT(shell(command).out, AllOf(HasSubstr("scheduler slurm"), HasSubstr("mode flat"),
                                          HasSubstr("for 8 targets")));
  }
  EXPECT_THAT(shell("echelon run --mode hierarchical --platform " + own.platform + flags).out,
              HasSubstr("mode hierarchical"));
  EXPECT_THAT(shell("echelon inspect --json " + own.platform).out, HasSubstr("\"cores\": 2"));
}

}  // namespace
}  // namespace echelon::test
