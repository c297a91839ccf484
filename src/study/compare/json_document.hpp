#pragma once

#include <cmath>
#include <optional>

#include <nlohmann/json.hpp>

#include "echelon/experiment/results.hpp"

namespace echelon {

using Json = nlohmann::ordered_json;

/// What `--json` prints: `body` between the format's version and the warnings.
std::string document(const Json& body, const std::vector<std::string>& warnings);

/// As a scenario file would hold it.
Json scenario_json(const Scenario& scenario);

Json agents_json(const std::vector<AgentMetrics>& agents);

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

inline Json finite_or_null(double value) {
  return std::isfinite(value) ? Json(value) : Json();
}

}  // namespace echelon
