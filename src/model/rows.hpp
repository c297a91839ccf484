#pragma once

#include <numeric>
#include <span>

#include "model/ids.hpp"

namespace echelon {

/// A list of values for each id. The lists lie side by side in one array, in the order of the ids.
template <class Id, class Value>
class Rows {
 public:
  Rows() = default;
  /// `for_each(visit)` calls `visit(id, value)` for each value, in their order. It runs twice.
  template <class ForEach>
  Rows(std::size_t count, const ForEach& for_each) : starts_(count + 2) {
    for_each([&](Id id, const Value& /*value*/) { ++starts_[index(id) + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    values_.resize(starts_.back());
    for_each([&](Id id, const Value& value) { values_[starts_[index(id) + 1]++] = value; });
    starts_.pop_back();
  }

  std::size_t size() const { return starts_.size() - 1; }
  IdRange<Id> ids() const { return {Id{}, size()}; }
  std::span<const Value> operator[](Id id) const { return row(values_.data(), id); }
  std::span<Value> operator[](Id id) { return row(values_.data(), id); }
  std::span<const Value> all() const { return values_; }

  /// Starts to load where the row lies.
  void prefetch(Id id) const { prefetch_memory(&starts_[index(id)]); }

 private:
  template <class Element>
  std::span<Element> row(Element* first, Id id) const {
    return {first + starts_[index(id)], first + starts_[index(id) + 1]};
  }

  std::vector<std::uint32_t, TableAllocator<std::uint32_t>> starts_ = {0};
  std::vector<Value, TableAllocator<Value>> values_;
};

}  // namespace echelon
