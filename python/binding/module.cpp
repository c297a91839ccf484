#include "binding/module.hpp"

#include <utility>

#include "echelon/experiment/experiment.hpp"

namespace echelon::python {
namespace {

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

const Part*& Part::last() noexcept {
  static const Part* part = nullptr;
  return part;
}

void Part::define_all(py::module_& module) {
  for (const Part* part = last(); part != nullptr; part = part->earlier_) {
    part->define_(module);
  }
}

}  // namespace echelon::python

PYBIND11_MODULE(_core, module) {
  module.attr("version") = echelon::version();
  pybind11::register_local_exception_translator(echelon::python::translate);
  echelon::python::Part::define_all(module);
}
