#include "network/simgrid/zone_hiding.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include <simgrid/kernel/routing/NetZoneImpl.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/NetZone.hpp>

namespace echelon {
namespace {

using simgrid::kernel::routing::NetZoneImpl;

// SimGrid has no call that takes a zone out, but hands out the list itself.
std::vector<NetZoneImpl*>& children_of(const NetZoneImpl& zone) {
  return const_cast<std::vector<NetZoneImpl*>&>(zone.get_children());
}

}  // namespace

struct FinishedZonesHidden::Hidden {
  const NetZoneImpl* newest = nullptr;
  std::unordered_map<const NetZoneImpl*, std::vector<NetZoneImpl*>> by_parent;

  // A new zone has no parent yet, but the one before it has, and that one's elders are finished.
  void note(const NetZoneImpl& created) {
    const NetZoneImpl* previous = std::exchange(newest, &created);
    if (const NetZoneImpl* parent = previous != nullptr ? previous->get_parent() : nullptr) {
      std::vector<NetZoneImpl*>& shown = children_of(*parent);
      std::vector<NetZoneImpl*>& hidden = by_parent[parent];
      hidden.insert(hidden.end(), shown.begin(), shown.end() - 1);
      shown.erase(shown.begin(), shown.end() - 1);
    }
  }
};

// SimGrid keeps a callback for good.
FinishedZonesHidden::FinishedZonesHidden() : hidden_(std::make_shared<Hidden>()) {
  simgrid::s4u::NetZone::on_creation_cb(
      [weak = std::weak_ptr(hidden_)](const simgrid::s4u::NetZone& zone) {
        if (const std::shared_ptr<Hidden> hidden = weak.lock()) {
          hidden->note(*zone.get_impl());
        }
      });
}

FinishedZonesHidden::~FinishedZonesHidden() {
  for (const auto& [parent, hidden] : hidden_->by_parent) {
    std::vector<NetZoneImpl*>& shown = children_of(*parent);
    shown.insert(shown.begin(), hidden.begin(), hidden.end());
  }
}

void seal_inner_zones() {
  std::vector<NetZoneImpl*>& shown =
      children_of(*simgrid::s4u::Engine::get_instance()->get_netzone_root()->get_impl());
  const std::vector<NetZoneImpl*> zones = std::exchange(shown, {});
  for (NetZoneImpl* zone : zones) {
    zone->seal();
  }
  shown = zones;
}

}  // namespace echelon
