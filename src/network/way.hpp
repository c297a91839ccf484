#pragma once

#include <compare>
#include <vector>

#include "model/network.hpp"

namespace simgrid::s4u {
class Link;
}  // namespace simgrid::s4u

namespace echelon {

class ChangingRoute;

enum class FileSystemId : std::uint32_t {};
enum class DiskId : std::uint32_t {};  ///< Among the platform's disks.

/// Where data can be.
class Place {
 public:
  enum class Kind : std::uint8_t { kSlave, kAgent, kFileSystem, kSwitch, kDisk };

  constexpr explicit Place(HostId slave) : Place(Kind::kSlave, index(slave)) {}
  explicit Place(NodeId agent) : Place(Kind::kAgent, index(agent)) {}
  explicit Place(FileSystemId system) : Place(Kind::kFileSystem, index(system)) {}
  explicit Place(DiskId disk) : Place(Kind::kDisk, index(disk)) {}
  static Place switch_of(NodeId zone) { return {Kind::kSwitch, index(zone)}; }

  Kind kind() const { return kind_; }
  bool is_slave() const { return kind_ == Kind::kSlave; }
  /// `Id` must be that of its kind.
  template <class Id>
  Id as() const {
    return Id{id_};
  }
  auto operator<=>(const Place&) const = default;

 private:
  constexpr Place(Kind kind, std::size_t id) : kind_(kind), id_(static_cast<std::uint32_t>(id)) {}

  Kind kind_;
  std::uint32_t id_;
};

using Links = std::vector<simgrid::s4u::Link*>;

/// What a transfer between two places crosses.
struct Way {
  Place from;
  Place to;
  Route route;
  const ChangingRoute* changing = nullptr;  ///< If a link has a profile.
  bool has_fat_pipe = false;                ///< A link that flows do not share.
  /// Under contention, unless both ends are slaves, for which the platform has a route.
  const Links* links = nullptr;
};

}  // namespace echelon
