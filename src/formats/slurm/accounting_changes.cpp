#include "formats/slurm/accounting_changes.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "formats/slurm/accounting.hpp"
#include "io/suggestion.hpp"
#include "io/text.hpp"

namespace echelon::slurm {
namespace {

constexpr auto kAssociationValues =
    std::to_array<std::string_view>({"Fairshare", "Priority", "GrpTRES", "GrpTRESRunMins",
                                     "GrpJobs", "MaxTRES", "MaxJobs", "MaxWall"});
constexpr auto kQosValues = std::to_array<std::string_view>(
    {"Priority", "UsageFactor", "GrpTRES", "GrpTRESRunMins", "GrpJobs", "MaxTRES", "MaxWall",
     "MaxTRESPU", "MaxTRESPA", "MaxJobsPU", "MaxJobsPA"});

bool has_key_among(const Value& value, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, value.key) > 0;
}

std::optional<double> number_or_lifted(const Value& value) {
  return value.text == "-1" ? std::nullopt : std::optional(value.number());
}

void change_tres(const Value& list, TresLimits& limits, LeftOut& left_out) {
  if (list.text.find('=') == std::string::npos) {
    list.reject("a list such as cpu=64,mem=512G, in which -1 lifts a limit");
  }
  read_tres_limits(list, limits, left_out);
}

/// False if the value is none of them.
bool change_limits(const Value& value, Limits& limits, LeftOut& left_out) {
  if (value.key == "grptres") {
    change_tres(value, limits.group, left_out);
  } else if (value.key == "grptresrunmins") {
    change_tres(value, limits.group_run_minutes, left_out);
  } else if (has_key_among(value, {"maxtres", "maxtresperjob"})) {
    change_tres(value, limits.per_job, left_out);
  } else if (value.key == "grpjobs") {
    limits.group[Tres::kJobs] = number_or_lifted(value);
  } else if (has_key_among(value, {"maxwall", "maxwalldurationperjob"})) {
    limits.max_wall = value.text == "-1" ? std::nullopt : std::optional(value.period());
  } else {
    return false;
  }
  return true;
}

void change_qos(const Value& value, Qos& qos, LeftOut& left_out) {
  if (value.key == "priority") {
    qos.priority = value.number();
  } else if (value.key == "usagefactor") {
    qos.usage_factor = value.number();
  } else if (has_key_among(value, {"maxtrespu", "maxtresperuser"})) {
    change_tres(value, qos.per_user, left_out);
  } else if (has_key_among(value, {"maxtrespa", "maxtresperaccount"})) {
    change_tres(value, qos.per_account, left_out);
  } else if (has_key_among(value, {"maxjobspu", "maxjobsperuser", "maxjobs"})) {
    qos.per_user[Tres::kJobs] = number_or_lifted(value);
  } else if (has_key_among(value, {"maxjobspa", "maxjobsperaccount"})) {
    qos.per_account[Tres::kJobs] = number_or_lifted(value);
  } else if (!change_limits(value, qos.limits, left_out)) {
    throw InputError(unknown_name("value of a QOS", value.spelled, kQosValues));
  }
}

void change_association(const Value& value, Association& association, LeftOut& left_out) {
  if (has_key_among(value, {"fairshare", "share", "shares"})) {
    association.shares = value.lists("parent") ? std::nullopt : std::optional(value.number());
  } else if (value.key == "priority") {
    association.priority = number_or_lifted(value);
  } else if (value.key == "maxjobs") {
    association.max_jobs = number_or_lifted(value);
  } else if (!change_limits(value, association.limits, left_out)) {
    throw InputError(unknown_name("value of an association", value.spelled, kAssociationValues));
  }
}

/// sacctmgr prints what is inherited as if it were each row's own.
void pass_limits_down(AssociationId id, const Association& before, SlurmSite& site) {
  const Association& now = site.associations[id];
  for (const AssociationId child : site.associations.ids()) {
    Association& own = site.associations[child];
    if (own.parent != id || child == id) {
      continue;
    }
    const Association own_before = own;
    const auto follow = [](auto& limit, const auto& old_limit, const auto& new_limit) {
      limit = limit == old_limit ? new_limit : limit;
    };
    follow(own.max_jobs, before.max_jobs, now.max_jobs);
    follow(own.limits.max_wall, before.limits.max_wall, now.limits.max_wall);
    for (const Tres tres : kAllTres) {
      follow(own.limits.per_job[tres], before.limits.per_job[tres], now.limits.per_job[tres]);
    }
    if (!own.is_user()) {
      pass_limits_down(child, own_before, site);
    }
  }
}

void change_named_qos(const Record& line, SlurmSite& site, LeftOut& left_out) {
  const std::string name = lower_case(line.values.front().text);
  std::vector<std::string> names;
  for (const QosId id : site.qos.ids()) {
    Qos& qos = site.qos[id];
    if (qos.name == name) {
      for (const Value& value : std::span(line.values).subspan(1)) {
        change_qos(value, qos, left_out);
      }
      return;
    }
    names.push_back(qos.name);
  }
  throw InputError(fmt::format("there is no QOS {}{}", in_quotes(name), did_you_mean(name, names)));
}

void change_named_associations(const Record& line, SlurmSite& site, LeftOut& left_out) {
  const std::string account = lower_case(line.text({"account"}));
  const std::string user = line.text({"user"});
  bool is_found = false;
  std::vector<std::string> names;
  for (const AssociationId id : site.associations.ids()) {
    const Association before = site.associations[id];
    names.push_back(user.empty() ? before.account : before.user);
    if (before.user != user || (before.account != account && (user.empty() || !account.empty()))) {
      continue;
    }
    is_found = true;
    for (const Value& value : line.values) {
      if (!has_key_among(value, {"account", "user"})) {
        change_association(value, site.associations[id], left_out);
      }
    }
    pass_limits_down(id, before, site);
  }
  if (is_found) {
    return;
  }
  if (!user.empty() && !account.empty()) {
    throw InputError(
        fmt::format("there is no user {} in the account {}", in_quotes(user), in_quotes(account)));
  }
  const std::string& name = user.empty() ? account : user;
  throw InputError(fmt::format("there is no {} {}{}", user.empty() ? "account" : "user",
                               in_quotes(name), did_you_mean(name, names)));
}

}  // namespace

void change_accounting(std::string_view lines, SlurmSite& site, LeftOut& left_out,
                       Warnings& warnings) {
  const auto names_whom = [](const Value& value) {
    return has_key_among(value, {"account", "user", "qos"});
  };
  for (const std::string_view text : split(lines, ';')) {
    if (text.empty()) {
      continue;
    }
    std::vector<std::string> included;
    const std::vector<Record> read =
        text.substr(0, text.find(' ')).find('=') == std::string_view::npos
            ? std::vector<Record>()
            : read_config_lines({"", std::string(text)}, included, warnings);
    if (read.size() != 1 || !names_whom(read.front().values.front()) ||
        std::ranges::all_of(read.front().values, names_whom)) {
      throw InputError(
          fmt::format("a line names an account, a user or a QOS and then its new values, as in "
                      "'account=lab Fairshare=50', not {}",
                      in_quotes(text)));
    }
    const Record& line = read.front();
    line.values.front().key == "qos" ? change_named_qos(line, site, left_out)
                                     : change_named_associations(line, site, left_out);
    if (line.find({"fairshare", "share", "shares"}) != nullptr &&
        (site.priority.fair_share_weight == 0 || !site.priority.is_multifactor)) {
      warnings.add("other shares have no effect without PriorityWeightFairshare");
    }
  }
}

}  // namespace echelon::slurm
