#pragma once

#include <stdexcept>

#include "binding/module.hpp"
#include "echelon/policy/online.hpp"

namespace echelon::python {

// Python may keep these two for as long as it likes.

struct JobHandle {
  std::shared_ptr<const plugin::Job> job;
};

struct TaskHandle {
  std::shared_ptr<const plugin::Job> job;
  plugin::Task task = 0;

  plugin::TaskKey key() const { return {job->id(), task}; }
};

/// A Level, an Agent or a Heartbeat as Python holds it. It works only during a call from Echelon.
template <class Viewed>
struct View {
  Viewed* viewed = nullptr;

  Viewed* operator->() const {
    if (viewed == nullptr) {
      throw std::invalid_argument("this object works only during a call from Echelon");
    }
    return viewed;
  }
};

/// Owns the Python object of one View.
template <class Viewed>
class ViewLender {
 public:
  /// Returns `call(view)`.
  template <class Call>
  auto lend(Viewed& viewed, const Call& call) {
    const auto take_back = [](View<Viewed>* view) { view->viewed = nullptr; };
    const std::unique_ptr<View<Viewed>, decltype(take_back)> loan(view_);
    view_->viewed = &viewed;
    return call(object_);
  }

 private:
  py::object object_ = py::cast(View<Viewed>());
  View<Viewed>* view_ = object_.cast<View<Viewed>*>();
};

struct WaitingHandle {
  TaskHandle task;
  double now = 0;
  double since = 0;
  double standard = 0;
};

/// Whether it is an integer of Python or NumPy. A fraction or a truth value is a user's slip.
bool is_whole(py::handle value);

/// Whether the last exception of a policy in Python was Ctrl-C. Only its text passes the
/// simulation.
bool& was_interrupted();

/// The number of a task or a target. Throws std::invalid_argument if it is negative.
std::size_t number_of(std::string_view what, std::int64_t number);

}  // namespace echelon::python
