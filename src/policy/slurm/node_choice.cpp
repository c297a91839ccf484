#include "policy/slurm/node_choice.hpp"

#include <numeric>
#include <tuple>

namespace echelon::slurm {
namespace {

/// The nodes that a job has so far, and what it still lacks.
class Selection {
 public:
  explicit Selection(const Shape& shape) : shape_(shape), cores_left_(shape.cores) {
    shares_.reserve(shape.nodes);
  }

  std::uint32_t cores_left() const { return cores_left_; }
  /// At least.
  std::size_t nodes_left() const { return shape_.nodes == 0 ? 1 : shape_.nodes - shares_.size(); }
  bool is_full() const { return cores_left_ == 0 || nodes_left() == 0; }
  bool is_last_node() const { return shape_.nodes > 0 && nodes_left() == 1; }

  /// Takes what it can, but leaves a core for each node that is still to come.
  void take(const Offer& offer) {
    const std::uint32_t most = shape_.cores_per_node > 0
                                   ? shape_.cores_per_node
                                   : cores_left_ - static_cast<std::uint32_t>(nodes_left() - 1);
    shares_.push_back({offer.host, shape_.used(std::min(offer.cores, most))});
    cores_left_ -= shares_.back().taken.cores;
  }

  HostShares result() && { return cores_left_ == 0 ? std::move(shares_) : HostShares(); }

