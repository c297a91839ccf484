#include "study/sweep/slurm.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "io/text.hpp"
#include "study/sweep/sweep_folder.hpp"

namespace echelon {
namespace {

/// One word for a POSIX shell, whatever it holds.
std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char c : text) {
    // sbatch refuses a script in which a carriage return stands before a line end.
    if (c == '\r') {
      word += "\r''";
    } else {
      word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
    }
  }
  return word + '\'';
}

// sbatch reads #SBATCH lines only above the first command, so no word can pass for one.
std::string job_script(const std::vector<std::string>& command, std::string_view more_words) {
  std::string text = fmt::format("#!/bin/sh\ncd {} || exit 1\nexec",
                                 shell_word(std::filesystem::current_path().string()));
  for (const std::string& word : command) {
    text += ' ' + shell_word(word);
  }
  return fmt::format("{}{}\n", text, more_words);
}

/// What a program prints. Its errors go to ours.
std::string output_of(std::vector<std::string> words) {
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot create a pipe");
  }
  const Descriptor output(ends[0]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, argv.front(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    throw std::runtime_error(
        fmt::format("cannot start {}: {}", words.front(), std::strerror(failure)));
  }
  std::string text;
  for (char c = 0; read(output.number(), &c, 1) == 1;) {
    text += c;
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error(words.front() + " failed");
  }
  return text;
}

// Slurm's MaxArraySize is 1001 by default, and an index must be less.
constexpr std::size_t kUsualLastIndex = 1000;

/// Returns the job's id.
std::string sbatch(const SlurmOptions& slurm, std::string_view name,
                   const std::vector<std::string>& options, const std::filesystem::path& script) {
  // Of two options, sbatch takes the later: users may rename the jobs, but not undo the array.
  std::vector<std::string> words{"sbatch", "--parsable",
                                 fmt::format("--job-name=echelon-{}", name)};
  words.insert(words.end(), slurm.sbatch_options.begin(), slurm.sbatch_options.end());
  words.insert(words.end(), options.begin(), options.end());
  words.push_back(script);
  const std::string reply = output_of(words);
  // "ID" or "ID;CLUSTER", after anything that a site's wrapper prints.
  const std::string_view id = split(split(trimmed(reply), '\n').back(), ';').front();
  if (id.empty() || id.find_first_not_of("0123456789") != std::string_view::npos) {
    throw std::runtime_error(fmt::format("sbatch gave no job id, but {}", in_quotes(reply)));
  }
  return std::string(id);
}

// In the name of a log, Slurm takes '%' for a pattern, and a backslash turns all patterns off.
std::string log_option(const std::filesystem::path& folder, std::string_view pattern) {
  std::string text = "--output=";
  for (const char c : folder.string()) {
    text.append(c == '%' ? 2 : 1, c);
  }
  return fmt::format("{}/{}", text, pattern);
}

}  // namespace

std::optional<Submission> submit_to_slurm(const Study& study, const SweepOptions& options,
                                          const SlurmOptions& slurm) {
  const std::filesystem::path scripts = std::filesystem::absolute(options.folder) / "slurm";
  if (scripts.string().find('\\') != std::string::npos) {
    refuse(options.folder, kWholeFile, "Slurm cannot write its logs to a path with a backslash");
  }
  for (const std::string& option : slurm.sbatch_options) {
    if (!option.starts_with('-')) {
      refuse("--sbatch", kWholeFile,
             fmt::format("expected one option of sbatch, as in --sbatch=--time=2:00:00, not {}",
                         in_quotes(option)));
    }
  }
  ShardsToDo backlog = prepare_shards(study, options, slurm.most_shards);
  if (backlog.shards.empty()) {
    return std::nullopt;
  }

  const std::string folder = scripts.parent_path();
  std::filesystem::create_directories(scripts);
  const SweepFolder files(scripts);
  files.write("shard.sh",
              job_script(slurm.command, fmt::format(R"( --shard "$SLURM_ARRAY_TASK_ID/{}")"
                                                    R"( --processes "${{SLURM_CPUS_PER_TASK:-1}}")",
                                                    backlog.count)));
  files.write("merge.sh", job_script({slurm.command.front(), "merge", folder}, ""));

  std::vector<std::string> array{"--array=" + as_ranges(backlog.shards),
                                 log_option(scripts, "shard-%a.log")};
  if (slurm.cores_per_shard) {
    array.push_back(fmt::format("--cpus-per-task={}", *slurm.cores_per_shard));
  }
  std::string array_job;
  try {
    array_job = sbatch(slurm, "sweep", array, scripts / "shard.sh");
  } catch (const std::runtime_error&) {
    if (backlog.shards.back() <= kUsualLastIndex) {
      throw;
    }
    SlurmOptions fewer = slurm;
    fewer.most_shards = kUsualLastIndex;
    std::optional<Submission> submission = submit_to_slurm(study, options, fewer);
    if (submission) {
      submission->warnings.push_back(
          fmt::format("sbatch refused {} shards, so there are {}, which Slurm's default "
                      "MaxArraySize allows",
                      backlog.count, kUsualLastIndex));
    }
    return submission;
  }
  try {
    // After any ending, so that the merge's log names the shards that did not finish.
    const std::string merge_job = sbatch(
        slurm, "merge", {"--dependency=afterany:" + array_job, log_option(scripts, "merge.log")},
        scripts / "merge.sh");
    return Submission{options.folder, std::move(backlog.shards),  backlog.count, array_job,
                      merge_job,      std::move(backlog.warnings)};
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format(
        "the shards are job {}, but their merge was not submitted ({}); run 'echelon merge' on the "
        "folder when they have ended",
        array_job, error.what()));
  }
}

}  // namespace echelon
