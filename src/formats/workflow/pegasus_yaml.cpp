#include "formats/workflow/pegasus_yaml.hpp"

#include <fmt/core.h>

#include "formats/workflow/pegasus.hpp"
#include "io/any_case.hpp"
#include "io/yaml.hpp"

namespace echelon {
namespace {

class PegasusYamlReader {
 public:
  PegasusYamlReader(const TextFile& file, Warnings& warnings)
      : path_(file.path), warnings_(warnings), workflow_(file.path, warnings) {}

  WorkflowDraft read(const JsonValue& root) && {
    if (root.type() != JsonValue::Type::kObject || yaml::find(&root, "jobs") == nullptr) {
      root.reject("this is not a Pegasus workflow: it lacks the list 'jobs'");
    }
    if (const JsonValue* version = yaml::find(&root, "pegasus");
        version != nullptr && !yaml::text(*version).starts_with('5')) {
      version->reject(fmt::format("this is Pegasus YAML {}; version 5 is read",
                                  in_quotes(yaml::text(*version))));
    }
    read_catalogues(root);
    const std::span<const JsonValue> jobs = yaml::items(&root, "jobs");
    for (const JsonValue& job : jobs) {
      read_job(job);
    }
    if (jobs.size() > 1 && yaml::find(&root, "jobDependencies") == nullptr) {
      warnings_.add(path_, kWholeFile,
                    "there are no 'jobDependencies', so only files order the jobs");
    }
    for (const JsonValue& dependency : yaml::items(&root, "jobDependencies")) {
      const std::string_view parent = yaml::text(yaml::at(dependency, "id"));
      yaml::at(dependency, "children");
      for (const JsonValue& child : yaml::items(&dependency, "children")) {
        workflow_.builder().add_dependency(parent, yaml::text(child), child.line());
      }
    }
    return std::move(workflow_).build();
  }

 private:
  static std::string_view text_or_empty(const JsonValue& owner, std::string_view key) {
    const JsonValue* value = yaml::find(&owner, key);
    return value != nullptr ? yaml::text(*value) : "";
  }

  static Stated stated(const JsonValue& value) {
    return {std::string(yaml::text(value)), value.line()};
  }

  static PegasusWorkflow::Transformation transformation(const JsonValue& owner) {
    return {text_or_empty(owner, "namespace"), text_or_empty(owner, "name"),
            text_or_empty(owner, "version")};
  }

  static std::optional<Stated> size_of(const JsonValue& file) {
    const JsonValue* size = yaml::find(&file, "size");
    size = size != nullptr ? size : yaml::find(yaml::find(&file, "metadata"), "size");
    return size != nullptr ? std::optional(stated(*size)) : std::nullopt;
  }

  static void read_costs(const JsonValue& owner, PegasusCosts& costs) {
    const JsonValue* profiles = yaml::find(&owner, "profiles");
    for (const PegasusCosts::Place& place : PegasusCosts::kPlaces) {
      const JsonValue* group =
          yaml::find(place.group == "metadata" ? &owner : profiles, place.group);
      if (const JsonValue* value =
              yaml::find(place.group == "attribute" ? &owner : group, place.key)) {
        costs.note(place, stated(*value));
      }
    }
  }

  void read_catalogues(const JsonValue& root) {
    for (const JsonValue& entry :
         yaml::items(yaml::find(&root, "transformationCatalog"), "transformations")) {
      PegasusCosts& costs = workflow_.costs_of(transformation(entry));
      // A time at one of several sites says nothing about the others.
      if (const auto sites = yaml::items(&entry, "sites"); sites.size() == 1) {
        read_costs(sites.front(), costs);
      }
      read_costs(entry, costs);
    }
    for (const JsonValue& replica : yaml::items(yaml::find(&root, "replicaCatalog"), "replicas")) {
      if (const std::optional<Stated> size = size_of(replica)) {
        workflow_.set_file_size(text_or_empty(replica, "lfn"), *size);
      }
    }
  }

  void read_job(const JsonValue& job) {
    const std::string_view id = yaml::text(yaml::at(job, "id"));
    const std::string_view type = text_or_empty(job, "type");
    if (type.empty() || same_in_any_case(type, "job")) {
      workflow_.add_job(id, transformation(job), job.line());
    } else if (same_in_any_case(type, "pegasusWorkflow") ||
               same_in_any_case(type, "condorWorkflow")) {
      workflow_.add_sub_workflow(id, text_or_empty(job, "file"), job.line());
    } else {
      job.reject(fmt::format("type must be job, pegasusWorkflow or condorWorkflow, not {}",
                             in_quotes(type)));
    }
    PegasusCosts costs;
    read_costs(job, costs);
    workflow_.set_costs(costs);
    for (const JsonValue& use : yaml::items(&job, "uses")) {
      const std::string_view file = yaml::text(yaml::at(use, "lfn"));
      const std::string_view link = yaml::text(yaml::at(use, "type"));
      workflow_.add_use(file, link, size_of(use), use.line());
    }
  }

  const std::string& path_;
  Warnings& warnings_;
  PegasusWorkflow workflow_;
};

}  // namespace

WorkflowDraft read_pegasus_yaml(const TextFile& file, Warnings& warnings) {
  return PegasusYamlReader(file, warnings).read(yaml::read(file));
}

}  // namespace echelon
