#include <cmath>

#include <fmt/format.h>

#include "generate/workload_model.hpp"
#include "io/json_numbers.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

constexpr int kModelFormatVersion = 1;
constexpr double kMostModelCores = 1e9;
constexpr double kMostSeconds = 1e12;

/// Shares are rounded in print, so a sum near 1 is scaled to it.
template <class Part>
void normalize(std::vector<Part>& parts, const JsonValue& list) {
  double sum = 0;
  for (const Part& part : parts) {
    sum += part.share;
  }
  if (std::abs(sum - 1) > 0.01) {
    list.reject(fmt::format("the shares of {} add up to {:g}, not 1", list.key(), sum));
  }
  for (Part& part : parts) {
    part.share /= std::abs(sum - 1) > 1e-9 ? sum : 1;
  }
}

Distribution read_distribution(const JsonValue& json, double least, double most) {
  if (const JsonValue* list = json.find("cells")) {
    json.allow_only({"cells"});
    std::vector<Cell> cells;
    for (const JsonValue& item : list->items()) {
      if (item.items().size() != 3) {
        item.reject("a cell is [min, max, share]");
      }
      const std::int64_t from =
          whole_within(item.items()[0],
                       cells.empty() ? least : static_cast<double>(cells.back().most + 1), most);
      cells.push_back({from, whole_within(item.items()[1], static_cast<double>(from), most),
                       number_within(item.items()[2], 0, 1)});
    }
    normalize(cells, *list);
    return Distribution(std::move(cells));
  }
  json.allow_only({"min", "max", "shape", "scale", "cells"});
  const std::int64_t from = whole_within(json.at("min"), least, most);
  const std::int64_t to = whole_within(json.at("max"), static_cast<double>(from), most);
  const Gamma gamma{number_within(json.at("shape"), 1e-3, 1e5),
                    number_within(json.at("scale"), 1e-12, 1e20)};
  if (gamma.mass(from, to) < 1e-250) {
    json.reject("this gamma has no mass between min and max");
  }
  return {from, to, gamma};
}

DailyCycle read_day(const JsonValue& hours) {
  if (hours.items().size() != kHoursPerDay) {
    hours.reject(
        fmt::format("{} needs {} hours, not {}", hours.key(), kHoursPerDay, hours.items().size()));
  }
  DailyCycle day;
  for (std::size_t hour = 0; hour < kHoursPerDay; ++hour) {
    const JsonValue& count = hours.items()[hour];
    count.allow_only({"mean", "shape"});
    day.at(hour) = {number_within(count.at("mean"), 0, 1e9),
                    number_within(count.at("shape"), 1e-3, 1e5)};
  }
  return day;
}

SizeClass read_class(const JsonValue& json) {
  json.allow_only({"share", "cores", "bands"});
  SizeClass size{number_within(json.at("share"), 0, 1),
                 read_distribution(json.at("cores"), 1, kMostModelCores),
                 {}};
  for (const JsonValue& band : json.at("bands").items()) {
    band.allow_only({"share", "seconds"});
    size.bands.push_back({number_within(band.at("share"), 0, 1),
                          read_distribution(band.at("seconds"), 0, kMostSeconds)});
  }
  normalize(size.bands, json.at("bands"));
  return size;
}

template <class Items, class Write>
std::string list_of(const Items& items, std::size_t indent, const Write& write) {
  std::string text;
  for (const auto& item : items) {
    text += fmt::format("{}\n{:{}}{}", text.empty() ? "[" : ",", "", indent + 2, write(item));
  }
  return text + fmt::format("\n{:{}}]", "", indent);
}

