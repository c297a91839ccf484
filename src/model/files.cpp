#include "model/files.hpp"

#include <algorithm>

namespace echelon {

FileTable::FileTable(std::size_t task_count, IdVector<FileId, File> files, Names<FileId> names,
                     const std::vector<FileRead>& reads)
    : files_(std::move(files)), names_(std::move(names)) {
  outputs_ = Rows<TaskId, FileId>(task_count, [&](const auto& visit) {
    for (const FileId file : ids()) {
      if (const std::optional<TaskId> writer = files_[file].writer) {
        visit(*writer, file);
      }
    }
  });
  readers_ = Rows<FileId, TaskId>(files_.size(), [&](const auto& visit) {
    for (const FileRead& read : reads) {
      visit(read.file, read.task);
    }
  });
  inputs_ = Rows<TaskId, FileId>(task_count, [&](const auto& visit) {
    const auto add = [&](FileId file) {
      for (const TaskId reader : readers(file)) {
        visit(reader, file);
      }
    };
    for (const FileId file : ids()) {
      if (!files_[file].writer) {
        add(file);
      }
    }
    std::ranges::for_each(outputs_.all(), add);
  });
}

FileTable FileTable::of_edges(const TaskGraph& graph) {
  IdVector<FileId, File> files;
  std::vector<FileRead> reads;
  for (const TaskId task : graph.tasks()) {
    for (const Neighbour& child : graph.children(task)) {
      if (child.bytes > Bytes()) {
        reads.push_back({child.task, files.add({child.bytes, task})});
      }
    }
  }
  FileTable table(graph.task_count(), std::move(files), {}, reads);
  table.names_.reset();
  return table;
}

std::span<const FileId> FileTable::inputs_from(TaskId task, std::optional<TaskId> writer) const {
  return std::ranges::equal_range(inputs(task), writer, {},
                                  [&](FileId file) { return files_[file].writer; });
}

Bytes FileTable::size_of(std::span<const FileId> files) const {
  Bytes total;
  for (const FileId file : files) {
    total += files_[file].size;
  }
  return total;
}

Bytes FileTable::external_bytes() const {
  Bytes total;
  for (const File& file : files_) {
    total += file.writer ? Bytes() : file.size;
  }
  return total;
}

}  // namespace echelon
