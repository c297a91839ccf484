#pragma once

#include <optional>
#include <span>

#include "model/names.hpp"

namespace echelon {

enum class Symbol : std::uint32_t {};

/// Numbers the distinct strings that it is shown, from zero. Large workflows spend much of their
/// reading here, so it is a flat table: std::unordered_map takes several times as long. Most of
/// what remains is the wait for the table's memory, which it avoids or overlaps where it can.
class Symbols {
 public:
  Symbol intern(std::string_view text);
  /// For a caller whose texts mostly come in the order in which they were first shown. It tries
  /// `last` and the symbol after it, and sets `last`.
  Symbol intern(std::string_view text, Symbol& last);
  /// Starts to load what intern() will read.
  void prefetch(std::string_view text) const;

  std::optional<Symbol> find(std::string_view text) const;
  std::string_view text(Symbol symbol) const { return texts_[symbol]; }
  std::size_t size() const { return count_; }

 private:
  struct Entry {
    std::uint32_t hash = 0;  ///< Zero where the entry is empty.
    Symbol symbol{};
  };
  using Table = std::vector<Entry, TableAllocator<Entry>>;

  /// Where the text is, or would go, once the table is complete and has room for one more.
  Entry& entry_for(std::string_view text, std::uint32_t hash) const;
  void complete_table() const;
  void put(Entry entry) const;

  Names<Symbol> texts_;
  std::size_t count_ = 0;
  /// Ids mostly rise, and a text that comes after all others is new without a look at the table.
  std::string greatest_;
  mutable Table table_ = Table(16);
  mutable std::size_t in_table_ = 0;
};

}  // namespace echelon
