#pragma once

#include "model/slurm_site.hpp"
#include "study/options/options_study.hpp"

namespace echelon {

/// How many of each option, in the study's order. Today's cluster has none of any.
using Mix = std::vector<std::size_t>;

constexpr std::size_t kMostMixes = 1000;

/// Empty if the key is not set.
std::string value_in(const std::vector<Setting>& settings, std::string_view key);
/// Adds to the key's value or takes its place, as is_added_to() says.
void apply_change(std::vector<Setting>& settings, const Setting& change);

/// The nodes and partitions; nothing unless the platform is from Slurm's files. Throws InputError.
std::optional<SlurmSite> site_in(const std::vector<Setting>& settings);

/// Makes clusters of a study's options.
class Changes {
 public:
  /// `study` must outlive it. Throws InputError if new nodes do not suit today's cluster.
  explicit Changes(const OptionsStudy& study);

  Mix nothing() const { return Mix(study_.options.size()); }
  Mix alone(std::size_t option) const;
  /// All others that the budget pays for, and whose options go together. Throws InputError if they
  /// are too many.
  std::vector<Mix> mixes() const;

  /// "2 × four nodes + faster storage", or "today".
  std::string name_of(const Mix& mix) const;
  Costs costs_of(const Mix& mix) const;
  /// What it changes, as values of a scenario.
  std::vector<Setting> settings_of(const Mix& mix) const;

 private:
  void check_new_nodes();
  Setting line_of(const NewNodes& nodes, std::size_t times) const;
  bool goes_with(const Mix& mix, std::size_t option) const;
  void extend(Mix& mix, std::size_t option, std::vector<Mix>& all) const;

  const OptionsStudy& study_;
  std::string default_partition_;
};

}  // namespace echelon
