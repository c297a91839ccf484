#pragma once

#include <map>

#include "formats/slurm/records.hpp"
#include "model/slurm_site.hpp"

namespace echelon::slurm {

/// Whether a file that starts so is a slurm.conf, or what `sinfo -N` or `scontrol show nodes`
/// print.
bool describes_nodes(std::string_view head);

/// Gathers a site's nodes, partitions and settings. Everything throws InputError.
class SiteReader {
 public:
  /// Both must outlive it.
  SiteReader(LeftOut& left_out, Warnings& warnings) : left_out_(left_out), warnings_(warnings) {}

  /// For a file that describes_nodes().
  void read(const TextFile& file);
  /// In place of read(), for a platform that is not Slurm's. Its nodes cannot be changed.
  void adopt(const IdVector<HostId, Node>& nodes, std::vector<IdRange<HostId>> clusters);
  /// Lines of slurm.conf. Those on a node or a partition change only the values that they name.
  void amend(const TextFile& lines);

  /// They follow `model`, and join its partitions.
  void add_nodes(const std::string& model, std::size_t count);
  /// It takes the last that are like `model` and in the same partitions.
  void remove_nodes(const std::string& model, std::size_t count);
  void remove_node(const std::string& name);

  const std::vector<std::string>& included_files() const { return included_; }
  bool has_settings() const { return has_settings_; }
  SlurmSite finish() &&;

 private:
  struct NodeDraft {
    Node node;
    Record record;
    std::set<std::string> partitions = {};
    bool is_gone = false;
    std::size_t copies = 0;
    bool is_set_by_hand = false;
  };

  void take(const Record& record, bool amends);
  void take_node(const Record& record, bool amends);
  void take_partition(const Record& record, bool amends);
  void join_partition(const std::string& node, const std::string& partition, const Value& where);
  void read_sinfo(const TextFile& file);
  void heed_missing_database();
  void refuse_idle_new_nodes() const;
  void settle();
  void list_members(const Record& partition);
  NodeDraft& node_named(const std::string& name);

  LeftOut& left_out_;
  Warnings& warnings_;
  std::string path_;
  std::vector<std::string> included_;
  SlurmSite site_;
  bool has_settings_ = false;
  bool is_adopted_ = false;
  bool is_amending_ = false;
  bool is_settled_ = false;
  Record settings_;
  Record node_defaults_;
  Record partition_defaults_;
  std::vector<NodeDraft> nodes_;
  std::map<std::string, std::size_t, std::less<>> node_places_;
  std::vector<Record> partitions_;
  std::vector<Record> joiners_;  ///< Amendments that put nodes in partitions.
  std::map<std::string, Record, std::less<>> node_sets_;
  std::size_t added_ = 0;
};

/// The nodes as a SimGrid platform of one cluster. Slurm's files say nothing of speeds and links,
/// which are those of a `clusters:` spec.
TextFile platform_of(const SlurmSite& site, const std::string& path);

}  // namespace echelon::slurm
