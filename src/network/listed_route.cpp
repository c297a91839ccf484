#include "network/listed_route.hpp"

#include <fmt/core.h>

#include "io/diagnostics.hpp"
#include "io/suggestion.hpp"

namespace echelon {

std::optional<HostId> find_slave(const Platform& platform, std::string_view name) {
  for (const HostId host : platform.hosts.ids()) {
    if (platform.host_names[host] == name) {
      return host;
    }
  }
  return std::nullopt;
}

void refuse_unknown_host(std::string_view source, const Platform& platform, std::string_view name,
                         const std::vector<std::string>& other_hosts) {
  if (const HostGroup* group = platform.group_named(name)) {
    refuse(source, kWholeFile,
           fmt::format("{} is not a host but a group of them; its first is {}", in_quotes(name),
                       in_quotes(platform.host_names[group->hosts.front()])));
  }
  Suggestion suggestion(name);
  for (const HostId host : platform.hosts.ids()) {
    suggestion.consider(platform.host_names[host]);
  }
  for (const std::string& host : other_hosts) {
    suggestion.consider(host);
  }
  refuse(source, kWholeFile,
         fmt::format("there is no host {}{} (the first slave is {})", in_quotes(name),
                     suggestion.text(), in_quotes(platform.host_names[HostId{}])));
}

}  // namespace echelon
