#include "config/site_setup.hpp"

#include <fmt/format.h>

#include "config/enrolment.hpp"
#include "config/logged_outages.hpp"
#include "config/platform_file.hpp"
#include "config/scenario_keys.hpp"
#include "formats/slurm/accounting.hpp"
#include "formats/slurm/accounting_changes.hpp"
#include "formats/slurm/reservation_table.hpp"
#include "formats/slurm/site_reader.hpp"
#include "formats/slurm/values.hpp"
#include "io/limits.hpp"
#include "io/spec.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr auto kOwnerParameters = std::to_array<SpecParameter>(
    {{"user", "", ""}, {"account", "", ""}, {"partition", "", ""}, {"qos", "", ""}});

TextFile read_slurm_file(const std::string& path) {
  return read_text_file(InputFile(path), limits::kSlurmFileBytes);
}

void amend(slurm::SiteReader& reader, const Scenario& scenario) {
  TextFile lines{"--slurm-set", scenario.slurm_set};
  std::ranges::replace(lines.text, ';', '\n');
  // The reader would take it for a title.
  if (!trimmed(lines.text).empty() &&
      split(lines.text, '\n').front().find('=') == std::string::npos) {
    refuse(lines.path, kWholeFile,
           fmt::format("it takes lines of slurm.conf such as PriorityWeightAge=1000, not {}",
                       in_quotes(scenario.slurm_set)));
  }
  reader.amend(lines);
}

/// Each item is "NODE:COUNT", or for a removal also a list of nodes.
void change_nodes(slurm::SiteReader& reader, std::string_view list, bool adds) {
  for (const std::string_view item : split(list, ';')) {
    const std::size_t colon = item.rfind(':');
    if (colon != std::string_view::npos) {
      const std::string model(trimmed(item.substr(0, colon)));
      const std::size_t count =
          SpecValue("", "the number of nodes", trimmed(item.substr(colon + 1)))
              .count(0, limits::kSlurmNodes);
      adds ? reader.add_nodes(model, count) : reader.remove_nodes(model, count);
    } else if (adds && !item.empty()) {
      throw InputError(fmt::format("name a node and how many more like it, as in std1:4, not {}",
                                   in_quotes(item)));
    } else {
      for (const std::string& name : slurm::expand_host_list(item)) {
        reader.remove_node(name);
      }
    }
  }
}

bool has_limits(const SlurmSite& site) {
  const auto is_set = [](const slurm::TresLimits& limits) {
    return std::ranges::any_of(limits.values, &std::optional<double>::has_value);
  };
  const auto is_any = [&](const slurm::Limits& limits) {
    return limits.max_wall || is_set(limits.group) || is_set(limits.group_run_minutes) ||
           is_set(limits.per_job);
  };
  return std::ranges::any_of(
             site.associations,
             [&](const slurm::Association& own) { return own.max_jobs || is_any(own.limits); }) ||
         std::ranges::any_of(site.qos, [&](const slurm::Qos& own) {
           return is_any(own.limits) || is_set(own.per_user) || is_set(own.per_account);
         });
}

/// The time on the log's own clock at which its wall clock shows `date`.
Seconds log_time_of(const Log& log, WallTime date) {
  Seconds time = log.first_submit();
  // The second step allows for a change of summer time in between.
  for (int step = 0; step < 2; ++step) {
    time += Seconds(static_cast<double>(date - log.wall_time(time)));
  }
  return time;
}

}  // namespace

Owner default_owner(const std::string& text) {
  Owner owner;
  const Spec spec("owner:" + text, {"owner", "", kOwnerParameters});
  for (std::size_t place = 0; place < kOwnerNames.size(); ++place) {
    if (const std::string_view key = kOwnerParameters.at(place).name; spec.has(key)) {
      owner.*kOwnerNames.at(place) = spec[key].text();
    }
  }
  return owner;
}

bool has_site_keys(const Scenario& scenario) {
  return !(scenario.associations + scenario.qos + scenario.usage + scenario.reservations +
           scenario.slurm_set + scenario.account_set + scenario.submit_as + scenario.outages)
              .empty();
}

SiteSetup::SiteSetup(const Scenario& scenario, Warnings& warnings)
    : scenario_(scenario), warnings_(warnings) {
  slurm::SiteReader reader(left_out_, warnings);
  concerning(scenario, "platform", [&] { reader.read(read_platform(scenario.platform)); });
  amend(reader, scenario);
  concerning(scenario, "remove_nodes", [&] { change_nodes(reader, scenario.remove_nodes, false); });
  concerning(scenario, "add_nodes", [&] { change_nodes(reader, scenario.add_nodes, true); });
  included_ = reader.included_files();
  has_settings_ = reader.has_settings();
  site_ = std::move(reader).finish();
}

