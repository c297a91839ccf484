#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/names.hpp"
#include "model/task_graph.hpp"

namespace echelon {

enum class FileId : std::uint32_t {};  ///< Within its job.

/// One version of a file. Where several tasks write one name, each writes a file of its own.
struct File {
  Bytes size;
  std::optional<TaskId> writer;  ///< Nothing for an input of the whole workflow.
};

struct FileRead {
  TaskId task{};
  FileId file{};
};

/// The files of a workflow, and who writes and reads each. A file's writer is a parent of all its
/// readers, and an edge's bytes are the sum of the files that it carries.
class FileTable {
 public:
  /// `reads` holds no pair twice.
  FileTable(std::size_t task_count, IdVector<FileId, File> files, Names<FileId> names,
            const std::vector<FileRead>& reads);
  /// For a workflow that names no files: one for each edge with bytes. They have no names.
  static FileTable of_edges(const TaskGraph& graph);

  std::size_t task_count() const { return outputs_.size(); }
  IdRange<FileId> ids() const { return files_.ids(); }
  const File& operator[](FileId file) const { return files_[file]; }
  /// Names may repeat.
  std::string_view name(FileId file) const { return names_ ? (*names_)[file] : ""; }

  /// By writer, after those that have none.
  std::span<const FileId> inputs(TaskId task) const { return inputs_[task]; }
  /// Those that `writer` writes, or with nothing, those that no task does.
  std::span<const FileId> inputs_from(TaskId task, std::optional<TaskId> writer) const;
  std::span<const FileId> outputs(TaskId task) const { return outputs_[task]; }
  std::span<const TaskId> readers(FileId file) const { return readers_[file]; }

  Bytes size_of(std::span<const FileId> files) const;
  /// Of the files that no task writes.
  Bytes external_bytes() const;

 private:
  IdVector<FileId, File> files_;
  std::optional<Names<FileId>> names_;
  Rows<TaskId, FileId> inputs_;
  Rows<TaskId, FileId> outputs_;
  Rows<FileId, TaskId> readers_;
};

}  // namespace echelon
