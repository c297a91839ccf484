#pragma once

#include <map>
#include <optional>
#include <span>

#include "io/json.hpp"
#include "observe/figures.hpp"
#include "study/sweep/grid.hpp"

namespace echelon {

/// Its runs do not record their release, as those of all later ones do.
constexpr std::string_view kFirstRelease = "0.1.0";

struct RunId {
  PointId point{};
  std::uint32_t replication = 0;

  auto operator<=>(const RunId&) const = default;
};

enum class RunStatus : std::uint8_t {
  kOk,
  kNoHosts,
  kBadInput,
  kError,
  kCrashed,
  kTimeLimit,
  kMemoryLimit
};

std::string_view name_of(RunStatus status);

/// What one run gave.
struct RunRecord {
  RunId id;
  std::uint64_t seed = 0;
  RunStatus status = RunStatus::kOk;
  std::vector<std::optional<double>> values;  ///< In the order of figures(); empty unless it is ok.
  std::string error;
  std::vector<std::string> warnings;
  /// The figures beyond figures() that it was asked for, by name.
  std::map<std::string, std::optional<double>, std::less<>> asked = {};
  bool is_like_month = false;          ///< Its log is a resampled one.
  std::string release{kFirstRelease};  ///< Of Echelon, that made it.

  bool has_failed() const { return status != RunStatus::kOk && status != RunStatus::kNoHosts; }
  std::optional<double> value(const Figure& figure) const;
  /// Whether it succeeded, and was not asked for one of these or is older than it.
  bool lacks(std::span<const Figure* const> needed) const;

  /// One line of JSON, with its line end.
  std::string line() const;
  /// Throws InputError.
  static RunRecord parse(const TextFile& line);
};

using RunRecords = std::map<RunId, RunRecord>;

/// The replications of one point, from the first on, as far as there are any.
class Sample {
 public:
  Sample() = default;
  /// `records` must outlive it.
  Sample(const RunRecords& records, PointId point, std::size_t most);

  const std::vector<const RunRecord*>& runs() const { return runs_; }
  std::size_t successes() const;
  std::size_t failures() const;
  /// Whether some run completed no job after its warm-up, so that its zeros mean nothing.
  bool has_empty_run() const;

  /// Over the runs that succeeded and have jobs of the figure's class; nothing if there are none,
  /// or the figure does not apply.
  std::optional<Estimate> estimate(const Figure& figure) const;
  /// Less the baseline's, over the replications that succeeded in both.
  std::optional<Estimate> difference(const Sample& baseline, const Figure& figure) const;
  /// The same as a percentage of each of the baseline's values; nothing if one is zero.
  std::optional<Estimate> percent_difference(const Sample& baseline, const Figure& figure) const;

 private:
  std::optional<Estimate> paired(const Sample& baseline, const Figure& figure,
                                 double (*compare)(double own, double baseline)) const;

  std::vector<const RunRecord*> runs_;
};

/// Those that some run has a value of: first from figures(), and then the asked ones by name.
std::vector<const Figure*> figures_of(std::span<const RunRecord* const> runs);

/// The runs' warnings and failures, each kind once, with the first point where it holds unless that
/// is all of them.
std::vector<std::string> warnings_of(const Grid& grid, std::span<const RunRecord* const> runs);

/// The same for jobs that the figures leave out: those rejected, given up or all in the warm-up.
std::vector<std::string> warnings_of_lost_jobs(const Grid& grid,
                                               std::span<const RunRecord* const> runs);

}  // namespace echelon
