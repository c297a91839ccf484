#pragma once

#include <optional>

#include "config/scenario_keys.hpp"
#include "model/units.hpp"

namespace echelon {

constexpr int kOptionsFormatVersion = 1;
constexpr std::size_t kMostOptions = 50;

/// Nodes of a kind that the cluster lacks.
struct NewNodes {
  std::string name;  ///< They are numbered after it, from 1.
  std::size_t count = 1;
  std::size_t cpus = 1;
  Bytes memory = {};
  std::size_t gpus = 0;
  std::string gpu_type = {};
  std::vector<std::string> features = {};
  std::vector<std::string> partitions = {};  ///< Empty for the default one.
  std::optional<std::size_t> weight = {};
  Origin origin = {};
};

/// In the study's currency.
struct Costs {
  double price = 0;
  double running = 0;  ///< For a year, beyond today's. A saving is negative.

  double over(double years) const { return price + (years * running); }
};

/// One change to today's cluster.
struct PurchaseOption {
  std::string name;
  Costs costs = {};
  std::vector<Setting> settings = {};
  std::vector<NewNodes> new_nodes = {};
  std::size_t most = 1;  ///< How often a mix may have it.
  Origin origin = {};
};

/// The load that is expected.
struct GrownLoad {
  std::string description;  ///< May be empty.
  std::vector<Setting> settings;
};

/// For which clusters the limiting resource is sought.
enum class LimitScope : std::uint8_t { kNone, kToday, kAll };

/// A file of options. Its paths are as seen from the working folder.
struct OptionsStudy {
  std::string path;
  std::string description;
  std::string today_path;  ///< Empty if today's values stand in the study.
  std::vector<Setting> today;
  std::vector<Setting> goals;
  std::optional<GrownLoad> growth;
  std::vector<PurchaseOption> options;
  std::string currency;
  double years = 5;
  std::optional<double> budget;  ///< For purchase prices.
  LimitScope limits = LimitScope::kToday;
};

/// What the user gave. The flags override the file.
struct OptionsRequest {
  std::string path;
  std::vector<Setting> settings = {};  ///< Of today's scenario.
  std::vector<Setting> options = {};   ///< "goals", "budget", "years", "months" and "limits".
};

/// Throws InputError.
OptionsStudy read_options_study(const OptionsRequest& request);

/// Whether a change adds to the value of this key, where any other takes its place.
bool is_added_to(std::string_view key);

}  // namespace echelon
