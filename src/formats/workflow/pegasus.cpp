#include "formats/workflow/pegasus.hpp"

#include <utility>

#include <fmt/core.h>

#include "io/any_case.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

// A catalogue's number is read again for each job.
constexpr std::size_t kLongestNumber = 1000;

std::optional<double> stated_number(const Stated& value) {
  return value.text.size() <= kLongestNumber ? parse_number(value.text) : std::nullopt;
}

std::optional<Bytes> stated_memory(const Stated& value) {
  return value.text.size() <= kLongestNumber
             ? parse_memory(value.text, kMebibyte, SizePrefixes::kBinary)
             : std::nullopt;
}

}  // namespace

const PegasusCosts::Place* PegasusCosts::find_place(std::string_view group, std::string_view key) {
  const auto* place = std::ranges::find_if(kPlaces, [&](const Place& each) {
    return same_in_any_case(each.key, key) && same_in_any_case(each.group, group);
  });
  return place == kPlaces.end() ? nullptr : place;
}

void PegasusCosts::note(const Place& place, Stated value) {
  const auto held =
      std::ranges::find(stated_, place.kind, [](const Ranked& each) { return each.place->kind; });
  if (held == stated_.end()) {
    stated_.push_back({&place, std::move(value)});
  } else if (&place <= held->place) {
    *held = {&place, std::move(value)};
  }
}

PegasusWorkflow::PegasusWorkflow(const std::string& path, Warnings& warnings)
    : path_(path), warnings_(warnings), builder_(path, warnings) {}

std::string_view PegasusWorkflow::key_of(const Transformation& transformation) {
  key_.assign(transformation.space).append("::").append(transformation.name).append(":");
  // Pegasus takes a missing version as 1.0.
  return key_.append(transformation.version.empty() ? "1.0" : transformation.version);
}

std::optional<double> PegasusWorkflow::side_number(const Stated& value, std::string_view what) {
  const std::optional<double> number = stated_number(value);
  if (!number) {
    warnings_.add(path_, value.line, fmt::format("a {} that is not a number is ignored", what));
  }
  return number;
}

double PegasusWorkflow::number(const Stated& value, std::string_view what) const {
  const std::optional<double> number = stated_number(value);
  if (!number) {
    refuse(path_, value.line,
           fmt::format("{} must be a finite number, not {}", what, in_quotes(value.text)));
  }
  return *number;
}

PegasusCosts& PegasusWorkflow::costs_of(const Transformation& transformation) {
  return catalogued_costs_[std::string(key_of(transformation))];
}

void PegasusWorkflow::set_file_size(std::string_view file, const Stated& size) {
  catalogued_sizes_.emplace(files_.intern(file), size);
}

void PegasusWorkflow::add_job(std::string_view id, const Transformation& transformation,
                              Line line) {
  builder_.add_task(id, transformation.name, line);
  jobs_.add({});
  transformations_.add(key_of(transformation));
}

void PegasusWorkflow::add_sub_workflow(std::string_view id, std::string_view file, Line line) {
  warnings_.add(path_, line, "a sub-workflow counts as one task; its file is not read");
  add_job(id, {{}, file, {}}, line);
}

void PegasusWorkflow::add_use(std::string_view file, std::string_view link,
                              const std::optional<Stated>& size, Line line) {
  const auto task = to_id<TaskId>(jobs_.size() - 1);
  const auto is = [kind = trimmed(link)](std::string_view name) {
    return same_in_any_case(kind, name);
  };
  const bool reads = is("input") || is("inout");
  const bool writes = is("output") || is("inout");
  // A checkpoint serves only a restart of the same job.
  if (!reads && !writes && !is("none") && !is("checkpoint")) {
    refuse(path_, line,
           fmt::format("link must be input, output, inout, checkpoint or none, not {}",
                       in_quotes(link)));
  }
  const auto bytes = size ? std::optional(number(*size, "size")) : std::nullopt;
  if (reads) {
    builder_.add_input(task, file, bytes, line);
  }
  if (writes && bytes) {
    builder_.add_output(task, file, bytes, line);
  } else if (writes) {
    unsized_.push_back({task, files_.intern(file), line});
  }
}

void PegasusWorkflow::set_cost(TaskId task, const PegasusCosts::Place& place, const Stated& value) {
  using Kind = PegasusCosts::Kind;
  switch (place.kind) {
    case Kind::kRuntime:
      builder_.set_runtime(task, number(value, place.key), value.line);
      break;
    case Kind::kCondorCores:
      if (jobs_[task].has(Kind::kCores)) {
        break;
      }
      [[fallthrough]];
    case Kind::kCores:
      if (const auto cores = place.group == "attribute" ? number(value, place.key)
                                                        : side_number(value, "cores profile")) {
        builder_.set_cores(task, *cores, value.line);
      }
      break;
    case Kind::kMemory:
      // HTCondor also takes an expression.
      if (const std::optional<Bytes> memory = stated_memory(value)) {
        builder_.set_memory(task, *memory, value.line);
      } else {
        warnings_.add(path_, value.line, "a memory profile that is not a size is ignored");
      }
      break;
    case Kind::kGpus:
      if (const std::optional<double> gpus = side_number(value, "GPU profile")) {
        builder_.set_gpus(task, *gpus, value.line);
      }
      break;
    case Kind::kNodes:
      if (const std::optional<double> nodes = side_number(value, "nodes profile")) {
        builder_.set_spans_hosts(task, *nodes > 1);
      }
      break;
    case Kind::kJobType:
      if (!jobs_[task].has(Kind::kNodes)) {
        builder_.set_spans_hosts(task, same_in_any_case(trimmed(value.text), "mpi"));
      }
      break;
  }
}

void PegasusWorkflow::fill_costs(TaskId task, const PegasusCosts& costs) {
  for (const auto& [place, value] : costs.stated_) {
    if (!jobs_[task].has(place->kind)) {
      jobs_[task].stated.set(index(place->kind));
      set_cost(task, *place, value);
    }
  }
}

void PegasusWorkflow::set_costs(const PegasusCosts& costs) {
  fill_costs(to_id<TaskId>(jobs_.size() - 1), costs);
}

WorkflowDraft PegasusWorkflow::build() && {
  for (const TaskId task : jobs_.ids()) {
    if (const auto costs = catalogued_costs_.find(transformations_[task]);
        costs != catalogued_costs_.end()) {
      fill_costs(task, costs->second);
    }
  }
  for (const auto& [file, size] : catalogued_sizes_) {
    if (const std::optional<double> bytes = stated_number(size)) {
      builder_.set_listed_size(files_.text(file), *bytes, size.line);
    }
  }
  for (const auto& [task, file, line] : unsized_) {
    const auto size = catalogued_sizes_.find(file);
    builder_.add_output(task, files_.text(file),
                        size == catalogued_sizes_.end()
                            ? std::nullopt
                            : side_number(size->second, "size in a catalogue"),
                        line);
  }
  return std::move(builder_).build();
}

}  // namespace echelon
