#include "network/simgrid/zone_table.hpp"

#include <algorithm>

namespace echelon {

bool ZoneTable::add(std::size_t from, std::size_t to, const Hop& hop) {
  return hops_.try_emplace(key(from, to), hop).second;
}

auto ZoneTable::find(std::size_t from, std::size_t to) const -> const Hop* {
  const auto found = hops_.find(key(from, to));
  return found == hops_.end() ? nullptr : &found->second;
}

void ZoneTable::finish() {
  if (routing_ == ZoneOfZones::Routing::kFull) {
    return;
  }
  std::vector<std::vector<std::size_t>> neighbours(members_.size());
  for (const auto& [ends, hop] : hops_) {
    neighbours[ends / members_.size()].push_back(ends % members_.size());
    neighbours[ends % members_.size()].push_back(ends / members_.size());
  }
  std::vector<std::size_t> reached;
  for (std::size_t root = 0; root < members_.size(); ++root) {
    if (members_[root].depth == 0) {
      members_[root] = {root, 1};
      reached.push_back(root);
    }
    while (!reached.empty()) {
      const std::size_t parent = reached.back();
      reached.pop_back();
      for (const std::size_t child : neighbours[parent]) {
        if (members_[child].depth == 0) {
          members_[child] = {parent, members_[parent].depth + 1, find(child, parent),
                             find(parent, child)};
          reached.push_back(child);
        }
      }
    }
  }
}

auto ZoneTable::path(std::size_t from, std::size_t to) const -> Path {
  if (routing_ == ZoneOfZones::Routing::kFull) {
    const Hop* hop = find(from, to);
    return hop != nullptr ? Path{hop} : Path();
  }
  Path up;
  Path down;
  while (from != to) {
    const bool is_source_deeper = members_[from].depth >= members_[to].depth;
    std::size_t& end = is_source_deeper ? from : to;
    const Hop* hop = is_source_deeper ? members_[end].up : members_[end].down;
    if (hop == nullptr) {
      return {};
    }
    (is_source_deeper ? up : down).push_back(hop);
    end = members_[end].parent;
  }
  std::copy(down.rbegin(), down.rend(), std::back_inserter(up));
  return up;
}

}  // namespace echelon
