#pragma once

#include <optional>
#include <vector>

#include "config/scenario_keys.hpp"
#include "io/json.hpp"

namespace echelon {

/// A name under `vary`, with its values.
struct Variation {
  std::string name;
  std::vector<std::string> texts;
  bool is_list = false;  ///< The only text is a list such as "1,2,8..16", and no value itself.
  Origin origin;
};

/// A scenario file as it is written.
struct ScenarioFile {
  std::vector<Setting> settings;
  std::vector<Variation> vary;
  std::vector<Setting> study;  ///< The other keys of sweeps and searches; one for each item.
};

/// Throws InputError.
ScenarioFile read_scenario_file(const std::string& path);

/// "Max-Depth" is max_depth.
std::string usual_key(std::string_view written);

/// A member of the file at `path`, whose key is a scenario's. Throws InputError.
Setting setting_in(const std::string& path, const JsonValue& member);

/// The files whose paths stand in a value, in their order.
std::vector<std::string> files_named_by(const Setting& setting);

/// A value of a scenario file, with its paths made relative to the working folder.
Setting rebased(const std::string& scenario_path, Setting setting);

/// The values of a scenario file that is no study, rebased. Throws InputError.
std::vector<Setting> read_settings(const std::string& path);

}  // namespace echelon
