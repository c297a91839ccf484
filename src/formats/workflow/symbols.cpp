#include "formats/workflow/symbols.hpp"

#include <bit>
#include <utility>

namespace echelon {
namespace {

std::uint32_t hash_of(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>()(text)) | 0x80000000U;
}

}  // namespace

void Symbols::put(Entry entry) const {
  const std::size_t mask = table_.size() - 1;
  std::size_t at = entry.hash & mask;
  while (table_[at].hash != 0) {
    at = (at + 1) & mask;
  }
  table_[at] = entry;
}

void Symbols::complete_table() const {
  if (2 * count_ >= table_.size()) {
    for (const Entry& entry : std::exchange(table_, Table(std::bit_ceil((2 * count_) + 1)))) {
      if (entry.hash != 0) {
        put(entry);
      }
    }
  }
  constexpr std::size_t kAtOnce = 32;
  while (in_table_ < count_) {
    SmallVector<Entry, kAtOnce> entries;
    for (; in_table_ < count_ && entries.size() < kAtOnce; ++in_table_) {
      const auto symbol = to_id<Symbol>(in_table_);
      entries.push_back({hash_of(texts_[symbol]), symbol});
      prefetch_memory(&table_[entries.back().hash & (table_.size() - 1)]);
    }
    for (const Entry& entry : entries) {
      put(entry);
    }
  }
}

Symbols::Entry& Symbols::entry_for(std::string_view text, std::uint32_t hash) const {
  complete_table();
  const std::size_t mask = table_.size() - 1;
  std::size_t at = hash & mask;
  while (table_[at].hash != 0 && (table_[at].hash != hash || texts_[table_[at].symbol] != text)) {
    at = (at + 1) & mask;
  }
  return table_[at];
}

void Symbols::prefetch(std::string_view text) const {
  prefetch_memory(&table_[hash_of(text) & (table_.size() - 1)]);
}

Symbol Symbols::intern(std::string_view text, Symbol& last) {
  for (const std::size_t guess : {index(last) + 1, index(last)}) {
    if (guess < count_ && texts_[to_id<Symbol>(guess)] == text) {
      return last = to_id<Symbol>(guess);
    }
  }
  return last = intern(text);
}

Symbol Symbols::intern(std::string_view text) {
  if (text.size() == greatest_.size() ? text > greatest_ : text.size() > greatest_.size()) {
    greatest_ = text;
    ++count_;
    return texts_.add(text);
  }
  const std::uint32_t hash = hash_of(text);
  Entry& entry = entry_for(text, hash);
  if (entry.hash == 0) {
    entry = {hash, texts_.add(text)};
    in_table_ = ++count_;
  }
  return entry.symbol;
}

std::optional<Symbol> Symbols::find(std::string_view text) const {
  const Entry& entry = entry_for(text, hash_of(text));
  return entry.hash == 0 ? std::nullopt : std::optional(entry.symbol);
}

}  // namespace echelon
