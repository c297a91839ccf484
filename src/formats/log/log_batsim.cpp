#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "formats/log/log_formats.hpp"
#include "formats/workflow/workflow_draft.hpp"
#include "io/json.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"

namespace echelon {
namespace {

/// How long the jobs of each profile run.
class BatsimProfiles {
 public:
  /// A job takes `each + shared / its resources`.
  struct Length {
    double each = 0;
    double shared = 0;
    bool has_flops = false;
    bool has_messages = false;
    std::string_view unknown_type = {};  ///< Of a part whose length is not known here.
  };

  explicit BatsimProfiles(const JsonValue& profiles) {
    for (const JsonValue& profile : profiles.members()) {
      profiles_.emplace(profile.key_view(), Known{&profile, std::nullopt});
    }
  }

  Length length_of(const JsonValue& name, std::size_t depth = 0) {
    const auto found = profiles_.find(name.text_view());
    if (found == profiles_.end()) {
      name.reject(fmt::format("there is no profile {}", in_quotes(name.text_view())));
    }
    if (depth > limits::kNesting) {
      name.reject(fmt::format("the profile {} holds itself, or sequences nest more than {} deep",
                              in_quotes(name.text_view()), limits::kNesting));
    }
    Known& known = found->second;
    if (!known.length) {
      known.length = work_out(*known.profile, depth);
    }
    return *known.length;
  }

 private:
  struct Known {
    const JsonValue* profile;
    std::optional<Length> length;
  };

  /// Of a number, or of an array of them.
  static double largest(const JsonValue* amounts) {
    if (amounts == nullptr) {
      return 0;
    }
    double most = 0;
    for (const JsonValue& amount :
         amounts->type() == JsonValue::Type::kArray ? amounts->items() : std::span(amounts, 1)) {
      most = std::max(most, amount.number());
    }
    return most;
  }

  Length of_sequence(const JsonValue& profile, std::size_t depth) {
    const JsonValue* repeat =
        profile.find("repeat") != nullptr ? profile.find("repeat") : profile.find("nb");
    const double times = repeat == nullptr ? 1 : repeat->number();
    Length sum;
    for (const JsonValue& name : profile.at("seq").items()) {
      const Length part = length_of(name, depth + 1);
      // Beyond the limit on run times, but still finite.
      const auto add = [&](double& total, double more) {
        total = std::clamp(total + (more * times), -1e30, 1e30);
      };
      add(sum.each, part.each);
      add(sum.shared, part.shared);
      sum.has_flops = sum.has_flops || part.has_flops;
      sum.has_messages = sum.has_messages || part.has_messages;
      sum.unknown_type = sum.unknown_type.empty() ? part.unknown_type : sum.unknown_type;
    }
    return sum;
  }

  // The types have had other names in each major release.
  Length work_out(const JsonValue& profile, std::size_t depth) {
    const std::string_view type = profile.at("type").text_view();
    const auto is = [&](std::initializer_list<std::string_view> names) {
      return std::ranges::count(names, type) > 0;
    };
    if (is({"delay", "DelayProfile"})) {
      return {.each = profile.at("delay").number()};
    }
    if (is({"composed", "SequentialCompositionProfile"})) {
      return of_sequence(profile, depth);
    }
    const JsonValue* strategy = profile.find("generation_strategy");
    const bool is_shared =
        is({"msg_par_hg_tot", "parallel_homogeneous_total"}) ||
        (strategy != nullptr && (strategy->text_view() == "DefinedAmountsSpreadUniformly" ||
                                 strategy->text_view() == "defined_amount_spread_uniformly"));
    if (!is({"msg_par", "parallel", "ptask", "ParallelTaskProfile", "msg_par_hg",
             "parallel_homogeneous", "ptask_homogeneous", "ParallelTaskHomogeneousProfile",
             "msg_par_hg_tot", "parallel_homogeneous_total"})) {
      return {.unknown_type = type.empty() ? "?" : type};
    }
    const double seconds = (Flops(largest(profile.find("cpu"))) / kUsualReferenceSpeed).value();
    return {is_shared ? 0 : seconds, is_shared ? seconds : 0, true,
            largest(profile.find("com")) > 0};
  }

  std::unordered_map<std::string_view, Known> profiles_;
};

class BatsimReader final : public LogReader {
 public:
  BatsimReader(InputFile file, Warnings& warnings)
      : LogReader("batsim", file.path(), warnings),
        root_(read_json(read_text_file(std::move(file)))),
        profiles_(root_.at("profiles")),
        jobs_(root_.at("jobs").items()) {
    if (const JsonValue* resources = root_.find("nb_res")) {
      own_header().machine_cores = parse_count(resources->text_view());
    }
  }

  Line line() const override { return place_ == 0 ? root_.line() : jobs_[place_ - 1].line(); }

 private:
  bool advance() override {
    if (place_ == jobs_.size()) {
      return false;
    }
    ++place_;
    return true;
  }

  std::optional<Entry> read_entry() override {
    const JsonValue& job = jobs_[place_ - 1];
    const BatsimProfiles::Length length = profiles_.length_of(job.at("profile"));
    if (!length.unknown_type.empty()) {
      warn_once(fmt::format("profiles of type {} are not simulated, so their jobs have no run time",
                            in_quotes(length.unknown_type)));
      return skip("no run time");
    }
    warn_once(
        "each of Batsim's resources counts as one core, and a delay is shorter on a core that is "
        "faster than the reference speed");
    if (length.has_flops) {
      warn("a job's flops are turned into a run time at 1 Gflop/s");
    }
    if (length.has_messages) {
      warn("a job's communication is left out, so it runs for less time than in Batsim");
    }
    note_other_keys(job);
    const JsonValue* walltime = job.find("walltime");
    Entry entry{
        .id = id_of(job),
        .submit = job.at("subtime").number(),
        .requested = walltime != nullptr && walltime->number() > 0 ? walltime->number() : -1,
        .cores = job.at("res").number()};
    entry.runtime = length.each + (length.shared / std::max(entry.cores, 1.0));
    if (entry.requested > 0 && entry.runtime > entry.requested) {
      warn("a job runs only until its walltime, where Batsim would stop it");
      entry.runtime = entry.requested;
    }
    return entry;
  }

  LogId id_of(const JsonValue& job) {
    // An id may start with the name of its workload, as in "w0!12".
    const std::string_view text = job.at("id").text_view();
    const std::optional<LogId> id = LogId::parse(text.substr(text.rfind('!') + 1));
    if (id && id->separator != '+') {
      return *id;
    }
    warn("a job's id is not a number, so it gets that of its place in the list");
    return {place_};
  }

  void note_other_keys(const JsonValue& job) {
    for (const JsonValue& member : job.members()) {
      if (const std::string_view key = member.key_view(); key != "id" && key != "subtime" &&
                                                          key != "res" && key != "profile" &&
                                                          key != "walltime") {
        leave_out(key);
      }
    }
  }

  JsonValue root_;
  BatsimProfiles profiles_;
  std::span<const JsonValue> jobs_;
  std::size_t place_ = 0;  ///< Counted from 1.
};

}  // namespace

JsonFormat batsim_format() {
  return {[](std::string_view head) {
            return shows_json_key(head, "nb_res") || shows_json_key(head, "subtime");
          },
          [](InputFile file, Warnings& warnings) -> std::unique_ptr<LogReader> {
            return std::make_unique<BatsimReader>(std::move(file), warnings);
          }};
}

}  // namespace echelon