std::string json_of(const Distribution& distribution) {
  if (const std::optional<Gamma>& gamma = distribution.gamma()) {
    return fmt::format(R"({{"min": {}, "max": {}, "shape": {}, "scale": {}}})",
                       distribution.least(), distribution.most(), gamma->shape, gamma->scale);
  }
  std::vector<std::string> cells;
  for (const Cell& cell : distribution.cells()) {
    cells.push_back(fmt::format("[{}, {}, {:.6g}]", cell.least, cell.most, cell.share));
  }
  return fmt::format(R"({{"cells": [{}]}})", fmt::join(cells, ", "));
}

std::string json_of(const DailyCycle& day) {
  return list_of(day, 2, [](const HourlyCount& count) {
    return fmt::format(R"({{"mean": {}, "shape": {}}})", count.mean, count.shape);
  });
}

std::string json_of(const SizeClass& size) {
  const auto band_json = [](const RuntimeBand& band) {
    return fmt::format(R"({{"share": {}, "seconds": {}}})", band.share, json_of(band.seconds));
  };
  return fmt::format("{{\n      \"share\": {},\n      \"cores\": {},\n      \"bands\": {}\n    }}",
                     size.share, json_of(size.cores), list_of(size.bands, 6, band_json));
}

}  // namespace

bool is_model(const TextFile& file) {
  if (file.first_character() != '{' || file.text.size() > limits::kModelBytes) {
    return false;
  }
  // The search spares a workflow a second parse.
  const std::string text = lower_case(file.text);
  return (text.find("\"workday\"") != std::string::npos ||
          text.find("\"classes\"") != std::string::npos) &&
         read_json(file).find("workflow") == nullptr;
}

WorkloadModel read_model(const TextFile& file) {
  // A comment gets the parser's message.
  if (file.first_character() != '{' && file.first_character() != '/') {
    refuse(file.path, Line{1}, "this is not a workload model; 'echelon fit' makes one from a log");
  }
  const JsonValue root = read_json(file, JsonKeys::kAnyCase);
  const std::vector<std::string_view> keys{"format_version", "description", "workday",
                                           "weekend",        "bursts",      "classes"};
  // A later version may have other keys, but a misspelt version is no later one.
  if (root.find("format_version") == nullptr) {
    root.allow_only(keys);
  }
  if (const JsonValue& version = root.at("format_version");
      version.number() != kModelFormatVersion) {
    version.reject(fmt::format("this release reads models of format_version {}, not {}",
                               kModelFormatVersion, version.shown_number()));
  }
  root.allow_only(keys);

  const JsonValue* description = root.find("description");
  WorkloadModel model{description == nullptr ? "" : description->text(),
                      {read_day(root.at("workday")), read_day(root.at("weekend"))},
                      {},
                      {}};
  if (model.cycle.mean_jobs_per_hour() < 1e-6) {
    root.at("workday").reject("the model has next to no jobs in any hour");
  }
  if (const JsonValue* bursts = root.find("bursts")) {
    bursts->allow_only({"probability", "gaps"});
    model.bursts = {number_within(bursts->at("probability"), 0, kMostBurstProbability),
                    read_distribution(bursts->at("gaps"), 0, kMostSeconds)};
  }
  for (const JsonValue& size : root.at("classes").items()) {
    model.classes.push_back(read_class(size));
  }
  normalize(model.classes, root.at("classes"));
  return model;
}

std::string to_json(const WorkloadModel& model) {
  std::string text = fmt::format(
      "{{\n  \"format_version\": {},\n  \"description\": {},\n  \"workday\": {},\n  \"weekend\": "
      "{},\n",
      kModelFormatVersion, json_quoted(model.description), json_of(model.cycle.workday),
      json_of(model.cycle.weekend));
  if (model.bursts) {
    text += fmt::format("  \"bursts\": {{\"probability\": {}, \"gaps\": {}}},\n",
                        model.bursts->probability, json_of(model.bursts->gaps));
  }
  return text + fmt::format(
                    "  \"classes\": {}\n}}\n",
                    list_of(model.classes, 2, [](const SizeClass& size) { return json_of(size); }));
}

}  // namespace echelon
