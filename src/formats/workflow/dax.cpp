#include "formats/workflow/dax.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "formats/workflow/keywords.hpp"
#include "formats/workflow/pegasus.hpp"
#include "formats/workflow/written_files.hpp"
#include "io/any_case.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"

namespace echelon {
namespace {

bool is_dax_job(std::string_view name) {
  return is_one_of(name, {"job", "dax", "dag"});
}

bool holds_dax_value(std::string_view name) {
  return is_one_of(name, {"profile", "metadata"});
}

[[gnu::always_inline]] inline std::optional<std::string_view> dax_attribute(
    const XmlElement& element, std::string_view name) {
  for (const auto& [key, value] : element.attributes) {
    if (same_in_any_case(key, name)) {
      return value;
    }
  }
  return std::nullopt;
}

class DaxReader final : public XmlVisitor {
 public:
  DaxReader(const TextFile& file, Warnings& warnings)
      : file_(file), warnings_(warnings), workflow_(file.path, warnings) {}

  void open(const XmlElement& element) override {
    const auto is = [&](std::string_view name) { return same_in_any_case(element.name, name); };
    ++depth_;
    if (depth_ == 1) {
      open_root(element);
    } else if (depth_ == 2) {
      open_part(element);
    } else if (depth_ == 3 && part_ == Part::kJob && is("uses")) {
      open_use(element);
    } else if (depth_ == 3 && part_ == Part::kChild && is("parent")) {
      workflow_.builder().add_dependency(required(element, "ref"), name_, element.line);
    } else if (holds_dax_value(element.name)) {
      open_value(element);
    } else if (part_ != Part::kTransformation) {
      pass_over(element);
    }
  }

  void text(std::string_view text, Line /*line*/) override {
    if (value_) {
      value_->stated.text += text;
    }
  }

  void close(std::string_view /*name*/) override {
    if (value_) {
      close_value();
    }
    if (depth_ == 3 && use_.is_open) {
      workflow_.add_use(use_.file, use_.link, use_.size, use_.line);
      use_.is_open = false;
    } else if (depth_ == 2 && part_ == Part::kJob) {
      workflow_.set_costs(job_costs_);
    }
    --depth_;
  }

  WorkflowDraft build() && { return std::move(workflow_).build(); }

 private:
  /// The element of <adag> that is open.
  enum class Part : std::uint8_t { kOther, kJob, kChild, kFile, kExecutable, kTransformation };

  /// An open <profile> or <metadata>.
  struct Value {
    bool is_size;
    const PegasusCosts::Place* place;
    Stated stated;
  };

  struct Use {
    bool is_open = false;
    std::string_view file;
    std::string_view link;
    std::optional<Stated> size;
    Line line{};
  };

  void open_root(const XmlElement& element) {
    if (!same_in_any_case(element.name, "adag")) {
      refuse(file_.path, element.line,
             fmt::format("a DAX workflow starts with <adag>, not <{}>",
                         printable(element.name.substr(0, 200))));
    }
    const std::string_view version = trimmed(dax_attribute(element, "version").value_or("2.1"));
    if (version.find_first_of("123") != 0) {
      refuse(file_.path, element.line,
             fmt::format("this is DAX version {}; 2.1 and 3.x are read", in_quotes(version)));
    }
  }

  void open_part(const XmlElement& element) {
    const auto is = [&](std::string_view name) { return same_in_any_case(element.name, name); };
    part_ = Part::kOther;
    if (is_dax_job(element.name)) {
      part_ = Part::kJob;
      open_job(element);
    } else if (is("child")) {
      part_ = Part::kChild;
      name_ = required(element, "ref");
    } else if (is("file")) {
      part_ = Part::kFile;
      name_ = dax_attribute(element, "name").value_or("");
    } else if (is("executable")) {
      part_ = Part::kExecutable;
      executable_costs_ = &workflow_.costs_of(transformation(element));
    } else if (is("transformation")) {
      part_ = Part::kTransformation;
    } else {
      pass_over(element);
    }
  }

  static PegasusWorkflow::Transformation transformation(const XmlElement& element) {
    return {dax_attribute(element, "namespace").value_or(""),
            dax_attribute(element, "name").value_or(""),
            dax_attribute(element, "version").value_or("")};
  }

  void open_job(const XmlElement& element) {
    const std::string_view id = required(element, "id");
    if (same_in_any_case(element.name, "job")) {
      workflow_.add_job(id, transformation(element), element.line);
    } else {
      workflow_.add_sub_workflow(
          id, dax_attribute(element, "file").value_or(transformation(element).name), element.line);
    }
    job_costs_.clear();
    for (const PegasusCosts::Place& place : PegasusCosts::kPlaces) {
      if (const auto value =
              place.group == "attribute" ? dax_attribute(element, place.key) : std::nullopt) {
        job_costs_.note(place, {std::string(*value), element.line});
      }
    }
  }

  void open_use(const XmlElement& element) {
    const std::optional<std::string_view> file = dax_attribute(element, "file");
    use_.file = file ? *file : required(element, dax_attribute(element, "name") ? "name" : "file");
    const std::optional<std::string_view> link = dax_attribute(element, "link");
    if (!link) {
      warnings_.add(file_.path, element.line, "a file without a link is neither read nor written");
      return;
    }
    use_.link = *link;
    const std::optional<std::string_view> size = dax_attribute(element, "size");
    use_.size.reset();
    if (size) {
      use_.size.emplace(std::string(*size), element.line);
    }
    use_.line = element.line;
    use_.is_open = true;
  }

