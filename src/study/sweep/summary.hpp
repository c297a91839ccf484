#pragma once

#include <set>

#include "study/sweep/design.hpp"
#include "study/sweep/judgement.hpp"

namespace echelon {

/// All runs of a sweep, by point.
class Summary {
 public:
  /// None may be missing.
  Summary(Design design, RunRecords records);
  Summary(Summary&&) = default;
  Summary(const Summary&) = delete;

  const Design& design() const { return design_; }
  /// By point, and then by replication.
  const std::vector<const RunRecord*>& runs() const { return runs_; }
  const RunRecords& records() const { return records_; }
  std::size_t failures() const;
  /// Those that some run has.
  const std::vector<const Figure*>& figures() const { return figures_; }

  const Sample& sample(PointId point) const { return samples_[index(point)]; }
  const Sample& baseline(PointId point) const { return sample(design_.baseline_of(point)); }

  /// Those whose runs all succeeded and measured jobs.
  Contestants sound_points() const;
  /// Never by losing jobs that another point runs.
  bool meets_goals(PointId point) const;
  /// What its figures do not show: "rejects 28% of the jobs", "backlog grows". May be empty.
  std::string flaw_text(PointId point) const;

  std::vector<std::string> warnings() const;
  std::string runs_csv() const;
  std::string summary_csv() const;

 private:
  std::string variable_headings() const;
  std::string variable_fields(PointId point) const;

  Design design_;
  RunRecords records_;
  std::vector<Sample> samples_;
  std::vector<const RunRecord*> runs_;
  std::vector<const Figure*> figures_;
  std::set<PointId> shedders_;
};

}  // namespace echelon
