#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "model/units.hpp"

namespace echelon {

/// Does `work` in a child process and returns its result. SimGrid allows one platform
/// per process, and answers many bad inputs with abort(), so every use of it goes through here.
/// An InputError in the child is thrown again here, and any other failure as std::runtime_error.
std::string run_isolated(const std::function<std::string()>& work);

struct ProcessLimits {
  std::optional<Seconds> processor_time;
  std::optional<Bytes> memory;  ///< Resident, less what the process inherits.
};

/// What became of the work of an IsolatedProcess.
struct Ending {
  enum class Kind : std::uint8_t {
    kDone,
    kBadInput,
    kFailed,
    kSystemFault,  ///< A full disk or the like, which says nothing about the work.
    kCrashed,
    kKilled,  ///< From outside.
    kOutOfTime,
    kOutOfMemory,
  };

  Kind kind;
  std::string text;  ///< The work's result, or else what went wrong.
};

/// Returns or throws as run_isolated() does.
std::string result_of(Ending ending);

/// A number that the processes which this one starts later see change.
std::shared_ptr<std::atomic<std::size_t>> make_shared_count();

/// As run_isolated(), for a caller that waits for several processes at once. The process ends with
/// this object, and with its parent.
class IsolatedProcess {
 public:
  explicit IsolatedProcess(const std::function<std::string()>& work, ProcessLimits limits = {});
  IsolatedProcess(const IsolatedProcess&) = delete;
  IsolatedProcess& operator=(const IsolatedProcess&) = delete;
  ~IsolatedProcess();

  /// Becomes readable once the work is over.
  int descriptor() const;
  /// Ends the process if it is over its memory limit. Call it often.
  void watch_memory();
  /// Waits for the process. Call it once.
  Ending finish();

 private:
  struct Watch;
  std::unique_ptr<Watch> watch_;
};

/// Marks a call into SimGrid that a bad platform can crash. If the process dies meanwhile,
/// run_isolated() throws InputError with the platform, the problem and SimGrid's own words.
class CrashGuard {
 public:
  CrashGuard(std::string_view platform, std::string_view problem);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

  /// What SimGrid has printed under guards since the last call; it does not reach the terminal.
  static std::string take_output();
};

/// Readies an isolated process for a user's own code: what that prints goes to standard error, and
/// from now on a crash is an InputError that names `guest`.
void admit_guest(std::string_view guest);

/// Makes a crash name the line that `line` points to, unless that is null.
void report_line_on_crash(const int* line);

}  // namespace echelon
