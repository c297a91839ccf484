#pragma once

#include <map>
#include <set>

#include "model/job.hpp"

namespace echelon {

/// The jobs that meet some conditions, as in "account=genomics,kind=workflow". Without any
/// condition it is all jobs.
struct JobClass {
  /// Throws InputError.
  static JobClass parse(std::string_view text);
  static JobClass of_kind(bool is_rigid) { return {.is_rigid = is_rigid}; }

  Owner owner = {};  ///< An empty name is no condition, and nor is an empty workflow.
  std::string workflow = {};
  std::optional<bool> is_rigid = {};

  bool operator==(const JobClass&) const = default;
  bool is_all() const { return *this == JobClass(); }

  /// `unnamed` stands for the owner of a job that names none.
  bool holds(const Job& job, const Owner& unnamed = {}) const;
  /// As parse() takes it, and the same for equal classes.
  std::string text() const;
};

/// Finds out whether each of some classes has a job.
class ClassCensus {
 public:
  explicit ClassCensus(std::vector<JobClass> classes, Owner unnamed = {})
      : empty_(std::move(classes)), unnamed_(std::move(unnamed)) {}

  /// Reads no further than it must.
  void look_through(JobSource& jobs);
  bool has_found_all() const { return empty_.empty(); }
  /// Throws InputError for the first class without a job, with the names that jobs do have.
  void require_all() const;

 private:
  std::vector<JobClass> empty_;
  Owner unnamed_;
  std::map<std::string_view, std::set<std::string, std::less<>>> names_;  ///< By key.
};

}  // namespace echelon
