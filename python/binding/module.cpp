#include "binding/module.hpp"

#include <utility>

#include "echelon/experiment/experiment.hpp"

namespace echelon::python {
namespace {

const Part*& last_part() {
  static const Part* last = nullptr;
  return last;
}

void translate(std::exception_ptr thrown) {
  // A message may quote a file's name, which need not be UTF-8.
  const auto raise = [](const char* kind, std::string_view message) {
    const py::object text = py::bytes(message).attr("decode")("utf-8", "replace");
    PyErr_SetObject(py::module_::import("echelon._errors").attr(kind).ptr(), text.ptr());
  };
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const py::builtin_exception&) {
    throw;
  } catch (const InputError& error) {
    raise("InputError", error.what());
  } catch (const std::runtime_error& error) {
    raise("SimulationError", error.what());
  }
}

}  // namespace

Part::Part(Define define) noexcept : define_(define), earlier_(std::exchange(last_part(), this)) {}

void Part::define_all(py::module_& module) {
  for (const Part* part = last_part(); part != nullptr; part = part->earlier_) {
    part->define_(module);
  }
}

}  // namespace echelon::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = echelon::version();
  pybind11::register_local_exception_translator(echelon::python::translate);
  echelon::python::Part::define_all(module);
}
