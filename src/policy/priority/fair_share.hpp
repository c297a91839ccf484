#pragma once

#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// The decaying usage of a site's associations, and their fair-share factors. As in Slurm, both
/// change only at whole multiples of PriorityCalcPeriod.
class FairShare {
 public:
  /// The site must outlive it.
  explicit FairShare(const SlurmSite& site);

  /// Call it before anything else at a new time.
  void advance(Seconds now);
  Seconds last_calculation() const { return (site_.priority.period * periods_) - lead_; }

  /// The association uses so much more billing from `now` on.
  void change_rate(AssociationId user, double change, Seconds now);

  /// From 0 to 1.
  double factor(AssociationId user);

 private:
  struct Account {
    double usage = 0;  ///< Its own, at the last calculation.
    double rate = 0;
    double correction = 0;  ///< What this period's use differs from a whole period at `rate`.
    double total = 0;       ///< With all below it.
    double level = 0;       ///< Its share of its siblings' shares, over that of their usage.
    double factor = 0;
    AssociationId parent{};  ///< Accounts with Fairshare=parent are passed over.
    double share = 0;        ///< Among its siblings.
    std::vector<AssociationId> children = {};
  };

  void calculate();
  void rank(std::size_t first, bool is_tied);
  void apply_classic_formula(AssociationId id, double share, double effective_usage);

  const SlurmSite& site_;
  IdVector<AssociationId, Account> accounts_;
  double decay_;  ///< Over a period.
  Seconds lead_;  ///< Of the first period, before time zero.
  double periods_ = 0;
  bool is_calculated_ = false;
  std::size_t users_ = 0;
  // For Fair Tree's walk.
  std::vector<AssociationId> siblings_;
  std::size_t unranked_ = 0;
  std::size_t rank_ = 0;
};

}  // namespace echelon::slurm
