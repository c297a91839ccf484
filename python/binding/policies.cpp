// Classes of Python as the parts of a plugin. echelon/_plugins.py finds and makes them.

#include <fmt/core.h>

#include "binding/policy_views.hpp"
#include "config/plugins.hpp"
#include "config/rule_specs.hpp"
#include "config/schedulers.hpp"

namespace echelon::python {
namespace {

/// An object's functions, in the order of _plugins.py. One that it has not overridden is None.
using Functions = std::vector<py::object>;
/// Of parameters, by name.
using Fallbacks = std::vector<std::pair<std::string, std::string>>;

/// Turns an exception of Python into one whose text has the traceback.
template <class Call>
auto in_python(const Call& call) {
  try {
    return call();
  } catch (const py::error_already_set& error) {
    was_interrupted() = error.matches(PyExc_KeyboardInterrupt);
    const py::object trace = error.trace() ? error.trace() : py::none();
    throw std::runtime_error(py::module_::import("echelon._plugins")
                                 .attr("describe")(error.value(), trace)
                                 .cast<std::string>());
  }
}

template <class Value>
Value returned(const py::object& value, std::string_view function, std::string_view wanted) {
  try {
    return value.cast<Value>();
  } catch (const py::cast_error&) {
    throw std::invalid_argument(fmt::format("{}() returned {:.60}, but it must return {}", function,
                                            py::repr(value).cast<std::string>(), wanted));
  }
}

std::optional<std::size_t> returned_number(const py::object& value, std::string_view function,
                                           std::string_view what) {
  if (value.is_none()) {
    return std::nullopt;
  }
  if (!is_whole(value)) {
    throw std::invalid_argument(
        fmt::format("{}() returned {:.60}, but it must return a {}'s number or None", function,
                    py::repr(value).cast<std::string>(), what));
  }
  return number_of(what, returned<std::int64_t>(value, function, "a smaller number"));
}

class PythonScheduler final : public plugin::Scheduler {
 public:
  explicit PythonScheduler(const Functions& own)
      : begin_(own.at(0)), priority_(own.at(1)), next_(own.at(2)), choose_(own.at(3)) {}

  void begin(plugin::Level& level) override {
    if (!begin_.is_none()) {
      call(level, [&](const py::object& view) { begin_(view); });
    }
  }

  double priority(plugin::Level& level, plugin::Task task) override {
    return priority_.is_none() ? level.upward_rank(task) : call(level, [&](const py::object& view) {
      return returned<double>(priority_(view, task), "priority", "a number");
    });
  }

  std::optional<plugin::Task> next(plugin::Level& level) override {
    return next_.is_none() ? std::nullopt : call(level, [&](const py::object& view) {
      return returned_number(next_(view), "next", "task");
    });
  }

  std::optional<plugin::Target> choose(plugin::Level& level, plugin::Task task) override {
    return choose_.is_none() ? std::nullopt : call(level, [&](const py::object& view) {
      return returned_number(choose_(view, task), "choose", "target");
    });
  }

 private:
  template <class Call>
  std::invoke_result_t<Call, py::object> call(plugin::Level& level, const Call& step) {
    return in_python([&] { return lender_.lend(level, step); });
  }

  ViewLender<plugin::Level> lender_;
  py::object begin_;
  py::object priority_;
  py::object next_;
  py::object choose_;
};

class PythonPolicy final : public plugin::Policy {
 public:
  /// By the kind of event.
  explicit PythonPolicy(Functions own) : functions_(std::move(own)) {}

  void receive(plugin::Agent& agent, const plugin::Event& event) override {
    const py::object& function = functions_.at(static_cast<std::size_t>(event.kind));
    if (function.is_none()) {
      return;
    }
    const py::object result = in_python([&] {
      return lender_.lend(agent, [&](const py::object& view) {
        const py::object subject = subject_of(agent, event);
        return subject ? function(view, subject) : function(view);
      });
    });
    // Who comes from list schedulers may return a target, and wait in vain.
    if (!result.is_none()) {
      throw std::invalid_argument(fmt::format(
          "it returned {:.60}, but an online policy returns nothing and acts through the agent",
          py::repr(result).cast<std::string>()));
    }
  }

