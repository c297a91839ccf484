// Sweeps that are broken off, fail in part, or run in shards.

#include <csignal>
#include <filesystem>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "io/process_pool.hpp"
#include "support/csv.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// `hold N FLAGS` starts a sweep as $!, and returns once N runs have started. The sweep cannot end
// meanwhile, since it soon fills the pipe that takes its log.
constexpr std::string_view kSweepFunctions = "program='" ECHELON_PROGRAM R"('
flags="--platform clusters:count=2,hosts={n} --vary n=2,4 --modes flat,sum-only --replications 6"
sweep() { exec "$program" sweep $flags --workflow "${workflow:-montage:tasks=300}" "$@"; }
hold() {
  runs=$1; shift; rm -f log; mkfifo log
  sweep --log-level trace "$@" 2>log &
  exec 3<log; grep -m "$runs" simulating <&3 >started
}
)";

class SweepRecovery : public testing::Test {
 protected:
  Output script(const std::string& text) const {
    return shell(fmt::format("cd {}; {}{}", folder.path(), kSweepFunctions, text));
  }
  Output sweep(const std::string& flags) const { return script("sweep " + flags); }

  void expect_unbroken(const std::string& name, const std::string& flags = "") const {
    ASSERT_EQ(sweep("--out unbroken -j 1 " + flags).status, 0);
    const Output difference = script("diff -r -x slurm unbroken " + name);
    EXPECT_EQ(difference.status, 0) << difference.out << difference.err;
  }

  /// An sbatch that notes its words, and fails for those that match `refused`.
  void mock_sbatch(const std::string& refused = "nothing") const {
    folder.write("bin/sbatch", fmt::format(R"(#!/bin/sh
case "$*" in *{}*) echo "sbatch: refused" >&2; exit 1 ;; esac
echo "$*" >> '{}'
echo "4$(grep -c parsable '{}');cluster"
)",
                                           refused, folder.path("calls"), folder.path("calls")));
    script("chmod +x bin/sbatch");
  }
  Output submit(const std::string& flags) const {
    return script("PATH=$PWD/bin:$PATH; sweep --slurm " + flags);
  }

  Folder folder;
};

TEST(ProcessPool, ACrashOrALimitEndsOnlyItsOwnWork) {
  const Folder folder;
  const auto work = [&](std::size_t number) {
    std::string bytes = "done";
    if (number == 0) {
      static_cast<void>(std::signal(SIGFPE, SIG_DFL));
      static_cast<void>(std::raise(SIGFPE));
    } else if (number == 1) {
      for (const volatile bool goes_on = true; goes_on;) {
      }
    } else if (number == 2) {
      bytes.resize(50'000'000, 'x');
      bytes.resize(1);
    } else if (number == 3 || (number == 4 && folder.names().empty())) {
      if (number == 4) {
        folder.write("tried", "");
      }
      static_cast<void>(std::raise(SIGKILL));
    }
    return bytes;
  };
  std::vector<Ending::Kind> kinds(6);
  const auto ended = [&](std::size_t number, const Ending& ending) { kinds[number] = ending.kind; };
  run_in_pool({2, work, ended, {}}, 2, {Seconds(0.05), {}});
  run_in_pool({4,
               [&](std::size_t number) { return work(number + 2); },
               [&](std::size_t number, const Ending& ending) { ended(number + 2, ending); },
               {}},
              3, {{}, Bytes(40e6)});
  using enum Ending::Kind;
  EXPECT_THAT(kinds, ElementsAre(kCrashed, kOutOfTime, kOutOfMemory, kKilled, kDone, kDone));
}

TEST(ProcessPool, AFullDiskIsNoFailureOfTheWork) {
  const auto work = [](std::size_t /*number*/) -> std::string {
    throw std::system_error(ENOSPC, std::generic_category());
  };
  const auto ended = [](std::size_t /*number*/, const Ending& /*ending*/) { ADD_FAILURE(); };
  EXPECT_THROW(run_in_pool({1, work, ended, {}}, 1, {}), std::runtime_error);
}

TEST_F(SweepRecovery, ResumesAfterKillsToTheSameBytes) {
  // The second signal goes to the runs' processes too, as that of Ctrl-C does.
  const Output killed = script(R"(
      hold 5 --out out -j 2; kill -KILL $!; wait $!; echo $?
      hold 5 --out out -j 1; kill -TERM $(cat /proc/$!/task/$!/children) $!; wait $!; echo $?
      ls out)");
  EXPECT_EQ(killed.out, "137\n143\njournal.jsonl\nmanifest.json\n");
  EXPECT_GE(std::ranges::count(read_file(folder.path("out/journal.jsonl")), '\n'), 1 + 3 + 4);
  ASSERT_EQ(sweep("--out out -j 3").status, 0);
  expect_unbroken("out");
}

