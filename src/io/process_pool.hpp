#pragma once

#include <functional>

#include "io/isolation.hpp"

namespace echelon {

/// The cores that this process may use.
std::size_t usable_cores();

/// Numbered pieces of work, each done in a process of its own.
struct PoolWork {
  std::size_t count = 0;
  std::function<std::string(std::size_t)> work;  ///< In the child.
  /// In the caller's process, in no fixed order. If it throws, the other processes are ended.
  std::function<void(std::size_t, const Ending&)> ended;
  std::function<void()> tick;  ///< Many times a second; may be empty.
  /// In the caller's process, before each piece starts; may be empty.
  std::function<void(std::size_t)> prepare = {};
  bool may_be_repeated = true;
};

/// Work that is killed from outside gets a second try, if it may: a signal that was meant for the
/// whole program can reach a child first. A fault of the system is thrown as std::runtime_error.
void run_in_pool(const PoolWork& work, std::size_t processes, const ProcessLimits& limits);

}  // namespace echelon
