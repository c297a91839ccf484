#include "fuzz/readers.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <glob.h>

#include "fuzz/properties.hpp"

namespace echelon::fuzz {
namespace {

constexpr std::string_view kPlatformWithProfiles = R"(<platform version="4.1">
  <config><prop id="network/model" value="CM02"/></config>
  <zone id="world" routing="Full">
    <cluster id="tree" prefix="t" suffix="" radical="0-3" speed="1Gf" bw="1GBps" lat="1us"
             topology="FAT_TREE" topo_parameters="2;2,2;1,2;1,1"/>
    <cluster id="ring" prefix="r" suffix=".net" radical="1,3-5" speed="1Gf,2Gf" bw="1GBps"
             lat="1us" topology="TORUS" topo_parameters="2,2"/>
    <zone id="racks" routing="Cluster">
      <cabinet id="rack" prefix="c" suffix="" radical="1-2" speed="1Gf" bw="1GBps" lat="1us"/>
      <backbone id="spine" bandwidth="10GBps" latency="1us"/>
    </zone>
    <zone id="lab" routing="Dijkstra">
      <host id="a" speed="1Gf" speed_file="profile.txt" state_file="profile.txt"/>
      <router id="b"/>
      <link id="l" bandwidth="1MBps" latency="1ms" latency_file="profile.txt"/>
      <route src="a" dst="b" symmetrical="NO"><link_ctn id="l"/></route>
    </zone>
    <trace id="saved" file="profile.txt" periodicity="-1"/>
    <trace_connect kind="LINK_AVAIL" trace="saved" element="l"/>
  </zone>
</platform>
)";

}  // namespace

std::span<const Reader> readers() {
  static const std::vector<Reader> all{
      {"dax", check_workflow_file, {"tests/samples/workflows/*.dax", "workflows/variant*.dax"}},
      {"xml", check_xml_file, {"tests/samples/workflows/*.dax", "tests/samples/platforms/*"}},
      {"yaml", check_workflow_file, {"tests/samples/workflows/*.yml"}},
      {"wfformat", check_workflow_file, {"tests/samples/workflows/*.json", "workflows/rna*.json"}},
      {"dot", check_workflow_file, {"tests/samples/workflows/*.dot", "workflows/*.dot"}},
      {"stg", check_workflow_file, {"tests/samples/workflows/*.stg"}},
      {"tables", check_table_file, {"tests/samples/tables/*"}},
      {"arrivals", check_arrivals_file, {"tests/samples/arrivals/*"}},
      {"mermaid",
       check_workflow_file,
       {"tests/samples/pipelines/*.mmd", "tests/samples/pipelines/*.html"}},
      {"nextflow", check_records_file, {"tests/samples/pipelines/trace*"}},
      {"snakemake", check_records_file, {"tests/samples/pipelines/joined*"}},
      {"logs", check_log_file, {"tests/samples/logs/*.*"}},
      {"sacct_forms", check_log_file, {"tests/samples/logs/sacct-forms/*.txt"}},
      {"json_logs", check_log_file, {"tests/samples/logs/json/*"}},
      {"pbs", check_log_file, {"tests/samples/logs/pbs/*"}},
      {"lsf", check_log_file, {"tests/samples/logs/lsf/*"}},
      {"platform",
       check_platform_file,
       {"tests/samples/platforms/*", "platforms/[!m]*.xml"},
       {std::string(kPlatformWithProfiles)}},
      {"slurm_nodes",
       check_slurm_nodes_file,
       {"tests/samples/slurm/*/slurm.conf", "examples/slurm/nodes.txt"},
       {"NODELIST|PARTITION|CPUS|MEMORY|GRES\nc[1-2]|main*|8|4000|(null)\ng|gpu|16|9000|gpu:a100:4("
        "S:0)\n"}},
      {"slurm_tables",
       check_slurm_table_file,
       {"examples/slurm/assoc.txt", "tests/samples/slurm/*/qos.txt", "examples/slurm/sshare.txt"},
       {"Name,Start,End,Nodes,Kind\nrepair,1h,2h,n[1-2],outage\n",
        "ReservationName=r StartTime=60 EndTime=2h\n   Nodes=n1 Flags=MAINT\n"}},
      {"slurm_changes",
       check_slurm_changes_file,
       {},
       {"add_nodes n1:2;n3:1\nremove_nodes n[5-6];n2:1",
        "slurm_set NodeName=g[1-2] CPUs=8 Gres=gpu:2 Partitions=batch;PriorityWeightAge=10",
        "slurm_set PartitionName=batch MaxTime=1-00:00:00;SchedulerParameters=bf_window=60",
        "account_set account=lab Fairshare=50 GrpTRES=cpu=512;qos=normal MaxTRESPU=cpu=-1",
        "submit_as user=ann,account=lab,partition=batch,qos=normal"},
       false},
      {"ldap", check_ldap_file, {"tests/samples/ldap/*"}, {}, false},
      {"profile", check_profile_file, {"tests/samples/profiles/*"}},
      {"scenario",
       check_scenario_file,
       {"tests/samples/scenarios/*", "examples/*.json", "examples/studies/*.json"}},
      {"model", check_model_file, {"tests/samples/models/*", "examples/logs/*.json"}},
      {"run", check_run_file, {"tests/samples/runs/*"}},
      {"system", check_system_file, {"tests/samples/systems/*"}},
      {"sweep", check_sweep_file, {"tests/samples/sweeps/*"}, {}, false},
      {"options", check_options_file, {"tests/samples/options/*"}, {}, false},
      {"goals",
       check_goal_file,
       {},
       {"p95_wait<=10m", "done_within_24h[account=genomics,kind=workflow]>=95%", "utilization>0.5",
        "master_peak_bytes<10kB", "started_within_90[user=ann]>=1", "mean_wait[qos=high]=5s",
        "makespan=1%", "p90_turnaround[workflow=a],jobs.max_wait"},
       false},
      {"specs",
       check_specs_file,
       {},
       {"scheduler conservative:depth=4\nnode_limits strict\nwarmup 10%",
        "scheduler pull:map_slots=2,slow_start=0.1\nspeculation late:cap=0.2,after=30\nheartbeat 3",
        "scheduler easy\ninformation polling:poll=1ms,job=0,dispatch=5ms",
        "scheduler fcfs\ninformation directory:query=0.5,period=60",
        "control costs:preset=dask,message=100us,task=10us,memory=64MB,batch=8",
        "dynamics failures:mtbf=90d,mttr=1d,of=agents;slow:share=0.1;incident:on=c0,at=5m,for=1h",
        "recovery notice=30,failures=3,adopt=no\nrefresh period=60,change=0.2",
        "storage shared:bandwidth=100MBps,per=cluster,cache=1GB\ntransfer contention:flows=2",
        "storage master:blocking=yes,capacity=1TB,lose=yes\ntransfer fixed:0.5",
        "mode hierarchical-eft\nsummary bids:tasks=8\nplacement least-load\nexecution greedy",
        "grow account=genomics,kind=workflow:1.5;1.2\nmodes flat,delegated"},
       false},
      {"values",
       check_value_file,
       {},
       {"clusters:count=2x3,hosts=16/32,cores=4,speed=2Gf/1Gf+3Gf",
        "genseq:jobs=20,load=0.5,start=2024-03-01T08:30,holidays=2024-03-04/7",
        "poisson:jobs=20,rate=96/8h,batch=4",
        "every:jobs=20,gap=8h",
        "random:tasks=20,shape=0.5,out_degree=2,bytes_variation=1,ccr=5,heterogeneity=1",
        "montage:tasks=31,min_cost=5,max_cost=1m,bytes=4MB",
        "epigenomics:tasks=40,lane=4",
        "cybershake:tasks=20",
        "inspiral:tasks=30,group=2",
        "sipht:tasks=40,patsers=3",
        "fork-join:width=6,stages=2",
        "gaussian:size=5",
        "random:tasks=20,width=4,parents=2,span=2",
        "mapreduce:maps=16,reduces=2,replicas=3,block=64MiB",
        "2024-03-01T08:30:15",
        "25/03/2024 8:30:15 PM",
        "1 Mar 2024",
        "7d..14d",
        "Europe/Stockholm",
        "1,5e3",
        "50us",
        "2megaflops",
        "4KiB",
        "1Gbps"},
       false},
  };
  return all;
}