TEST_F(SweepRecovery, ResumesAfterAFullDiskAndRepeatsNoRun) {
  const Output full = script("trap '' XFSZ; ulimit -f 8; sweep --out out");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("journal.jsonl: cannot record a run"));
  const std::string journal = read_file(folder.path("out/journal.jsonl"));
  const auto kept = std::ranges::count(journal, '\n') - 1;
  ASSERT_GT(kept, 0);

  const Output resumed =
      script("(sweep --out out --log-level info) 2>&1 >/dev/null | grep -c simulating");
  EXPECT_EQ(std::stol(resumed.out), 24 - kept);
  expect_unbroken("out");
}

TEST_F(SweepRecovery, ADamagedRecordIsRunAgain) {
  sweep("--out out");
  script("sed -i '5s/figures/fig/' out/journal.jsonl && rm out/runs.csv");
  EXPECT_THAT(sweep("--out out").err, HasSubstr("1 damaged line of"));
  expect_unbroken("out");
}

TEST_F(SweepRecovery, RunsPastALimitAreRecordedAndTheRestGoOn) {
  const std::string command =
      "echelon sweep --platform clusters:hosts=4 --workflow 'random:tasks={t}' --out out ";
  const Output slow = script(command + "--vary t=5,5000000,6 --time-limit 0.2s");
  EXPECT_EQ(slow.status, 1);
  EXPECT_THAT(slow.err, HasSubstr("at t=5000000: a run failed: it passed the time limit of 0.2 s"));
  EXPECT_THAT(csv_column(read_csv(folder.path("out/runs.csv")), "status"),
              ElementsAre("ok", "time-limit", "ok"));
  EXPECT_THAT(csv_column(read_csv(folder.path("out/summary.csv")), "failed_runs"),
              ElementsAre("0", "1", "0"));

  script("rm -r out;" + command + "--vary t=100000 --memory-limit 10MB");
  EXPECT_EQ(script(command + "--vary t=100000").status, 1);
  EXPECT_EQ(read_csv(folder.path("out/runs.csv")).at(0).at("status"), "memory-limit");
  EXPECT_EQ(script(command + "--vary t=100000 --retry-failed").status, 0);
  EXPECT_EQ(read_csv(folder.path("out/runs.csv")).at(0).at("tasks"), "100000");
}

TEST_F(SweepRecovery, AnotherExperimentsFolderIsRefusedAndLeftAlone) {
  script(
      "echelon generate random:tasks=9 -o w.dax; cp w.dax moved.dax; "
      "(workflow=w.dax; sweep --out out); cp -r out before; echo >> w.dax");
  const std::map<std::string, std::string> causes{
      {"workflow=w.dax; sweep", "its input files differ"},
      {"workflow=moved.dax; sweep --seed 2", "its seeds differ"},
      {"workflow=moved.dax; sweep --transfer fixed:1", "its scenario differs"},
      {"workflow=moved.dax; sweep --vary price=1,2", "its variables differ"}};
  for (const auto& [command, cause] : causes) {
    const Output output = script(command + " --out out");
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.err, HasSubstr("different experiment: " + cause));
  }
  EXPECT_EQ(script("diff -r before out").status, 0);
  EXPECT_THAT(script("workflow=moved.dax; sweep --out out --baseline n=4").out,
              HasSubstr("from n=4"));

  folder.write("mine/runs.csv", "notes");
  EXPECT_EQ(sweep("--out mine").status, 2);
  EXPECT_EQ(read_file(folder.path("mine/runs.csv")), "notes");
}

TEST_F(SweepRecovery, OnlyOtherShardsMayWriteBesideAShard) {
  const Output output = script(R"(
      hold 1 --out out --shard 1/2
      for shard in 1/1 1/2 2/3 24/24; do (sweep --out out --shard $shard >/dev/null); echo $?; done
      kill -KILL $!)");
  EXPECT_EQ(output.out, "2\n2\n2\n0\n");
  EXPECT_THAT(output.err, HasSubstr("another sweep is writing"));
}

TEST_F(SweepRecovery, AnInputThatChangesMidwayStopsTheSweep) {
  const Output output = script(R"(
      echelon generate montage:tasks=300 -o w.dax; workflow=w.dax
      hold 2 --out out -j 1; echo >> w.dax; tail -n 1 <&3 >&2; wait $!)");
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err, HasSubstr("w.dax: the file changed during the sweep"));
}

