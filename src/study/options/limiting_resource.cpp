#include "study/options/limiting_resource.hpp"

#include <algorithm>

namespace echelon {
namespace {

/// Nothing unless some replication ran both ways.
std::optional<ReliefEffect> effect_of(Scarcity scarcity, const Sample& plain, const Sample& eased,
                                      const Figure& time) {
  const std::optional<Estimate> rejected = plain.difference(eased, figure("rejected"));
  if (!rejected) {
    return std::nullopt;
  }
  ReliefEffect effect{.scarcity = scarcity, .admitted = rejected->mean};
  for (std::size_t run = 0; run < std::min(plain.runs().size(), eased.runs().size()); ++run) {
    const std::optional<double> before = plain.runs()[run]->value(time);
    const std::optional<double> after = eased.runs()[run]->value(time);
    if (before && after) {
      ++effect.runs;
      effect.before += *before;
      effect.after += *after;
      effect.better += *after < *before ? 1 : 0;
      effect.worse += *after > *before ? 1 : 0;
    }
  }
  const auto runs = static_cast<double>(std::max<std::size_t>(effect.runs, 1));
  effect.before /= runs;
  effect.after /= runs;
  return effect;
}

/// Those with at least half the best score. More nodes bring more of everything in them, so they
/// are named only where no one resource does half as well.
template <class Score>
std::vector<ReliefEffect> foremost(std::vector<ReliefEffect> effects, const Score& score) {
  std::erase_if(effects, [&](const ReliefEffect& effect) { return score(effect) <= 0; });
  std::ranges::stable_sort(effects, std::greater(), score);
  const double best = effects.empty() ? 0 : score(effects.front());
  std::erase_if(effects, [&](const ReliefEffect& effect) { return 2 * score(effect) < best; });
  if (std::ranges::any_of(effects, [](const ReliefEffect& effect) {
        return effect.scarcity < Scarcity::kStorage;
      })) {
    std::erase_if(effects,
                  [](const ReliefEffect& effect) { return effect.scarcity == Scarcity::kNodes; });
  }
  return effects;
}

}  // namespace

LimitingResource find_limit(const RunRecords& records, PointId point,
                            std::span<const PlannedRelief> reliefs, const Figure& time) {
  LimitingResource found;
  const Sample plain(records, point, kReliefReplications);
  for (const auto& [scarcity, eased] : reliefs) {
    const std::optional<ReliefEffect> effect =
        eased ? effect_of(scarcity, plain, Sample(records, *eased, kReliefReplications), time)
              : std::nullopt;
    if (effect) {
      found.effects.push_back(*effect);
    } else {
      found.untried.push_back(scarcity);
    }
  }
  // A job that cannot run at all outweighs any wait.
  found.limits = foremost(found.effects, [](const ReliefEffect& each) { return each.admitted; });
  if (found.limits.empty()) {
    found.limits = foremost(
        found.effects, [](const ReliefEffect& each) { return each.counts() ? each.gain() : 0; });
  }
  return found;
}

}  // namespace echelon
