#include "observe/report/schedule_json.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "io/json.hpp"
#include "observe/report/bands.hpp"
#include "observe/report/folded_graph.hpp"
#include "observe/report/page.hpp"
#include "observe/report/path_account.hpp"
#include "observe/report/races.hpp"

namespace echelon {
namespace {

// For all schedules of a page together.
constexpr std::size_t kMostPackedBytes = 9'400'000;
constexpr std::size_t kMostBars = 520'000;
constexpr std::size_t kMostSpecialBars = 20'000;
constexpr std::size_t kMostSlowdowns = 40'000;
constexpr std::size_t kMostSteps = 8192;

constexpr std::size_t kMostBarsWithExactWaits = 500;
constexpr std::size_t kMostIdleHostsNamed = 2048;
constexpr std::size_t kMostBusyHostsNamed = 100'000;
constexpr std::size_t kMostPlacesOfPath = 3;
constexpr std::size_t kHoldups = index(Holdup::kStraggler) + 1;

template <class Range, class ToText>
std::string json_list(const Range& range, const ToText& to_text) {
  std::string text = "[";
  for (const auto& item : range) {
    fmt::format_to(std::back_inserter(text), "{}{}", text.size() > 1 ? "," : "", to_text(item));
  }
  return text + ']';
}

std::string means_json(const StepMeans& series) {
  return fmt::format("[{:.4g}]", fmt::join(series.means(), ","));
}

class ScheduleWriter {
 public:
  ScheduleWriter(const Schedule& schedule, const Platform& platform, std::size_t schedules)
      : schedule_(schedule),
        platform_(platform),
        schedules_(schedules),
        path_(schedule.critical_path()),
        raced_(raced_attempts(schedule)),
        start_(schedule.first_arrival.value_or(Seconds())),
        end_(schedule.bars.size() == 0 ? start_ : std::prev(schedule.bars.end())->end),
        length_(end_ > start_ ? end_ - start_ : Seconds(1)) {
    if (schedule.workflow_names.size() > 1) {
      take_workflows_as_kinds();
    } else if (schedule.workflow) {
      graph_.emplace(*schedule.workflow);
      kinds_ = graph_->kinds;
    }
    first_rigid_kind_ = kinds_.size();
    if (std::ranges::any_of(schedule.bars, &Bar::is_rigid)) {
      kinds_.insert(kinds_.end(), {"1 core", "2–16 cores", "17+ cores"});
    }
    // Nine digits of each time are kept.
    ticks_per_second_ = std::pow(10.0, std::min(8 - std::floor(std::log10(length_.value())), 99.0));
  }

  std::string packed() const {
    const std::string common =
        fmt::format(R"("start":{},"end":{},"cores":{},"kinds":{},"workflowKinds":{},{},)"
                    R"("graph":{},"path":{},"attempts":{},{},"ticksPerSecond":{})",
                    start_.value(), end_.value(), platform_.slot_count(),
                    json_list(kinds_, json_quoted), first_rigid_kind_, load_members(), graph_json(),
                    path_json(), schedule_.bars.size(), backup_members(), ticks_per_second_);
    const auto with = [&](const std::vector<BarId>& kept) {
      return packed_for_page(
          fmt::format(R"({{{},"bars":{},{}}})", common, bars_json(kept), host_members(kept)));
    };
    if (schedule_.bars.size() <= kMostBars / std::max<std::size_t>(schedules_, 2)) {
      std::vector<BarId> all(schedule_.bars.size());
      std::ranges::generate(all, [next = std::size_t{}]() mutable { return to_id<BarId>(next++); });
      if (std::string text = with(all); text.size() <= kMostPackedBytes / schedules_) {
        return text;
      }
    }
    return with(special_bars());
  }

 private:
  void take_workflows_as_kinds() {
    for (const auto& [id, name] : schedule_.workflow_names) {
      kind_of_workflow_[id] = std::min(kinds_.size(), kMostColouredKinds);
      if (kinds_.size() <= kMostColouredKinds) {
        kinds_.push_back(kinds_.size() < kMostColouredKinds ? name : "other");
      }
    }
  }

  std::size_t kind_of(const Bar& bar) const {
    if (!bar.is_rigid) {
      return graph_ ? graph_->kind_of[bar.task] : kind_of_workflow_.at(bar.workflow);
    }
    return first_rigid_kind_ + (bar.cores > 1 ? 1U : 0U) + (bar.cores > 16 ? 1U : 0U);
  }

