#pragma once

#include "cli/command.hpp"
#include "cli/console.hpp"

namespace echelon::cli {

/// Prints a result as JSON or through `to_text`, as the user asked. An Audience gets both.
template <class Result, class ToText>
void print_result(const Result& result, const Arguments& arguments, const ToText& to_text) {
  print(arguments.has(kJson.names) ? to_json(result) : to_text(result));
  if (Audience* listener = audience()) {
    listener->tables = to_text(result);
  }
}

/// The same after the result's warnings.
template <class Result, class ToText>
void show(const Result& result, const Arguments& arguments, const ToText& to_text) {
  if constexpr (requires { result.warnings; }) {
    log_warnings(result.warnings);
  }
  print_result(result, arguments, to_text);
}

}  // namespace echelon::cli
