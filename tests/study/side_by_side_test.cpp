#include <gmock/gmock.h>

#include "run/narrator.hpp"
#include "support/files.hpp"

namespace echelon::test {
namespace {

TEST(SideBySide, AnyNumberOfProcessesGivesTheSameBytes) {
  const Folder folder;
  const auto compare = [&](const std::string& processes) {
    const Output output = shell(
        "echelon compare --platform clusters:count=2,hosts=3 --workflow montage:tasks=200 "
        "--dynamics slowdowns --replications 4 --json --trace " +
        folder.path("t.csv") + " -j " + processes);
    EXPECT_EQ(output.status, 0) << output.err;
    return output.out + output.err + read_file(folder.path("t.hierarchical.csv"));
  };
  const std::string alone = compare("1");
  EXPECT_EQ(compare("2"), alone);
  EXPECT_EQ(compare("50"), alone);
}

TEST(Progress, EstimatesFromThePaceSoFar) {
  EXPECT_EQ(run_progress_text(100, 25, 0, Seconds(0.5)), "25% placed, 0% done");
  EXPECT_EQ(run_progress_text(100, 25, 0, Seconds(25)),
            "25% placed, 0% done, about 75 s more to plan");
  EXPECT_EQ(run_progress_text(100, 100, 0, Seconds(10)), "100% placed, 0% done");
  EXPECT_EQ(run_progress_text(100, 250, 20, Seconds(60)),
            "100% placed, 20% done, about 4 min left");
}

}  // namespace
}  // namespace echelon::test
