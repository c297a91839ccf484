#include "formats/platform/topology.hpp"

#include <algorithm>

#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {

std::optional<Topology> Topology::parse(std::string_view kind, std::string_view parameters) {
  const std::vector<std::string_view> lists = split(parameters, ';');
  const bool is_torus = kind == "TORUS" && lists.size() == 1;
  if (!is_torus && (kind != "FAT_TREE" || lists.size() != 4)) {
    return std::nullopt;
  }
  std::vector<std::uint32_t> sides;
  double hosts = 1;
  for (const std::string_view number : split(lists[is_torus ? 0 : 1], ',')) {
    const std::uint64_t side = parse_count(number).value_or(0);
    hosts *= static_cast<double>(side);
    // A side of one host tells no hosts apart, and a file may list any number of them.
    if (side != 1) {
      sides.push_back(static_cast<std::uint32_t>(side));
    }
  }
  return hosts > 1 && hosts <= limits::kSimGridHosts
             ? std::optional(Topology(is_torus, std::move(sides)))
             : std::nullopt;
}

Topology::Topology(bool is_torus, std::vector<std::uint32_t> sides)
    : is_torus_(is_torus), sides_(std::move(sides)) {
  for (const std::uint32_t side : sides_) {
    strides_.push_back(strides_.back() * side);
  }
  digits_.reserve(host_count() * sides_.size());
  for (std::size_t host = 0; host < host_count(); ++host) {
    for (std::size_t side = 0; side < sides_.size(); ++side) {
      digits_.push_back(static_cast<std::uint32_t>(host / strides_[side] % sides_[side]));
    }
  }
}

std::uint32_t Topology::around_ring(std::size_t side, std::uint32_t from, std::uint32_t to) const {
  const std::uint32_t apart = std::max(from, to) - std::min(from, to);
  return std::min(apart, sides_[side] - apart);
}

std::size_t Topology::hops(std::size_t from, std::size_t to) const {
  std::size_t hops = 0;
  for (std::size_t side = 0; side < sides_.size(); ++side) {
    if (is_torus_) {
      hops += around_ring(side, digit(from, side), digit(to, side));
    } else if (digit(from, side) != digit(to, side)) {
      hops = 2 * (side + 1);
    }
  }
  return hops;
}

std::size_t Topology::nearest(std::size_t from, std::size_t first, std::size_t last) const {
  const std::size_t closest_in_number = std::clamp(from, first, last);
  return is_torus_ && closest_in_number != from ? nearest_in_torus(from, first, last, sides_.size())
                                                : closest_in_number;
}

// The hosts differ only in their first `sides` digits. By the highest of these they form slices, of
// which only the first and the last may be incomplete.
std::size_t Topology::nearest_in_torus(std::size_t from, std::size_t first, std::size_t last,
                                       std::size_t sides) const {
  if (first == last) {
    return first;
  }
  const std::size_t side = sides - 1;
  const std::uint32_t low = digit(first, side);
  const std::uint32_t high = digit(last, side);
  if (low == high) {
    return nearest_in_torus(from, first, last, side);
  }
  const std::size_t stride = strides_[side];
  const std::size_t base = first - (first % strides_[sides]);
  std::size_t best = first;
  for (const std::uint32_t slice :
       {low, low + 1, std::clamp(digit(from, side), low, high), high - 1, high}) {
    const std::size_t start = base + (slice * stride);
    const std::size_t end = start + stride - 1;
    const std::size_t host =
        first <= start && end <= last
            ? start + (from % stride)
            : nearest_in_torus(from, std::max(first, start), std::min(last, end), side);
    best = hops(from, host) < hops(from, best) ? host : best;
  }
  return best;
}

}  // namespace echelon
