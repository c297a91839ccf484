#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "model/table_allocator.hpp"

namespace echelon {

// Ids count from zero without holes, so they index arrays.
enum class JobId : std::uint32_t {};
enum class TaskId : std::uint32_t {};     ///< Within its job.
enum class AttemptId : std::uint32_t {};  ///< Among running attempts; reused afterwards.
enum class HostId : std::uint32_t {};
enum class SlotId : std::uint32_t {};  ///< One core of a host.
enum class NodeId : std::uint32_t {};  ///< The master or a submaster.
enum class SiteId : std::uint32_t {};  ///< Hosts that the network treats alike.

constexpr NodeId kMaster{};

struct TaskRef {
  JobId job{};
  TaskId task{};

  auto operator<=>(const TaskRef&) const = default;
};

template <class Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

template <class Id>
constexpr Id to_id(std::size_t position) {
  return static_cast<Id>(position);
}

/// Starts to load what will be needed soon.
inline void prefetch_memory(const void* address) {
  __builtin_prefetch(address);
  // GCC drops calls to a function that does nothing but prefetch.
  asm volatile("");
}

/// The same for a value that takes several cache lines.
template <class Value>
void prefetch_whole(const Value& value) {
  constexpr std::size_t kCacheLine = 64;
  const char* const first = reinterpret_cast<const char*>(&value);
  for (std::size_t offset = 0; offset < sizeof(Value); offset += kCacheLine) {
    prefetch_memory(first + offset);
  }
  if constexpr (sizeof(Value) > alignof(Value)) {
    prefetch_memory(first + sizeof(Value) - 1);
  }
}

/// Consecutive ids.
template <class Id>
class IdRange {
 public:
  class Iterator {
   public:
    constexpr explicit Iterator(std::size_t position) : position_(position) {}
    constexpr Id operator*() const { return to_id<Id>(position_); }
    constexpr Iterator& operator++() {
      ++position_;
      return *this;
    }
    constexpr bool operator==(const Iterator&) const = default;

   private:
    std::size_t position_;
  };

  constexpr IdRange() = default;
  constexpr IdRange(Id first, std::size_t count)
      : first_(first), count_(static_cast<std::uint32_t>(count)) {}

  constexpr Iterator begin() const { return Iterator(index(first_)); }
  constexpr Iterator end() const { return Iterator(index(first_) + count_); }
  constexpr std::size_t size() const { return count_; }
  constexpr bool empty() const { return count_ == 0; }
  constexpr Id front() const { return first_; }
  constexpr Id operator[](std::size_t offset) const { return to_id<Id>(index(first_) + offset); }
  constexpr std::size_t offset_of(Id id) const { return index(id) - index(first_); }
  constexpr bool contains(Id id) const { return id >= first_ && offset_of(id) < count_; }

 private:
  Id first_{};
  std::uint32_t count_ = 0;
};

/// A vector that only its own kind of id can index.
template <class Id, class Value, class Values = std::vector<Value, TableAllocator<Value>>>
class IdVector {
 public:
  IdVector() = default;
  explicit IdVector(std::size_t size, const Value& value = {}) : values_(size, value) {}

  Value& operator[](Id id) { return values_[index(id)]; }
  const Value& operator[](Id id) const { return values_[index(id)]; }

  void prefetch(Id id) const { prefetch_whole(values_[index(id)]); }

  Id add(Value value) {
    values_.push_back(std::move(value));
    return to_id<Id>(values_.size() - 1);
  }
  void reserve(std::size_t size) { values_.reserve(size); }

  std::size_t size() const { return values_.size(); }
  IdRange<Id> ids() const { return {Id{}, values_.size()}; }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  Values values_;
};

}  // namespace echelon
