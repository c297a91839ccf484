#include "formats/slurm/node_record.hpp"

#include <cmath>

#include <fmt/core.h>

#include "formats/slurm/values.hpp"
#include "io/text.hpp"
#include "model/platform.hpp"

namespace echelon::slurm {
namespace {

std::uint32_t cores_of(const Record& record, std::uint32_t threads) {
  constexpr auto kMost = static_cast<std::uint32_t>(65'535);
  const auto count = [&](std::initializer_list<std::string_view> keys, std::uint32_t otherwise) {
    return record.text(keys).empty() ? otherwise : record.find(keys)->count(otherwise, kMost);
  };
  if (const std::uint32_t effective = count({"cpuefctv"}, 0); effective > 0) {
    return effective;
  }
  const double sockets = record.find({"socketsperboard"}) != nullptr
                             ? count({"boards"}, 1) * count({"socketsperboard"}, 1)
                             : count({"sockets", "boards"}, 1);
  const Value* stated = record.find({"cputot", "cpus", "procs"});
  double cores = stated != nullptr ? stated->count(1, kMost)
                                   : sockets * count({"corespersocket"}, 1) * threads;
  if (const std::string list = record.text({"cpuspeclist"}); !list.empty()) {
    Value numbers = *record.find({"cpuspeclist"});
    numbers.text = '[' + list + ']';
    cores -= static_cast<double>(numbers.hosts().size());
  } else {
    cores -= static_cast<double>(count({"corespeccount"}, 0)) * threads;
  }
  if (cores < 1 || cores > kMost) {
    const Value& name = *record.find({"nodename"});
    refuse(name.path, name.line, fmt::format("a node must have from 1 to {} CPUs for jobs", kMost));
  }
  return static_cast<std::uint32_t>(cores);
}

void read_gpus(const Value& gres, Node& node, LeftOut& left_out) {
  std::vector<std::string> others;
  const std::optional<std::vector<Gpus>> all = parse_gres(gres.text, others);
  if (!all) {
    gres.reject(fmt::format("a list such as gpu:a100:4, with at most {} GPUs", kMostGpus));
  }
  for (const Gpus& gpus : *all) {
    node.capacity.gpus = std::min<std::uint32_t>(node.capacity.gpus + gpus.count, kMostGpus);
    if (!gpus.type.empty() && std::ranges::count(node.gpu_types, gpus.type) == 0) {
      node.gpu_types.push_back(gpus.type);
    }
  }
  if (node.gpu_types.size() > 1) {
    left_out.insert("several types of GPU in one node");
  }
  for (const std::string& name : others) {
    left_out.insert("Gres=" + name);
  }
}

}  // namespace

Node node_of(const std::string& name, const Record& record, LeftOut& left_out) {
  Node node{name, {0, 0, Bytes::infinite()}};
  if (const Value* threads = record.find({"threadspercore"})) {
    node.threads = threads->count(1, 1024);
  }
  node.capacity.cores = cores_of(record, node.threads);
  if (const Value* memory = record.find({"realmemory"})) {
    const Value* reserved = record.find({"memspeclimit"});
    node.capacity.memory = Bytes(std::floor(
        (memory->memory() - (reserved != nullptr ? reserved->memory() : Bytes())).value()));
    if (node.capacity.memory <= Bytes()) {
      memory->reject(reserved != nullptr ? "above MemSpecLimit" : "above zero");
    }
  }
  if (const Value* weight = record.find({"weight"})) {
    node.weight = weight->count();
  }
  if (const Value* features = record.find({"availablefeatures", "features", "feature"})) {
    node.features = features->names();
  }
  if (const Value* gres = record.find({"gres"})) {
    read_gpus(*gres, node, left_out);
  }
  const std::string state = lower_case(record.text({"state"}));
  for (const std::string_view word : {"down", "drain", "drng", "fail", "maint", "cloud"}) {
    if (state.find(word) != std::string::npos) {
      left_out.insert("the State of nodes (all are taken to be up)");
    }
  }
  return node;
}

}  // namespace echelon::slurm
