#include "formats/platform/platform_amounts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "io/base_unit.hpp"
#include "io/text.hpp"

namespace echelon {
namespace {

struct Dimension {
  std::optional<double> (*parse)(std::string_view text);
  std::string_view base_unit;
  std::string_view examples;
};

constexpr Dimension kSpeedDimension{in_base_unit<parse_speed>, "f", "500Mf or 2.5Gf"};
constexpr Dimension kBandwidthDimension{in_base_unit<parse_bandwidth>, "Bps",
                                        "125MBps (bytes) or 10Gbps (bits)"};
constexpr Dimension kLatencyDimension{
    [](std::string_view text) { return in_base_unit<parse_time>(lower_case(text)); }, "s",
    "50us or 2ms"};

const Dimension* dimension_of(std::string_view attribute) {
  if (attribute == "speed") {
    return &kSpeedDimension;
  }
  if (attribute == "bandwidth" || attribute == "limiter_link" || attribute.ends_with("bw") ||
      attribute.starts_with("bw_")) {
    return &kBandwidthDimension;
  }
  return attribute == "latency" || attribute.ends_with("lat") ? &kLatencyDimension : nullptr;
}

}  // namespace

std::optional<std::string> amounts_for_simgrid(const std::string& path, const XmlElement& element,
                                               std::string_view attribute, Warnings& warnings) {
  const Dimension* dimension = dimension_of(attribute);
  if (dimension == nullptr) {
    return std::nullopt;
  }
  const std::string_view written = trimmed(*element.find(attribute));
  // A cluster's optional links are left out if they are empty or zero.
  const bool is_optional = attribute.starts_with("bb_") || attribute.starts_with("loopback_") ||
                           attribute == "limiter_link";
  if (written.empty() && is_optional) {
    return "";
  }
  const auto reject = [&](std::string_view cause) { refuse(path, element.line, cause); };
  const bool may_be_list = attribute == "speed" || element.find("sharing_policy") == "WIFI";
  const bool has_unit = written.find_first_not_of("0123456789,") != std::string_view::npos;
  if (may_be_list && has_unit && !comma_advice(written).empty()) {
    reject(
        fmt::format("the {} {} may be one number or a list of two; write decimals with a point, "
                    "and give each item of a list its unit",
                    attribute, in_quotes(written)));
  }
  std::string list = may_be_list ? std::string(written) : with_decimal_point(written);
  std::ranges::replace(list, ';', ',');

  std::string result;
  for (const std::string_view item :
       may_be_list ? split(list, ',') : std::vector<std::string_view>{list}) {
    const std::optional<double> amount = dimension->parse(item);
    if (!amount || *amount < 0) {
      reject(fmt::format("{} must be a number that is not negative, with a unit as in {}, not {}{}",
                         attribute, dimension->examples, in_quotes(written),
                         comma_advice(written)));
    }
    if (*amount == 0 && (attribute == "bandwidth" || attribute.starts_with("bw"))) {
      reject(fmt::format("{} must be above zero", attribute));
    }
    if (parse_number(item).value_or(0) != 0) {
      warnings.add(path, element.line,
                   "a number without a unit is read as flop/s, bytes/s or seconds");
    }
    result += fmt::format("{}{}{}", result.empty() ? "" : ",", *amount, dimension->base_unit);
  }
  return result;
}

}  // namespace echelon
