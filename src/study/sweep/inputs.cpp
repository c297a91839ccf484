#include "study/sweep/inputs.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>

#include <fmt/format.h>
#include <nettle/sha2.h>

#include "config/platform_file.hpp"
#include "config/platforms.hpp"
#include "config/site_setup.hpp"
#include "config/workflow_plan.hpp"
#include "io/folder.hpp"
#include "io/input_guard.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/xml.hpp"
#include "study/sweep/runner.hpp"

namespace echelon {
namespace {

Inputs::File hash_file(const std::string& path) {
  InputGuard::note_input(path);
  std::error_code ignored;
  Inputs::File file{"", 0, std::filesystem::last_write_time(path, ignored)};
  std::ifstream in(path, std::ios::binary);
  Sha256 hash;
  std::string chunk(1U << 16U, '\0');
  while (in.read(chunk.data(), std::ssize(chunk)).gcount() > 0) {
    hash.add({chunk.data(), static_cast<std::size_t>(in.gcount())});
    file.bytes += static_cast<std::uintmax_t>(in.gcount());
  }
  if (!in.eof()) {
    refuse(path, kWholeFile, fmt::format("cannot read the file: {}", std::strerror(errno)));
  }
  file.sha256 = std::move(hash).digest();
  return file;
}

/// The size and the time of the last change, without the hash.
Inputs::File stamp_of(const std::string& path) {
  std::error_code missing;
  Inputs::File stamp{"", 0, std::filesystem::last_write_time(path, missing)};
  for (const FolderEntry& entry :
       is_folder(path) ? files_within(path) : std::vector{FolderEntry{"", path}}) {
    stamp.bytes += std::filesystem::file_size(entry.path, missing);
    stamp.written = std::max(stamp.written, std::filesystem::last_write_time(entry.path, missing));
  }
  return stamp;
}

/// A folder counts as the names and contents of its files.
Inputs::File hash_input(const std::string& path) {
  if (!is_folder(path)) {
    return hash_file(path);
  }
  Inputs::File folder = stamp_of(path);
  Sha256 hash;
  for (const FolderEntry& entry : files_within(path)) {
    hash.add(hash_file(entry.path).sha256 + entry.name + '\0');
  }
  folder.sha256 = std::move(hash).digest();
  return folder;
}

Inputs::File hash_text(std::string_view text) {
  Sha256 hash;
  hash.add(text);
  return {std::move(hash).digest(), text.size(), {}};
}

void refuse_pipe(const std::string& path) {
  if (std::error_code missing; std::filesystem::is_other(path, missing)) {
    refuse(path, kWholeFile, "every run reads this again, so it must be a regular file");
  }
}

bool names_a_directory(const Setting& setting) {
  return setting.key == "platform" && is_directory_url(setting.text);
}

/// Finds the files that attributes such as `speed_file` name, beside the platform or from here.
class ProfileFinder final : public XmlVisitor {
 public:
  explicit ProfileFinder(std::string platform) : platform_(std::move(platform)) {}

  void open(const XmlElement& element) override {
    for (const auto& [written, value] : element.attributes) {
      const std::string name = lower_case(written);
      if (name != "file" && !name.ends_with("_file")) {
        continue;
      }
      for (const std::string& path : {path_beside(platform_, value), std::string(value)}) {
        if (std::error_code missing; std::filesystem::is_regular_file(path, missing)) {
          paths.push_back(path);
        }
      }
    }
  }

  std::vector<std::string> paths;

 private:
  std::string platform_;
};

/// Or the files that a slurm.conf includes.
std::vector<std::string> profiles_of(const std::string& platform) {
  if (is_slurm_platform(platform)) {
    Scenario scenario;
    scenario.platform = platform;
    Warnings told_later;
    return SiteSetup(scenario, told_later).included_files();
  }
  const TextFile text = read_text_file(InputFile(platform), limits::kPlatformBytes);
  ProfileFinder finder(platform);
  if (text.first_character() == '<') {
    visit_xml(text, finder);
  }
  return std::move(finder.paths);
}

}  // namespace

Sha256::Sha256() : context_(std::make_unique<sha256_ctx>()) {
  sha256_init(context_.get());
}

Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes) {
  sha256_update(context_.get(), bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
}

std::string Sha256::digest() && {
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> bytes{};
  sha256_digest(context_.get(), bytes.size(), bytes.data());
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::vector<std::string> inputs_named_by(const Setting& setting) {
  return names_a_directory(setting) ? std::vector{setting.text} : files_named_by(setting);
}

std::vector<std::string> workflows_of_table(const Scenario& scenario) {
  return names_arrival_table(scenario.arrivals) ? WorkflowPlan(scenario).paths()
                                                : std::vector<std::string>();
}

std::optional<std::string> hold_inventory_at(const Study& study, PointId point) {
  for (const Setting& setting : study.settings(point)) {
    if (names_a_directory(setting)) {
      pointing_to(setting.origin, [&] { hold_inventory(setting.text); });
      return setting.text;
    }
  }
  return std::nullopt;
}

void refuse_pipes(const Study& study, PointId point) {
  for (const Setting& setting : study.settings(point)) {
    std::ranges::for_each(files_named_by(setting), refuse_pipe);
  }
  std::ranges::for_each(workflows_of_table(study.scenario(point)), refuse_pipe);
}

Inputs::Inputs(const Study& study) : study_(study) {
  for (const PointId point : study.grid().points()) {
    at_point(study.grid(), point, [&] {
      refuse_pipes(study, point);
      if (const auto url = hold_inventory_at(study, point); url && !files_.contains(*url)) {
        files_.emplace(*url, hash_text(hold_inventory(*url)));
      }
      for (const std::string& path : paths_at(point)) {
        if (!files_.contains(path)) {
          files_.emplace(path, hash_input(path));
        }
      }
    });
  }
}

std::vector<std::string> Inputs::paths_at(PointId point) {
  std::vector<std::string> paths;
  for (const Setting& setting : study_.settings(point)) {
    if (names_a_directory(setting)) {
      continue;
    }
    for (const std::string& path : files_named_by(setting)) {
      paths.push_back(path);
      if (setting.key == "platform") {
        if (!profiles_.contains(path)) {
          profiles_.emplace(path, profiles_of(path));
        }
        paths.insert(paths.end(), profiles_[path].begin(), profiles_[path].end());
      } else if (setting.key == "arrivals") {
        const Scenario scenario = study_.scenario(point);
        const auto [known, is_new] = tabled_.try_emplace({path, scenario.workflow});
        if (is_new) {
          known->second = workflows_of_table(scenario);
        }
        paths.insert(paths.end(), known->second.begin(), known->second.end());
      }
    }
  }
  return paths;
}

void Inputs::confirm_unchanged(PointId point) {
  for (const std::string& path : paths_at(point)) {
    File& known = files_.at(path);
    const File now = stamp_of(path);
    if (now.written == known.written && now.bytes == known.bytes) {
      continue;
    }
    if (std::error_code missing;
        !std::filesystem::exists(path, missing) || hash_input(path).sha256 != known.sha256) {
      throw std::runtime_error(
          printable(path) + ": the file changed during the sweep; put it back, and run this again");
    }
    known.written = now.written;
  }
}

}  // namespace echelon
