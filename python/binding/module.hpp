#pragma once

#include <string>
#include <vector>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "echelon/experiment/scenario.hpp"

namespace echelon::python {

namespace py = pybind11;

/// A constant of this type, in any file of this folder, adds to the module `echelon._core`.
class Part {
 public:
  using Define = void (*)(py::module_& module);

  explicit Part(Define define) noexcept;
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  static void define_all(py::module_& module);

 private:
  Define define_;
  const Part* earlier_;
};

/// The scenario of a command line, such as `words_of()` makes of keywords. Throws InputError.
Scenario scenario_of(const std::vector<std::string>& words);

}  // namespace echelon::python
