#include "io/isolation.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon {

/// Shared between a child and its parent, so that it outlives a crash.
struct CrashNote {
  std::array<char, 4096> platform{};
  std::array<char, 2048> problem{};
  std::array<char, 2048> guest{};
  int line = 0;
};

namespace {

// None is zero, so that a guest's own exit(0) does not pass for a result.
enum class Exit : std::uint8_t {
  kDone = 63,
  kBadInput = 64,
  kFailed = 65,
  kSystemFault = 66,
  kOutOfMemory = 67
};

/// This process's ties to the one that isolated it.
struct Child {
  CrashNote* note = nullptr;
  int output = -1;    ///< Takes standard error under a CrashGuard.
  int terminal = -1;  ///< The real standard error.
  const int* line = nullptr;
  std::optional<Seconds> processor_time = {};  ///< Its limit.
};

Child& this_child() {
  static Child child;
  return child;
}

void check(bool succeeded, const char* what) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(), what);
  }
}

template <class Value>
std::shared_ptr<Value> share_with_children() {
  void* page =
      mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  check(page != MAP_FAILED, "cannot share memory with the simulation process");
  return {new (page) Value(), [](Value* shared) { munmap(shared, sizeof(Value)); }};
}

template <std::size_t kSize>
void store(std::array<char, kSize>& field, std::string_view text) {
  field.at(text.copy(field.data(), kSize - 1)) = '\0';
}