std::vector<std::string> samples_of(const Reader& reader) {
  std::vector<std::string> samples = reader.sample_texts;
  for (const std::string& pattern : reader.sample_files) {
    glob_t found{};
    require(glob(pattern.c_str(), 0, nullptr, &found) == 0, "the samples exist", pattern);
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
      samples.push_back(content_of(path));
    }
    globfree(&found);
  }
  return samples;
}

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(content).str();
}

void save(const std::string& path, std::string_view content) {
  // Some file systems write through to the disk where a file is truncated.
  std::filesystem::remove(path);
  std::ofstream file(path, std::ios::binary);
  if (!(file << content << std::flush)) {
    throw std::runtime_error("cannot write " + path);
  }
}

void check_message(std::string_view message) {
  constexpr std::size_t kLongestMessage = 4000;
  require(printable(message) == message, "a message holds no control character",
          printable(message));
  require(message.size() <= kLongestMessage, "a message is short", message);
}

void check_warnings(const Warnings& warnings) {
  std::ranges::for_each(warnings.messages(), check_message);
}

bool accepts(const Reader& reader, const std::string& folder, std::string_view input) {
  const std::string path = folder + "/input";
  save(path, input);
  try {
    reader.read(path);
    return true;
  } catch (const InputError& error) {
    const std::string_view message = error.what();
    // A platform's fault may lie in a profile beside it.
    require(!reader.names_the_file || message.starts_with(folder + '/'),
            "a refusal starts with the file", message);
    check_message(message);
    return false;
  } catch (const BrokenProperty&) {
    throw;
  } catch (const std::exception& error) {
    throw BrokenProperty(std::string("only InputError escapes\n") + error.what());
  }
}

}  // namespace echelon::fuzz
