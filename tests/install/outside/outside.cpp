// Knows Echelon only as it is installed.

#include <iostream>

#include "echelon/experiment/experiment.hpp"

int main() {
  echelon::Scenario scenario;
  scenario.platform = "clusters:hosts=1,speed=1Gf";
  echelon::set_value(scenario, "workflow", "random:tasks=4,min_cost=5,max_cost=5");
  std::cout << "makespan " << echelon::run(scenario).metrics.makespan;
  try {
    echelon::load_scenario("absent.json");
  } catch (const echelon::InputError& error) {
    std::cout << "; refused " << error.what();
  }
  std::cout << '\n';
}