  void open_value(const XmlElement& element) {
    const std::string_view key = dax_attribute(element, "key").value_or("");
    const std::string_view group = same_in_any_case(element.name, "profile")
                                       ? dax_attribute(element, "namespace").value_or("pegasus")
                                       : "metadata";
    value_ = {group == "metadata" && same_in_any_case(key, "size"),
              PegasusCosts::find_place(group, key),
              {{}, element.line}};
  }

  void close_value() {
    const auto [is_size, place, stated] = *std::exchange(value_, std::nullopt);
    if (is_size && use_.is_open && !use_.size) {
      use_.size = stated;
    } else if (is_size && part_ == Part::kFile) {
      workflow_.set_file_size(name_, stated);
    } else if (place != nullptr && depth_ == 3 && part_ == Part::kJob) {
      job_costs_.note(*place, stated);
    } else if (place != nullptr && depth_ == 3 && part_ == Part::kExecutable) {
      executable_costs_->note(*place, stated);
    }
  }

  void pass_over(const XmlElement& element) {
    constexpr std::size_t kMostNamed = 20;
    // These parts of the format say nothing about time or data.
    if (is_one_of(element.name, {"filename", "file", "argument", "profile", "metadata", "stdin",
                                 "stdout", "stderr", "pfn", "invoke"})) {
      return;
    }
    const std::string what =
        fmt::format("<{}> inside <{}> is ignored", printable(element.name.substr(0, 200)),
                    printable(element.parent.substr(0, 200)));
    if (ignored_.size() < kMostNamed) {
      ignored_.insert(what);
    }
    warnings_.add(file_.path, element.line,
                  ignored_.contains(what) ? what : "a further unknown element is ignored");
  }

  std::string_view required(const XmlElement& element, std::string_view attribute) const {
    const auto value = dax_attribute(element, attribute);
    if (!value) {
      refuse(file_.path, element.line,
             fmt::format("<{}> needs the attribute '{}'", element.name, attribute));
    }
    return *value;
  }

  const TextFile& file_;
  Warnings& warnings_;
  PegasusWorkflow workflow_;
  std::size_t depth_ = 0;
  Part part_ = Part::kOther;
  std::string_view name_;  ///< Of the open <child> or <file>.
  PegasusCosts job_costs_;
  PegasusCosts* executable_costs_ = nullptr;
  Use use_;
  std::optional<Value> value_;
  std::set<std::string> ignored_;
};

void write_profiles(const Demand& demand, OutputFile& out) {
  const auto write = [&](std::string_view space, std::string_view key, const auto& value) {
    out.write(
        fmt::format("    <profile namespace=\"{}\" key=\"{}\">{}</profile>\n", space, key, value));
  };
  // Pegasus's own profile takes whole mebibytes only.
  if (const double mebibytes = demand.memory / kMebibyte; mebibytes != std::floor(mebibytes)) {
    write("condor", "request_memory", fmt::format("{}K", demand.memory / kKibibyte));
  } else if (mebibytes > 0) {
    write("pegasus", "memory", fmt::format("{:.0f}", mebibytes));
  }
  if (demand.gpus > 0) {
    write("pegasus", "gpus", demand.gpus);
  }
  if (demand.spans_hosts) {
    write("globus", "jobtype", "mpi");
  }
}

}  // namespace

WorkflowDraft read_dax(const TextFile& file, Warnings& warnings) {
  DaxReader reader(file, warnings);
  visit_xml(file, reader);
  return std::move(reader).build();
}

void write_dax(const WorkflowDraft& draft, OutputFile& out) {
  const Workflow& workflow = draft.workflow;
  const TaskGraph& graph = workflow.graph;
  const auto name = [&](TaskId task) { return xml_escaped(workflow.names[task]); };
  const WrittenFiles files(draft, WrittenFiles::Naming::kShared);
  const auto write_use = [&](FileId file, std::string_view link) {
    const std::optional<Bytes> size = files.size(file);
    out.write(fmt::format("    <uses file=\"{}\" link=\"{}\"{}/>\n", xml_escaped(files.name(file)),
                          link, size ? fmt::format(" size=\"{:.0f}\"", size->value()) : ""));
  };

  out.write(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<adag xmlns=\"http://pegasus.isi.edu/schema/DAX\" version=\"2.1\" name=\"workflow\" "
      "index=\"0\" count=\"1\">\n");
  for (const TaskId task : graph.tasks()) {
    out.write(fmt::format(
        "  <job id=\"{}\" name=\"{}\"{}{}>\n", name(task), xml_escaped(draft.name(task)),
        draft.is_timed(task) ? fmt::format(" runtime=\"{}\"", workflow.runtimes[task].value()) : "",
        workflow.width(task) > 1 ? fmt::format(" cores=\"{}\"", workflow.width(task)) : ""));
    write_profiles(demand_of(workflow, task), out);
    for (const FileId file : files.inputs(task)) {
      write_use(file, "input");
    }
    for (const FileId file : files.table().outputs(task)) {
      write_use(file, "output");
    }
    out.write("  </job>\n");
  }
  for (const TaskId task : graph.tasks()) {
    if (graph.parents(task).empty()) {
      continue;
    }
    out.write(fmt::format("  <child ref=\"{}\">\n", name(task)));
    for (const Neighbour& parent : graph.parents(task)) {
      out.write(fmt::format("    <parent ref=\"{}\"/>\n", name(parent.task)));
    }
    out.write("  </child>\n");
  }
  out.write("</adag>\n");
}

}  // namespace echelon
