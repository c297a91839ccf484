// What a policy in Python sees: include/echelon/policy, with objects for jobs and tasks.

#include "binding/policy_views.hpp"

#include <fmt/core.h>

namespace echelon::python {

/// An argument that is_whole(). pybind11 alone would cut NumPy's 0.7 to 0.
template <class Integer>
struct Whole {
  Integer value = 0;
};

}  // namespace echelon::python

template <class Integer>
struct pybind11::detail::type_caster<echelon::python::Whole<Integer>> {
  PYBIND11_TYPE_CASTER(echelon::python::Whole<Integer>, const_name("int"));

  bool load(handle source, bool /*convert*/) {
    make_caster<Integer> integer;
    if (!echelon::python::is_whole(source) || !integer.load(source, false)) {
      return false;
    }
    value.value = cast_op<Integer>(integer);
    return true;
  }
};

namespace echelon::python {
namespace {

using Number = Whole<std::int64_t>;
using Count = Whole<std::size_t>;
using LevelView = View<plugin::Level>;
using AgentView = View<plugin::Agent>;
using HeartbeatView = View<plugin::Heartbeat>;

struct AttemptHandle : plugin::Attempt {
  TaskHandle handle;
};

struct ProgressHandle : plugin::Progress {
  TaskHandle handle;
};

std::size_t task_number(Number task) {
  return number_of("task", task.value);
}
std::size_t target_number(Number target) {
  return number_of("target", target.value);
}

// A name comes from a file, and need not be UTF-8.
py::str text_of(std::string_view text) {
  return py::reinterpret_steal<py::str>(
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

py::object range_of(std::size_t count) {
  return py::module_::import("builtins").attr("range")(count);
}

std::string label_of(const TaskHandle& task) {
  return fmt::format("task '{}' of job {}", task.job->name(task.task), task.job->id() + 1);
}

/// For an action, whose refusal names the task.
std::size_t target_for(const TaskHandle& task, Number target) {
  if (target.value < 0) {
    throw std::invalid_argument(
        fmt::format("there is no target {} for {}", target.value, label_of(task)));
  }
  return static_cast<std::size_t>(target.value);
}

plugin::Where where_for(const TaskHandle& task, std::optional<Number> host,
                        std::optional<Number> cluster) {
  return {host ? std::optional(target_for(task, *host)) : std::nullopt,
          cluster ? std::optional(number_of("cluster", cluster->value)) : std::nullopt};
}

TaskHandle task_in(std::shared_ptr<const plugin::Job> job, Number number) {
  const plugin::Task task = task_number(number);
  static_cast<void>(job->cores(task));  // It checks the number.
  return {std::move(job), task};
}

py::list numbered(const std::vector<plugin::Edge>& edges) {
  py::list list;
  for (const auto& [task, bytes] : edges) {
    list.append(py::make_tuple(task, bytes));
  }
  return list;
}

template <auto kEdges>
py::list neighbours(const TaskHandle& own) {
  py::list list;
  for (const auto& [task, bytes] : (*own.job.*kEdges)(own.task)) {
    list.append(py::make_tuple(TaskHandle{own.job, task}, bytes));
  }
  return list;
}

template <auto kFiles>
py::list files(const TaskHandle& own) {
  py::list list;
  for (const auto& [name, bytes] : (*own.job.*kFiles)(own.task)) {
    list.append(py::make_tuple(text_of(name), bytes));
  }
  return list;
}

template <auto kFact>
auto of_job(const JobHandle& own) {
  return (*own.job.*kFact)();
}
template <auto kText>
py::str text_of_job(const JobHandle& own) {
  return text_of((*own.job.*kText)());
}
template <auto kFact>
auto of_task(const TaskHandle& own) {
  return (*own.job.*kFact)(own.task);
}

template <class Viewed, auto kFact>
auto of_view(const View<Viewed>& view) {
  return (*view.operator->().*kFact)();
}
template <auto kFact>
auto level_on_task(const LevelView& level, Number task) {
  return (*level.operator->().*kFact)(task_number(task));
}
template <auto kFact>
auto level_on_pair(const LevelView& level, Number task, Number target) {
  return (*level.operator->().*kFact)(task_number(task), target_number(target));
}
template <auto kFact>
auto agent_on_task(const AgentView& agent, const TaskHandle& task) {
  return (*agent.operator->().*kFact)(task.key());
}
template <auto kFact>
auto agent_on_target(const AgentView& agent, Number target) {
  return (*agent.operator->().*kFact)(target_number(target));
}
template <auto kFact>
auto agent_on_pair(const AgentView& agent, const TaskHandle& task, Number target) {
  return (*agent.operator->().*kFact)(task.key(), target_for(task, target));
}

/// Only Echelon makes its objects. One from `__new__()` would hold memory that was never set.
template <class Held>
py::class_<Held> sealed_class(py::module_& module, const char* name) {
  return {module, name, py::is_final(), py::custom_type_setup([](PyHeapTypeObject* type) {
            type->ht_type.tp_flags |= Py_TPFLAGS_DISALLOW_INSTANTIATION;
          })};
}

void define_jobs(py::module_& module) {
  using plugin::Job;
  sealed_class<JobHandle>(module, "Job")
      .def_property_readonly("id", of_job<&Job::id>)
      .def_property_readonly("arrival", of_job<&Job::arrival>)
      .def_property_readonly("workflow", text_of_job<&Job::workflow>)
      .def_property_readonly("user", text_of_job<&Job::user>)
      .def_property_readonly("account", text_of_job<&Job::account>)
      .def_property_readonly("partition", text_of_job<&Job::partition>)
      .def_property_readonly("qos", text_of_job<&Job::qos>)
      .def_property_readonly("task_count", of_job<&Job::task_count>)
      .def_property_readonly("tasks",
                             [](const JobHandle& own) {
                               py::list tasks;
                               for (plugin::Task task = 0; task < own.job->task_count(); ++task) {
                                 tasks.append(TaskHandle{own.job, task});
                               }
                               return tasks;
                             })
      .def("task", [](const JobHandle& own, Number task) { return task_in(own.job, task); })
      .def("__hash__", of_job<&Job::id>)
      .def(
          "__eq__", [](const JobHandle& a, const JobHandle& b) { return a.job == b.job; },
          py::is_operator())
      .def("__repr__",
           [](const JobHandle& own) { return fmt::format("<job {}>", own.job->id() + 1); });

  sealed_class<TaskHandle>(module, "Task")
      .def_readonly("index", &TaskHandle::task)
      .def_property_readonly("job", [](const TaskHandle& own) { return JobHandle{own.job}; })
      .def_property_readonly("name",
                             [](const TaskHandle& own) { return text_of(own.job->name(own.task)); })
      .def_property_readonly("work", of_task<&Job::work>)
      .def_property_readonly("estimate", of_task<&Job::estimate>)
      .def_property_readonly("cores", of_task<&Job::cores>)
      .def_property_readonly("memory", of_task<&Job::memory>)
      .def_property_readonly("gpus", of_task<&Job::gpus>)
      .def_property_readonly("parents", neighbours<&Job::parents>)
      .def_property_readonly("children", neighbours<&Job::children>)
      .def_property_readonly("inputs", files<&Job::inputs>)
      .def_property_readonly("outputs", files<&Job::outputs>)
      .def("__hash__", [](const TaskHandle& own) { return (own.job->id() * 1'000'003) + own.task; })
      .def(
          "__eq__",
          [](const TaskHandle& a, const TaskHandle& b) {
            return a.job == b.job && a.task == b.task;
          },
          py::is_operator())
      .def(
          "__lt__", [](const TaskHandle& a, const TaskHandle& b) { return a.key() < b.key(); },
          py::is_operator())
      .def("__repr__", [](const TaskHandle& own) { return text_of('<' + label_of(own) + '>'); });

  sealed_class<plugin::Offer>(module, "Offer")
      .def_readonly("target", &plugin::Offer::target)
      .def_readonly("start", &plugin::Offer::start)
      .def_readonly("finish", &plugin::Offer::finish)
      .def("__repr__", [](const plugin::Offer& own) {
        return fmt::format("Offer(target={}, start={}, finish={})", own.target, own.start,
                           own.finish);
      });
}

void define_level(py::module_& module) {
  using plugin::Level;
  sealed_class<LevelView>(module, "Level")
      .def_property_readonly("is_master", of_view<Level, &Level::is_master>)
      .def_property_readonly("now", of_view<Level, &Level::now>)
      .def_property_readonly("task_count", of_view<Level, &Level::task_count>)
      .def_property_readonly("target_count", of_view<Level, &Level::target_count>)
      .def_property_readonly("tasks_placed", of_view<Level, &Level::tasks_placed>)
      .def_property_readonly("tasks",
                             [](const LevelView& own) { return range_of(own->task_count()); })
      .def_property_readonly("targets",
                             [](const LevelView& own) { return range_of(own->target_count()); })
      .def_property_readonly("job", [](const LevelView& own) { return JobHandle{own->job()}; })
      .def("task", [](const LevelView& own, Number task) { return task_in(own->job(), task); })
      .def("parents", [](const LevelView& own,
                         Number task) { return numbered(own->parents(task_number(task))); })
      .def("children", [](const LevelView& own,
                          Number task) { return numbered(own->children(task_number(task))); })
      .def("cores",
           [](const LevelView& own, Number target) { return own->cores(target_number(target)); })
      .def("runtime", level_on_pair<&Level::runtime>)
      .def("mean_runtime", level_on_task<&Level::mean_runtime>)
      .def("mean_transfer",
           [](const LevelView& own, double bytes) { return own->mean_transfer(bytes); })
      .def("upward_rank", level_on_task<&Level::upward_rank>)
      .def("ready", of_view<Level, &Level::ready>)
      .def("target_of", level_on_task<&Level::target_of>)
      .def("offer", level_on_pair<&Level::offer>)
      .def("earliest_finish", level_on_task<&Level::earliest_finish>)
      .def("random_below",
           [](const LevelView& own, Count count) { return own->random_below(count.value); })
      .def("note", [](const LevelView& own, Number task, std::string_view label,
                      double value) { own->note(task_number(task), label, value); })
      .def("input_bytes", level_on_task<&Level::input_bytes>)
      .def("bytes_at", level_on_pair<&Level::bytes_at>)
      .def("memory", level_on_task<&Level::memory>)
      .def("gpus", level_on_task<&Level::gpus>);
}

py::list ready_tasks(const AgentView& agent, std::optional<Count> most) {
  py::list tasks;
  for (const auto [job, task] : most ? agent->ready(most->value) : agent->ready()) {
    tasks.append(TaskHandle{agent->job(job), task});
  }
  return tasks;
}

py::list running_attempts(const AgentView& agent) {
  py::list attempts;
  for (const plugin::Attempt& attempt : agent->running()) {
    attempts.append(AttemptHandle{attempt, {agent->job(attempt.task.job), attempt.task.task}});
  }
  return attempts;
}

void delegate(const AgentView& agent, const py::object& tasks, Number submaster) {
  std::vector<plugin::TaskKey> keys;
  for (const py::handle task : py::isinstance<TaskHandle>(tasks) ? py::make_tuple(tasks) : tasks) {
    if (!py::isinstance<TaskHandle>(task)) {
      throw py::type_error("delegate() takes a task, or several");
    }
    keys.push_back(task.cast<const TaskHandle&>().key());
  }
  agent->delegate(keys, target_number(submaster));
}

void define_agent(py::module_& module) {
  using plugin::Agent;
  using plugin::State;
  py::enum_<State>(module, "State")
      .value("AWAY", State::kAway)
      .value("READY", State::kReady)
      .value("ASSIGNED", State::kAssigned)
      .value("RUNNING", State::kRunning)
      .value("DONE", State::kDone);
  sealed_class<plugin::Cluster>(module, "Cluster")
      .def_readonly("cores", &plugin::Cluster::cores)
      .def_readonly("free_cores", &plugin::Cluster::free_cores)
      .def_readonly("slowest", &plugin::Cluster::slowest);
  sealed_class<AttemptHandle>(module, "Attempt")
      .def_readonly("task", &AttemptHandle::handle)
      .def_readonly("host", &AttemptHandle::host)
      .def_readonly("start", &AttemptHandle::start)
      .def_readonly("expected_end", &AttemptHandle::expected_end)
      .def_readonly("is_backup", &AttemptHandle::is_backup);

  sealed_class<AgentView>(module, "Agent")
      .def_property_readonly("now", of_view<Agent, &Agent::now>)
      .def_property_readonly("name", [](const AgentView& own) { return text_of(own->name()); })
      .def_property_readonly("is_master", of_view<Agent, &Agent::is_master>)
      .def_property_readonly("manages_hosts", of_view<Agent, &Agent::manages_hosts>)
      .def_property_readonly("target_count", of_view<Agent, &Agent::target_count>)
      .def_property_readonly("targets",
                             [](const AgentView& own) { return range_of(own->target_count()); })
      .def("random_below",
           [](const AgentView& own, Count count) { return own->random_below(count.value); })
      .def("ready", ready_tasks, py::arg("most") = py::none())
      .def("state", agent_on_task<&Agent::state>)
      .def("target_of", agent_on_task<&Agent::target_of>)
      .def("upward_rank", agent_on_task<&Agent::upward_rank>)
      .def("target_name",
           [](const AgentView& own, Number target) {
             return text_of(own->target_name(target_number(target)));
           })
      .def("is_up", agent_on_target<&Agent::is_up>)
      .def("speed", agent_on_target<&Agent::speed>)
      .def("cores", agent_on_target<&Agent::cores>)
      .def("free_cores", agent_on_target<&Agent::free_cores>)
      .def("summary", agent_on_target<&Agent::summary>)
      .def("fits", agent_on_pair<&Agent::fits>)
      .def("runtime", agent_on_pair<&Agent::runtime>)
      .def("transfer_time", agent_on_pair<&Agent::transfer_time>)
      .def("bytes_at", agent_on_pair<&Agent::bytes_at>)
      .def("offer", agent_on_pair<&Agent::offer>)
      .def("assign", agent_on_pair<&Agent::assign>)
      .def("delegate", delegate)
      .def("cancel", agent_on_task<&Agent::cancel>)
      .def(
          "set_timer",
          [](const AgentView& own, double time, Count tag) { own->set_timer(time, tag.value); },
          py::arg("time"), py::arg("tag") = 0)
      .def("report",
           [](const AgentView& own, const std::vector<double>& summary) { own->report(summary); })
      .def("clusters", of_view<Agent, &Agent::clusters>)
      .def("cluster_of", agent_on_target<&Agent::cluster_of>)
      .def("free_memory", agent_on_target<&Agent::free_memory>)
      .def("free_gpus", agent_on_target<&Agent::free_gpus>)
      .def("running", running_attempts)
      .def(
          "can_start",
          [](const AgentView& own, const TaskHandle& task, std::optional<Number> host,
             std::optional<Number> cluster) {
            return own->can_start(task.key(), where_for(task, host, cluster));
          },
          py::arg("task"), py::arg("host") = py::none(), py::arg("cluster") = py::none())
      .def(
          "start",
          [](const AgentView& own, const TaskHandle& task, std::optional<Number> host,
             std::optional<Number> cluster) {
            own->start(task.key(), where_for(task, host, cluster));
          },
          py::arg("task"), py::arg("host") = py::none(), py::arg("cluster") = py::none())
      .def("back_up", agent_on_pair<&Agent::back_up>);
}

template <auto kReports>
py::list progress_list(const HeartbeatView& heartbeat) {
  py::list list;
  for (const plugin::Progress& progress : (*heartbeat.operator->().*kReports)()) {
    list.append(ProgressHandle{progress, {heartbeat->job(), progress.task}});
  }
  return list;
}

void back_up_straggler(const HeartbeatView& heartbeat, const TaskHandle& task) {
  if (task.job != heartbeat->job()) {
    throw std::invalid_argument(
        fmt::format("it cannot back up {}: this heartbeat is of another job", label_of(task)));
  }
  heartbeat->back_up(task.task);
}

void define_others(py::module_& module) {
  using plugin::Heartbeat;
  sealed_class<WaitingHandle>(module, "Waiting")
      .def_readonly("task", &WaitingHandle::task)
      .def_property_readonly("job",
                             [](const WaitingHandle& own) { return JobHandle{own.task.job}; })
      .def_readonly("now", &WaitingHandle::now)
      .def_readonly("since", &WaitingHandle::since)
      .def_readonly("standard", &WaitingHandle::standard);
  sealed_class<ProgressHandle>(module, "Progress")
      .def_readonly("task", &ProgressHandle::handle)
      .def_readonly("host", &ProgressHandle::host)
      .def_readonly("elapsed", &ProgressHandle::elapsed)
      .def_readonly("done", &ProgressHandle::done)
      .def_readonly("is_reduce", &ProgressHandle::is_reduce)
      .def_readonly("is_backup", &ProgressHandle::is_backup)
      .def_readonly("may_be_backed_up", &ProgressHandle::may_be_backed_up);
  sealed_class<HeartbeatView>(module, "Heartbeat")
      .def_property_readonly("now", of_view<Heartbeat, &Heartbeat::now>)
      .def_property_readonly("job", [](const HeartbeatView& own) { return JobHandle{own->job()}; })
      .def_property_readonly("cores", of_view<Heartbeat, &Heartbeat::cores>)
      .def_property_readonly("backups", of_view<Heartbeat, &Heartbeat::backups>)
      .def("running", progress_list<&Heartbeat::running>)
      .def("finished", progress_list<&Heartbeat::finished>)
      .def("back_up", back_up_straggler)
      .def("avoid", [](const HeartbeatView& own, Number host) { own->avoid(target_number(host)); });
}

void define_policy_views_part(py::module_& module) {
  define_jobs(module);
  define_level(module);
  define_agent(module);
  define_others(module);
}

const Part policy_views_part(define_policy_views_part);

}  // namespace

bool is_whole(py::handle value) {
  return PyLong_CheckExact(value.ptr()) ||
         (PyIndex_Check(value.ptr()) != 0 && !PyBool_Check(value.ptr()) &&
          !std::string_view(Py_TYPE(value.ptr())->tp_name).starts_with("numpy.bool"));
}

std::size_t number_of(std::string_view what, std::int64_t number) {
  if (number < 0) {
    throw std::invalid_argument(fmt::format("there is no {} {}", what, number));
  }
  return static_cast<std::size_t>(number);
}

}  // namespace echelon::python
