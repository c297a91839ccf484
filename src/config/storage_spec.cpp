#include "config/storage_spec.hpp"

#include <array>

#include "io/diagnostics.hpp"

namespace echelon {
namespace {

constexpr SpecParameter kHostCapacity{
    "capacity", "", "the most that one host keeps (default: its <disk>'s size, or no limit)"};
constexpr SpecParameter kLoseFiles{
    "lose", "no", "yes: a failed host loses its files, and their writers run again"};
constexpr SpecParameter kCleanUp{
    "cleanup", "no", "yes: delete a file once its last reader ends; no: when its job ends"};

constexpr auto kNoStorageParameters =
    std::to_array<SpecParameter>({{"reuse", "yes",
                                   "under contention, yes sends a file to a host once, and no "
                                   "sends it for each task that reads it"}});
constexpr auto kLocalParameters =
    std::to_array<SpecParameter>({kHostCapacity, kLoseFiles, kCleanUp});
constexpr auto kMasterParameters = std::to_array<SpecParameter>(
    {{"blocking", "no", "yes: an agent does nothing else while it sends"},
     kHostCapacity,
     kLoseFiles,
     kCleanUp});
constexpr auto kSharedParameters = std::to_array<SpecParameter>(
    {{"bandwidth", "", "the bandwidth of all reads and writes together"},
     {"read", "", "the bandwidth of all reads"},
     {"write", "", "the bandwidth of all writes"},
     {"disk", "",
      "take the bandwidths from this <disk> of the platform, named by its id or its host's "
      "(default: the nearest)"},
     {"per", "platform", "platform: one file system for all; cluster: one for each cluster"},
     {"cache", "0", "how much each host keeps of what it has read and written"},
     kCleanUp});

// In the order of StorageModel::Kind.
constexpr auto kStorageSchemas = std::to_array<SpecSchema>(
    {{"none",
      "the workflow's input files are on every host already, and other data goes from host to host",
      kNoStorageParameters},
     {"local", "like none, but hosts keep files, and tasks read and write on their host's <disk>",
      kLocalParameters},
     {"master",
      "like local, but the workflow's input files start at the master and pass through the "
      "submasters",
      kMasterParameters},
     {"shared", "tasks read and write on a file system while they hold their cores",
      kSharedParameters}});

constexpr auto kNodeLimitSchemas = std::to_array<SpecSchema>(
    {{"auto", "strict if the platform states memory or gpus, and otherwise loose", {}},
     {"strict",
      "a task's threads, memory and GPUs must fit one host, unless it says that it spans",
      {}},
     {"loose", "only cores count, and a task may spread over the hosts of a cluster", {}}});

void read_file_system(const Spec& spec, StorageModel& model) {
  const auto rate = [&](std::string_view name) {
    return spec.has(name) ? spec[name].bandwidth() : Bandwidth::infinite();
  };
  model.rates = {rate("bandwidth"), rate("read"), rate("write")};
  if (spec.has("read") != spec.has("write") && !spec.has("bandwidth")) {
    spec.reject("give both read and write, or bandwidth");
  }
  if (spec.has("disk") && model.rates != DeviceRates()) {
    spec.reject("give a disk or rates, not both");
  }
  model.disk = spec.has("disk") ? spec["disk"].text() : "";
  model.is_per_cluster = spec["per"].is_second_of("platform", "cluster");
  model.capacity = spec["cache"].size();
}

}  // namespace

std::span<const SpecSchema> storage_schemas() {
  return kStorageSchemas;
}

std::span<const SpecSchema> node_limit_schemas() {
  return kNodeLimitSchemas;
}

StorageModel storage_of(std::string_view text) {
  using Kind = StorageModel::Kind;
  text = text.empty() ? "none" : text;
  const SpecSchema& schema =
      find_named(kStorageSchemas, "storage model", text.substr(0, text.find(':')));
  const Spec spec(text, schema);
  const auto is_yes = [&](std::string_view name) { return spec[name].is_second_of("no", "yes"); };
  StorageModel model{static_cast<Kind>(&schema - kStorageSchemas.data())};
  if (model.kind == Kind::kNone) {
    model.reuses_files = is_yes("reuse");
    return model;
  }
  model.cleans_up = is_yes("cleanup");
  if (model.kind == Kind::kShared) {
    read_file_system(spec, model);
    return model;
  }
  model.capacity = spec.has("capacity") ? spec["capacity"].size() : Bytes::infinite();
  model.loses_files = is_yes("lose");
  model.is_blocking = model.kind == Kind::kMaster && is_yes("blocking");
  return model;
}

std::optional<bool> node_limits_of(std::string_view text) {
  const std::string_view name =
      find_named(kNodeLimitSchemas, "rule", text.empty() ? "auto" : text).name;
  return name == "auto" ? std::nullopt : std::optional(name == "strict");
}

}  // namespace echelon
