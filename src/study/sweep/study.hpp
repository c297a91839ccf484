#pragma once

#include <optional>

#include "config/scenario_file.hpp"
#include "study/sweep/grid.hpp"
#include "study/sweep/trees.hpp"

namespace echelon {

/// What the user gave a sweep or a search. The flags override the file.
struct StudyRequest {
  std::string scenario_path;      ///< Empty if there is no file.
  std::vector<Setting> settings;  ///< Scenario values, which may hold `{name}`.
  std::vector<std::string> vary;  ///< Each "NAME=LIST".
  std::vector<Setting> options;   ///< Goals, the baseline and so on, by their keys in a file.
};

/// The settings with this key.
std::vector<Setting> with_key(const std::vector<Setting>& settings, std::string_view key);

/// A point that is given whole, where a grid would combine values.
struct Case {
  std::string name;
  std::vector<Setting> settings;  ///< With paths as seen from the working folder.
  /// The replications that it surely needs. SweepOptions::further may ask for the others.
  std::size_t planned = 0;
};

/// A scenario with variables in it.
class Study {
 public:
  enum class Kind : std::uint8_t {
    kSweep,   ///< `modes` is a variable.
    kSearch,  ///< Lists of amounts are sorted.
  };

  /// Throws InputError.
  Study(const StudyRequest& request, Kind kind);
  /// Its one variable is `case`. `common` is what the manifest shows as the scenario.
  Study(const std::vector<Setting>& common, std::vector<Case> cases, std::vector<Setting> options,
        std::size_t replications);

  /// The same with one more value, which no variable may fill, and so many replications.
  Study with(const Setting& setting, std::size_t replications) const;

  /// The same without the values of these keys.
  Study without(std::initializer_list<const char*> keys) const;

  const Grid& grid() const { return grid_; }
  std::size_t replications() const { return replications_; }
  bool states_replications() const { return templates_.contains("replications"); }
  const std::vector<Setting>& options() const { return options_; }
  /// About keys that this kind of study has no use for.
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The values with `{name}` still in them, by key.
  std::vector<Setting> templates() const;
  /// The values at a point, with paths as seen from the working folder.
  std::vector<Setting> settings(PointId point) const;
  /// Throws InputError.
  Scenario scenario(PointId point) const;

  /// Whether a variable is the value of `key`, or a part of it.
  bool fills(const Variable& variable, std::string_view key) const;
  /// Whether the variable `tree` arranges the slaves.
  bool varies_trees() const { return tree_variable_.has_value(); }
  /// Trees must vary.
  TreeShape tree(PointId point) const;
  /// Whether the point is that mix of host types which has none of any, or a tree with more
  /// clusters than slaves. Throws InputError.
  bool has_no_hosts(PointId point) const;

 private:
  void add_modes(std::vector<Variation>& variations);
  Variable add_variable(const Variation& variation, Kind kind);
  bool is_mentioned(std::string_view name) const;
  void settle_trees(Kind kind);
  void add_usual_trees();
  std::vector<Setting> filled_templates(PointId point) const;
  Setting platform_to_arrange(PointId point) const;
  void check_placeholders() const;
  void refuse_assembled_secrets() const;
  void drop_unused_options(Kind kind);

  std::string scenario_path_;
  std::map<std::string, Setting, std::less<>> templates_;
  std::vector<Setting> options_;
  std::vector<std::string> warnings_;
  Grid grid_;
  std::vector<Case> cases_;
  std::optional<std::size_t> tree_variable_;
  std::size_t replications_ = 1;
};

}  // namespace echelon