 private:
  /// Null for an event that has none.
  static py::object subject_of(const plugin::Agent& agent, const plugin::Event& event) {
    using Kind = plugin::Event::Kind;
    switch (event.kind) {
      case Kind::kJobArrived:
      case Kind::kJobEnded:
        return py::cast(JobHandle{agent.job(event.task.job)});
      case Kind::kTaskReady:
      case Kind::kTaskEnded:
      case Kind::kTaskLost:
        return py::cast(TaskHandle{agent.job(event.task.job), event.task.task});
      case Kind::kTargetFailed:
      case Kind::kTargetReturned:
      case Kind::kSummaryChanged:
        return py::int_(event.target);
      case Kind::kTimer:
        return py::int_(event.tag);
      case Kind::kBegin:
      case Kind::kDecide:
        break;
    }
    return {};
  }

  ViewLender<plugin::Agent> lender_;
  Functions functions_;
};

class PythonPriority final : public plugin::Priority {
 public:
  explicit PythonPriority(const Functions& own) : priority_(own.at(0)) {}

  double priority(const plugin::Waiting& waiting) override {
    return in_python([&] {
      return returned<double>(
          priority_(WaitingHandle{
              {waiting.job, waiting.task}, waiting.now, waiting.since, waiting.standard}),
          "priority", "a number");
    });
  }

 private:
  py::object priority_;
};

class PythonSummary final : public plugin::Summary {
 public:
  explicit PythonSummary(const Functions& own) : speed_(own.at(0)) {}

  double speed(const std::vector<double>& core_speeds) override {
    return in_python([&] { return returned<double>(speed_(core_speeds), "speed", "a number"); });
  }

 private:
  py::object speed_;
};

class PythonSpeculator final : public plugin::Speculator {
 public:
  explicit PythonSpeculator(const Functions& own) : speculate_(own.at(0)) {}

  void speculate(plugin::Heartbeat& heartbeat) override {
    const py::object result = in_python([&] {
      return lender_.lend(heartbeat, [&](const py::object& view) { return speculate_(view); });
    });
    if (!result.is_none()) {
      throw std::invalid_argument(
          "speculate() returned something, but it asks for backups through back_up()");
    }
  }

 private:
  ViewLender<plugin::Heartbeat> lender_;
  py::object speculate_;
};

template <class Adapter>
std::shared_ptr<void> as_part(const Functions& functions) {
  return std::shared_ptr<typename Adapter::PluginBase>(std::make_shared<Adapter>(functions));
}

std::shared_ptr<void> adapted(plugin::Kind kind, const Functions& functions) {
  switch (kind) {
    case plugin::Kind::kScheduler:
      return as_part<PythonScheduler>(functions);
    case plugin::Kind::kPriority:
      return as_part<PythonPriority>(functions);
    case plugin::Kind::kSummary:
      return as_part<PythonSummary>(functions);
    case plugin::Kind::kSpeculator:
      return as_part<PythonSpeculator>(functions);
    default:
      return as_part<PythonPolicy>(functions);
  }
}

py::dict texts_of(const Fallbacks& parameters, const plugin::Parameters& given) {
  py::dict texts;
  for (const auto& [name, fallback] : parameters) {
    texts[py::str(name)] = py::bytes(given.text(name));
  }
  return texts;
}

void seed_generators(std::uint64_t seed) {
  in_python([&] { py::module_::import("echelon._plugins").attr("seed_generators")(seed); });
}

void load_python_plugin(const std::string& path, Plugin& loaded) {
  loaded.set_seeder(seed_generators);
  using Found = std::tuple<int, std::string, std::string, Fallbacks, py::object>;
  const auto parts = in_python([&] {
    return py::module_::import("echelon._plugins")
        .attr("load")(py::bytes(path))
        .cast<std::vector<Found>>();
  });
  for (const auto& [number, name, help, fallbacks, make] : parts) {
    const auto kind = static_cast<plugin::Kind>(number);
    std::vector<SpecParameter> parameters;
    for (const auto& [parameter, fallback] : fallbacks) {
      parameters.push_back({parameter, fallback, ""});
    }
    loaded.add(kind, {name, help, parameters},
               [kind, own = make, known = fallbacks](const plugin::Parameters& given) {
                 return in_python(
                     [&] { return adapted(kind, own(texts_of(known, given)).cast<Functions>()); });
               });
  }
}

std::vector<std::string_view> built_in_names() {
  std::vector<std::string_view> names;
  for (const auto& schemas : {scheduler_schemas(), speculator_schemas({}), summary_schemas({})}) {
    std::ranges::transform(schemas, std::back_inserter(names), &SpecSchema::name);
  }
  return names;
}

void define_policies_part(py::module_& module) {
  python_loader() = load_python_plugin;
  module.def("built_in_names", built_in_names);
}

const Part policies_part(define_policies_part);

}  // namespace

bool& was_interrupted() {
  static bool flag = false;
  return flag;
}

}  // namespace echelon::python
