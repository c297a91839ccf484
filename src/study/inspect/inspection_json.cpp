#include <cmath>

#include "study/compare/json_document.hpp"
#include "study/inspect/inspection.hpp"
#include "study/inspect/log_tools.hpp"

namespace echelon {
namespace {

Json json_of(const WorkflowFacts& facts) {
  const auto time = [&](Seconds known) { return facts.untimed > 0 ? Json() : Json(known.value()); };
  Json names = Json::array();
  for (const auto& [name, tasks] : facts.untimed_names) {
    names.push_back({{"name", name}, {"tasks", tasks}});
  }
  return {{"kind", "workflow"},
          {"tasks", facts.tasks},
          {"edges", facts.edges},
          {"roots", facts.roots},
          {"sinks", facts.sinks},
          {"total_runtime", time(facts.total_runtime)},
          {"critical_path", time(facts.critical_path)},
          {"total_bytes", facts.total_bytes.value()},
          {"without_runtime", names},
          {"files", facts.files.count},
          {"input_bytes", facts.files.external.value()},
          {"intermediate_bytes", facts.files.intermediate.value()},
          {"output_bytes", facts.files.final.value()},
          {"inputs_without_size", facts.files.unsized_inputs},
          {"max_cores", facts.most_cores},
          {"max_memory", facts.most_memory.value()},
          {"max_gpus", facts.most_gpus}};
}

// Within one host the bandwidth is infinite, which becomes null.
Json json_of(const RouteFacts& route) {
  Json links = Json::array();
  for (const ListedLink& link : route.links) {
    links.push_back({{"name", link.name},
                     {"bandwidth", link.figures.bandwidth.value()},
                     {"latency", link.figures.latency.value()}});
  }
  return {{"from", route.ends.from},
          {"to", route.ends.to},
          {"bandwidth", route.total.bandwidth.value()},
          {"latency", route.total.latency.value()},
          {"links", links}};
}

void add_site(const SiteFacts& site, Json& json) {
  const auto with_nodes = [](Json own, const NodeTotals& totals) {
    own["hosts"] = totals.nodes;
    own["cores"] = totals.cores;
    own["memory"] = finite_or_null(totals.memory.value());
    own["gpus"] = totals.gpus;
    return own;
  };
  json["partitions"] = Json::array();
  for (const PartitionFacts& partition : site.partitions) {
    json["partitions"].push_back(
        with_nodes({{"name", partition.name},
                    {"is_default", partition.is_default},
                    {"max_time", finite_or_null(partition.max_time.value())}},
                   partition.totals));
  }
  for (const NodeKind& kind : site.kinds) {
    json["node_kinds"].push_back(with_nodes(
        {{"name", kind.name}, {"features", kind.features}, {"partitions", kind.partitions}},
        kind.totals));
  }
}

Json json_of(const PlatformFacts& facts) {
  Json json{{"kind", "platform"},   {"hosts", facts.hosts},
            {"cores", facts.cores}, {"clusters", facts.clusters},
            {"depth", facts.depth}, {"total_speed", facts.total_speed.value()}};
  for (const auto& [name, node] : facts.submasters) {
    json["submasters"].push_back({{"name", name},
                                  {"depth", node.depth},
                                  {"is_cluster", node.is_cluster},
                                  {"hosts", node.hosts},
                                  {"cores", node.cores},
                                  {"total_speed", node.total_speed.value()}});
  }
  for (const auto& [name, slave] : facts.slaves) {
    json["slaves"].push_back({{"name", name},
                              {"cluster", facts.submasters[slave.submaster].first},
                              {"cores", slave.cores},
                              {"speed", slave.speed.value()}});
  }
  if (facts.site) {
    add_site(*facts.site, json);
  }
  if (facts.route) {
    json["route"] = json_of(*facts.route);
  }
  return json;
}

Json json_of(const LogFacts& facts) {
  const auto date = [](std::optional<WallTime> time) {
    return time ? Json(date_text(*time)) : Json();
  };
  Json reasons = Json::object();
  for (const auto& [reason, count] : facts.header.skipped) {
    reasons[reason] = count;
  }
  return {{"kind", "log"},
          {"format", facts.header.format},
          {"jobs", facts.totals.jobs},
          {"skipped", facts.header.skipped_count()},
          {"skipped_by_reason", reasons},
          {"first_submit", date(facts.first_date)},
          {"last_submit", date(facts.last_date)},
          {"span", facts.span().value()},
          {"jobs_per_hour", or_null(facts.jobs_per_hour())},
          {"mean_core_seconds", or_null(facts.mean_core_seconds())},
          {"busy_cores", or_null(facts.busy_cores())},
          {"widest", facts.totals.widest},
          {"machine_cores", or_null(facts.header.machine_cores)},
          {"logged_mean_wait", or_null(facts.mean_wait())}};
}

Json json_of(const Distribution& distribution) {
  Json json{
      {"form", distribution.form()}, {"min", distribution.least()}, {"max", distribution.most()}};
  if (const std::optional<Gamma>& gamma = distribution.gamma()) {
    json["shape"] = gamma->shape;
    json["scale"] = gamma->scale;
  } else {
    json["cells"] = distribution.cells().size();
  }
  return json;
}

Json json_of(const WorkloadModel& model) {
  const double core_seconds = model.mean_core_seconds(model.widest());
  Json json{{"kind", "model"},
            {"description", model.description},
            {"jobs_per_hour", model.mean_rate() * kSecondsPerHour},
            {"mean_core_seconds", core_seconds},
            {"busy_cores", model.mean_rate() * core_seconds},
            {"widest", model.widest()},
            {"bursts", nullptr}};
  if (model.bursts) {
    json["bursts"] = {{"probability", model.bursts->probability},
                      {"gaps", json_of(model.bursts->gaps)}};
  }
  for (const SizeClass& size : model.classes) {
    Json bands;
    for (const RuntimeBand& band : size.bands) {
      bands.push_back({{"share", band.share}, {"seconds", json_of(band.seconds)}});
    }
    json["classes"].push_back(
        {{"share", size.share}, {"cores", json_of(size.cores)}, {"bands", bands}});
  }
  return json;
}

Json json_of(const FitQuality& quality) {
  const auto test = [](const Distances& distances, std::optional<double> p_value) {
    return Json{{"ks", distances.kolmogorov_smirnov},
                {"ad", distances.anderson_darling},
                {"ks_p_value", or_null(p_value)}};
  };
  return {{"jobs", quality.jobs},
          {"size", test(quality.size, quality.size_p_value)},
          {"runtime", test(quality.runtime, quality.runtime_p_value)},
          {"gap", test(quality.gap, std::nullopt)}};
}

Json json_of(const FitVerdict& verdict) {
  const auto parts = [](const FitGrades& grades) {
    return Json{
        {"size", name_of(grades[0])}, {"runtime", name_of(grades[1])}, {"gap", name_of(grades[2])}};
  };
  const auto one = [](std::optional<FitGrade> grade) {
    return grade ? Json(name_of(*grade)) : Json();
  };
  return {{"in_sample", parts(verdict.in_sample)},
          {"held_back", verdict.held_back ? parts(*verdict.held_back) : Json()},
          {"busy_cores", one(verdict.busy_cores)},
          {"waits", one(verdict.waits)}};
}

Json json_of(const ModelReplay& replay) {
  const auto wait = [](const Estimate& own) {
    return Json{{"mean_wait", own.mean}, {"ci95", or_null(own.ci95)}};
  };
  return {{"cores", replay.cores},
          {"replications", replay.replications},
          {"log", {{"mean_wait", replay.log.value()}}},
          {"model", wait(replay.model)},
          {"resampled", replay.resampled ? wait(*replay.resampled) : Json()}};
}

}  // namespace

std::string to_json(const FitReport& report) {
  return document({{"form", report.form},
                   {"seed", report.seed},
                   {"verdict", name_of(report.verdict.grade)},
                   {"summary", report.verdict.summary},
                   {"grades", json_of(report.verdict)},
                   {"in_sample", json_of(report.fit.in_sample)},
                   {"held_back", report.fit.held_back ? json_of(*report.fit.held_back) : Json()},
                   {"replay", report.replay ? json_of(*report.replay) : Json()},
                   {"log", json_of(report.log)},
                   {"model", json_of(report.fit.model)}},
                  report.warnings);
}

std::string to_json(const Inspection& inspection) {
  return document(std::visit([](const auto& facts) { return json_of(facts); }, inspection.facts),
                  inspection.warnings);
}

}  // namespace echelon
