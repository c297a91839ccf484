#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/units.hpp"

namespace echelon {

/// How long data takes between two hosts.
struct TransferModel {
  enum class Kind : std::uint8_t { kFixed, kRoutes, kContention };

  Kind kind = Kind::kRoutes;
  Seconds delay;                                ///< For kFixed.
  std::optional<std::size_t> flows_per_host{};  ///< For kContention.

  /// Throws InputError.
  static TransferModel parse(std::string_view text);
};

struct NamedTransfer {
  std::string_view name;
  std::string_view help;
  TransferModel::Kind kind;
};

constexpr auto kTransfers = std::to_array<NamedTransfer>({
    {"fixed", "fixed:S makes every transfer between two hosts take S seconds",
     TransferModel::Kind::kFixed},
    {"routes",
     "a transfer takes the route's latency + its size / the bandwidth of the slowest link",
     TransferModel::Kind::kRoutes},
    {"contention",
     "transfers share the links' bandwidth; contention:flows=N allows a host N transfers at once",
     TransferModel::Kind::kContention},
});

}  // namespace echelon
