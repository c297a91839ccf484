// Amounts with units, read as the command line reads them.

#include "binding/module.hpp"
#include "io/base_unit.hpp"

namespace echelon::python {
namespace {

void define_amounts_part(py::module_& module) {
  module.def("parse_time", in_base_unit<parse_time>);
  module.def("parse_size", in_base_unit<parse_size>);
  module.def("parse_speed", in_base_unit<parse_speed>);
  module.def("parse_bandwidth", in_base_unit<parse_bandwidth>);
}

const Part amounts_part(define_amounts_part);

}  // namespace
}  // namespace echelon::python
