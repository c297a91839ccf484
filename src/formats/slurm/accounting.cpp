#include "formats/slurm/accounting.hpp"

#include <functional>
#include <map>

#include <fmt/core.h>

#include "formats/slurm/site_settings.hpp"
#include "formats/slurm/values.hpp"
#include "io/any_case.hpp"
#include "io/text.hpp"

namespace echelon::slurm {
namespace {

using Keys = std::initializer_list<std::string_view>;

Table read_parsable(const TextFile& file, Keys keys, std::string_view command, Warnings& warnings) {
  Table table = read_table(file, keys, fmt::format("what '{}' prints", command), warnings);
  if (table.is_aligned) {
    refuse(file.path, table.header.values.front().line,
           fmt::format("without -P, Slurm cuts long values short; use '{}'", command));
  }
  return table;
}

const Value& required(const Record& row, std::string_view key, std::string_view name) {
  const Value* value = row.find({key});
  if (value == nullptr) {
    refuse(row.values.front().path, row.values.front().line,
           fmt::format("the row has no {}", name));
  }
  return *value;
}

std::optional<double> number_in(const Record& row, Keys keys) {
  const Value* value = row.find(keys);
  return value == nullptr || value->text == "-1" ? std::nullopt : std::optional(value->number());
}

std::optional<Seconds> period_in(const Record& row, Keys keys) {
  return row.text(keys).empty() ? std::nullopt : std::optional(row.find(keys)->period());
}

TresLimits tres_limits_in(const Record& row, Keys keys, LeftOut& left_out) {
  TresLimits limits;
  if (const Value* list = row.find(keys)) {
    read_tres_limits(*list, limits, left_out);
  }
  return limits;
}

// Before Slurm 15.08, each resource had a column of its own.
void add_old_limits(const Record& row, Keys cores, Keys nodes, TresLimits& limits) {
  limits[Tres::kCores] = limits[Tres::kCores] ? limits[Tres::kCores] : number_in(row, cores);
  limits[Tres::kNodes] = limits[Tres::kNodes] ? limits[Tres::kNodes] : number_in(row, nodes);
}

Limits limits_in(const Record& row, LeftOut& left_out) {
  Limits limits{tres_limits_in(row, {"grptres"}, left_out),
                tres_limits_in(row, {"grptresrunmins"}, left_out),
                tres_limits_in(row, {"maxtres", "maxtresperjob"}, left_out),
                period_in(row, {"maxwall", "maxwalldurationperjob"})};
  limits.group[Tres::kJobs] = number_in(row, {"grpjobs"});
  add_old_limits(row, {"grpcpus"}, {"grpnodes"}, limits.group);
  add_old_limits(row, {"maxcpus"}, {"maxnodes"}, limits.per_job);
  // Limits on submissions are not among these: a log holds only the jobs that they let in.
  for (const std::string_view key :
       {"grpwall", "grptresmins", "grpcpumins", "grpcpurunmins", "grpmem", "maxtresmins",
        "maxtrespernode", "usagethres", "grpjobsaccrue", "maxjobsaccrue", "maxjobsaccruepu",
        "maxjobsaccruepa", "minpriothres", "limitfactor", "maxtresrunminspu", "maxtresrunminspa"}) {
    if (const Value* value = row.find({key})) {
      left_out.insert(value->spelled);
    }
  }
  return limits;
}

void read_qos_flags(const Value& flags, Qos& qos, LeftOut& left_out) {
  qos.overrides_partition_qos = flags.lists("OverPartQOS");
  qos.overrides_max_time = flags.lists("PartitionTimeLimit");
  qos.overrides_max_nodes = flags.lists("PartitionMaxNodes");
  qos.never_reserves = flags.lists("NoReserve");
  for (const char* flag : {"Relative", "EnforceUsageThreshold", "NoDecay"}) {
    if (flags.lists(flag)) {
      left_out.insert(fmt::format("the QOS flag {}", flag));
    }
  }
}

Qos qos_of(const Record& row, LeftOut& left_out) {
  Qos qos{lower_case(required(row, "name", "Name").text),
          number_in(row, {"priority"}).value_or(0),
          number_in(row, {"usagefactor"}).value_or(1),
          limits_in(row, left_out),
          tres_limits_in(row, {"maxtrespu", "maxtresperuser"}, left_out),
          tres_limits_in(row, {"maxtrespa", "maxtresperaccount"}, left_out)};
  qos.per_user[Tres::kJobs] = number_in(row, {"maxjobspu", "maxjobsperuser", "maxjobs"});
  qos.per_account[Tres::kJobs] = number_in(row, {"maxjobspa", "maxjobsperaccount"});
  add_old_limits(row, {"maxcpuspu"}, {"maxnodespu"}, qos.per_user);
  qos.grace_time = period_in(row, {"gracetime"}).value_or(Seconds());
  qos.exempt_time = period_in(row, {"preemptexempttime"});
  if (const Value* mode = row.find({"preemptmode"})) {
    qos.preempt_mode = preempt_mode_of(*mode, left_out);
  }
  if (const Value* flags = row.find({"flags"})) {
    read_qos_flags(*flags, qos, left_out);
  }
  return qos;
}

/// The rows of the site's cluster, where a database serves several.
std::vector<Record> rows_of_cluster(std::vector<Record> rows, const std::string& cluster) {
  const auto is_ours = [&](const Record& row) {
    return same_in_any_case(row.text({"cluster"}), cluster);
  };
  if (!cluster.empty() && std::ranges::any_of(rows, is_ours)) {
    std::erase_if(rows, std::not_fn(is_ours));
  }
  for (const Record& row : rows) {
    if (const Value* own = row.find({"cluster"});
        own != nullptr && !same_in_any_case(own->text, rows.front().text({"cluster"}))) {
      refuse(own->path, own->line,
             "the table has several clusters; name yours with --slurm-set ClusterName=NAME");
    }
  }
  return rows;
}

Association association_of(const Record& row, LeftOut& left_out) {
  Association association{lower_case(required(row, "account", "Account").text), row.text({"user"}),
                          row.text({"partition"})};
  if (const Value* shares = row.find({"share", "fairshare", "shares", "rawshares"})) {
    association.shares = shares->lists("parent") || shares->text == "2147483647"
                             ? std::nullopt
                             : std::optional(shares->number());
  }
  association.priority = number_in(row, {"priority"});
  association.default_qos = lower_case(row.text({"defqos", "defaultqos"}));
  association.limits = limits_in(row, left_out);
  association.max_jobs = number_in(row, {"maxjobs"});
  return association;
}

/// Adds associations in any order of rows, each after its parent.
class TreeBuilder {
 public:
  explicit TreeBuilder(SlurmSite& site) : site_(site) { site.associations.add({"root"}); }

