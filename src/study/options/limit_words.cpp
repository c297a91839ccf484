// Says which resource limits a cluster, and how much more of it would help.

#include <fmt/format.h>

#include "io/phrases.hpp"
#include "study/options/options_words.hpp"

namespace echelon {
namespace {

std::string_view resource_in_words(Scarcity scarcity) {
  return std::to_array<std::string_view>({"cores", "memory", "GPUs", "storage", "a quota",
                                          "whole nodes, and no one resource in them"})
      .at(index(scarcity));
}

}  // namespace

std::string limit_in_words(const OptionsResult& result, const LimitingResource& limit) {
  const Figure& time = *result.yardstick.time;
  Phrases untried;
  for (const Scarcity scarcity : limit.untried) {
    untried.emplace_back(resource_in_words(scarcity));
  }
  const std::string gaps =
      untried.empty() ? "" : ' ' + as_sentence(in_a_list(untried) + " could not be tried");
  if (limit.effects.empty()) {
    return "the limit is unknown." + gaps;
  }
  if (limit.limits.empty()) {
    return fmt::format(
        "no single resource is the limit: adding more of any one takes less than {} off the {}.{}",
        share_in_percent(kLeastGain), words_of(time), gaps);
  }
  const ReliefEffect& first = limit.limits.front();
  const FigureUnit unit = unit_for(result, time);
  std::string text = fmt::format(
      "the limit is {}: with {}, {}.", resource_in_words(first.scarcity),
      relief_in_words(first.scarcity),
      first.admitted > 0
          ? "jobs can run that are now rejected"
          : fmt::format(
                "the {} falls by {}, from {} to {}", words_of(time), share_in_percent(first.gain()),
                unit.text(first.before),
                unit.text(100 * first.after < unit.size && first.gain() > 0.99 ? 0 : first.after)));
  for (const ReliefEffect& next : std::span(limit.limits).subspan(1)) {
    text += first.admitted > 0
                ? fmt::format(" Some can with {}, too.", relief_in_words(next.scarcity))
                : fmt::format(" With {}, it falls by {}.", relief_in_words(next.scarcity),
                              share_in_percent(next.gain()));
  }
  return text + gaps;
}

}  // namespace echelon
