#include "formats/slurm/site_reader.hpp"

#include <ranges>
#include <utility>

#include <fmt/core.h>

#include "formats/slurm/node_record.hpp"
#include "formats/slurm/site_settings.hpp"
#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/limits.hpp"
#include "io/plural.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon::slurm {
namespace {

constexpr std::size_t kMostPartitions = 1000;

bool is_config(std::string_view head) {
  return has_key(head, {"nodename", "partitionname", "clustername", "slurmctldhost",
                        "controlmachine", "selecttype", "schedulertype", "include"});
}

/// One name for the keys that say the same.
std::string_view meaning_of(std::string_view key) {
  if (key == "procs" || key == "cputot" || key == "cpuefctv") {
    return "cpus";
  }
  return key == "feature" || key == "availablefeatures" ? "features" : key;
}

/// A later value takes the place of an earlier one.
void merge(Record& record, const Record& more) {
  for (const Value& value : more.values) {
    std::erase_if(record.values,
                  [&](const Value& own) { return meaning_of(own.key) == meaning_of(value.key); });
  }
  std::ranges::copy(more.values, std::back_inserter(record.values));
}

bool are_alike(const Node& a, const Node& b) {
  return a.capacity == b.capacity && a.features == b.features && a.gpu_types == b.gpu_types;
}

}  // namespace

bool describes_nodes(std::string_view head) {
  return !trimmed(head).starts_with('<') && !trimmed(head).starts_with('{') &&
         (is_config(head) || (has_column(head, {"nodelist", "hostnames"}) &&
                              !has_column(head, {"jobid", "jobidraw", "submit"})));
}

void SiteReader::read(const TextFile& file) {
  path_ = file.path;
  if (!is_config(file.text)) {
    read_sinfo(file);
    return;
  }
  has_settings_ = lower_case(file.text).find("cputot=") == std::string::npos;
  site_.enforces_limits = !has_settings_;
  for (const Record& record : has_settings_
                                  ? read_config_lines(file, included_, warnings_)
                                  : read_paragraphs(file, {"nodename", "partitionname"})) {
    take(record, false);
  }
  if (has_settings_ && settings_.find({"selecttype"}) == nullptr) {
    warnings_.add(path_, kWholeFile,
                  "there is no SelectType, so jobs share nodes, as they do since Slurm 23.11; for "
                  "an older one, pass --slurm-set SelectType=select/linear");
  }
}

void SiteReader::adopt(const IdVector<HostId, Node>& nodes, std::vector<IdRange<HostId>> clusters) {
  is_adopted_ = true;
  site_.clusters = std::move(clusters);
  for (const Node& node : nodes) {
    node_places_.emplace(node.name, nodes_.size());
    nodes_.push_back({node, {}});
  }
}

void SiteReader::amend(const TextFile& lines) {
  // The defaults of the file are for its own lines.
  node_defaults_ = partition_defaults_ = {};
  is_amending_ = true;
  for (const Record& record : read_config_lines(lines, included_, warnings_)) {
    const Value& first = record.values.front();
    const auto has_name = [&](const Record& own) {
      return own.find({"partitionname"})->text == first.text;
    };
    if (first.key == "partitionname" && !same_in_any_case(first.text, "DEFAULT") &&
        record.find({"nodes"}) == nullptr && std::ranges::none_of(partitions_, has_name)) {
      refuse(
          first.path, first.line,
          fmt::format("there is no partition {}; a new one needs Nodes=", in_quotes(first.text)));
    }
    note_idle_keys(record, left_out_);
    take(record, true);
    if (first.key == "nodename" && record.find({"partitions"}) != nullptr) {
      joiners_.push_back(record);
    }
  }
}

void SiteReader::take(const Record& record, bool amends) {
  const Value& first = record.values.front();
  const bool is_default = same_in_any_case(first.text, "DEFAULT");
  if (first.key == "nodename" && is_adopted_) {
    refuse(first.path, first.line, "NodeName applies only to a platform from Slurm's own files");
  }
  if (first.key == "nodename") {
    is_default ? merge(node_defaults_, record) : take_node(record, amends);
  } else if (first.key == "partitionname") {
    is_default ? merge(partition_defaults_, record) : take_partition(record, amends);
  } else if (first.key == "nodeset") {
    node_sets_[first.text] = record;
  } else if (first.key == "downnodes") {
    left_out_.insert(first.spelled);
  } else {
    std::ranges::copy(record.values, std::back_inserter(settings_.values));
  }
}

