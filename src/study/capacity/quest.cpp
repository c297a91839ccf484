#include "study/capacity/quest.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "io/spec.hpp"
#include "io/text.hpp"
#include "study/sweep/placeholders.hpp"

namespace echelon {
namespace {

// These decide which jobs can run at all.
constexpr auto kKeysOfPlatform = std::to_array<std::string_view>(
    {"platform", "add_nodes", "remove_nodes", "slurm_set", "account_set", "associations", "qos"});

struct NamedQuest {
  std::string_view name;
  Quest quest;
};

constexpr auto kQuests = std::to_array<NamedQuest>({{"smallest", Quest::kSmallest},
                                                    {"largest", Quest::kLargest},
                                                    {"cheapest", Quest::kCheapest},
                                                    {"tree", Quest::kTree}});

/// More of these is more work, so the question is how much the platform can take.
constexpr auto kKeysOfWork =
    std::to_array<std::string_view>({"workload", "arrivals", "speedup", "workflow", "grow"});

// A longer gap between arrivals is less work.
bool is_arrival_gap(const Study& study, const Variable& variable) {
  return std::ranges::any_of(with_key(study.templates(), "arrivals"), [&](const Setting& arrivals) {
    return std::ranges::any_of(spec_parts(arrivals.text), [&](std::string_view part) {
      return lower_case(part).starts_with("gap") && mentions(part, variable.name);
    });
  });
}

Quest quest_asked(const Study& study) {
  const std::vector<Variable>& variables = study.grid().variables();
  const bool asks_cheapest = variables.size() > 1 ||
                             !with_key(study.options(), "minimize").empty() ||
                             !with_key(study.options(), "front").empty();
  if (const std::vector<Setting> given = with_key(study.options(), "find"); !given.empty()) {
    return pointing_to(given.back().origin, [&] {
      const Quest quest = find_named(kQuests, "kind of answer", given.back().text).quest;
      if (quest == Quest::kTree && !study.varies_trees()) {
        throw InputError("this arranges the slaves itself, so no value may hold {tree}");
      }
      if (asks_cheapest && quest != Quest::kCheapest && quest != Quest::kTree) {
        throw InputError("this needs a single variable, and neither minimize nor front");
      }
      return quest;
    });
  }
  if (study.varies_trees()) {
    return Quest::kTree;
  }
  if (asks_cheapest) {
    return Quest::kCheapest;
  }
  if (is_arrival_gap(study, variables.front())) {
    return Quest::kSmallest;
  }
  const auto is_filled = [&](std::string_view key) { return study.fills(variables.front(), key); };
  if (is_filled("remove_nodes") && !is_filled("add_nodes") && !is_filled("platform")) {
    return Quest::kLargest;
  }
  return !is_filled("platform") && std::ranges::any_of(kKeysOfWork, is_filled) ? Quest::kLargest
                                                                               : Quest::kSmallest;
}

/// The best over several sizes of platform or work would only be the easiest size.
void check_tree_quest(const Study& study) {
  for (const Setting& front : with_key(study.options(), "front")) {
    refuse(front.origin, "--front does not apply to the best tree; use it with --find cheapest");
  }
  for (const Variable& variable : study.grid().variables()) {
    const auto is_filled = [&](std::string_view key) { return study.fills(variable, key); };
    if (variable.name != kTreeVariable && variable.values.size() > 1 &&
        (is_filled("platform") || std::ranges::any_of(kKeysOfWork, is_filled))) {
      throw InputError(
          fmt::format("the best tree is for one platform and one workload; give {0} one value, as "
                      "with --vary {0}={1}, or draw a map with 'echelon sweep --map {0}'",
                      variable.name, printable(variable.values.front())));
    }
  }
}

}  // namespace

std::string_view name_of(Quest quest) {
  return std::ranges::find(kQuests, quest, &NamedQuest::quest)->name;
}

Quest quest_of(const Study& study) {
  if (study.grid().variables().empty()) {
    throw InputError(
        "nothing is varied; try --platform 'clusters:count=4,hosts={n}' --vary n=1..512");
  }
  const Quest quest = quest_asked(study);
  if (quest == Quest::kTree) {
    check_tree_quest(study);
  } else if (const std::vector<Setting> tie = with_key(study.options(), "tie"); !tie.empty()) {
    refuse(tie.front().origin, "this needs --find tree");
  }
  return quest;
}

bool varies_platform(const Study& study) {
  return std::ranges::any_of(study.grid().variables(), [&](const Variable& variable) {
    return std::ranges::any_of(kKeysOfPlatform,
                               [&](std::string_view key) { return study.fills(variable, key); });
  });
}

}  // namespace echelon
