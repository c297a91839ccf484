#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace echelon {

/// A torus or a fat tree, whose hosts count from zero. All its links are alike, so the latency and
/// the bandwidth between two hosts follow from the number of hops, and more hops are never quicker.
class Topology {
 public:
  /// From the attributes of a <cluster> that is within the limits. Nothing for any other kind.
  static std::optional<Topology> parse(std::string_view kind, std::string_view parameters);

  std::size_t host_count() const { return strides_.back(); }
  std::size_t hops(std::size_t from, std::size_t to) const;
  /// A host among `first` to `last` that has the fewest hops from `from`.
  std::size_t nearest(std::size_t from, std::size_t first, std::size_t last) const;

 private:
  Topology(bool is_torus, std::vector<std::uint32_t> sides);

  std::uint32_t digit(std::size_t host, std::size_t side) const {
    return digits_[(host * sides_.size()) + side];
  }
  std::uint32_t around_ring(std::size_t side, std::uint32_t from, std::uint32_t to) const;
  std::size_t nearest_in_torus(std::size_t from, std::size_t first, std::size_t last,
                               std::size_t sides) const;

  bool is_torus_;
  /// The lengths of a torus, or the children of a switch at each level. A host's number has a digit
  /// for each, the least significant first.
  std::vector<std::uint32_t> sides_;
  std::vector<std::size_t> strides_{1};  ///< The worth of each digit, and then the hosts.
  std::vector<std::uint32_t> digits_;
};

}  // namespace echelon
