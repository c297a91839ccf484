#pragma once

#include "echelon/experiment/scenario.hpp"
#include "formats/log/log.hpp"
#include "formats/slurm/records.hpp"
#include "model/platform.hpp"
#include "model/slurm_site.hpp"

namespace echelon {

/// Whether the scenario has a key that only a site gives a meaning.
bool has_site_keys(const Scenario& scenario);

/// Reads a value of `--submit-as`. Throws InputError.
Owner default_owner(const std::string& text);

/// Makes the site of a scenario in two steps, since its nodes make the platform, and the jobs say
/// who its users are. Everything throws InputError.
class SiteSetup {
 public:
  // The scenario and the warnings must outlive it.
  /// For a platform that is_slurm_platform().
  SiteSetup(const Scenario& scenario, Warnings& warnings);
  /// For any other: all its hosts are one partition.
  SiteSetup(const Scenario& scenario, const Platform& platform, Warnings& warnings);

  /// With its nodes, partitions and settings, and no accounts yet.
  const SlurmSite& site() const { return site_; }
  TextFile platform_file() const;
  /// Those that slurm.conf includes.
  const std::vector<std::string>& included_files() const { return included_; }

  /// `log` may be null. With `has_other_jobs`, there are jobs that name no owner.
  SlurmSite finish(const Log* log, bool has_other_jobs) &&;

 private:
  void warn_of_idle_settings() const;
  void close_open_outages(Seconds last_arrival);

  const Scenario& scenario_;
  Warnings& warnings_;
  slurm::LeftOut left_out_;
  SlurmSite site_;
  std::vector<std::string> included_;
  bool has_settings_ = false;
};

}  // namespace echelon