  void note_account(Association account, std::string parent, const Value& where) {
    if (account.account == "root") {
      account.shares = 1;
      site_.associations[kRoot] = std::move(account);
      return;
    }
    const std::string name = account.account;
    if (!accounts_.try_emplace(name, Draft{std::move(account), std::move(parent), where}).second) {
      refuse(where.path, where.line, fmt::format("the account {} appears twice", in_quotes(name)));
    }
  }

  AssociationId id_of(const std::string& name, const Value& where, std::size_t depth = 0) {
    if (name == "root") {
      return kRoot;
    }
    Draft& draft = accounts_.try_emplace(name, Draft{{name}, "root", where}).first->second;
    if (!draft.id && depth <= kDeepestAccount) {
      draft.account.parent = id_of(draft.parent, draft.where, depth + 1);
      draft.ancestors = 1 + (draft.parent == "root" ? 0 : accounts_.at(draft.parent).ancestors);
      draft.id = site_.associations.add(draft.account);
    }
    if (!draft.id || draft.ancestors > kDeepestAccount) {
      refuse(draft.where.path, draft.where.line,
             fmt::format("the account {} is its own ancestor, or has more than {}", in_quotes(name),
                         kDeepestAccount));
    }
    return *draft.id;
  }

 private:
  static constexpr std::size_t kDeepestAccount = 100;

  struct Draft {
    Association account;
    std::string parent;
    Value where;
    std::optional<AssociationId> id = {};
    std::size_t ancestors = 0;
  };

