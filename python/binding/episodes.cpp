// A scenario as a stepped Simulation, for echelon/gym.py.

#include <fmt/core.h>

#include "binding/learner.hpp"
#include "binding/module.hpp"
#include "binding/policy_views.hpp"
#include "config/plugins.hpp"
#include "config/scenario_keys.hpp"
#include "io/isolation.hpp"
#include "io/plural.hpp"
#include "run/laboratory.hpp"
#include "run/rejections.hpp"
#include "run/simulation.hpp"

namespace echelon::python {
namespace {

constexpr std::size_t kMostActions = 10'000'000;

Settings settings_for_learner(const std::vector<std::string>& words) {
  Scenario scenario = scenario_of(words);
  scenario.mode = origin_of(scenario, "mode") ? scenario.mode : "flat";
  scenario.scheduler = "easy";
  Settings settings(std::move(scenario));
  if (settings.mode.delegates()) {
    throw InputError(
        "in delegated the master hands out groups by a rule of its own; take mode='hierarchical'");
  }
  return settings;
}

/// Counts the jobs in the system.
struct Census final : TraceSink {
  void job_arrived(const Job& /*job*/) override { ++jobs; }
  void job_ended(const Job& /*job*/) override { --jobs; }
  void job_failed(const Job& /*job*/, TaskId /*task*/) override { --jobs; }

  double jobs = 0;
};

/// One episode after another. Where SimGrid has a part in them, it needs run_isolated().
class Episodes {
 public:
  Episodes(const std::vector<std::string>& words, std::size_t window)
      : settings_(settings_for_learner(words)),
        laboratory_(settings_, options_, warnings_),
        rejections_(laboratory_.testbed().platform(), warnings_) {
    const Platform& platform = laboratory_.testbed().platform();
    const Node& master = platform.nodes[kMaster];
    layout_ = {window, settings_.mode.has_submasters() && !master.is_cluster()
                           ? master.children.size()
                           : platform.hosts.size()};
    if (window == 0 || window > kMostActions / layout_.targets) {
      throw InputError(fmt::format("with {}, the window must be from 1 to {}",
                                   counted(layout_.targets, "target"),
                                   kMostActions / layout_.targets));
    }
    sinks_.add(census_);
    sinks_.add(rejections_);
  }

  std::size_t target_count() const { return layout_.targets; }
  std::vector<py::bytes> warnings() const {
    const std::vector<std::string> messages = warnings_.messages();
    return {messages.begin(), messages.end()};
  }

  py::tuple reset(std::uint64_t seed) {
    simulation_.reset();
    trial_.reset();
    laboratory_.reseed(seed);
    learner_ = std::make_shared<Learner>(layout_);
    SchedulerChoice choice{.plans = {}, .queues = make_easy, .name = "learner"};
    choice.is_plugged_in = true;
    choice.online = {"the learner", [this] { return learner_; }};
    choice.seat = Seat::kMasterOnly;
    Laboratory::Trial& trial = trial_.emplace(laboratory_.open({"", settings_.mode, choice}));
    census_.jobs = 0;
    cost_ = 0;
    ending_on_fault([&] {
      simulation_.emplace(laboratory_.testbed(), std::move(trial.rules), std::move(trial.speeds),
                          *trial.jobs, Listeners{&sinks_, nullptr, trial.warmup},
                          std::move(trial.outages));
      run_to_question();
    });
    if (!learner_->is_asking()) {
      throw InputError("the scenario has no task to place" + simulation_->why_unfinished());
    }
    return outcome(0, py::dict());
  }

  py::tuple step(std::size_t action) {
    if (!simulation_ || !learner_->is_asking()) {
      throw std::runtime_error("no episode is under way; call reset()");
    }
    if (action >= layout_.actions()) {
      throw InputError(fmt::format("the actions are 0 to {}", layout_.actions() - 1));
    }
    py::dict info;
    if (const std::string why = learner_->why_illegal(action); !why.empty()) {
      info["illegal_action"] = py::bytes(why).attr("decode")("utf-8", "replace");
      return outcome(0, info);
    }
    ending_on_fault([&] {
      learner_->answer(action);
      run_to_question();
    });
    if (!learner_->is_asking()) {
      describe_end(info);
    }
    return outcome(0 - std::exchange(cost_, 0), info);
  }

