#include "cli/study_page.hpp"

#include <filesystem>

#include "io/output_names.hpp"
#include "study/capacity/capacity_report.hpp"

namespace echelon::cli {
namespace {

std::filesystem::path resolved_path(const std::filesystem::path& path) {
  std::error_code unresolved;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, unresolved), unresolved);
}

/// The page may lie in the folder that the sweep is yet to make, but not in place of its files.
void prepare_page_folder(const std::string& path, const std::vector<std::string>& folders) {
  const std::filesystem::path page = resolved_path(path);
  for (const std::string& folder : folders) {
    const std::filesystem::path inside = resolved_path(std::filesystem::path(folder) / "page");
    if (inside.parent_path() == page) {
      refuse(path, kWholeFile, "the report and the sweep's folder need different names");
    }
    if (inside.parent_path() != page.parent_path()) {
      continue;
    }
    if (format_extension(page.string()) != ".html") {
      refuse(path, kWholeFile, "in a sweep's folder, the report's name must end in .html");
    }
    if (std::error_code reported_by_page; folder == folders.front()) {
      std::filesystem::create_directories(folder, reported_by_page);
    }
  }
}

}  // namespace

StudyPage::StudyPage(const Arguments& arguments, const Study* study,
                     const std::vector<std::string>& folders)
    : command_(arguments.command_line()) {
  if (!arguments.has(kHtml.names)) {
    return;
  }
  const std::string path = arguments.text(kHtml.names);
  if (study != nullptr) {
    templates_ = study->templates();
  }
  prepare_page_folder(path, folders);
  page_.emplace(path);
}

void StudyPage::write(const SweepResult& result) {
  if (page_) {
    page_->write(sweep_report(result, command_));
  }
}

void StudyPage::write(const CapacityResult& result) {
  if (page_) {
    page_->write(capacity_report(result, templates_, command_));
  }
}

void StudyPage::write(const OptionsResult& result) {
  if (page_) {
    page_->write(options_report(result, command_));
  }
}

}  // namespace echelon::cli
