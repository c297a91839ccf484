#include "cluster/file_copies.hpp"

namespace echelon {
namespace {

constexpr Place kFirstPlace(HostId{});

}  // namespace

void FileCopies::admit(JobId job, std::shared_ptr<const FileTable> files) {
  IdVector<FileId, std::uint32_t> readers;
  readers.reserve(files->ids().size());
  for (const FileId file : files->ids()) {
    readers.add(static_cast<std::uint32_t>(files->readers(file).size()));
  }
  count_inputs(*files, 1);
  const std::size_t tasks = files->task_count();
  jobs_.add(job, std::move(files), std::move(readers), IdVector<TaskId, HostId>(tasks));
}

// Where each cluster has a file system, each holds all inputs.
void FileCopies::count_inputs(const FileTable& files, double sign) {
  const Bytes size = files.external_bytes() * sign;
  if (layout_.model().kind == StorageModel::Kind::kMaster) {
    stored_ += size;
  }
  for (const FileSystemId system : layout_.file_systems().ids()) {
    stored_ += size;
    stores_[Place(system)].used += size;
    make_room(Place(system));
  }
  totals_.peak = std::max(totals_.peak, stored_);
}

void FileCopies::retire(JobId job) {
  for (auto copy = copies_.lower_bound({{job, {}}, kFirstPlace});
       copy != copies_.end() && copy->first.first.job == job;) {
    erase(copy++);
  }
  std::erase_if(in_use_, [&](const auto& entry) { return entry.first.first.job == job; });
  count_inputs(table(job), -1);
  jobs_.erase(job);
}

const FileCopies::Copy* FileCopies::find(FileRef file, Place place) const {
  const auto copy = copies_.find({file, place});
  return copy == copies_.end() ? nullptr : &copy->second;
}

std::optional<Place> FileCopies::holder(FileRef file, Place::Kind kind) const {
  const HostId host = jobs_[file.job].written_on[table(file.job)[file.file].writer.value()];
  const Place home =
      kind == Place::Kind::kSlave ? Place(host) : Place(layout_.file_system_of(host));
  if (const Copy* copy = find(file, home); copy != nullptr && !copy->batch) {
    return home;
  }
  for (auto copy = copies_.lower_bound({file, kFirstPlace});
       copy != copies_.end() && copy->first.first == file; ++copy) {
    if (!copy->second.batch && copy->first.second.kind() == kind) {
      return copy->first.second;
    }
  }
  return std::nullopt;
}

bool FileCopies::has_room(Place place, Bytes size) const {
  const auto store = stores_.find(place);
  return !place.is_slave() ||
         (store == stores_.end() ? size : store->second.used + size) <= layout_.capacity_of(place);
}

void FileCopies::add(FileRef file, Place place, std::optional<BatchId> batch) {
  if (copies_.try_emplace({file, place}, Copy{batch}).second) {
    stores_[place].used += size_of(file);
    stored_ += is_cache(place) ? Bytes() : size_of(file);
  }
}

void FileCopies::expect(FileRef file, Place place, BatchId batch) {
  add(file, place, batch);
  make_room(place);
}

void FileCopies::arrived(FileRef file, Place place) {
  copies_.at({file, place}).batch.reset();
  if (layout_.model().loses_files && place.is_slave()) {
    stores_[place].files.insert(file);
  }
  touch({file, place});
  reconsider(file);
  if (is_cache(place)) {
    make_room(place);
  }
}

void FileCopies::drop(FileRef file, Place place) {
  erase(copies_.find({file, place}));
}

void FileCopies::erase(std::map<Key, Copy>::iterator copy) {
  const auto [file, place] = copy->first;
  Store& store = stores_[place];
  store.used -= size_of(file);
  stored_ -= is_cache(place) ? Bytes() : size_of(file);
  store.evictable.erase(copy->second.last_use);
  store.files.erase(file);
  if (const auto spared = spared_.find(file); spared != spared_.end() && spared->second == place) {
    spared_.erase(spared);
  }
  copies_.erase(copy);
}

void FileCopies::touch(const Key& key) {
  if (const auto copy = evicts(key.second) ? copies_.find(key) : copies_.end();
      copy != copies_.end() && !copy->second.batch) {
    Store& store = stores_[key.second];
    store.evictable.erase(std::exchange(copy->second.last_use, ++uses_));
    store.evictable.emplace(uses_, key.first);
  }
}

bool FileCopies::is_last_needed(const Key& key) const {
  const auto [file, place] = key;
  if (is_cache(place) || !table(file.job)[file.file].writer ||
      jobs_[file.job].readers_left[file.file] == 0) {
    return false;
  }
  for (auto copy = copies_.lower_bound({file, kFirstPlace});
       copy != copies_.end() && copy->first.first == file; ++copy) {
    if (!copy->second.batch && copy->first.second != place) {
      return false;
    }
  }
  return true;
}

// What cannot go leaves the list, and joins it again when that changes.
void FileCopies::make_room(Place place) {
  Store& store = stores_[place];
  const Bytes capacity = layout_.capacity_of(place);
  while (store.used > capacity && !store.evictable.empty()) {
    const Key key{store.evictable.extract(store.evictable.begin()).mapped(), place};
    if (is_last_needed(key)) {
      spared_.insert_or_assign(key.first, place);
    } else if (!in_use_.contains(key)) {
      ++totals_.evictions;
      erase(copies_.find(key));
    }
  }
  const Bytes held = is_cache(place) ? std::min(store.used, capacity) : store.used;
  totals_.peak = std::max(totals_.peak, stored_);
  totals_.overflow = std::max(totals_.overflow, held - capacity);
  totals_.host_peak = std::max(totals_.host_peak, place.is_slave() ? held : Bytes());
}

void FileCopies::reconsider(FileRef file) {
  if (const auto spared = spared_.extract(file)) {
    stores_[spared.mapped()].evictable.emplace(copies_.at({file, spared.mapped()}).last_use, file);
  }
}

void FileCopies::set_in_use(TaskRef task, HostId host, bool is_in_use) {
  const Place place(host);
  if (!evicts(place) || (is_cache(place) && !layout_.model().hosts_keep_files())) {
    return;
  }
  for (const FileId file : table(task.job).inputs(task.task)) {
    const Key key{{task.job, file}, place};
    touch(key);
    if (is_cache(place)) {
      continue;
    }
    if (is_in_use) {
      ++in_use_[key];
    } else if (--in_use_[key] == 0) {
      in_use_.erase(key);
    }
  }
}

void FileCopies::clean_up(FileRef file) {
  for (auto copy = copies_.lower_bound({file, kFirstPlace});
       layout_.model().cleans_up && copy != copies_.end() && copy->first.first == file;) {
    if (const auto here = copy++; !here->second.batch) {
      erase(here);
    }
  }
}

void FileCopies::task_done(TaskRef task, HostId host) {
  JobFiles& job = jobs_[task.job];
  job.written_on[task.task] = host;
  const std::span<const FileId> inputs = job.files->inputs(task.task);
  const std::span<const FileId> outputs = job.files->outputs(task.task);
  // The inputs are still there when the outputs are complete.
  const auto store_outputs = [&](Place place) {
    for (const FileId file : outputs) {
      if (exceeds_cache({task.job, file}, place)) {
        continue;
      }
      add({task.job, file}, place, std::nullopt);
      if (!copies_.at({{task.job, file}, place}).batch) {
        arrived({task.job, file}, place);
      }
    }
    make_room(place);
  };
  if (layout_.is_shared()) {
    store_outputs(Place(layout_.file_system_of(host)));
  }
  if (!layout_.is_shared() || layout_.model().hosts_keep_files()) {
    store_outputs(Place(host));
  }
  for (const FileId file : inputs) {
    if (--job.readers_left[file] == 0) {
      reconsider({task.job, file});
      clean_up({task.job, file});
    }
  }
}

void FileCopies::task_reopened(TaskRef task) {
  JobFiles& job = jobs_[task.job];
  for (const FileId file : job.files->inputs(task.task)) {
    ++job.readers_left[file];
  }
}

std::vector<FileRef> FileCopies::lose(HostId host) {
  const std::set<FileRef>& held = stores_[Place(host)].files;
  std::vector<FileRef> lost(held.begin(), held.end());
  for (const FileRef file : lost) {
    drop(file, Place(host));
  }
  return lost;
}

bool FileCopies::is_missed(FileRef file) const {
  return has_job(file.job) && table(file.job)[file.file].writer &&
         jobs_[file.job].readers_left[file.file] > 0 && !holder(file, Place::Kind::kSlave);
}

}  // namespace echelon