void SiteReader::take_node(const Record& record, bool amends) {
  const Value& names = record.values.front();
  Record whole = node_defaults_;
  merge(whole, record);
  if (names.hosts().empty()) {
    names.reject("a name");
  }
  const Node node = node_of("", whole, left_out_);
  for (const std::string& name : names.hosts()) {
    const auto [place, is_new] = node_places_.try_emplace(name, nodes_.size());
    if (!is_new && !amends) {
      refuse(names.path, names.line, fmt::format("the node {} is defined twice", in_quotes(name)));
    }
    if (node_places_.size() > limits::kSlurmNodes) {
      refuse(names.path, names.line, fmt::format("the limit is {} nodes", limits::kSlurmNodes));
    }
    NodeDraft& draft = is_new ? nodes_.emplace_back() : nodes_[place->second];
    draft.is_set_by_hand = draft.is_set_by_hand || (is_new && is_amending_);
    merge(draft.record, is_new ? whole : record);
    // The list is as long as its nodes are many.
    std::ranges::find(draft.record.values, "nodename", &Value::key)->text = name;
    draft.node = is_new ? node : node_of(name, draft.record, left_out_);
    draft.node.name = name;
    draft.is_gone = lower_case(draft.record.text({"state"})).starts_with("fut");
    for (const std::string& partition : whole.find({"partitions"}) != nullptr
                                            ? whole.find({"partitions"})->names()
                                            : std::vector<std::string>()) {
      draft.partitions.insert(partition);
      take_partition({{{"partitionname", "", partition, names.path, names.line}}}, true);
    }
  }
}

void SiteReader::take_partition(const Record& record, bool amends) {
  const Value& name = record.values.front();
  auto known = std::ranges::find(
      partitions_, name.text, [](const Record& own) { return own.find({"partitionname"})->text; });
  if (name.text.empty()) {
    name.reject("a name");
  }
  if (known != partitions_.end() && !amends && has_settings_) {
    refuse(name.path, name.line,
           fmt::format("the partition {} is defined twice", in_quotes(name.text)));
  }
  if (known == partitions_.end()) {
    if (partitions_.size() >= kMostPartitions) {
      refuse(name.path, name.line, fmt::format("the limit is {} partitions", kMostPartitions));
    }
    known = partitions_.insert(known, partition_defaults_);
  }
  merge(*known, record);
  // The last to claim it is the default.
  for (Record& other : partitions_) {
    if (&other != &*known && record.find({"default"}) != nullptr &&
        record.find({"default"})->is_yes()) {
      std::erase_if(other.values, [](const Value& value) { return value.key == "default"; });
    }
  }
}

SiteReader::NodeDraft& SiteReader::node_named(const std::string& name) {
  const auto place = node_places_.find(name);
  if (place == node_places_.end()) {
    throw InputError(fmt::format("there is no node {}{}", in_quotes(name),
                                 did_you_mean(name, std::views::keys(node_places_))));
  }
  return nodes_[place->second];
}

void SiteReader::join_partition(const std::string& node, const std::string& partition,
                                const Value& where) {
  try {
    node_named(node).partitions.insert(partition);
  } catch (const InputError& error) {
    refuse(where.path, where.line, error.what());
  }
}

void SiteReader::list_members(const Record& partition) {
  const Value* list = partition.find({"nodes"});
  if (list == nullptr) {
    return;
  }
  const std::string name = partition.find({"partitionname"})->text;
  const auto join_all = [&](const auto& is_member) {
    for (NodeDraft& draft : nodes_) {
      if (is_member(draft.node)) {
        draft.partitions.insert(name);
      }
    }
  };
  for (NodeDraft& draft : nodes_) {
    draft.partitions.erase(name);
  }
  for (const std::string& member : list->hosts()) {
    const auto set = node_sets_.find(member);
    if (same_in_any_case(member, "ALL")) {
      join_all([](const Node&) { return true; });
    } else if (set == node_sets_.end()) {
      join_partition(member, name, *list);
    } else {
      const std::string feature = set->second.text({"feature"});
      const Value* nodes = set->second.find({"nodes"});
      const bool has_all = nodes != nullptr && nodes->lists("ALL");
      join_all([&](const Node& node) {
        return has_all || std::ranges::count(node.features, feature) > 0;
      });
      if (nodes != nullptr && !has_all) {
        for (const std::string& node : nodes->hosts()) {
          join_partition(node, name, *nodes);
        }
      }
    }
  }
}

