#include "config/tariff.hpp"

#include <numeric>

#include <fmt/core.h>

#include "config/scenario_keys.hpp"
#include "formats/ldap/access.hpp"
#include "io/numbers.hpp"
#include "io/plural.hpp"
#include "io/text.hpp"
#include "network/simgrid/power_state.hpp"

namespace echelon {
namespace {

constexpr double kLargestRate = 1e15;

double parse_price(std::string_view text) {
  return SpecValue("", "a price", text).number(0, kLargestRate);
}

Wattage parse_wattage(std::string_view text) {
  const SpecValue whole("", "watts", text);
  std::vector<double> watts;
  for (const SpecValue& part : whole.split(':')) {
    watts.push_back(part.number(0, kLargestRate));
  }
  if (watts.size() != 2 && watts.size() != 3) {
    whole.reject("IDLE:BUSY or IDLE:EPSILON:BUSY, such as 95:200");
  }
  return {watts.front(), watts[watts.size() - 2], watts.back()};
}

/// Finds each slave's price and watts.
class TariffReader {
 public:
  TariffReader(const Scenario& scenario, const Testbed& testbed, Warnings& warnings)
      : scenario_(scenario),
        testbed_(testbed),
        platform_(testbed.platform()),
        warnings_(warnings),
        is_generated_(spec_name(scenario.platform) && !ldap::is_url(scenario.platform)) {}

  std::optional<double> price_per_hour() const {
    std::optional<double> sum;
    for_each_known(
        {"price", scenario_.price, "price"}, parse_price,
        [&](HostId host, std::string_view text) { return parse_price(text) / slaves_of(host); },
        [&](HostId /*host*/, double price) { sum = sum.value_or(0) + price; });
    return sum;
  }

  std::vector<Wattage> watts() const {
    std::vector<Wattage> all;
    for_each_known(
        {"watts", scenario_.watts, "wattage_per_state"}, parse_wattage,
        [&](HostId host, std::string_view text) { return wattage_in_state(host, text); },
        [&](HostId host, const Wattage& wattage) {
          all.resize(platform_.hosts.size());
          all[index(host)] = wattage;
        });
    return all;
  }

 private:
  struct Source {
    std::string_view key;
    std::string_view list;  ///< The key's value.
    std::string property;
  };

  template <class Value, class OfProperty, class Take>
  void for_each_known(const Source& source, Value (*parse)(std::string_view),
                      const OfProperty& of_property, const Take& take) const {
    if (is_generated_ && source.list.empty()) {
      return;
    }
    const std::vector<Value> of_node =
        concerning(scenario_, source.key, [&] { return dealt_to_clusters(source.list, parse); });
    std::size_t with_property = 0;
    for (const HostId host : platform_.hosts.ids()) {
      if (const std::optional<std::string> text = testbed_.property(host, source.property)) {
        ++with_property;
        try {
          take(host, of_property(host, *text));
        } catch (const InputError& error) {
          refuse(scenario_.platform, kWholeFile,
                 fmt::format("the property {} of the host {}: {}", source.property,
                             in_quotes(platform_.host_names[host]), error.what()));
        }
      } else if (!of_node.empty()) {
        take(host, of_node[index(platform_.hosts[host].cluster)]);
      }
    }
    warn_of_gaps(source, with_property);
  }

  void warn_of_gaps(const Source& source, std::size_t with_property) const {
    const std::size_t without = platform_.hosts.size() - with_property;
    if (source.list.empty() && with_property > 0 && without > 0) {
      warnings_.add(scenario_.platform, kWholeFile,
                    fmt::format("the property {} is missing on {} of {} slaves, where it counts as "
                                "zero; --{} gives it a value",
                                source.property, without, platform_.hosts.size(), source.key));
    } else if (!source.list.empty() && without == 0) {
      warnings_.add(scenario_.platform, kWholeFile,
                    fmt::format("every slave has the property {}, so --{} changes nothing",
                                source.property, source.key));
    }
  }

  /// By node; empty for an empty list.
  template <class Value>
  std::vector<Value> dealt_to_clusters(std::string_view list,
                                       Value (*parse)(std::string_view)) const {
    if (list.empty()) {
      return {};
    }
    std::vector<Value> values;
    for (const std::string_view text : split(list, '/')) {
      values.push_back(parse(text));
    }
    std::size_t places = platform_.cluster_count();
    std::vector<std::uint32_t> numbers(places);
    std::iota(numbers.begin(), numbers.end(), 0);
    if (is_generated_) {
      const ClusterSpec spec(scenario_.platform);
      places = spec.cluster_count();
      numbers = spec.cluster_numbers();
    }
    if (values.size() > places) {
      throw InputError(fmt::format("the list has {} entries, but the platform only {}",
                                   values.size(), counted(places, "cluster")));
    }
    std::vector<Value> of_node;
    of_node.reserve(platform_.nodes.size());
    auto number = numbers.begin();
    for (const Node& node : platform_.nodes) {
      of_node.push_back(node.is_cluster() ? values[*number++ % values.size()] : Value());
    }
    return of_node;
  }

  /// A host that stands for several slaves has their summed price and watts, as it has their speed.
  double slaves_of(HostId host) const {
    return static_cast<double>(
        parse_count(testbed_.property(host, "slaves").value_or("1")).value_or(1));
  }

  Wattage wattage_in_state(HostId host, std::string_view list) const {
    std::string_view name = platform_.host_names[host];
    if (testbed_.property(host, "slaves")) {
      name = name.substr(0, name.rfind('/'));
    }
    const std::vector<std::string_view> states = split(list, ',');
    const std::size_t state = power_state_of(std::string(name));
    if (state >= states.size()) {
      throw InputError(fmt::format("it has no entry for pstate {}", state));
    }
    const Wattage whole = parse_wattage(states[state]);
    const double slaves = slaves_of(host);
    return {whole.idle / slaves, whole.epsilon / slaves, whole.all_cores / slaves};
  }

  const Scenario& scenario_;
  const Testbed& testbed_;
  const Platform& platform_;
  Warnings& warnings_;
  bool is_generated_;
};

}  // namespace

Tariff read_tariff(const Scenario& scenario, const Testbed& testbed, Warnings& warnings) {
  const TariffReader reader(scenario, testbed, warnings);
  return {reader.price_per_hour(), reader.watts()};
}

}  // namespace echelon
