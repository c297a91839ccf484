#pragma once

#include <nlohmann/json.hpp>

#include "study/compare/explanation.hpp"
#include "support/slurm_case.hpp"

namespace echelon::test {

class SlurmRules : public SlurmCase {
 protected:
  static nlohmann::json explained(const Scenario& scenario, std::size_t job) {
    const auto render = [](const Explanation& explanation) { return to_json(explanation); };
    return nlohmann::json::parse(explain(scenario, {job, {}}, {}, render).text)["tasks"][0];
  }

  /// Each as "reason from-until".
  static std::vector<std::string> reasons(const Scenario& scenario, std::size_t job) {
    std::vector<std::string> all;
    for (const nlohmann::json task = explained(scenario, job);
         const auto& each : task.at("reasons")) {
      all.push_back(fmt::format("{} {}-{}", each["reason"].get<std::string>(),
                                each["from"].get<double>(), each["until"].get<double>()));
    }
    return all;
  }

  /// One job holds a node of two until 600, and the second needs both.
  Scenario with_a_gap(const std::string& settings, const std::vector<LoggedJob>& later) const {
    std::vector<LoggedJob> jobs{{0, 600, 10, 4}, {10, 60, 1, 8, {{"NNodes", "2"}}}};
    jobs.insert(jobs.end(), later.begin(), later.end());
    return site("NodeName=n[1-2] CPUs=4\n" + settings, jobs, "slurm");
  }
};

}  // namespace echelon::test