SiteSetup::SiteSetup(const Scenario& scenario, const Platform& platform, Warnings& warnings)
    : scenario_(scenario), warnings_(warnings) {
  if (platform.hosts.size() > limits::kSlurmNodes) {
    throw InputError(fmt::format("under Slurm's rules the limit is {} hosts", limits::kSlurmNodes));
  }
  IdVector<HostId, slurm::Node> nodes;
  for (const HostId host : platform.hosts.ids()) {
    nodes.add({std::string(platform.host_names[host]), platform.capacity(host)});
  }
  std::vector<IdRange<HostId>> clusters;
  for (const Node& node : platform.nodes) {
    if (node.is_cluster()) {
      clusters.push_back(node.hosts);
    }
  }
  slurm::SiteReader reader(left_out_, warnings);
  reader.adopt(nodes, std::move(clusters));
  amend(reader, scenario);
  site_ = std::move(reader).finish();
}

TextFile SiteSetup::platform_file() const {
  return slurm::platform_of(site_, scenario_.platform);
}

void SiteSetup::warn_of_idle_settings() const {
  const slurm::PrioritySettings& priority = site_.priority;
  if (site_.is_slurms_own && !has_settings_ && scenario_.slurm_set.empty()) {
    warnings_.add(
        scenario_.platform, kWholeFile,
        "the file has no settings, so Slurm's defaults hold: jobs go in order of arrival, "
        "with backfill; give slurm.conf in its place, or --slurm-set");
  } else if (!(scenario_.associations + scenario_.usage).empty() && !has_settings_ &&
             priority.fair_share_weight == 0) {
    warnings_.add("shares and usage have no effect without --slurm-set PriorityWeightFairshare=N");
  }
  if (priority.fair_share_weight > 0 && scenario_.associations.empty()) {
    warnings_.add(
        "without --associations, all accounts have equal shares, and so have their users");
  }
  if (scenario_.qos.empty() &&
      (priority.qos_weight > 0 || site_.preemption.by == slurm::PreemptSettings::By::kQos)) {
    warnings_.add("without --qos, all QOS are alike, and none preempts another");
  }
  if (has_settings_ && site_.enforces_limits &&
      (scenario_.associations.empty() || scenario_.qos.empty())) {
    warnings_.add(
        scenario_.platform, kWholeFile,
        "the cluster enforces limits, and only those in --associations and --qos are simulated");
  } else if (has_limits(site_) && !site_.enforces_limits) {
    warnings_.add(
        scenario_.platform, kWholeFile,
        "AccountingStorageEnforce lacks 'limits', so no limit of an association or a QOS holds");
  }
}

// Otherwise a job that needs such a node would keep the run from ending.
void SiteSetup::close_open_outages(Seconds last_arrival) {
  for (const slurm::ReservationId id : site_.reservations.ids()) {
    if (slurm::Reservation& own = site_.reservations[id]; own.is_outage && own.end == kNever) {
      own.end = std::max(own.start, last_arrival);
      warnings_.add(scenario_.reservations, kWholeFile,
                    "an outage has no end, and is taken to last until the last job comes");
    }
  }
}

SlurmSite SiteSetup::finish(const Log* log, bool has_other_jobs) && {
  const auto with_file = [&](std::string_view key, const std::string& path, const auto& read) {
    if (!path.empty()) {
      concerning(scenario_, key, [&] { read(read_slurm_file(path)); });
    }
  };
  with_file("qos", scenario_.qos,
            [&](const TextFile& file) { slurm::read_qos(file, site_, left_out_, warnings_); });
  with_file("associations", scenario_.associations, [&](const TextFile& file) {
    slurm::read_associations(file, site_, left_out_, warnings_);
  });
  std::set<Owner> owners = log != nullptr ? log->header().owners : std::set<Owner>();
  if (has_other_jobs || (log != nullptr && log->header().lacks_requests)) {
    owners.emplace();
  }
  concerning(scenario_, "submit_as", [&] {
    enrol(owners, default_owner(scenario_.submit_as),
          {!scenario_.associations.empty(), !scenario_.qos.empty()}, site_, warnings_);
  });
  concerning(scenario_, "account_set",
             [&] { slurm::change_accounting(scenario_.account_set, site_, left_out_, warnings_); });
  with_file("usage", scenario_.usage,
            [&](const TextFile& file) { slurm::read_usage(file, site_, warnings_); });

  std::function<Seconds(WallTime)> time_of;
  if (log != nullptr && log->header().origin && log->totals().jobs > 0) {
    const Seconds zero = log->totals().first_submit;
    site_.clock_at_zero = Seconds(static_cast<double>(*log->header().origin)) + zero;
    time_of = [log, zero](WallTime date) {
      return (log_time_of(*log, date) - zero) / log->speedup();
    };
  }
  with_file("reservations", scenario_.reservations, [&](const TextFile& file) {
    slurm::read_reservations(file, time_of, site_, left_out_, warnings_);
  });
  if (log != nullptr && !has_other_jobs && scenario_.resample.empty()) {
    close_open_outages(log->totals().last_submit - log->totals().first_submit);
  }
  if (const std::optional<StallRule> rule = stall_rule_of(scenario_); rule && log != nullptr) {
    add_logged_outages(*log, *rule, site_, warnings_);
  }

  warn_of_idle_settings();
  slurm::warn_of(left_out_, warnings_);
  return std::move(site_);
}

}  // namespace echelon
