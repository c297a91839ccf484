#include "formats/ldap/publication.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/core.h>

#include "formats/ldap/description.hpp"
#include "formats/ldap/schema.hpp"
#include "formats/ldap/subtree.hpp"
#include "io/diagnostics.hpp"
#include "io/text.hpp"

namespace echelon::ldap {
namespace {

/// Names, links and other schemas' attributes belong to whoever set them.
bool is_managed(std::string_view type) {
  const std::string name = lower_case(type);
  return name.starts_with("echelon") && name != lower_case(types::kTag) &&
         name != lower_case(types::kBandwidth) && name != lower_case(types::kLatency);
}

std::set<std::string_view> value_set(const std::vector<std::string>& values) {
  return {values.begin(), values.end()};
}

Entry difference(const Entry& stored, const Entry& wanted) {
  Entry changes{wanted.dn};
  for (const Attribute& attribute : wanted.attributes) {
    if (is_managed(attribute.type) &&
        value_set(attribute.values) != value_set(stored.values(attribute.type))) {
      changes.attributes.push_back(attribute);
    }
  }
  for (const Attribute& attribute : stored.attributes) {
    if (is_managed(attribute.type) && wanted.find(attribute.type) == nullptr) {
      changes.attributes.push_back({attribute.type, {}});
    }
  }
  return changes;
}

/// Works out every write before it makes the first.
class Publisher {
 public:
  explicit Publisher(Connection& connection)
      : connection_(connection),
        access_(connection.access()),
        stored_(access_.url, access_.base,
                connection.search("(objectClass=*)").value_or(std::vector<Entry>())) {}

  void plan_base() {
    const Subtree::Member* base = stored_.find({});
    if (base == nullptr) {
      new_base_ = base_entry(access_.base);
      ++counts_.added;
    } else if (base->is_ours) {
      refuse(access_.url, kWholeFile, "the base is itself an entry of a published platform");
    } else {
      ++counts_.unchanged;
    }
  }

  void plan(const Entry& wanted) {
    const Path& path = *wanted_.insert(stored_.path_of(wanted.dn)).first;
    const Subtree::Member* stored = stored_.find(path);
    const std::string& object_class = *wanted.find(types::kObjectClass);
    if (stored != nullptr && !stored->entry.is_a(object_class)) {
      refuse(access_.url, kWholeFile,
             fmt::format("{} exists and is not of the class {}, so nothing was written; choose "
                         "another base DN",
                         in_quotes(wanted.dn), object_class));
    }
    const bool is_marker = path.size() == 1 && object_class == classes::kResource;
    if (is_marker) {
      marker_ = {&wanted, stored != nullptr};
    }
    if (stored == nullptr) {
      ++counts_.added;
      if (!is_marker) {
        additions_.push_back(&wanted);
      }
    } else if (Entry changes = difference(stored->entry, wanted); !changes.attributes.empty()) {
      ++counts_.changed;
      // The marker's state must stay until the end.
      std::erase_if(changes.attributes, [&](const Attribute& attribute) {
        return is_marker && lower_case(attribute.type) == lower_case(types::kState);
      });
      if (!changes.attributes.empty()) {
        changes_.push_back(std::move(changes));
      }
    } else {
      ++counts_.unchanged;
    }
  }

  // Children come first, and one that stays keeps its ancestors.
  void plan_the_rest(bool prunes) {
    std::set<Path> needed;
    for (const auto& [path, member] : std::views::reverse(stored_.members())) {
      const Entry& entry = member.entry;
      if (path.empty() || wanted_.contains(path)) {
        continue;
      }
      const bool was_published = member.is_ours && entry.find(types::kVersion) != nullptr;
      if (was_published && (prunes || entry.is_a(classes::kJob)) && !needed.contains(path)) {
        removals_.push_back(stored_.dn_of(path));
        ++counts_.removed;
      } else {
        needed.insert(parent_of(path));
        ++(was_published ? counts_.stale : counts_.foreign);
      }
    }
  }

  // LDAP writes one entry at a time, so a mark tells readers until the last is written.
  void write() {
    if (counts_.added + counts_.changed + counts_.removed == 0) {
      return;
    }
    if (new_base_) {
      connection_.add(*new_base_);
    }
    Entry marker = marker_.exists ? Entry{marker_.entry->dn} : *marker_.entry;
    marker.add(types::kState, kIncomplete);
    if (marker_.exists) {
      connection_.replace(marker);
    } else {
      connection_.add(marker);
    }
    for (const Entry* entry : additions_) {
      connection_.add(*entry);
    }
    for (const Entry& changes : changes_) {
      connection_.replace(changes);
    }
    for (const std::string& dn : removals_) {
      connection_.remove(dn);
    }
    connection_.replace({marker.dn, {{std::string(types::kState), {}}}});
  }

  const Publication& counts() const { return counts_; }

 private:
  /// The topmost Resource.
  struct Marker {
    const Entry* entry = nullptr;
    bool exists = false;
  };

  Connection& connection_;
  const Access& access_;
  Subtree stored_;
  std::set<Path> wanted_;
  std::optional<Entry> new_base_;
  Marker marker_;
  std::vector<const Entry*> additions_;
  std::vector<Entry> changes_;
  std::vector<std::string> removals_;
  Publication counts_;
};

}  // namespace

Publication publish(Connection& connection, const std::vector<Entry>& wanted,
                    const PublishOptions& options) {
  Publisher publisher(connection);
  publisher.plan_base();
  for (const Entry& entry : wanted) {
    publisher.plan(entry);
  }
  publisher.plan_the_rest(options.prunes);
  if (!options.is_dry_run) {
    publisher.write();
  }
  return publisher.counts();
}

}  // namespace echelon::ldap
