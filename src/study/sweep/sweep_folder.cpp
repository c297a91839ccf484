#include "study/sweep/sweep_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "io/input_guard.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/text.hpp"
#include "study/sweep/releases.hpp"

namespace echelon {
namespace {

constexpr std::string_view kManifestName = "manifest.json";
constexpr std::string_view kLockName = ".lock";
/// The most that a power cut can cost.
constexpr std::chrono::seconds kTimeBetweenSyncs{5};

std::string journal_name(Shard shard) {
  return shard.count == 1 ? "journal.jsonl"
                          : fmt::format("journal.{}-of-{}.jsonl", shard.number, shard.count);
}

std::optional<Shard> shard_of_journal(std::string_view name) {
  const std::vector<std::string_view> parts = split(name, '.');
  const std::vector<std::string_view> words = split(parts.size() == 3 ? parts[1] : "1", '-');
  const Shard shard{parse_count(words.front()).value_or(0), parse_count(words.back()).value_or(0)};
  const bool is_valid = shard.number >= 1 && shard.number <= shard.count &&
                        shard.count <= kMostShards && journal_name(shard) == name;
  return is_valid ? std::optional(shard) : std::nullopt;
}

bool is_sweeps_file(std::string_view name) {
  return name == kManifestName || name == "runs.csv" || name == "summary.csv" ||
         shard_of_journal(name);
}

/// What OutputFile leaves if it is killed between naming a file and renaming it.
bool is_leftover(const std::filesystem::path& name) {
  return name.extension() == ".partial" && is_sweeps_file(name.stem().stem().string());
}

void expect_of_disk(bool succeeded, const std::string& path, std::string_view what) {
  if (!succeeded) {
    throw std::system_error(errno, std::generic_category(),
                            fmt::format("{}: cannot {}", printable(path), what));
  }
}

void write_all(const Descriptor& file, std::string_view text, const std::string& path) {
  while (!text.empty()) {
    const ssize_t count = write(file.number(), text.data(), text.size());
    expect_of_disk(count > 0 || errno == EINTR, path,
                   "record a run (the same command will resume the sweep)");
    text.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
  }
}

// Unlike flock(), these locks do not pass to the runs' processes, and they hold over NFS.
bool lock_bytes(const Descriptor& file, int command, short type, off_t start, off_t end) {
  struct flock range{};
  range.l_type = type;
  range.l_whence = SEEK_SET;
  range.l_start = start;
  range.l_len = end - start;
  return fcntl(file.number(), command, &range) == 0;
}

void add_record(RunRecord record, RunRecords& records) {
  const auto [known, is_new] = records.try_emplace(record.id);
  RunRecord& kept = known->second;
  const bool is_same_release = kept.release == record.release;
  if (is_new || (is_same_release ? kept.has_failed() : supersedes(record.release, kept.release))) {
    kept = std::move(record);
  } else if (is_same_release) {
    kept.asked.merge(record.asked);
  }
}

void read_journal(const std::string& path, const Manifest& manifest, Journals& journals) {
  std::ifstream in(path, std::ios::binary);
  expect_of_disk(in.is_open(), path, "read the file");
  TextFile line{path, ""};
  // A last line without its end was cut short, or is still being written.
  const auto next = [&] { return std::getline(in, line.text) && !in.eof(); };
  if (next() && read_json(line).at("experiment").text() != manifest.experiment) {
    refuse(path, Line{1}, "this journal is of a different experiment");
  }
  while (next()) {
    try {
      add_record(RunRecord::parse(line), journals.records);
    } catch (const InputError&) {
      ++journals.damaged_lines;
    }
  }
  expect_of_disk(!in.bad(), path, "read the file");
}

/// The length of a file up to its last line end.
off_t whole_lines_in(const std::string& path) {
  std::ifstream in(path, std::ios::binary);
  off_t length = 0;
  for (std::string line; std::getline(in, line) && !in.eof();) {
    length += std::ssize(line) + 1;
  }
  expect_of_disk(in.eof(), path, "read the file");
  return length;
}

}  // namespace

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(number_, other.number_);
  return *this;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

std::vector<std::string> SweepFolder::names() const {
  std::vector<std::string> all;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(path_, absent)) {
    all.push_back(entry.path().filename());
  }
  std::ranges::sort(all);
  return all;
}

std::optional<Manifest> SweepFolder::manifest() const {
  std::error_code absent;
  if (!std::filesystem::exists(path_of(kManifestName), absent)) {
    return std::nullopt;
  }
  return Manifest::parse(read_text_file(path_of(kManifestName)));
}

bool SweepFolder::holds(const Manifest& manifest) const {
  // The names come first: another shard may write the manifest, and then a journal, at any time.
  const std::vector<std::string> present = names();
  const std::optional<Manifest> stored = this->manifest();
  if (stored && stored->experiment != manifest.experiment) {
    refuse(path_.string(), kWholeFile,
           fmt::format("the folder holds a different experiment: {}; choose another folder",
                       stored->difference_from(manifest)));
  }
  if (const auto stray = std::ranges::find_if(present, is_sweeps_file);
      !stored && stray != present.end()) {
    refuse(path_.string(), kWholeFile,
           fmt::format("the folder holds {} but no manifest; choose another folder", *stray));
  }
  return stored.has_value();
}

