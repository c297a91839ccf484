#pragma once

#include "fitting/fit_verdict.hpp"
#include "study/inspect/inspection.hpp"
#include "study/inspect/model_replay.hpp"

namespace echelon {

/// Writes the jobs in view as SWF, and returns the warnings. Throws InputError.
std::vector<std::string> convert_log(const std::string& log_path, const LogView& view,
                                     const std::string& swf_path);

struct FitRequest {
  std::string log_path;
  std::string model_path;
  LogView view;
  std::string form;      ///< "auto" or "pure".
  std::string holidays;  ///< As `genseq:` takes them, with days counted from the log's first job.
  std::uint64_t seed = 1;
  std::string html_path = {};  ///< Where to write a report, if anywhere.
  std::string command = {};    ///< For the report.
};

struct FitReport {
  std::string form;
  std::uint64_t seed = 1;
  LogFacts log;
  Fit fit;
  std::vector<std::string> warnings;
  std::optional<ModelReplay> replay = {};
  FitVerdict verdict = {};
};

/// Fits a model and saves it. Throws InputError.
FitReport fit_log(const FitRequest& request);

std::string to_json(const FitReport& report);

}  // namespace echelon
