#pragma once

#include "generate/arrival_models.hpp"

namespace echelon {

SpecSchema poisson_schema();
SpecSchema every_schema();

/// Batches of jobs at a steady mean rate: `poisson:` and `every:`.
class PacedArrivals final : public ArrivalModel {
 public:
  /// Throws InputError.
  PacedArrivals(const Spec& spec, bool is_poisson);

  Stream open(std::uint64_t seed) const override;
  std::size_t jobs() const override { return jobs_; }
  Seconds span() const override;
  bool is_random() const override { return is_poisson_; }
  std::size_t last_batch() const override { return ((jobs_ - 1) % batch_) + 1; }
  bool follows_platform() const override { return utilization_.has_value(); }
  std::shared_ptr<const ArrivalModel> calibrated(Seconds service) const override;
  std::shared_ptr<const ArrivalModel> lasting(std::optional<Seconds> other_work,
                                              std::uint64_t seed) const override;
  std::shared_ptr<const ArrivalModel> faster(double factor) const override;
  bool lasts_as_other_work() const override { return !states_jobs_ && !length_; }
  bool is_cut_by_count() const override { return states_jobs_; }
  std::string parameter_for(double factor) const override;

 private:
  void check_length() const;

  bool is_poisson_;
  std::size_t jobs_;
  std::size_t batch_;
  Seconds gap_;  ///< The mean, between batches.
  std::optional<double> utilization_;
  bool states_gap_;
  bool states_jobs_;
  bool draws_by_batch_;
  std::optional<Seconds> length_;
};

}  // namespace echelon
