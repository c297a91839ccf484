#include "study/options/changes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "config/platform_file.hpp"
#include "config/platforms.hpp"
#include "config/site_setup.hpp"
#include "formats/slurm/values.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

/// Whether `name` is `stem` and a number.
bool is_numbered(std::string_view name, std::string_view stem) {
  return name.size() > stem.size() && name.starts_with(stem) &&
         name.find_first_not_of("0123456789", stem.size()) == std::string_view::npos;
}

/// Those that it names one by one.
std::vector<std::string> nodes_removed_by(const PurchaseOption& option) {
  std::vector<std::string> names;
  const std::string list = value_in(option.settings, "remove_nodes");
  for (const std::string_view item : split(list, ';')) {
    if (item.find(':') == std::string_view::npos) {
      std::ranges::move(slurm::expand_host_list(item), std::back_inserter(names));
    }
  }
  return names;
}

bool cannot_be_had_together(const PurchaseOption& a, const PurchaseOption& b) {
  const std::vector<std::string> removed = nodes_removed_by(a);
  return std::ranges::find_first_of(removed, nodes_removed_by(b)) != removed.end() ||
         std::ranges::any_of(a.settings, [&](const Setting& setting) {
           return !is_added_to(setting.key) &&
                  std::ranges::count(b.settings, setting.key, &Setting::key) > 0;
         });
}

// Jobs keep to their own partitions, so a new one would stay empty.
void refuse_new_partitions(const PurchaseOption& option, std::vector<Setting> settings,
                           const std::vector<std::string>& todays) {
  const auto lines = std::ranges::find(option.settings, "slurm_set", &Setting::key);
  if (lines == option.settings.end() || !option.new_nodes.empty() ||
      !value_in(option.settings, "platform").empty()) {
    return;
  }
  apply_change(settings, *lines);
  const std::optional<SlurmSite> site = site_in(settings);
  for (const slurm::PartitionId id :
       site ? site->partitions.ids() : IdRange<slurm::PartitionId>()) {
    if (const std::string& name = site.value().partitions[id].name;
        id != site.value().default_partition && std::ranges::count(todays, name) == 0) {
      refuse(lines->origin, fmt::format("there is no partition {}, and jobs go only to today's{}",
                                        in_quotes(name), did_you_mean(name, todays)));
    }
  }
}

}  // namespace

std::string value_in(const std::vector<Setting>& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? "" : found->text;
}

void apply_change(std::vector<Setting>& settings, const Setting& change) {
  const auto known = std::ranges::find(settings, change.key, &Setting::key);
  if (known == settings.end()) {
    settings.push_back(change);
  } else if (is_added_to(change.key) && !known->text.empty()) {
    *known = {change.key, known->text + ';' + change.text, change.origin};
  } else {
    *known = change;
  }
}

std::optional<SlurmSite> site_in(const std::vector<Setting>& settings) {
  Scenario scenario;
  for (const Setting& setting : settings) {
    apply_setting(scenario, setting);
  }
  if (!is_slurm_platform(scenario.platform)) {
    return std::nullopt;
  }
  Warnings told_by_the_runs;
  return SiteSetup(scenario, told_by_the_runs).site();
}

Changes::Changes(const OptionsStudy& study) : study_(study) {
  check_new_nodes();
}

void Changes::check_new_nodes() {
  const std::optional<SlurmSite> site = site_in(study_.today);
  std::vector<std::string> partitions;
  if (site) {
    std::ranges::transform(site->partitions, std::back_inserter(partitions),
                           &slurm::Partition::name);
    default_partition_ = site->partitions[site->default_partition].name;
  }
  std::set<std::string> names;
  for (const PurchaseOption& option : study_.options) {
    refuse_new_partitions(option, study_.today, partitions);
    for (const NewNodes& nodes : option.new_nodes) {
      if (!site) {
        refuse(nodes.origin,
               "new_nodes needs a platform from Slurm's files; give this option a 'platform'");
      }
      if (!names.insert(nodes.name).second ||
          std::ranges::any_of(site->nodes, [&](const slurm::Node& node) {
            return is_numbered(node.name, nodes.name);
          })) {
        refuse(nodes.origin, fmt::format("there are nodes named after {} already; choose another "
                                         "name, or use add_nodes for more of those",
                                         in_quotes(nodes.name)));
      }
      for (const std::string& partition : nodes.partitions) {
        if (std::ranges::count(partitions, partition) == 0) {
          refuse(nodes.origin,
                 fmt::format("there is no partition {}, and jobs go only to today's: {}",
                             in_quotes(partition),
                             printable(fmt::format("{}", fmt::join(partitions, ", ")))));
        }
      }
    }
  }
}

