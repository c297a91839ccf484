#pragma once

#include <tuple>

#include "formats/workflow/demands.hpp"
#include "formats/workflow/symbols.hpp"
#include "formats/workflow/workflow_draft.hpp"

namespace echelon {

/// Tells from the names that tasks read and write which files there are. Each write makes a file,
/// a task reads those that its parents write, and any other read is of an external input.
class FileUses {
 public:
  struct Use {
    Symbol name;
    TaskId task;
    Bytes bytes;  ///< Negative where a read gives no size.
    Line line;
  };

  /// An edge that no dependency declares: `read` is of a file that only `edge.parent` writes.
  struct Implied {
    Edge edge;
    Use read;
    FileId file;
  };

  /// Both must outlive it.
  FileUses(const std::string& path, Warnings& warnings)
      : path_(path), warnings_(warnings), amounts_(path, warnings) {}

  std::size_t count() const { return reads_.size() + writes_.size(); }
  std::string_view name(const Use& use) const { return names_.text(use.name); }

  void add_read(TaskId task, std::string_view name, std::optional<double> bytes, Line line);
  void add_write(TaskId task, std::string_view name, std::optional<double> bytes, Line line);
  /// For the reads so far that give no size.
  void set_listed_size(std::string_view name, double bytes, Line line);

  /// Puts the files on the declared edges. Both lists are sorted by child, then parent. Each
  /// implied edge must then be accepted or declined.
  std::vector<Implied> carry(std::size_t task_count, std::vector<Edge>& declared);
  void accept(const Implied& implied) { served_.push_back({implied.read.task, implied.file}); }
  void decline(const Implied& implied) { unserved_.push_back(implied.read); }

  /// Gives the draft its files, if any were named.
  void finish(WorkflowDraft& draft) &&;

 private:
  struct ListedSize {
    double bytes;
    Line line;
  };

  /// A use gets its name a few uses later, when the table of names has been loaded.
  void add(std::vector<Use>& uses, const Use& use, std::string_view name);
  void name_uses();
  /// By name and task, and otherwise as they came.
  void sort_uses(std::vector<Use>& uses) const;
  void drop_repeated_uses();
  /// Adds the file to the edges from the parents that write it. Returns the edge that it implies,
  /// if its only writer is none of them.
  std::optional<Implied> carry(const Use& read, std::span<const Use> writers,
                               std::span<Edge> parents);
  FileId file_of(const Use& write) const { return static_cast<FileId>(&write - writes_.data()); }
  /// A read without a size takes the listed one, or else the first that another read gives.
  void fill_sizes(std::span<Use> reads_of_name) const;

  const std::string& path_;
  Warnings& warnings_;
  Amounts amounts_;
  Symbols names_;
  Names<Symbol> next_names_;
  std::vector<std::pair<std::vector<Use>*, std::size_t>> unnamed_;
  std::vector<Use> reads_;
  std::vector<Use> writes_;
  IdVector<Symbol, std::optional<ListedSize>> listed_sizes_;
  std::vector<FileRead> served_;
  std::vector<Use> unserved_;
  bool has_implied_ = false;
};

/// The order of the lists above.
inline bool by_child_and_parent(const Edge& a, const Edge& b) {
  return std::tie(a.child, a.parent) < std::tie(b.child, b.parent);
}

}  // namespace echelon