  std::int64_t ticks(Seconds time) const {
    return std::llround((time - start_).value() * ticks_per_second_);
  }

  /// The end of the critical path, and failures and backups from all over the run.
  std::vector<BarId> special_bars() const {
    const std::size_t most = kMostSpecialBars / schedules_ / 2;
    std::vector<BarId> troubled;
    for (const BarId id : schedule_.bars.ids()) {
      if (schedule_.bars[id].is_backup || schedule_.bars[id].outcome != Outcome::kDone) {
        troubled.push_back(id);
      }
    }
    const std::span<const BarId> tail = std::span(path_).last(std::min(path_.size(), most));
    std::set<BarId> kept(tail.begin(), tail.end());
    for (std::size_t i = 0; i < troubled.size(); i += (troubled.size() + most - 1) / most) {
      kept.insert(troubled[i]);
      if (const auto race = raced_.find(troubled[i]); race != raced_.end()) {
        kept.insert(race->second);
      }
    }
    return {kept.begin(), kept.end()};
  }

  std::string backup_members() const {
    const auto has_won = [](const Bar& bar) {
      return bar.is_backup && bar.outcome == Outcome::kDone;
    };
    return fmt::format(R"("backups":{},"backupsWon":{})",
                       std::ranges::count_if(schedule_.bars, &Bar::is_backup),
                       std::ranges::count_if(schedule_.bars, has_won));
  }

  /// The tasks of workflows and rigid jobs are counted apart.
  std::string queues_json(std::size_t steps) const {
    std::vector<std::string> queues;
    for (const bool is_rigid : {false, true}) {
      if (std::ranges::find(schedule_.bars, is_rigid, &Bar::is_rigid) == schedule_.bars.end()) {
        continue;
      }
      StepMeans means(start_, length_, steps);
      StepPeaks peaks(start_, length_, steps);
      for (const Bar& bar : schedule_.bars) {
        if (bar.is_rigid == is_rigid) {
          means.add(bar.eligible, bar.start, 1);
          peaks.add(bar.eligible, bar.start);
        }
      }
      queues.push_back(fmt::format(R"({{"noun":"{}","means":{},"peaks":[{}]}})",
                                   is_rigid ? "job" : "task", means_json(means),
                                   fmt::join(std::move(peaks).peaks(), ",")));
    }
    return fmt::format("[{}]", fmt::join(queues, ","));
  }

  std::string load_members() const {
    const std::size_t steps = kMostSteps / std::max<std::size_t>(schedules_, 4);
    const std::vector<Band> bands = bands_of(platform_);
    const StepMeans idle(start_, length_, steps);
    std::vector<std::vector<StepMeans>> busy(bands.size(), {kinds_.size(), idle});
    const auto end_of = [](IdRange<SlotId> slots) { return index(slots.front()) + slots.size(); };
    for (const BarId id : schedule_.bars.ids()) {
      const Bar& bar = schedule_.bars[id];
      for (const IdRange<SlotId> slots : schedule_.slots(id)) {
        for (std::size_t band = 0; band < bands.size(); ++band) {
          const std::size_t first = index(std::max(slots.front(), bands[band].slots.front()));
          const std::size_t end = std::min(end_of(slots), end_of(bands[band].slots));
          if (first < end) {
            busy[band][kind_of(bar)].add(bar.start, bar.end, static_cast<double>(end - first));
          }
        }
      }
    }
    std::size_t number = 0;
    const auto band_json = [&](const Band& band) {
      return fmt::format(R"({{"name":{},"first":{},"cores":{},"busy":{}}})", json_quoted(band.name),
                         index(band.slots.front()), band.slots.size(),
                         json_list(busy[number++], means_json));
    };
    return fmt::format(R"("steps":{},"step":{},"queues":{},"bands":{})", steps,
                       length_.value() / static_cast<double>(steps), queues_json(steps),
                       json_list(bands, band_json));
  }