// Partitions may stand above their nodes, so they get them only once all lines are read.
void SiteReader::settle() {
  if (std::exchange(is_settled_, true)) {
    return;
  }
  if (partitions_.empty()) {
    partitions_.push_back({{{"partitionname", "", "all", path_, kWholeFile},
                            {"nodes", "", "ALL", path_, kWholeFile}}});
  }
  for (const Record& partition : partitions_) {
    list_members(partition);
  }
  for (const Record& line : joiners_) {
    for (const std::string& node : line.values.front().hosts()) {
      for (const std::string& partition : line.find({"partitions"})->names()) {
        join_partition(node, partition, line.values.front());
      }
    }
  }
}

void SiteReader::add_nodes(const std::string& model, std::size_t count) {
  settle();
  node_named(model).copies += count;
  added_ += count;
  if (added_ + nodes_.size() > limits::kSlurmNodes) {
    throw InputError(fmt::format("the limit is {} nodes", limits::kSlurmNodes));
  }
}

void SiteReader::remove_node(const std::string& name) {
  settle();
  if (std::exchange(node_named(name).is_gone, true)) {
    throw InputError(fmt::format("the node {} is gone already", in_quotes(name)));
  }
}

void SiteReader::remove_nodes(const std::string& model, std::size_t count) {
  settle();
  const NodeDraft& like = node_named(model);
  std::size_t removed = 0;
  for (NodeDraft& draft : std::views::reverse(nodes_)) {
    if (removed < count && !draft.is_gone && are_alike(draft.node, like.node) &&
        draft.partitions == like.partitions) {
      draft.is_gone = true;
      ++removed;
    }
  }
  if (removed < count) {
    throw InputError(fmt::format("cannot remove {} like {}: the cluster has only {}",
                                 counted(count, "node"), in_quotes(model), removed));
  }
}

// A file that does not name its storage may be an excerpt, so only a stated one counts.
void SiteReader::heed_missing_database() {
  const Value* storage = settings_.find({"accountingstoragetype"});
  PrioritySettings& priority = site_.priority;
  if (storage != nullptr && !lower_case(storage->text).ends_with("slurmdbd") &&
      priority.age_weight + priority.fair_share_weight > 0) {
    priority.age_weight = priority.fair_share_weight = 0;
    warnings_.add(storage->path, storage->line,
                  "without accounting_storage/slurmdbd, Slurm ignores PriorityWeightAge and "
                  "PriorityWeightFairshare, and so do we");
  }
}

void SiteReader::refuse_idle_new_nodes() const {
  for (const NodeDraft& draft : nodes_) {
    if (draft.is_set_by_hand && draft.partitions.empty()) {
      const Value& name = *draft.record.find({"nodename"});
      refuse(name.path, kWholeFile,
             fmt::format("the new node {} is in no partition; name it in a partition's Nodes=, or "
                         "use --add-nodes",
                         in_quotes(name.text)));
    }
  }
}

SlurmSite SiteReader::finish() && {
  settle();
  refuse_idle_new_nodes();
  apply_settings(settings_, site_, left_out_);
  heed_missing_database();
  // Its hosts hold their tasks to their memory, whatever the settings say.
  site_.counts_memory = site_.counts_memory || is_adopted_;
  std::vector<const NodeDraft*> drafts;
  for (const NodeDraft& draft : nodes_) {
    // A node of no partition, such as a login node, runs no job.
    for (std::size_t copy = draft.is_gone ? 1 : 0;
         copy <= draft.copies && (is_adopted_ || !draft.partitions.empty()); ++copy) {
      Node& node = site_.nodes[site_.nodes.add(draft.node)];
      node.name += copy == 0 ? "" : fmt::format("+{}", copy);
      node.capacity.memory = site_.counts_memory ? node.capacity.memory : Bytes::infinite();
      drafts.push_back(&draft);
    }
  }
  if (drafts.empty()) {
    refuse(path_, kWholeFile, "the cluster has no node that is in a partition");
  }
  if (!is_adopted_) {
    site_.is_slurms_own = true;
    site_.clusters = {site_.nodes.ids()};
  }
  for (const Record& record : partitions_) {
    const PartitionId id = site_.partitions.add(partition_of(record, left_out_));
    Partition& partition = site_.partitions[id];
    partition.nodes = HostSet(drafts.size());
    for (const HostId host : site_.nodes.ids()) {
      partition.nodes.set(host, drafts[index(host)]->partitions.contains(partition.name));
    }
    if (const Value* is_default = record.find({"default"});
        is_default != nullptr && is_default->is_yes()) {
      site_.default_partition = id;
    }
  }
  return std::move(site_);
}

}  // namespace echelon::slurm