// Shard I of N locks the I-th N-th of a range, so shards pass each other but not a whole sweep.
void SweepFolder::lock(Shard shard) const {
  constexpr std::uint64_t kRange = 1U << 30U;
  const auto edge = [&](std::size_t number) {
    return static_cast<off_t>(1 + (kRange * number / shard.count));
  };
  if (lock_bytes(lock_, F_SETLK, F_WRLCK, edge(shard.number - 1), edge(shard.number))) {
    return;
  }
  expect_of_disk(errno == EACCES || errno == EAGAIN, path_of(kLockName), "lock the file");
  refuse(path_.string(), kWholeFile, "another sweep is writing to this folder");
}

void SweepFolder::claim(const Manifest& manifest, Shard shard) {
  experiment_ = manifest.experiment;
  shard_ = shard;
  std::error_code failure;
  std::filesystem::create_directories(path_, failure);
  lock_ = Descriptor(open(path_of(kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock_.number() < 0) {
    errno = failure ? failure.value() : errno;
    expect_of_disk(errno != ENOSPC && errno != EDQUOT, path_, "write to the folder");
    refuse(path_.string(), kWholeFile,
           fmt::format("cannot write to the folder: {}", std::strerror(errno)));
  }
  lock(shard);
  // A table is written through a link, which may lead to an input.
  for (const std::string& name : names()) {
    if (name != kManifestName && is_sweeps_file(name) &&
        std::filesystem::is_symlink(path_of(name), failure)) {
      InputGuard::note_replacement(path_of(name));
    }
  }

  // The first byte guards the manifest against shards that start together.
  expect_of_disk(lock_bytes(lock_, F_SETLKW, F_WRLCK, 0, 1), path_of(kLockName), "lock the file");
  for (const std::string& name : names()) {
    if (is_leftover(name)) {
      std::filesystem::remove(path_of(name));
    }
  }
  if (!holds(manifest) || read_text_file(path_of(kManifestName)).text != manifest.file.text) {
    write(kManifestName, manifest.file.text);
  }
  lock_bytes(lock_, F_SETLK, F_UNLCK, 0, 1);
  if (shard.count > 1) {
    open_journal();
  }
}

void SweepFolder::read_journals(const Manifest& manifest, Shard reader, Journals& journals) const {
  for (const std::string& name : names()) {
    const std::optional<Shard> shard = shard_of_journal(name);
    if (shard && (shard->count != reader.count || shard == reader)) {
      read_journal(path_of(name), manifest, journals);
      journals.shards.insert(*shard);
    }
  }
}

std::string SweepFolder::journal_header() const {
  return fmt::format("{{\"format_version\":{},\"experiment\":{}}}\n", kSweepFormatVersion,
                     json_quoted(experiment_));
}

void SweepFolder::open_journal() {
  const std::string path = path_of(journal_name(shard_));
  journal_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
  expect_of_disk(journal_.number() >= 0, path, "write the file");
  const off_t length = whole_lines_in(path);
  expect_of_disk(ftruncate(journal_.number(), length) == 0, path, "write the file");
  if (length == 0) {
    write_all(journal_, journal_header(), path);
  }
  synced_ = std::chrono::steady_clock::now();
}

void SweepFolder::append(const RunRecord& record) {
  if (journal_.number() < 0) {
    open_journal();
  }
  write_all(journal_, record.line(), path_of(journal_name(shard_)));
  if (std::chrono::steady_clock::now() - synced_ > kTimeBetweenSyncs) {
    sync();
  }
}

void SweepFolder::sync() {
  expect_of_disk(journal_.number() < 0 || fsync(journal_.number()) == 0,
                 path_of(journal_name(shard_)), "write the file");
  synced_ = std::chrono::steady_clock::now();
}

void SweepFolder::compact(std::span<const RunRecord* const> runs) {
  std::string text = journal_header();
  for (const RunRecord* run : runs) {
    text += run->line();
  }
  const std::string whole = journal_name({});
  write(whole, text);
  journal_ = Descriptor(open(path_of(whole).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  sync();
  for (const std::string& name : names()) {
    if (name != whole && shard_of_journal(name)) {
      std::filesystem::remove(path_of(name));
    }
  }
}

void SweepFolder::write(std::string_view name, std::string_view text) const {
  std::optional<OutputFile> out;
  try {
    out.emplace(path_of(name), OutputFile::Kind::kOwnRecord);
  } catch (const InputError& error) {
    // The folder has taken the lock file, so it is the disk that is at fault.
    throw std::runtime_error(error.what());
  }
  out->write(text);
  out->commit();
}

}  // namespace echelon
