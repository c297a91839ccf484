#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

/// Schedulers of your own, loaded with --plugin; see docs/plugins.md. A plugin needs this header
/// alone, or online.hpp. Times are seconds. Later releases add functions only at the end of the
/// classes that Echelon implements, so a built plugin keeps working.
namespace echelon::plugin {

/// Counts from zero, in the order of the workflow's file.
using Task = std::size_t;
/// Counts from zero. It is a core, or under a hierarchy's master, a cluster.
using Target = std::size_t;

struct Edge {
  Task task;  ///< The other end.
  double bytes;
};

/// When a level expects a target to run a task.
struct Offer {
  Target target;
  double start;
  double finish;
};

struct File {
  std::string_view name;  ///< It lasts as long as its Job.
  double bytes;
};

/// What a job's submitter has said of it. A text is empty where nothing was said.
class Job {
 public:
  /// Counts from zero, in the order of arrival. Traces and messages count from one.
  virtual std::size_t id() const = 0;
  virtual double arrival() const = 0;
  virtual std::string_view workflow() const = 0;
  virtual std::string_view user() const = 0;
  virtual std::string_view account() const = 0;
  virtual std::string_view partition() const = 0;
  virtual std::string_view qos() const = 0;

  virtual std::size_t task_count() const = 0;
  virtual std::string_view name(Task task) const = 0;
  /// The estimated flops on each of its cores.
  virtual double work(Task task) const = 0;
  /// The time for that at the reference speed. For a job of a log, it is the time limit.
  virtual double estimate(Task task) const = 0;
  virtual std::size_t cores(Task task) const = 0;
  // These two are zero without node limits.
  virtual double memory(Task task) const = 0;
  virtual std::size_t gpus(Task task) const = 0;
  virtual std::vector<Edge> parents(Task task) const = 0;
  virtual std::vector<Edge> children(Task task) const = 0;
  // These two are empty where the workflow has only the bytes on its edges.
  virtual std::vector<File> inputs(Task task) const = 0;
  virtual std::vector<File> outputs(Task task) const = 0;

 protected:
  ~Job() = default;
};

/// All that the master, or one submaster, knows while it plans a job. These are estimates and
/// reports; the truth may differ.
class Level {
 public:
  virtual bool is_master() const = 0;
  virtual double now() const = 0;

  virtual std::size_t task_count() const = 0;
  virtual std::vector<Edge> parents(Task task) const = 0;
  virtual std::vector<Edge> children(Task task) const = 0;

  virtual std::size_t target_count() const = 0;
  /// How many tasks the level believes that the target can run at once.
  virtual std::size_t cores(Target target) const = 0;
  virtual double runtime(Task task, Target target) const = 0;
  virtual double mean_runtime(Task task) = 0;
  /// Between two different targets.
  virtual double mean_transfer(double bytes) = 0;
  /// The longest path from the task's start to the job's end, at those means.
  virtual double upward_rank(Task task) = 0;

  /// In Scheduler::next(): the tasks that are not placed, but whose parents all are; ascending.
  virtual std::vector<Task> ready() const = 0;
  /// Nothing if the task is not placed, or went to another part of the platform.
  virtual std::optional<Target> target_of(Task task) const = 0;
  /// By this level since the run began, over all jobs.
  virtual std::size_t tasks_placed() const = 0;

  // Offers commit nothing. The task's parents must be placed.
  virtual Offer offer(Task task, Target target) = 0;
  /// The best offer, without a look at every target.
  virtual Offer earliest_finish(Task task) = 0;

  /// In [0, count), from the run's seed. Other randomness would make runs differ.
  virtual std::size_t random_below(std::size_t count) = 0;
  /// Adds a column to what `echelon explain` shows of the task.
  virtual void note(Task task, std::string_view label, double value) = 0;

  // These two are zero unless --storage lets hosts keep files.

  virtual double input_bytes(Task task) const = 0;
  /// Of the task's input files, those that this plan has brought to the target's host or cluster.
  virtual double bytes_at(Task task, Target target) const = 0;

  // These two are zero without node limits. A target that cannot hold a task offers an infinite
  // finish, and choosing it takes the earliest finish.

  virtual double memory(Task task) const = 0;
  virtual std::size_t gpus(Task task) const = 0;

  /// The job that is planned, with its tasks' names, requests and files.
  virtual std::shared_ptr<const Job> job() const = 0;

 protected:
  ~Level() = default;
};

/// What a plugin can add. All but the first are in online.hpp.
enum class Kind : std::uint8_t {
  kScheduler,
  kPolicy,
  kMasterPolicy,
  kQueuePolicy,
  kPriority,
  kSummary,
  kSpeculator,
};

/// Override what you want to change; as it stands, this is HEFT. Each level gets a new object for
/// each plan of a job.
class Scheduler {
 public:
  using PluginBase = Scheduler;
  static constexpr Kind kPluginKind = Kind::kScheduler;

  virtual ~Scheduler() = default;

  /// Called first.
  virtual void begin(Level& /*level*/) {}

  /// The master asks once for each task, when it becomes ready, and places the highest first.
  virtual double priority(Level& level, Task task) { return level.upward_rank(task); }
  /// The master asks before each step. A ready task returned here goes ahead of all priorities.
  virtual std::optional<Task> next(Level& /*level*/) { return std::nullopt; }

  /// Each level on a task's way down asks, unless the task needs several cores. Return
  /// `std::nullopt` to take the earliest finish.
  virtual std::optional<Target> choose(Level& /*level*/, Task /*task*/) { return std::nullopt; }
};

/// What users may set, as in --scheduler mine:patience=2.
struct Parameter {
  std::string_view name;  ///< Small letters, digits and underscores.
  std::string_view fallback;
  std::string_view help = {};
};

/// The values given, or else the fallbacks. A value of the wrong form stops the run.
class Parameters {
 public:
  virtual std::string text(std::string_view name) const = 0;
  virtual double number(std::string_view name) const = 0;
  /// It also takes units, as in 5m.
  virtual double seconds(std::string_view name) const = 0;

 protected:
  ~Parameters() = default;
};

class Registry {
 public:
  using Make = std::unique_ptr<Scheduler> (*)();

  /// `name` is for the flag of its kind: small letters, digits and hyphens. A class that has
  /// parameters takes `const Parameters&` in its constructor.
  template <class Yours>
  void add(std::string_view name, std::string_view help,
           const std::vector<Parameter>& parameters = {}) {
    add_part(Yours::kPluginKind, name, help, parameters,
             []([[maybe_unused]] const Parameters& given) -> std::shared_ptr<void> {
               using Base = std::shared_ptr<typename Yours::PluginBase>;
               if constexpr (std::is_constructible_v<Yours, const Parameters&>) {
                 return Base(std::make_shared<Yours>(given));
               } else {
                 return Base(std::make_shared<Yours>());
               }
             });
  }
  virtual void add(std::string_view name, std::string_view help, Make make) = 0;

 protected:
  using MakePart = std::shared_ptr<void> (*)(const Parameters&);

  virtual void add_part(Kind kind, std::string_view name, std::string_view help,
                        const std::vector<Parameter>& parameters, MakePart make) = 0;
  ~Registry() = default;
};

}  // namespace echelon::plugin

/// Define this once in your plugin, and add its classes there.
extern "C" __attribute__((visibility("default"))) void echelon_plugin(
    echelon::plugin::Registry& registry);