Mix Changes::alone(std::size_t option) const {
  Mix mix = nothing();
  mix.at(option) = 1;
  return mix;
}

bool Changes::goes_with(const Mix& mix, std::size_t option) const {
  for (std::size_t other = 0; other < option; ++other) {
    if (mix[other] > 0 && cannot_be_had_together(study_.options[other], study_.options[option])) {
      return false;
    }
  }
  return true;
}

// The options from `option` on are at zero, and are so again afterwards.
void Changes::extend(Mix& mix, std::size_t option, std::vector<Mix>& all) const {
  if (option == mix.size()) {
    if (std::accumulate(mix.begin(), mix.end(), std::size_t{0}) > 1) {
      all.push_back(mix);
    }
    if (all.size() > kMostMixes) {
      refuse(study_.path, kWholeFile,
             fmt::format("the budget pays for more than {} mixes; give fewer options, or larger "
                         "ones with a lower 'most'",
                         kMostMixes));
    }
    return;
  }
  const std::size_t most = goes_with(mix, option) ? study_.options[option].most : 0;
  for (; mix[option] <= most && costs_of(mix).price <= study_.budget.value_or(0); ++mix[option]) {
    extend(mix, option + 1, all);
  }
  mix[option] = 0;
}

std::vector<Mix> Changes::mixes() const {
  std::vector<Mix> all;
  if (study_.budget) {
    Mix mix = nothing();
    extend(mix, 0, all);
  }
  return all;
}

std::string Changes::name_of(const Mix& mix) const {
  std::vector<std::string> parts;
  for (std::size_t option = 0; option < mix.size(); ++option) {
    if (const std::string& name = study_.options[option].name; mix[option] > 0) {
      parts.push_back(mix[option] == 1 ? name : fmt::format("{} × {}", mix[option], name));
    }
  }
  return parts.empty() ? "today" : fmt::format("{}", fmt::join(parts, " + "));
}

Costs Changes::costs_of(const Mix& mix) const {
  Costs sum;
  for (std::size_t option = 0; option < mix.size(); ++option) {
    const auto times = static_cast<double>(mix[option]);
    sum.price += times * study_.options[option].costs.price;
    sum.running += times * study_.options[option].costs.running;
  }
  return sum;
}

Setting Changes::line_of(const NewNodes& nodes, std::size_t times) const {
  std::string line = fmt::format(
      "NodeName={}[1-{}] CPUs={} RealMemory={:.0f} Partitions={}", nodes.name, nodes.count * times,
      nodes.cpus, std::floor(nodes.memory / slurm::kMegabyte),
      fmt::join(nodes.partitions.empty() ? std::vector{default_partition_} : nodes.partitions,
                ","));
  if (nodes.gpus > 0) {
    line += fmt::format(" Gres=gpu:{}{}", nodes.gpu_type.empty() ? "" : nodes.gpu_type + ':',
                        nodes.gpus);
  }
  if (!nodes.features.empty()) {
    line += fmt::format(" Features={}", fmt::join(nodes.features, ","));
  }
  if (nodes.weight) {
    line += fmt::format(" Weight={}", *nodes.weight);
  }
  return {"slurm_set", line, nodes.origin};
}

std::vector<Setting> Changes::settings_of(const Mix& mix) const {
  std::vector<Setting> settings;
  for (std::size_t option = 0; option < mix.size(); ++option) {
    if (mix[option] == 0) {
      continue;
    }
    for (const NewNodes& nodes : study_.options[option].new_nodes) {
      apply_change(settings, line_of(nodes, mix[option]));
    }
    for (std::size_t time = 0; time < mix[option]; ++time) {
      for (const Setting& setting : study_.options[option].settings) {
        apply_change(settings, setting);
      }
    }
  }
  return settings;
}

}  // namespace echelon
