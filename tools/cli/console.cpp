#include "cli/console.hpp"

#include <array>
#include <chrono>
#include <cstdio>
#include <system_error>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "io/diagnostics.hpp"

namespace echelon::cli {
namespace {

struct LogLevel {
  std::string_view name;
  spdlog::level::level_enum level;
};

constexpr auto kLogLevels = std::to_array<LogLevel>({{"trace", spdlog::level::trace},
                                                     {"debug", spdlog::level::debug},
                                                     {"info", spdlog::level::info},
                                                     {"warn", spdlog::level::warn},
                                                     {"warning", spdlog::level::warn},
                                                     {"error", spdlog::level::err},
                                                     {"off", spdlog::level::off}});

constexpr const char* kClearLine = "\r\033[K";

}  // namespace

Audience*& audience() {
  static Audience* listener = nullptr;
  return listener;
}

void start_logging(std::string_view level) {
  spdlog::drop("echelon");
  const auto log = spdlog::stderr_logger_st("echelon");
  log->set_pattern("%l: %v");
  log->set_level(find_named(kLogLevels, "log level", level).level);
}

bool is_log_detailed() {
  return spdlog::get("echelon")->should_log(spdlog::level::info);
}

void log_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    if (Audience* listener = audience()) {
      listener->warnings.push_back(warning);
    } else {
      spdlog::get("echelon")->warn("{}", warning);
    }
  }
}

void print(std::string_view text) {
  if (Audience* listener = audience()) {
    listener->printed += text;
    return;
  }
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

ProgressLine::ProgressLine() {
  if (isatty(STDERR_FILENO) == 0 || is_log_detailed()) {
    return;
  }
  using Clock = std::chrono::steady_clock;
  printer_ = [next = Clock::now() + std::chrono::seconds(1)](std::string_view line) mutable {
    if (const auto now = Clock::now(); now >= next) {
      next = now + std::chrono::milliseconds(100);
      fmt::print(stderr, "{}{:.79}", kClearLine, line);
    }
  };
}

ProgressLine::~ProgressLine() {
  if (printer_) {
    static_cast<void>(std::fputs(kClearLine, stderr));
  }
}

}  // namespace echelon::cli
