#include "network/simgrid/device_zone.hpp"

#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Link.hpp>

#include "network/simgrid/versions.hpp"

namespace echelon {
namespace {

// No name in an XML file can hold a control character.
constexpr const char* kPrivateName = "\1devices";

}  // namespace

DeviceZone& DeviceZone::instance() {
  // SimGrid's parts cannot be destroyed once its engine is gone.
  static auto* const zone = new DeviceZone();  // NOLINT(cppcoreguidelines-owning-memory)
  return *zone;
}

DeviceZone::DeviceZone() : NetZoneImpl(kPrivateName) {
  set_network_model(
      simgrid::s4u::Engine::get_instance()->get_netzone_root()->get_impl()->get_network_model());
}

simgrid::s4u::Link& DeviceZone::new_link(Bandwidth bandwidth) {
  return *any_simgrid::add_link(*this, kPrivateName + std::to_string(++links_added_),
                                bandwidth.value())
              ->seal();
}

}  // namespace echelon
