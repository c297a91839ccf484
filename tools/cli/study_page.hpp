#pragma once

#include "cli/command.hpp"
#include "observe/report/page.hpp"
#include "study/capacity/capacity.hpp"
#include "study/options/options.hpp"
#include "study/sweep/study_report.hpp"

namespace echelon::cli {

/// The report of a study, if --html asks for one. Its file is opened before any run.
class StudyPage {
 public:
  /// A merge has no `study`. `folders` are a sweep's, with the one that it writes to first. Throws
  /// InputError.
  StudyPage(const Arguments& arguments, const Study* study,
            const std::vector<std::string>& folders);

  void write(const SweepResult& result);
  void write(const CapacityResult& result);
  void write(const OptionsResult& result);

 private:
  std::string command_;
  std::vector<Setting> templates_;
  std::optional<Page> page_;
};

}  // namespace echelon::cli