TEST_F(SweepRecovery, AMergeNamesWhatIsMissingAndThenGivesTheSameBytes) {
  sweep("--out out --shard 1/5");
  sweep("--out out --shard 4/5");
  script("sed -i '$d' out/journal.4-of-5.jsonl");
  const Output early = script("echelon merge out");
  EXPECT_EQ(early.status, 2);
  EXPECT_THAT(early.err, HasSubstr("15 runs still to do: shards 2-3,5 of 5 are missing, and shard "
                                   "4/5 is unfinished"));
  EXPECT_FALSE(std::filesystem::exists(folder.path("out/runs.csv")));
  script("for i in 2 3 4 5; do sweep --out out --shard $i/5 & done; wait");
  ASSERT_EQ(script("echelon merge out").status, 0);
  expect_unbroken("out");
}

TEST_F(SweepRecovery, ShardsThatReplicateToAPrecisionMergeFromSeveralFolders) {
  const std::string flags = "--precision makespan=3% --max-replications 14";
  sweep("--out a --shard 1/2 " + flags);
  sweep("--out b --shard 2/2 " + flags);
  ASSERT_EQ(script("echelon merge b a --out all").status, 0);
  expect_unbroken("all", flags);

  sweep("--out c --shard 24/24");
  EXPECT_THAT(script("echelon merge a c").err, HasSubstr("c: the folder holds a different"));
  EXPECT_THAT(script("echelon merge a absent").err, HasSubstr("absent: no sweep has written here"));
}

TEST_F(SweepRecovery, SlurmGetsAnArrayOfWhatIsLeftAndADependentMerge) {
  mock_sbatch();
  const std::string flags = "--out 'o%t' --shards 3 -j 2 --sbatch=--time=5";
  sweep("--out 'o%t' --shard 2/3");
  EXPECT_THAT(submit(flags).out, HasSubstr("Job 41 runs shards 1,3 of 3, and job 42 then merges"));
  EXPECT_EQ(
      read_file(folder.path("calls")),
      fmt::format("--parsable --job-name=echelon-sweep --time=5 --array=1,3 "
                  "--output={0}o%%t/slurm/shard-%a.log --cpus-per-task=2 {0}o%t/slurm/shard.sh\n"
                  "--parsable --job-name=echelon-merge --time=5 --dependency=afterany:41 "
                  "--output={0}o%%t/slurm/merge.log {0}o%t/slurm/merge.sh\n",
                  folder.path()));
  ASSERT_EQ(script("cd bin; for i in 1 3; do SLURM_ARRAY_TASK_ID=$i sh ../o%t/slurm/shard.sh; done;"
                   "sh ../o%t/slurm/merge.sh")
                .status,
            0);
  expect_unbroken("o%t");

  script("rm calls");
  EXPECT_THAT(submit(flags).out, HasSubstr("24 runs of 4 points"));
  EXPECT_EQ(read_file(folder.path("calls")), "");
}

TEST_F(SweepRecovery, NamesInJobScriptsStayText) {
  mock_sbatch();
  folder.write("name", "it's \"$(touch spilled)\"\r\n`touch spilled`; * .dax");
  const Output output = script(R"sh(
      workflow=$(cat name); echelon generate random:tasks=7 -o "$workflow"
      (PATH=$PWD/bin:$PATH; sweep --slurm --shards 1 --out "o $workflow" --price '' --json)
      SLURM_ARRAY_TASK_ID=1 sh o*/slurm/shard.sh && sh o*/slurm/merge.sh && cp o*/runs.csv .)sh");
  ASSERT_EQ(output.status, 0) << output.err;
  EXPECT_THAT(output.out, HasSubstr(R"("array_job": "41")"));
  EXPECT_THAT(csv_column(read_csv(folder.path("runs.csv")), "tasks"), testing::Each("7"));
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains("spilled")));
}

TEST_F(SweepRecovery, ARefusalBySlurmIsAnError) {
  EXPECT_THAT(script("PATH=$PWD; sweep --slurm --out out").err, HasSubstr("cannot start sbatch"));
  mock_sbatch("--dependency");
  EXPECT_EQ(submit("--out other --vary price=free").status, 2);
  EXPECT_EQ(read_file(folder.path("calls")), "");
  const Output output = submit("--out out");
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.err, HasSubstr("the shards are job 41, but their merge was not submitted"));
}

TEST_F(SweepRecovery, AnArrayThatIsTooLargeForSlurmGetsSmaller) {
  mock_sbatch("--array=1-1200");
  const Output output = submit("--out out --shards 1200 --vary price=1..50");
  EXPECT_THAT(output.err, HasSubstr("sbatch refused 1200 shards, so there are 1000"));
  EXPECT_THAT(read_file(folder.path("calls")), HasSubstr("--array=1-1000 "));
  EXPECT_THAT(read_file(folder.path("out/slurm/shard.sh")), HasSubstr("TASK_ID/1000"));
}

}  // namespace
}  // namespace echelon::test
