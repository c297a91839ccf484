#include "formats/workflow/file_uses.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace echelon {
namespace {

constexpr Bytes kUnstatedSize{-1};

/// In a list that is sorted by an id, finds the values of one id without a search.
template <class Value, class Member>
class Runs {
 public:
  Runs(std::span<Value> sorted, std::size_t ids, Member id) : sorted_(sorted), starts_(ids + 1) {
    for (const Value& value : sorted) {
      ++starts_[index(value.*id) + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  std::span<Value> operator[](auto id) const {
    return sorted_.subspan(starts_[index(id)], starts_[index(id) + 1] - starts_[index(id)]);
  }

 private:
  std::span<Value> sorted_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace

void FileUses::add_read(TaskId task, std::string_view name, std::optional<double> bytes,
                        Line line) {
  add(reads_,
      {{},
       task,
       bytes ? Bytes(amounts_.from_zero(*bytes, "file size", line)) : kUnstatedSize,
       line},
      name);
}

void FileUses::add_write(TaskId task, std::string_view name, std::optional<double> bytes,
                         Line line) {
  if (!bytes) {
    warnings_.add(path_, line, "an output file without a size counts as empty");
  }
  add(writes_, {{}, task, Bytes(amounts_.from_zero(bytes.value_or(0), "file size", line)), line},
      name);
}

void FileUses::add(std::vector<Use>& uses, const Use& use, std::string_view name) {
  constexpr std::size_t kMostUnnamed = 64;
  names_.prefetch(name);
  next_names_.add(name);
  unnamed_.emplace_back(&uses, uses.size());
  uses.push_back(use);
  if (unnamed_.size() == kMostUnnamed) {
    name_uses();
  }
}

void FileUses::name_uses() {
  for (std::size_t next = 0; next < unnamed_.size(); ++next) {
    const auto [uses, position] = unnamed_[next];
    (*uses)[position].name = names_.intern(next_names_[to_id<Symbol>(next)]);
  }
  unnamed_.clear();
  next_names_ = {};
}

void FileUses::set_listed_size(std::string_view name, double bytes, Line line) {
  name_uses();
  if (const std::optional<Symbol> symbol = names_.find(name)) {
    while (listed_sizes_.size() <= index(*symbol)) {
      listed_sizes_.add(std::nullopt);
    }
    listed_sizes_[*symbol] = {bytes, line};
  }
}

void FileUses::sort_uses(std::vector<Use>& uses) const {
  Rows<Symbol, Use> by_name(names_.size(), [&](const auto& visit) {
    for (const Use& use : uses) {
      visit(use.name, use);
    }
  });
  for (const Symbol name : by_name.ids()) {
    if (!std::ranges::is_sorted(by_name[name], {}, &Use::task)) {
      std::ranges::stable_sort(by_name[name], {}, &Use::task);
    }
  }
  std::ranges::copy(by_name.all(), uses.begin());
}

void FileUses::drop_repeated_uses() {
  const auto key = [](const Use& use) { return std::pair(use.name, use.task); };
  sort_uses(reads_);
  sort_uses(writes_);
  for (std::size_t i = 1; i < writes_.size(); ++i) {
    if (key(writes_[i]) == key(writes_[i - 1]) && writes_[i].bytes != writes_[i - 1].bytes) {
      warnings_.add(path_, writes_[i].line,
                    "a task lists one output with several sizes; the first holds");
    }
  }
  for (std::vector<Use>* uses : {&reads_, &writes_}) {
    uses->erase(std::ranges::unique(*uses, {}, key).begin(), uses->end());
  }
}

std::optional<FileUses::Implied> FileUses::carry(const Use& read, std::span<const Use> writers,
                                                 std::span<Edge> parents) {
  const std::size_t served_before = served_.size();
  const auto compare_sizes = [&](const Use& write) {
    if (read.bytes != kUnstatedSize && read.bytes != write.bytes) {
      warnings_.add(path_, read.line,
                    "a file has one size where it is written and another where it is read; the "
                    "writer's holds");
    }
  };
  const auto serve = [&](Edge& edge, const Use& write) {
    compare_sizes(write);
    edge.bytes += write.bytes;
    served_.push_back({read.task, file_of(write)});
  };
  // Thousands of tasks may write one name, and a task may have thousands of parents, so walk the
  // shorter list and search the other.
  if (writers.size() > std::max<std::size_t>(parents.size(), 1)) {
    for (Edge& edge : parents) {
      const auto write = std::ranges::lower_bound(writers, edge.parent, {}, &Use::task);
      if (write != writers.end() && write->task == edge.parent) {
        serve(edge, *write);
      }
    }
  } else {
    for (const Use& write : writers) {
      const auto edge = std::ranges::lower_bound(parents, write.task, {}, &Edge::parent);
      if (edge != parents.end() && edge->parent == write.task) {
        serve(*edge, write);
      } else if (writers.size() == 1 && write.task != read.task) {
        compare_sizes(write);
        return Implied{{write.task, read.task, write.bytes}, read, file_of(write)};
      }
    }
  }
  if (served_.size() == served_before) {
    unserved_.push_back(read);
  } else if (served_.size() > kMostLinksInFile) {
    refuse(path_, read.line,
           "the workflow has more than the limit of " + std::to_string(kMostLinksInFile) +
               " uses of files, counting each parent that writes a name");
  }
  return std::nullopt;
}

std::vector<FileUses::Implied> FileUses::carry(std::size_t task_count,
                                               std::vector<Edge>& declared) {
  name_uses();
  drop_repeated_uses();
  served_.reserve(reads_.size());
  std::vector<Implied> implied;
  const Runs writers(std::span<const Use>(writes_), names_.size(), &Use::name);
  const Runs parents(std::span<Edge>{declared}, task_count, &Edge::child);
  for (const Use& read : std::exchange(reads_, {})) {
    if (const std::optional<Implied> edge = carry(read, writers[read.name], parents[read.task])) {
      implied.push_back(*edge);
    }
  }
  std::ranges::stable_sort(implied, by_child_and_parent, &Implied::edge);
  has_implied_ = !implied.empty();
  return implied;
}

void FileUses::fill_sizes(std::span<Use> reads_of_name) const {
  if (std::ranges::count(reads_of_name, kUnstatedSize, &Use::bytes) == 0) {
    return;
  }
  Bytes size = kUnstatedSize;
  if (const Symbol name = reads_of_name.front().name;
      index(name) < listed_sizes_.size() && listed_sizes_[name]) {
    size = Bytes(
        amounts_.from_zero(listed_sizes_[name]->bytes, "file size", listed_sizes_[name]->line));
  }
  for (const Use& read : reads_of_name) {
    size = size == kUnstatedSize ? read.bytes : size;
  }
  for (Use& read : reads_of_name) {
    read.bytes = read.bytes == kUnstatedSize ? size : read.bytes;
  }
}

void FileUses::finish(WorkflowDraft& draft) && {
  if (writes_.empty() && unserved_.empty()) {
    return;
  }
  IdVector<FileId, File> files;
  Names<FileId> names;
  files.reserve(writes_.size());
  for (const Use& write : writes_) {
    files.add({write.bytes, write.task});
    names.add(name(write));
  }
  // Generated workflows give one input's name many sizes, so a size is part of its identity.
  std::ranges::stable_sort(unserved_, {}, &Use::name);
  for (std::span<Use> rest = unserved_; !rest.empty();) {
    const std::span<Use> reads = std::ranges::equal_range(rest, rest.front().name, {}, &Use::name);
    rest = rest.subspan(reads.size());
    fill_sizes(reads);
    std::ranges::sort(reads, {},
                      [](const Use& use) { return std::pair(use.bytes.value(), use.task); });
    FileId file{};
    for (std::size_t i = 0; i < reads.size(); ++i) {
      if (i == 0 || reads[i].bytes != reads[i - 1].bytes) {
        file = files.add({std::max(reads[i].bytes, Bytes()), std::nullopt});
        names.add(name(reads[i]));
        if (reads[i].bytes == kUnstatedSize) {
          draft.unsized_inputs.push_back({file, reads[i].line});
        }
      }
      served_.push_back({reads[i].task, file});
    }
  }
  draft.workflow.files = std::make_shared<const FileTable>(
      draft.workflow.graph.task_count(), std::move(files), std::move(names), served_);
  draft.do_parents_tell_versions = !has_implied_;
}

}  // namespace echelon