 private:
  const Shape& shape_;
  std::uint32_t cores_left_;
  HostShares shares_;
};

constexpr std::int64_t kMostRowCores = std::int64_t{1} << 60U;

/// Neighbouring nodes of one weight.
struct Row {
  std::span<const Offer> offers;
  std::uint32_t weight = 0;
  std::int64_t cores = 0;
};

void take_from(const Row& row, Selection& selection) {
  const Offer* tightest = nullptr;
  for (const Offer& offer : selection.nodes_left() == 1 ? row.offers : std::span<const Offer>()) {
    if (offer.cores >= selection.cores_left() &&
        (tightest == nullptr || offer.cores < tightest->cores)) {
      tightest = &offer;
    }
  }
  if (tightest != nullptr) {
    selection.take(*tightest);
  }
  for (auto offer = row.offers.begin(); offer != row.offers.end() && !selection.is_full();
       ++offer) {
    if (!selection.is_last_node() || offer->cores >= selection.cores_left()) {
      selection.take(*offer);
    }
  }
}

template <class Visit>
void for_each_row(std::span<const Offer> offers, const Visit& visit) {
  for (std::size_t at = 0; at < offers.size();) {
    const std::size_t first = at;
    const std::uint32_t weight = offers[at].weight;
    std::int64_t cores = offers[at].cores;
    for (++at; at < offers.size() && index(offers[at].host) == index(offers[at - 1].host) + 1 &&
               offers[at].weight == weight;
         ++at) {
      cores += offers[at].cores;
    }
    visit(Row{offers.subspan(first, at - first), weight, cores});
  }
}

// What best_fit() comes to where any one offer is enough, as for most jobs.
HostShares best_single_node(const Shape& shape, std::span<const Offer> offers) {
  std::optional<Row> best;
  for_each_row(offers, [&](const Row& row) {
    if (!best || std::pair(row.weight, row.cores) < std::pair(best->weight, best->cores)) {
      best = row;
    }
  });
  Selection selection(shape);
  take_from(best.value(), selection);
  return std::move(selection).result();
}

// Of the rows of the least weight it takes the smallest that is enough, or else the largest.
HostShares best_fit(const Shape& shape, std::span<const Offer> offers) {
  if (shape.nodes == 1 && shape.cores_per_node > 0) {
    return best_single_node(shape, offers);
  }
  SmallVector<Row, 256> rows;
  for_each_row(offers, [&](const Row& row) { rows.push_back(row); });
  Selection selection(shape);
  const auto is_enough = [&](const Row& row) {
    return row.cores >= selection.cores_left() && row.offers.size() >= selection.nodes_left();
  };
  // While a heap's top is not enough, no row of its weight is, so most picks need no scan.
  const auto comes_later = [](const Row& a, const Row& b) {
    return std::tuple(a.weight, b.cores, a.offers.data()) >
           std::tuple(b.weight, a.cores, b.offers.data());
  };
  bool is_heap = shape.nodes > 2;
  if (is_heap) {
    std::ranges::make_heap(rows, comes_later);
  }
  while (!rows.empty() && !selection.is_full()) {
    is_heap = is_heap && rows.front().cores < selection.cores_left();
    if (is_heap) {
      std::ranges::pop_heap(rows, comes_later);
    } else {
      std::swap(rows.back(), *std::ranges::min_element(rows, {}, [&](const Row& row) {
                  return std::tuple(
                      row.weight,
                      is_enough(row) ? row.cores - kMostRowCores : kMostRowCores - row.cores,
                      row.offers.data());
                }));
    }
    take_from(rows.back(), selection);
    rows.pop_back();
  }
  return std::move(selection).result();
}

HostShares least_loaded(const SlurmSite& site, const Shape& shape, std::span<const Offer> offers) {
  std::vector<Offer> order(offers.begin(), offers.end());
  std::ranges::stable_sort(order, {}, [&](const Offer& offer) {
    const Node& node = site.nodes[offer.host];
    return std::pair(node.weight, -static_cast<double>(offer.cores) / node.capacity.cores);
  });
  Selection selection(shape);
  for (auto offer = order.begin(); offer != order.end() && !selection.is_full(); ++offer) {
    selection.take(*offer);
  }
  return std::move(selection).result();
}

bool are_enough(const Shape& shape, std::span<const Offer> offers) {
  if (offers.size() < shape.nodes || shape.cores_per_node > 0) {
    return offers.size() >= shape.nodes;
  }
  SmallVector<std::uint32_t, 128> cores;
  std::ranges::transform(offers, std::back_inserter(cores), &Offer::cores);
  const auto end = shape.nodes == 0 ? cores.end() : cores.begin() + shape.nodes;
  std::nth_element(cores.begin(), end, cores.end(), std::greater());
  return std::accumulate(cores.begin(), end, std::uint64_t{0}) >= shape.cores;
}

// If the nodes that come first have too few cores, it tries again without the smallest offers.
HostShares choose_in_cluster(const SlurmSite& site, const Shape& shape,
                             std::span<const Offer> offers) {
  if (!are_enough(shape, offers)) {
    return {};
  }
  std::vector<Offer> larger;
  while (true) {
    HostShares shares =
        shape.prefers_least_loaded ? least_loaded(site, shape, offers) : best_fit(shape, offers);
    if (!shares.empty()) {
      return shares;
    }
    const std::uint32_t least = std::ranges::min(offers, {}, &Offer::cores).cores;
    std::size_t spare = offers.size() - shape.nodes;
    std::vector<Offer> kept;
    for (const Offer& offer : offers) {
      if (offer.cores == least && spare > 0) {
        --spare;
      } else {
        kept.push_back(offer);
      }
    }
    offers = larger = std::move(kept);
  }
}

}  // namespace

Resources held_by(const Shape& shape, const Resources& used, const Resources& capacity) {
  const bool is_counted = capacity.memory < Bytes::infinite();
  return {shape.takes_all_cores ? capacity.cores : used.cores, used.gpus,
          shape.takes_all_memory && is_counted ? capacity.memory : used.memory};
}

HostShares choose_nodes(const SlurmSite& site, const Shape& shape, std::span<const Offer> offers) {
  if (site.clusters.size() == 1 || shape.nodes == 1) {
    return choose_in_cluster(site, shape, offers);
  }
  for (const IdRange<HostId> cluster : site.clusters) {
    const auto count = static_cast<std::size_t>(
        std::ranges::partition_point(
            offers, [&](const Offer& offer) { return cluster.contains(offer.host); }) -
        offers.begin());
    if (HostShares shares = choose_in_cluster(site, shape, offers.first(count)); !shares.empty()) {
      return shares;
    }
    offers = offers.subspan(count);
  }
  return {};
}

}  // namespace echelon::slurm