std::string read_to_end(int descriptor) {
  std::string text;
  std::array<char, 4096> chunk{};
  for (ssize_t count = 0; (count = read(descriptor, chunk.data(), chunk.size())) != 0;) {
    check(count > 0 || errno == EINTR, "cannot read from the simulation process");
    text.append(chunk.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
  return text;
}

std::string take_file(int descriptor) {
  lseek(descriptor, 0, SEEK_SET);
  std::string text = read_to_end(descriptor);
  check(ftruncate(descriptor, 0) == 0, "cannot reset a temporary file");
  lseek(descriptor, 0, SEEK_SET);
  return text;
}

[[noreturn]] void serve(const std::function<std::string()>& work, int pipe) {
  std::string result;
  Exit status = Exit::kFailed;
  try {
    result = work();
    status = Exit::kDone;
  } catch (const InputError& error) {
    result = error.what();
    status = Exit::kBadInput;
  } catch (const std::bad_alloc&) {
    result = "out of memory";
    status = Exit::kOutOfMemory;
  } catch (const std::system_error& error) {
    result = error.what();
    status = Exit::kSystemFault;
  } catch (const std::exception& error) {
    result = error.what();
  } catch (...) {
    result = "unknown failure in the simulation process";
  }
  std::FILE* stream = fdopen(pipe, "w");
  const bool is_sent =
      stream != nullptr && std::fwrite(result.data(), 1, result.size(), stream) == result.size();
  // No destructors and no exit handlers: they belong to the parent.
  _exit(static_cast<int>(is_sent && std::fflush(nullptr) == 0 ? status : Exit::kFailed));
}

Ending explain_crash(int status, const CrashNote& note, std::string_view output) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  const bool was_stopped =
      signal != 0 && signal != SIGABRT && signal != SIGSEGV && signal != SIGFPE;
  if (note.problem.front() != '\0' && !was_stopped) {
    output = trimmed(output.substr(0, output.find("Backtrace")));
    output.remove_prefix(output.rfind('\n') + 1);
    try {
      refuse(note.platform.data(), Line{static_cast<std::size_t>(note.line)},
             fmt::format("{}{}{}", note.problem.data(), output.empty() ? "" : ": ",
                         printable(output)));
    } catch (const InputError& error) {
      return {Ending::Kind::kBadInput, error.what()};
    }
  }
  if (note.guest.front() != '\0' && !was_stopped) {
    return {Ending::Kind::kBadInput,
            fmt::format("the run {} under {}",
                        signal == 0 ? "was ended by a call of exit()"
                                    : fmt::format("crashed ({})", strsignal(signal)),
                        note.guest.data())};
  }
  if (signal != 0) {
    return {was_stopped ? Ending::Kind::kKilled : Ending::Kind::kCrashed,
            fmt::format("the simulation process ended: {}{}", strsignal(signal),
                        signal == SIGKILL ? " (out of memory?)" : "")};
  }
  return {Ending::Kind::kCrashed,
          fmt::format("the simulation process ended with status {}", WEXITSTATUS(status))};
}

std::optional<Ending::Kind> kind_of_exit(int status) {
  switch (WIFEXITED(status) ? WEXITSTATUS(status) : -1) {
    case static_cast<int>(Exit::kDone):
      return Ending::Kind::kDone;
    case static_cast<int>(Exit::kBadInput):
      return Ending::Kind::kBadInput;
    case static_cast<int>(Exit::kFailed):
      return Ending::Kind::kFailed;
    case static_cast<int>(Exit::kSystemFault):
      return Ending::Kind::kSystemFault;
    case static_cast<int>(Exit::kOutOfMemory):
      return Ending::Kind::kOutOfMemory;
    default:
      return std::nullopt;
  }
}

struct Residence {
  Bytes total;
  Bytes of_files;
};

Residence residence_of(pid_t process) {
  double size = 0;
  double resident = 0;
  double shared = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> size >> resident >> shared;
  const Bytes page(static_cast<double>(sysconf(_SC_PAGESIZE)));
  return {page * resident, page * shared};
}

// Processor time, unlike time on the wall, depends neither on how busy the machine is nor on
// Ctrl-Z.
void die_after(Seconds processor_time) {
  const auto micros =
      static_cast<std::int64_t>(std::clamp(processor_time.value() * 1e6, 1.0, 1e15));
  const itimerval timer{{}, {micros / 1'000'000, micros % 1'000'000}};
  static_cast<void>(std::signal(SIGPROF, SIG_DFL));
  setitimer(ITIMER_PROF, &timer, nullptr);
}

std::atomic<pid_t>& watched_parent() {
  static std::atomic<pid_t> parent;
  return parent;
}

extern "C" void die_if_orphaned(int /*signal*/) {
  if (getppid() != watched_parent()) {
    _exit(static_cast<int>(Exit::kFailed));
  }
}

bool is_main_thread() {
#ifdef __linux__
  return gettid() == getpid();
#else
  return true;
#endif
}

// Linux sends the signal when the thread that forked ends, though its process may live on.
void die_with(pid_t parent, [[maybe_unused]] bool is_of_main_thread) {
  watched_parent() = parent;
#ifdef __linux__
  const int signal = is_of_main_thread ? SIGKILL : SIGRTMIN;
  if (!is_of_main_thread) {
    static_cast<void>(std::signal(signal, die_if_orphaned));
    sigset_t only{};
    sigemptyset(&only);
    sigaddset(&only, signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  }
  prctl(PR_SET_PDEATHSIG, signal);
#endif
  die_if_orphaned(0);
}

extern "C" void note_line_and_die(int signal) {
  const Child& child = this_child();
  if (child.line != nullptr) {
    child.note->line = *child.line;
  }
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

}  // namespace

struct IsolatedProcess::Watch {
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  ProcessLimits limits;
  std::shared_ptr<CrashNote> note = share_with_children<CrashNote>();
  File output{nullptr, std::fclose};
  File result{nullptr, std::fclose};
  pid_t child = -1;
  Bytes inherited;
  Bytes peak;

  bool is_over_memory() const { return limits.memory && peak - inherited > *limits.memory; }
};

IsolatedProcess::IsolatedProcess(const std::function<std::string()>& work, ProcessLimits limits)
    : watch_(std::make_unique<Watch>()) {
  Watch& state = *watch_;
  // A child starts without its parent's timer.
  if (!limits.processor_time) {
    limits.processor_time = this_child().processor_time;
  }
  state.limits = limits;
  state.output.reset(std::tmpfile());
  check(state.output != nullptr, "cannot create a temporary file");
  std::array<int, 2> ends{};
  check(pipe(ends.data()) == 0, "cannot create a pipe");
  state.result.reset(fdopen(ends[0], "r"));
  const pid_t parent = getpid();
  const bool is_of_main_thread = is_main_thread();
  if (limits.memory) {
    const Residence own = residence_of(parent);
    state.inherited = own.total - own.of_files;
  }

  // Whatever is still buffered would be written by both processes.
  static_cast<void>(std::fflush(nullptr));
  state.child = fork();
  if (state.child == 0) {
    die_with(parent, is_of_main_thread);
    if (limits.processor_time) {
      die_after(*limits.processor_time);
    }
    state.result.reset();
    this_child() = {state.note.get(), fileno(state.output.get()), dup(STDERR_FILENO), nullptr,
                    limits.processor_time};
    serve(work, ends[1]);
  }
  close(ends[1]);
  check(state.child > 0, "cannot start the simulation process");
}

IsolatedProcess::~IsolatedProcess() {
  if (watch_->child > 0) {
    kill(watch_->child, SIGKILL);
    waitpid(watch_->child, nullptr, 0);
  }
}

int IsolatedProcess::descriptor() const {
  return fileno(watch_->result.get());
}

void IsolatedProcess::watch_memory() {
  if (watch_->limits.memory && watch_->child > 0) {
    watch_->peak = std::max(watch_->peak, residence_of(watch_->child).total);
    if (watch_->is_over_memory()) {
      kill(watch_->child, SIGKILL);
    }
  }
}

Ending IsolatedProcess::finish() {
  Watch& state = *watch_;
  std::string result = read_to_end(descriptor());
  const pid_t child = std::exchange(state.child, -1);
  int status = 0;
  rusage usage{};
  while (wait4(child, &status, 0, &usage) < 0) {
    check(errno == EINTR, "cannot wait for the simulation process");
  }
  // A peak between two looks counts too, so that the verdict does not depend on when they fell.
  state.peak = std::max(state.peak, Bytes(1024 * static_cast<double>(usage.ru_maxrss)));
  if (state.is_over_memory()) {
    return {Ending::Kind::kOutOfMemory, fmt::format("it passed the memory limit of {:g} MB",
                                                    state.limits.memory->value() / 1e6)};
  }
  if (state.limits.processor_time && WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF) {
    if (state.limits.processor_time == this_child().processor_time) {
      static_cast<void>(std::raise(SIGPROF));  // The limit was this process's own.
    }
    return {Ending::Kind::kOutOfTime, fmt::format("it passed the time limit of {:g} s",
                                                  state.limits.processor_time->value())};
  }
  // The reader of the output has gone, as `head` does. That ends a program without a word.
  if (pollfd out{STDOUT_FILENO, POLLOUT, 0}; WIFSIGNALED(status) && WTERMSIG(status) == SIGPIPE &&
                                             poll(&out, 1, 0) == 1 && out.revents != POLLOUT) {
    static_cast<void>(std::raise(SIGPIPE));
  }
  if (const std::optional<Ending::Kind> kind = kind_of_exit(status)) {
    return {*kind, std::move(result)};
  }
  return explain_crash(status, *state.note, take_file(fileno(state.output.get())));
}

std::string run_isolated(const std::function<std::string()>& work) {
  return result_of(IsolatedProcess(work).finish());
}

std::shared_ptr<std::atomic<std::size_t>> make_shared_count() {
  return share_with_children<std::atomic<std::size_t>>();
}

std::string result_of(Ending ending) {
  if (ending.kind == Ending::Kind::kBadInput) {
    throw InputError(ending.text);
  }
  if (ending.kind != Ending::Kind::kDone) {
    throw std::runtime_error(ending.text);
  }
  return std::move(ending.text);
}

CrashGuard::CrashGuard(std::string_view platform, std::string_view problem) {
  const Child& child = this_child();
  if (child.note == nullptr) {
    throw std::logic_error("SimGrid may be used under run_isolated() only");
  }
  store(child.note->platform, platform);
  store(child.note->problem, problem);
  dup2(child.output, STDERR_FILENO);
}

CrashGuard::~CrashGuard() {
  Child& child = this_child();
  child.note->problem.front() = '\0';
  child.line = nullptr;
  dup2(child.terminal, STDERR_FILENO);
}

std::string CrashGuard::take_output() {
  return take_file(this_child().output);
}

void admit_guest(std::string_view guest) {
  store(this_child().note->guest, guest);
  static_cast<void>(std::fflush(stdout));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  static_cast<void>(std::setvbuf(stdout, nullptr, _IONBF, 0));
}

void report_line_on_crash(const int* line) {
  this_child().line = line;
  static_cast<void>(std::signal(SIGABRT, note_line_and_die));
}

}  // namespace echelon
