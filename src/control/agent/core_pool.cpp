#include "control/agent/core_pool.hpp"

#include <algorithm>
#include <bit>

#include "model/host_shares.hpp"

namespace echelon {
namespace {

constexpr std::size_t kWordBits = 64;

constexpr std::uint64_t bit_of(std::size_t rank) {
  return std::uint64_t{1} << (rank % kWordBits);
}

/// The bits of `count` ranks, as far as they lie in the word of the first.
constexpr std::uint64_t bits_from(std::size_t rank, std::size_t count) {
  return (count < kWordBits ? bit_of(count) - 1 : ~std::uint64_t{0}) << (rank % kWordBits);
}

constexpr std::size_t next_word(std::size_t rank) {
  return ((rank / kWordBits) + 1) * kWordBits;
}

}  // namespace

CorePool::CorePool(const Roster& roster, Roster::ClusterIndex cluster)
    : roster_(&roster),
      cluster_(cluster),
      slots_(roster.clusters()[cluster].slots),
      is_taken_(slots_.size()) {
  by_rank_.reserve(slots_.size());
  refresh();
}

void CorePool::refresh() {
  const Roster& roster = *roster_;
  const auto speed_of = [&](HostId host) { return roster[host].speed; };
  std::vector<HostId> hosts;
  hosts.reserve(roster.clusters()[cluster_].hosts.size());
  for (const HostId host : roster.clusters()[cluster_].hosts) {
    if (roster.is_up(host)) {
      hosts.push_back(host);
    }
  }
  if (!std::ranges::is_sorted(hosts, std::greater(), speed_of)) {
    std::ranges::stable_sort(hosts, std::greater(), speed_of);
  }
  slowest_ = hosts.empty() ? roster.speed_of(slots_.front()) : speed_of(hosts.back());
  by_rank_.resize(roster.clusters()[cluster_].cores_up);
  rank_of_.assign(slots_.size(), kDown);
  free_ranks_.assign((by_rank_.size() / kWordBits) + 1, 0);
  std::uint32_t rank = 0;
  for (const HostId host : hosts) {
    for (const SlotId slot : roster[host].slots) {
      const std::size_t offset = slots_.offset_of(slot);
      by_rank_[rank] = slot;
      rank_of_[offset] = rank;
      free_ranks_[rank / kWordBits] |= is_taken_[offset] ? 0 : bit_of(rank);
      ++rank;
    }
  }
  first_word_ = free_count_ = 0;
  for (const std::uint64_t word : free_ranks_) {
    free_count_ += static_cast<std::size_t>(std::popcount(word));
  }
}

void CorePool::set_free(IdRange<SlotId> slots) {
  const std::size_t first = rank_of_[slots_.offset_of(slots.front())];
  const std::size_t end = first + slots.size();
  for (std::size_t rank = first; rank < end; rank = next_word(rank)) {
    free_ranks_[rank / kWordBits] |= bits_from(rank, end - rank);
  }
  first_word_ = std::min(first_word_, first / kWordBits);
  free_count_ += slots.size();
}

void CorePool::set_taken(IdRange<SlotId> slots, bool is_taken) {
  const auto first =
      is_taken_.begin() + static_cast<std::ptrdiff_t>(slots_.offset_of(slots.front()));
  std::fill(first, first + std::ssize(slots), is_taken);
}

// It takes the free cores in runs, as a job often has whole hosts.
void CorePool::take(HostId host, std::size_t count, SlotRanges& slots) {
  std::size_t rank = rank_of_[slots_.offset_of(roster_->slots_of(host).front())];
  free_count_ -= count;
  while (count > 0) {
    std::uint64_t& word = free_ranks_[rank / kWordBits];
    const std::uint64_t ahead = word >> (rank % kWordBits);
    if (ahead == 0) {
      rank = next_word(rank);
      continue;
    }
    const int gap = std::countr_zero(ahead);
    const std::size_t run = std::min(
        count, static_cast<std::size_t>(std::countr_one(ahead >> static_cast<unsigned>(gap))));
    rank += static_cast<std::size_t>(gap);
    word &= ~bits_from(rank, run);
    set_taken({by_rank_[rank], run}, true);
    append(slots, by_rank_[rank], run);
    rank += run;
    count -= run;
  }
}

void CorePool::take(SlotId slot) {
  const std::size_t rank = rank_of_[slots_.offset_of(slot)];
  free_ranks_[rank / kWordBits] &= ~bit_of(rank);
  is_taken_[slots_.offset_of(slot)] = true;
  --free_count_;
}

Speed CorePool::take(std::size_t width, SlotRanges& slots) {
  SlotId last{};
  for (std::size_t taken = 0; taken < width; ++taken) {
    while (free_ranks_[first_word_] == 0) {
      ++first_word_;
    }
    last = by_rank_[(first_word_ * kWordBits) +
                    static_cast<std::size_t>(std::countr_zero(free_ranks_[first_word_]))];
    take(last);
    append(slots, last);
  }
  return roster_->speed_of(last);
}

void CorePool::give_back(const SlotRanges& slots) {
  for_each_stretch(slots, *roster_, [&](HostId /*host*/, IdRange<SlotId> stretch) {
    set_taken(stretch, false);
    if (is_up(stretch.front())) {
      set_free(stretch);
    }
  });
}

SlotId CorePool::fastest_free_slot() const {
  std::size_t word = first_word_;
  while (free_ranks_[word] == 0) {
    ++word;
  }
  return by_rank_[(word * kWordBits) +
                  static_cast<std::size_t>(std::countr_zero(free_ranks_[word]))];
}

bool CorePool::is_free(SlotId slot) const {
  return is_up(slot) && !is_taken_[slots_.offset_of(slot)];
}

std::vector<SlotId> CorePool::free_slots() const {
  std::vector<SlotId> slots;
  for (std::size_t word = first_word_; slots.size() < free_count_; ++word) {
    for (std::uint64_t bits = free_ranks_[word]; bits != 0; bits &= bits - 1) {
      slots.push_back(
          by_rank_[(word * kWordBits) + static_cast<std::size_t>(std::countr_zero(bits))]);
    }
  }
  return slots;
}

std::size_t CorePool::bytes() const {
  return sizeof(CorePool) + (by_rank_.capacity() * sizeof(SlotId)) +
         (rank_of_.capacity() * sizeof(std::uint32_t)) + (is_taken_.capacity() / 8) +
         (free_ranks_.capacity() * sizeof(std::uint64_t));
}

}  // namespace echelon
