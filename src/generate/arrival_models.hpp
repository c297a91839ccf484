#pragma once

#include <functional>
#include <memory>

#include "formats/arrivals/arrival_table.hpp"
#include "io/spec.hpp"
#include "model/job.hpp"

namespace echelon {

struct Arrival {
  Seconds time;
  std::optional<WorkflowId> workflow = {};  ///< Nothing if the weights decide.
  bool repeats_workflow = false;            ///< It is that of the job before.
};

/// When a scenario's workflows are submitted.
class ArrivalModel {
 public:
  /// Gives the next arrival at each call, for jobs() calls.
  using Stream = std::function<Arrival()>;

  virtual ~ArrivalModel() = default;

  /// This must outlive the stream.
  virtual Stream open(std::uint64_t seed) const = 0;
  virtual std::size_t jobs() const = 0;
  /// The jobs ÷ their mean rate. Zero if they all come at once.
  virtual Seconds span() const = 0;
  virtual bool is_random() const = 0;

  /// How many jobs come together at the last arrival.
  virtual std::size_t last_batch() const { return 1; }
  /// The jobs of each workflow, by its id. Empty if the weights decide.
  virtual std::vector<std::size_t> jobs_by_workflow() const { return {}; }
  /// The file that it was read from, if any.
  virtual std::string path() const { return ""; }

  /// Whether its rate is a share of the platform, so that it needs calibrated().
  virtual bool follows_platform() const { return false; }
  /// With the rate for jobs that each keep the whole platform busy for `service`, on average.
  /// Throws InputError if there is none.
  virtual std::shared_ptr<const ArrivalModel> calibrated(Seconds /*service*/) const {
    return nullptr;
  }
  /// With the jobs that come in its own length of time, or else in `other_work`, the time over
  /// which the scenario's rigid jobs arrive. Null if that changes nothing. Throws InputError.
  virtual std::shared_ptr<const ArrivalModel> lasting(std::optional<Seconds> /*other_work*/,
                                                      std::uint64_t /*seed*/) const {
    return nullptr;
  }
  /// With `factor` times as many batches in the same time. Null if it has no pace to change. Throws
  /// InputError.
  virtual std::shared_ptr<const ArrivalModel> faster(double /*factor*/) const { return nullptr; }
  /// Whether it has no end of its own.
  virtual bool lasts_as_other_work() const { return false; }
  /// Whether `jobs=` ends it, where it could last as long as other work.
  virtual bool is_cut_by_count() const { return false; }
  /// The parameter, as "load=0.5", that gives `factor` times its rate. Empty if none does.
  virtual std::string parameter_for(double /*factor*/) const { return ""; }
};

/// Those of `genseq:`, `poisson:` and `every:`.
std::span<const SpecSchema> arrival_model_schemas();

/// Whether a value of `--arrivals` is a path, and no spec.
bool names_arrival_table(std::string_view text);

/// Throws InputError.
std::shared_ptr<const ArrivalModel> parse_arrival_model(std::string_view spec);

/// `ids` has the workflow for each of the table's own.
std::shared_ptr<const ArrivalModel> tabled_arrivals(ArrivalTable table, std::vector<WorkflowId> ids,
                                                    std::string path);

/// One job of each workflow, at time zero.
std::shared_ptr<const ArrivalModel> each_once(std::size_t workflows);

}  // namespace echelon
