#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "model/ids.hpp"

namespace echelon {

/// A value for each job in the system. Values keep their address.
template <class Value>
class JobTable {
 public:
  /// Makes the value of `parts`, in its place. Ids must rise.
  template <class... Parts>
  Value& add(JobId job, Parts&&... parts) {
    ++size_;
    first_ = values_.empty() ? index(job) : first_;
    if (index(job) - first_ > values_.size()) {
      values_.resize(index(job) - first_);
    }
    return *values_.emplace_back(std::make_unique<Value>(std::forward<Parts>(parts)...));
  }

  /// Null for a job that is not, or no longer, there.
  Value* find(JobId job) const {
    const std::size_t position = index(job) - first_;
    return position < values_.size() ? values_[position].get() : nullptr;
  }
  Value& operator[](JobId job) const { return *values_[index(job) - first_]; }

  void erase(JobId job) {
    --size_;
    values_[index(job) - first_].reset();
    while (gone_ < values_.size() && !values_[gone_]) {
      ++gone_;
    }
    if (2 * gone_ > values_.size()) {
      values_.erase(values_.begin(), values_.begin() + static_cast<std::ptrdiff_t>(gone_));
      first_ += std::exchange(gone_, 0);
    }
  }

  std::size_t size() const { return size_; }
  bool empty() const { return values_.empty(); }

  /// From the oldest job on. `visit` must not add or erase.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t position = gone_; position < values_.size(); ++position) {
      if (values_[position]) {
        visit(*values_[position]);
      }
    }
  }

 private:
  std::vector<std::unique_ptr<Value>> values_;
  std::size_t first_ = 0;  ///< The id of the first place.
  std::size_t gone_ = 0;   ///< So many places at the front are empty.
  std::size_t size_ = 0;
};

}  // namespace echelon
