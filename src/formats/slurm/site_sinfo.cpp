// How a SiteReader turns the rows of `sinfo -N` into lines of slurm.conf.

#include <algorithm>
#include <utility>

#include "formats/slurm/site_reader.hpp"
#include "io/numbers.hpp"

namespace echelon::slurm {
namespace {

Record renamed(const Record& row,
               std::initializer_list<std::pair<std::string_view, std::string_view>> keys) {
  Record record;
  for (const auto& [column, key] : keys) {
    if (const Value* value = row.find({column});
        value != nullptr && record.find({key}) == nullptr) {
      record.values.emplace_back(*value).key = key;
    }
  }
  return record;
}

}  // namespace

void SiteReader::read_sinfo(const TextFile& file) {
  const Table table =
      read_table(file, {"nodelist", "hostnames"}, "what sinfo -N prints", warnings_);
  if (table.header.find({"cpus"}) == nullptr) {
    refuse(path_, table.header.values.front().line,
           "the output of sinfo needs the column CPUS; try sinfo -N -o '%N|%P|%c|%m|%G|%f|%w|%l'");
  }
  if (table.header.find({"availfe"}) != nullptr) {
    left_out_.insert("the features, which sinfo -l cuts short");
  }
  for (const Record& row : table.rows) {
    Record node = renamed(row, {{"nodelist", "nodename"},
                                {"hostnames", "nodename"},
                                {"cpus", "cpus"},
                                {"memory", "realmemory"},
                                {"gres", "gres"},
                                {"availfeatures", "features"},
                                {"features", "features"},
                                {"weight", "weight"},
                                {"state", "state"},
                                {"threads", "threadspercore"}});
    if (node.find({"nodename"}) == nullptr || node.find({"cpus"}) == nullptr) {
      refuse(path_, row.values.front().line,
             "the row has no node or no CPUs; is the file truncated?");
    }
    for (const Value& value : node.values) {
      if (value.text.ends_with('+') && (value.key == "cpus" || value.key == "realmemory")) {
        value.reject("the same for all nodes of a row, as sinfo -N gives it");
      }
      // sinfo -O cuts a cell at 20 characters, unless it is given a width.
      if (value.key == "gres" && table.is_aligned && value.text.size() == 20 &&
          !value.text.ends_with(')') &&
          !parse_count(value.text.substr(value.text.rfind(':') + 1))) {
        value.reject("whole, as sinfo -O Gres:100 gives it");
      }
    }
    take_node(node, true);
    Record partition = renamed(row, {{"partition", "partitionname"},
                                     {"timelimit", "maxtime"},
                                     {"priotier", "prioritytier"},
                                     {"priojobfactor", "priorityjobfactor"},
                                     {"oversubscribe", "oversubscribe"}});
    if (partition.find({"partitionname"}) == nullptr) {
      continue;
    }
    // With -o %all there are two such columns, and the first has the star.
    const auto first = std::ranges::find(row.values, "partition", &Value::key);
    std::string& name = partition.values.front().text;
    name.resize(name.size() - (name.ends_with('*') ? 1 : 0));
    for (const std::string& host : node.values.front().hosts()) {
      node_named(host).partitions.insert(name);
    }
    if (first->text.ends_with('*')) {
      partition.values.push_back({"default", "Default", "YES", path_, first->line});
    }
    take_partition(partition, true);
  }
}

}  // namespace echelon::slurm