 private:
  template <class Step>
  void ending_on_fault(const Step& step) {
    was_interrupted() = false;
    try {
      try {
        step();
      } catch (const PluginError& error) {
        throw InputError(printable_lines(error.what()));
      }
    } catch (...) {
      simulation_.reset();
      if (was_interrupted()) {
        PyErr_SetNone(PyExc_KeyboardInterrupt);
        throw py::error_already_set();
      }
      throw;
    }
  }

  void run_to_question() {
    constexpr std::size_t kStepsBetweenSignals = 1024;
    for (std::size_t steps = 1; !learner_->is_asking(); ++steps) {
      const Seconds before = simulation_->now();
      const double jobs = census_.jobs;
      if (!simulation_->step()) {
        break;
      }
      cost_ += jobs * (simulation_->now() - before).value();
      if (steps % kStepsBetweenSignals == 0 && PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
      }
    }
    if (!learner_->is_asking() || simulation_->is_finished()) {
      learner_->clear(simulation_->now().value());
    }
  }

  void describe_end(py::dict& info) const {
    if (!simulation_->is_finished()) {
      info["stuck"] = py::bytes(simulation_->why_unfinished())
                          .attr("decode")("utf-8", "replace")
                          .attr("strip")();
      return;
    }
    const Metrics metrics = simulation_->result();
    info["makespan"] = metrics.makespan;
    info["utilization"] = metrics.utilization;
    info["mean_wait"] = metrics.jobs.mean_wait;
    info["mean_turnaround"] = metrics.jobs.mean_turnaround;
    info["jobs_completed"] = metrics.jobs.completed;
    info["jobs_failed"] = metrics.jobs.failed;
  }

  py::tuple outcome(double reward, const py::dict& info) const {
    const std::span<const std::byte> numbers = std::as_bytes(learner_->numbers());
    const bool is_over = !learner_->is_asking();
    return py::make_tuple(
        py::bytearray(reinterpret_cast<const char*>(numbers.data()), numbers.size()),
        py::bytearray(learner_->mask().data(), learner_->mask().size()), reward,
        is_over && simulation_->is_finished(), is_over && !simulation_->is_finished(), info);
  }

  Settings settings_;
  RunOptions options_;
  Warnings warnings_;
  Laboratory laboratory_;
  Layout layout_;
  Census census_;
  RejectionWarnings rejections_;
  TraceSinks sinks_;
  std::shared_ptr<Learner> learner_;
  std::optional<Laboratory::Trial> trial_;
  std::optional<Simulation> simulation_;
  double cost_ = 0;  ///< The seconds that jobs have spent in the system since the last reward.
};

/// SimGrid has one platform for each process, and under contention one clock.
std::pair<bool, bool> needs_process(const std::vector<std::string>& words) {
  const Settings settings = settings_for_learner(words);
  const bool contends = settings.transfer.kind == TransferModel::Kind::kContention;
  return {contends || spec_name(settings.scenario.platform) != "clusters", contends};
}

std::unique_ptr<IsolatedProcess> start_process(const py::function& work) {
  PyOS_BeforeFork();
  const auto resume = [](const py::function*) { PyOS_AfterFork_Parent(); };
  const std::unique_ptr<const py::function, decltype(resume)> forking(&work);
  return std::make_unique<IsolatedProcess>([&] {
    PyOS_AfterFork_Child();
    work();
    return std::string();
  });
}

void explain_ending(IsolatedProcess& process) {
  const Ending ending = process.finish();
  if (ending.kind == Ending::Kind::kBadInput) {
    throw InputError(ending.text);
  }
  throw std::runtime_error(ending.text);
}

void define_episodes_part(py::module_& module) {
  py::class_<Episodes>(module, "Episodes")
      .def(py::init<const std::vector<std::string>&, std::size_t>())
      .def("target_count", &Episodes::target_count)
      .def("warnings", &Episodes::warnings)
      .def("reset", &Episodes::reset)
      .def("step", &Episodes::step);
  py::class_<IsolatedProcess>(module, "IsolatedProcess")
      .def(py::init(&start_process))
      .def("explain_ending", explain_ending);
  module.def("needs_process", needs_process);
}

const Part episodes_part(define_episodes_part);

}  // namespace
}  // namespace echelon::python
