#include "workload/dax.hpp"

#include <fmt/core.h>

#include "io/numbers.hpp"
#include "io/xml.hpp"
#include "workload/workflow_builder.hpp"

namespace echelon {
namespace {

class DaxReader final : public XmlVisitor {
 public:
  DaxReader(const std::string& path, Warnings& warnings)
      : path_(path), warnings_(warnings), builder_(path, warnings) {}

  void open(const XmlElement& element) override {
    if (element.parent.empty()) {
      open_root(element);
    } else if (element.name == "job" && element.parent == "adag") {
      open_job(element);
    } else if (element.name == "uses" && element.parent == "job") {
      open_use(element);
    } else if (element.name == "child" && element.parent == "adag") {
      child_ = required(element, "ref");
    } else if (element.name == "parent" && element.parent == "child") {
      builder_.add_dependency(required(element, "ref"), child_, element.line);
    } else if (!is_irrelevant(element.name)) {
      warnings_.add(path_, element.line,
                    fmt::format("<{}> inside <{}> is ignored", element.name, element.parent));
    }
  }

  WorkflowDraft build() && { return std::move(builder_).build(); }

 private:
  // Parts of the format that say nothing about time or data.
  static bool is_irrelevant(std::string_view name) {
    return name == "filename" || name == "argument" || name == "profile" || name == "stdin" ||
           name == "stdout" || name == "stderr";
  }

  void open_root(const XmlElement& element) {
    if (element.name != "adag") {
      refuse(path_, element.line,
             fmt::format("a DAX workflow starts with <adag>, not <{}>", element.name));
    }
    const std::string_view version = element.find("version").value_or("2.1");
    if (!version.starts_with('1') && !version.starts_with('2')) {
      refuse(path_, element.line,
             fmt::format("this is DAX version {}; only 2.1 is read", in_quotes(version)));
    }
  }

  void open_job(const XmlElement& element) {
    task_ =
        builder_.add_task(required(element, "id"), element.find("name").value_or(""), element.line);
    if (const auto runtime = number(element, "runtime")) {
      builder_.set_runtime(task_, *runtime, element.line);
    }
    if (const auto cores = number(element, "cores")) {
      builder_.set_cores(task_, *cores, element.line);
    }
  }

  void open_use(const XmlElement& element) {
    const bool has_name_only = element.find("name") && !element.find("file");
    const std::string_view file = required(element, has_name_only ? "name" : "file");
    const std::string_view link = required(element, "link");
    const std::optional<double> size = number(element, "size");
    if (link != "input" && link != "output" && link != "inout" && link != "none") {
      refuse(path_, element.line,
             fmt::format("link must be input, output, inout or none, not {}", in_quotes(link)));
    }
    if (link == "input" || link == "inout") {
      builder_.add_input(task_, file, size, element.line);
    }
    if (link == "output" || link == "inout") {
      builder_.add_output(task_, file, size, element.line);
    }
  }

  std::string_view required(const XmlElement& element, std::string_view attribute) const {
    const auto value = element.find(attribute);
    if (!value) {
      refuse(path_, element.line,
             fmt::format("<{}> needs the attribute '{}'", element.name, attribute));
    }
    return *value;
  }

  std::optional<double> number(const XmlElement& element, std::string_view attribute) const {
    const auto text = element.find(attribute);
    const auto value = text ? parse_number(*text) : std::nullopt;
    if (text && !value) {
      refuse(path_, element.line,
             fmt::format("{} must be a finite number, not {}", attribute, in_quotes(*text)));
    }
    return value;
  }

  const std::string& path_;
  Warnings& warnings_;
  WorkflowBuilder builder_;
  TaskId task_{};
  std::string child_;
};

}  // namespace

WorkflowDraft read_dax(const TextFile& file, Warnings& warnings) {
  DaxReader reader(file.path, warnings);
  XmlDocument(file).visit(reader);
  return std::move(reader).build();
}

void write_dax(const Workflow& workflow, OutputFile& out) {
  const TaskGraph& graph = workflow.graph;
  const auto name = [&](TaskId task) { return xml_escaped(workflow.names[task]); };
  const auto write_use = [&](TaskId parent, TaskId child, std::string_view link, Bytes bytes) {
    out.write(fmt::format("    <uses file=\"data-{}-{}\" link=\"{}\" size=\"{:.0f}\"/>\n",
                          index(parent), index(child), link, bytes.value()));
  };

  out.write(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      "<adag xmlns=\"http://pegasus.isi.edu/schema/DAX\" version=\"2.1\" name=\"workflow\" "
      "index=\"0\" count=\"1\">\n");
  for (const TaskId task : graph.tasks()) {
    out.write(fmt::format(
        "  <job id=\"{0}\" name=\"{0}\" runtime=\"{1}\"{2}>\n", name(task),
        workflow.runtimes[task].value(),
        workflow.width(task) > 1 ? fmt::format(" cores=\"{}\"", workflow.width(task)) : ""));
    for (const Neighbour& parent : graph.parents(task)) {
      write_use(parent.task, task, "input", parent.bytes);
    }
    for (const Neighbour& child : graph.children(task)) {
      write_use(task, child.task, "output", child.bytes);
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
