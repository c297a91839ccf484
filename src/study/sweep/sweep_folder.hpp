#pragma once

#include <chrono>
#include <filesystem>
#include <set>
#include <utility>

#include "study/sweep/manifest.hpp"

namespace echelon {

/// An open file that closes itself.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// What the journals of one or more folders hold.
struct Journals {
  RunRecords records;
  std::set<Shard> shards;  ///< Those that have started.
  std::size_t damaged_lines = 0;
};

/// The folder of a sweep: a manifest, a journal of runs for each shard, and at last the tables.
/// Faults of the disk are thrown as std::system_error, and the rest as InputError.
class SweepFolder {
 public:
  explicit SweepFolder(std::filesystem::path path) : path_(std::move(path)) {}

  std::string path_of(std::string_view name) const { return path_ / name; }

  /// Nothing if no sweep has started here.
  std::optional<Manifest> manifest() const;
  /// Whether this experiment has started here. Refuses a folder that holds any other.
  bool holds(const Manifest& manifest) const;

  /// Makes the folder, locks the shard's part of it for as long as this object lives, and writes
  /// the manifest.
  void claim(const Manifest& manifest, Shard shard);

  /// Adds the records here. Within a release, a run that succeeded outranks one that failed.
  void read_journals(const Manifest& manifest, Shard reader, Journals& journals) const;
  /// Once this returns, no kill can lose the record.
  void append(const RunRecord& record);
  /// Waits until the records are on the disk.
  void sync();
  /// Leaves one journal with these runs, in place of all others.
  void compact(std::span<const RunRecord* const> runs);

  /// The file appears whole or not at all.
  void write(std::string_view name, std::string_view text) const;

 private:
  void lock(Shard shard) const;
  void open_journal();
  std::string journal_header() const;
  std::vector<std::string> names() const;

  std::filesystem::path path_;
  std::string experiment_;
  Shard shard_;
  Descriptor lock_;
  Descriptor journal_;
  std::chrono::steady_clock::time_point synced_;
};

}  // namespace echelon
