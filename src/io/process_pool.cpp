#include "io/process_pool.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <vector>

#include <poll.h>
#include <sched.h>
#include <unistd.h>

namespace echelon {
namespace {

constexpr int kMillisecondsBetweenLooks = 20;

struct PoolWorker {
  std::size_t number;
  bool is_second_try;
  std::unique_ptr<IsolatedProcess> process;
};

/// The place of a worker whose work is over, if one ends soon.
std::optional<std::size_t> wait_briefly(const std::vector<PoolWorker>& workers) {
  std::vector<pollfd> watched;
  watched.reserve(workers.size());
  for (const PoolWorker& worker : workers) {
    worker.process->watch_memory();
    watched.push_back({worker.process->descriptor(), POLLIN, 0});
  }
  if (poll(watched.data(), watched.size(), kMillisecondsBetweenLooks) < 0 && errno != EINTR) {
    throw std::system_error(errno, std::generic_category(), "cannot wait for the simulations");
  }
  const auto ready =
      std::ranges::find_if(watched, [](const pollfd& fd) { return fd.revents != 0; });
  return ready == watched.end() ? std::nullopt
                                : std::optional(static_cast<std::size_t>(ready - watched.begin()));
}

}  // namespace

std::size_t usable_cores() {
#ifdef __linux__
  if (cpu_set_t cores; sched_getaffinity(0, sizeof(cores), &cores) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&cores));
  }
#endif
  return static_cast<std::size_t>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

void run_in_pool(const PoolWork& work, std::size_t processes, const ProcessLimits& limits) {
  std::vector<PoolWorker> workers;
  const auto start = [&](std::size_t number, bool is_second_try) {
    if (work.prepare) {
      work.prepare(number);
    }
    workers.push_back(
        {number, is_second_try,
         std::make_unique<IsolatedProcess>([&] { return work.work(number); }, limits)});
  };
  for (std::size_t next = 0; next < work.count || !workers.empty();) {
    while (next < work.count && workers.size() < processes) {
      start(next++, false);
    }
    if (const std::optional<std::size_t> place = wait_briefly(workers)) {
      const PoolWorker worker = std::move(workers[*place]);
      workers.erase(workers.begin() + static_cast<std::ptrdiff_t>(*place));
      const Ending ending = worker.process->finish();
      if (ending.kind == Ending::Kind::kSystemFault) {
        throw std::runtime_error(ending.text);
      }
      if (ending.kind == Ending::Kind::kKilled && work.may_be_repeated && !worker.is_second_try) {
        start(worker.number, true);
      } else {
        work.ended(worker.number, ending);
      }
    }
    if (work.tick) {
      work.tick();
    }
  }
}

}  // namespace echelon