  std::string graph_json() const {
    if (!graph_) {
      return "null";
    }
    std::set<FoldId> critical;
    for (const BarId id : path_) {
      if (!schedule_.bars[id].is_rigid) {
        critical.insert(graph_->fold_of[schedule_.bars[id].task]);
      }
    }
    const auto fold_json = [&](FoldId id) {
      const FoldedGraph::Fold& fold = graph_->folds[id];
      return fmt::format(
          R"({{"name":{},"layer":{},"tasks":{},"runtime":{},"kind":{},"isCritical":{}}})",
          json_quoted(fold.name), fold.layer, fold.tasks, fold.runtime.value(),
          fold.kind ? std::to_string(*fold.kind) : "null", critical.contains(id));
    };
    const auto arc_json = [](const auto& entry) {
      return fmt::format(R"({{"from":{},"to":{},"edges":{},"bytes":{}}})", index(entry.first.first),
                         index(entry.first.second), entry.second.edges, entry.second.bytes.value());
    };
    return fmt::format(R"({{"folds":{},"arcs":{}}})", json_list(graph_->folds.ids(), fold_json),
                       json_list(graph_->arcs, arc_json));
  }

  std::string path_json() const {
    std::array<std::size_t, kHoldups> holdups{};
    double io = 0;
    for (const BarId id : path_) {
      const Bar& bar = schedule_.bars[id];
      ++holdups.at(index(bar.holdup));
      io += static_cast<double>(bar.io);
    }
    const PathAccount account(schedule_, path_, platform_);
    const auto place_json = [](const auto& entry) {
      return fmt::format("[{},{}]", json_quoted(entry.first), entry.second.value());
    };
    return fmt::format(
        R"({{"attempts":{},"start":{},"running":{},"io":{},"holdups":[{}],"parts":{},)"
        R"("places":{},"speed":{:.6g}}})",
        path_.size(), (path_.empty() ? start_ : schedule_.bars[path_.front()].eligible).value(),
        account.running.value(), io, fmt::join(holdups, ","),
        json_list(account.parts, [](Seconds time) { return time.value(); }),
        json_list(account.places | std::views::take(kMostPlacesOfPath), place_json),
        account.speed.value());
  }

  // In columns and as differences, which deflate well.
  std::string bars_json(const std::vector<BarId>& kept) const {
    std::string text;
    const auto column = [&](std::string_view key, const auto& read) {
      text += fmt::format(R"({}"{}":{})", text.empty() ? '{' : ',', key,
                          json_list(kept, [&](BarId id) { return read(id, schedule_.bars[id]); }));
    };
    const auto position = [&](BarId id) { return std::ranges::lower_bound(kept, id); };
    std::vector<BarId> critical = path_;
    std::ranges::sort(critical);
    std::int64_t last_end = 0;
    column("name", [&](BarId id, const Bar&) { return json_quoted(schedule_.names[id]); });
    column("job", [](BarId, const Bar& bar) { return index(bar.job) + 1; });
    column("number", [](BarId, const Bar& bar) { return bar.number; });
    column("kind", [&](BarId, const Bar& bar) { return kind_of(bar); });
    column("outcome", [](BarId, const Bar& bar) { return index(bar.outcome); });
    column("isBackup", [](BarId, const Bar& bar) { return bar.is_backup ? 1 : 0; });
    column("isCritical",
           [&](BarId id, const Bar&) { return std::ranges::binary_search(critical, id) ? 1 : 0; });
    column("holdup", [](BarId, const Bar& bar) { return index(bar.holdup); });
    column("causeBack", [&](BarId id, const Bar& bar) {
      return std::ranges::binary_search(kept, bar.cause) ? position(id) - position(bar.cause) : 0;
    });
    column("racedAt", [&](BarId id, const Bar&) {
      const auto race = raced_.find(id);
      return race != raced_.end() && std::ranges::binary_search(kept, race->second)
                 ? position(race->second) - position(id)
                 : 0;
    });
    column("endGap", [&](BarId, const Bar& bar) {
      const std::int64_t end = ticks(bar.end);
      return end - std::exchange(last_end, end);
    });
    column("length", [&](BarId, const Bar& bar) { return ticks(bar.end) - ticks(bar.start); });
    // Of a small run, the page draws the queue from these.
    const int digits = kept.size() <= kMostBarsWithExactWaits ? 9 : 3;
    column("wait", [&](BarId, const Bar& bar) {
      return fmt::format("{:.{}g}", (bar.start - bar.eligible).value(), digits);
    });
    column("io", [](BarId, const Bar& bar) { return fmt::format("{:.3g}", bar.io); });
    column("rangeCount", [&](BarId id, const Bar&) { return schedule_.slots(id).size(); });
    column("ranges", [&](BarId id, const Bar&) {
      std::string numbers;
      for (const IdRange<SlotId> slots : schedule_.slots(id)) {
        numbers +=
            fmt::format("{}{},{}", numbers.empty() ? "" : ",", index(slots.front()), slots.size());
      }
      return numbers;
    });
    return text + '}';
  }

