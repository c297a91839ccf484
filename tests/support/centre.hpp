#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "support/files.hpp"

namespace echelon::test {

/// Runs commands in a folder, on logs that a test writes there.
class Centre : public testing::Test {
 protected:
  static constexpr int kAnHour = 3600;
  static constexpr int kADay = 24 * kAnHour;

  struct Logged {
    int submit = 0;
    int runtime = 0;
    int cores = 1;
    int user = 1;
    int wait = -1;
  };

  /// As log.swf. A `machine` of zero cores is left unsaid.
  void write_log(std::vector<Logged> jobs, int machine = 0) const {
    std::ranges::stable_sort(jobs, {}, &Logged::submit);
    std::string text = "; Version: 2.2\n";
    text += machine > 0 ? fmt::format("; MaxProcs: {}\n", machine) : "";
    int id = 0;
    for (const Logged& job : jobs) {
      text += fmt::format("{0} {1} {2} {3} {4} -1 -1 {4} -1 -1 1 {5} -1 -1 -1 -1 -1 -1\n", ++id,
                          job.submit, job.wait, job.runtime, job.cores, job.user);
    }
    folder.write("log.swf", text);
  }

  Output echelon(const std::string& words) const {
    return shell(fmt::format("cd {} && echelon {}", folder.path(), words));
  }

  nlohmann::json json_of(const std::string& words) const {
    const Output output = echelon(words + " --json");
    EXPECT_EQ(output.status, 0) << output.err;
    return nlohmann::json::parse(output.out);
  }

  void expect_refusal(const std::string& words, const std::string& cause) const {
    const Output output = echelon(words);
    EXPECT_EQ(output.status, 2) << words;
    EXPECT_THAT(output.err, testing::HasSubstr(cause)) << words;
  }

  Folder folder;
};

}  // namespace echelon::test