  SlurmSite& site_;
  std::map<std::string, Draft> accounts_;
};

}  // namespace

void read_tres_limits(const Value& list, TresLimits& limits, LeftOut& left_out) {
  for (const Value& item : list.items()) {
    const std::optional<Tres> tres = tres_named(item.key);
    const std::optional<double> amount =
        parse_amount(item.text, tres == Tres::kMemory ? kMegabyte.value() : 1);
    if (!amount && item.text != "-1") {
      list.reject("a list such as cpu=64,mem=512G");
    }
    if (tres) {
      limits[*tres] = amount;
    } else {
      left_out.insert(fmt::format("{} in {}", item.key, list.spelled));
    }
  }
}

void read_qos(const TextFile& file, SlurmSite& site, LeftOut& left_out, Warnings& warnings) {
  const Table table = read_parsable(file, {"name"}, "sacctmgr -P show qos", warnings);
  std::map<std::string, QosId> ids;
  for (const Record& row : table.rows) {
    const QosId id = site.qos.add(qos_of(row, left_out));
    if (!ids.emplace(site.qos[id].name, id).second) {
      refuse(file.path, row.values.front().line,
             fmt::format("the QOS {} appears twice", in_quotes(site.qos[id].name)));
    }
  }
  for (const QosId id : site.qos.ids()) {
    const Value* victims = table.rows[index(id)].find({"preempt"});
    if (victims == nullptr) {
      continue;
    }
    for (const std::string& name : victims->names()) {
      const auto victim = ids.find(lower_case(name));
      if (victim == ids.end()) {
        warnings.add(victims->path, victims->line,
                     "Preempt names a QOS that the table lacks, so its jobs are never preempted");
      } else if (victim->second != id) {
        site.qos[id].preempts.push_back(victim->second);
      }
    }
  }
}

void read_associations(const TextFile& file, SlurmSite& site, LeftOut& left_out,
                       Warnings& warnings) {
  Table table = read_parsable(file, {"account"}, "sacctmgr -P show assoc tree", warnings);
  const std::vector<Record> rows = rows_of_cluster(std::move(table.rows), site.name);
  TreeBuilder tree(site);
  std::vector<std::pair<std::uint32_t, std::string>> above;  // By indent.
  bool shows_tree = table.header.find({"parentname", "parname", "parent"}) != nullptr;
  std::set<std::string> without_users;
  for (const Record& row : rows) {
    Association own = association_of(row, left_out);
    if (own.is_user()) {
      without_users.erase(own.account);
      continue;
    }
    const std::uint32_t indent = row.find({"indent"})->count();
    std::erase_if(above, [&](const auto& account) { return account.first >= indent; });
    shows_tree = shows_tree || !above.empty();
    std::string parent = lower_case(row.text({"parentname", "parname", "parent"}));
    if (parent.empty()) {
      parent = above.empty() ? "root" : above.back().second;
    }
    above.emplace_back(indent, own.account);
    without_users.insert(own.account);
    tree.note_account(std::move(own), std::move(parent), *row.find({"account"}));
  }
  std::set<std::tuple<std::string, std::string, std::string>> users;
  for (const Record& row : rows) {
    Association own = association_of(row, left_out);
    own.parent = tree.id_of(own.account, *row.find({"account"}));
    if (own.is_user() && !users.emplace(own.account, own.user, own.partition).second) {
      refuse(file.path, row.values.front().line,
             fmt::format("the user {} appears twice in this account", in_quotes(own.user)));
    }
    if (own.is_user()) {
      site.associations.add(std::move(own));
    }
  }
  without_users.erase("root");
  if (!shows_tree && !without_users.empty()) {
    warnings.add(
        file.path, kWholeFile,
        fmt::format("the table does not say which accounts lie within others, as some may "
                    "within {}, so all hang from the root; 'sacctmgr -P show assoc tree' does",
                    in_quotes(*without_users.begin())));
  }
}

void read_usage(const TextFile& file, SlurmSite& site, Warnings& warnings) {
  const Table table = read_parsable(file, {"rawusage"}, "sshare -a -P", warnings);
  std::map<std::tuple<std::string, std::string, std::string>, AssociationId> ids;
  for (const AssociationId id : site.associations.ids()) {
    const Association& own = site.associations[id];
    ids.try_emplace({own.account, own.user, own.partition}, id);
  }
  IdVector<AssociationId, double> totals(site.associations.size());
  for (const Record& row : rows_of_cluster(table.rows, site.name)) {
    const auto id = ids.find({lower_case(required(row, "account", "Account").text),
                              row.text({"user"}), row.text({"partition"})});
    const Value& raw = required(row, "rawusage", "RawUsage");
    raw.refuse_point_of_thousands();
    const double usage = raw.number(0, 1e30);
    if (id != ids.end()) {
      totals[id->second] += usage;
    } else if (usage > 0) {
      warnings.add(
          file.path, row.values.front().line,
          "an association is neither in --associations nor in the log, and its usage counts "
          "only for its account");
    }
  }
  // An account's figure includes those below it.
  IdVector<AssociationId, double> below(totals.size());
  for (std::size_t place = totals.size(); place-- > 0;) {
    const auto id = to_id<AssociationId>(place);
    site.associations[id].usage = std::max(0.0, totals[id] - below[id]);
    below[site.associations[id].parent] += std::max(totals[id], below[id]);
  }
}

}  // namespace echelon::slurm