  /// Those that the bars have a core of; nothing if they are too many to name.
  std::optional<std::vector<bool>> hosts_under(const std::vector<BarId>& kept) const {
    // Hosts and their cores are in the same order, so a range of cores is a range of hosts.
    std::vector<std::int32_t> changes(platform_.hosts.size() + 1);
    for (const BarId id : kept) {
      for (const IdRange<SlotId> slots : schedule_.slots(id)) {
        const auto last = to_id<SlotId>(index(slots.front()) + slots.size() - 1);
        ++changes[index(platform_.host_of_slot[slots.front()])];
        --changes[index(platform_.host_of_slot[last]) + 1];
      }
    }
    std::vector<bool> is_used(platform_.hosts.size());
    std::int32_t bars = 0;
    std::size_t used = 0;
    for (std::size_t host = 0; host < is_used.size(); ++host) {
      bars += changes[host];
      is_used[host] = bars > 0;
      used += bars > 0 ? 1 : 0;
    }
    return used <= std::max(kept.size(), kMostBusyHostsNamed / schedules_)
               ? std::optional(std::move(is_used))
               : std::nullopt;
  }

  std::string host_members(const std::vector<BarId>& kept) const {
    std::vector<Slowdown> slowdowns = schedule_.slowdowns;
    std::erase_if(slowdowns, [&](const Slowdown& slowdown) { return slowdown.start >= end_; });
    const std::size_t all_slowdowns = slowdowns.size();
    slowdowns.resize(std::min(all_slowdowns, kMostSlowdowns / schedules_));

    const std::optional<std::vector<bool>> used = hosts_under(kept);
    std::vector<bool> is_named = used.value_or(std::vector<bool>(platform_.hosts.size()));
    for (const BarId id : kept) {
      is_named[index(platform_.host_of_slot[schedule_.slots(id).front().front()])] = true;
    }
    for (const Slowdown& slowdown : slowdowns) {
      is_named[index(slowdown.host)] = true;
    }
    std::vector<HostId> named;
    for (const HostId host : platform_.hosts.ids()) {
      if (is_named[index(host)] || platform_.hosts.size() <= kMostIdleHostsNamed) {
        named.push_back(host);
      }
    }
    const auto host_json = [&](HostId id) {
      const Host& host = platform_.hosts[id];
      return fmt::format("[{},{},{},{},{:.6g}]", index(host.slots.front()), host.slots.size(),
                         json_quoted(platform_.host_names[id]),
                         json_quoted(platform_.nodes[host.cluster].name), host.speed.value());
    };
    const auto slowdown_json = [&](const Slowdown& slowdown) {
      const IdRange<SlotId> slots = platform_.hosts[slowdown.host].slots;
      return fmt::format("[{},{},{:.9g},{:.9g},{:.3g}]", index(slots.front()), slots.size(),
                         slowdown.start.value(), std::min(slowdown.end, end_).value(),
                         slowdown.share);
    };
    return fmt::format(R"("hosts":{},"namesEveryHost":{},"slowdowns":{},"allSlowdowns":{})",
                       json_list(named, host_json), used.has_value(),
                       json_list(slowdowns, slowdown_json), all_slowdowns);
  }

  const Schedule& schedule_;
  const Platform& platform_;
  std::size_t schedules_;
  std::vector<BarId> path_;
  std::map<BarId, BarId> raced_;
  Seconds start_;
  Seconds end_;
  Seconds length_;
  double ticks_per_second_ = 1;
  std::optional<FoldedGraph> graph_;
  std::vector<std::string> kinds_;
  std::map<WorkflowId, std::size_t> kind_of_workflow_;  ///< Where there are several.
  std::size_t first_rigid_kind_ = 0;
};

}  // namespace

std::string packed_schedule(const Schedule& schedule, const Platform& platform,
                            std::size_t schedules) {
  return ScheduleWriter(schedule, platform, schedules).packed();
}

}  // namespace echelon
