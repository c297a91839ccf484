#include "cli/best_point_text.hpp"

#include <ranges>

#include <fmt/format.h>

#include "cli/table.hpp"
#include "study/sweep/lost_jobs.hpp"

namespace echelon::cli {
namespace {

constexpr std::size_t kMostTiesNamed = 5;

std::string ties_text(const Summary& summary, const BestPoint& best) {
  const std::vector<Standing> ties = best.ties();
  if (ties.empty()) {
    return "";
  }
  std::vector<std::string> labels;
  for (const Standing& tie : ties | std::views::take(kMostTiesNamed)) {
    labels.push_back(summary.design().grid().label(tie.point));
  }
  if (ties.size() > labels.size()) {
    labels.push_back(fmt::format("and {} more", count(ties.size() - labels.size())));
  }
  return fmt::format("Tied with it, within {:g}%{}: {}.\n", best.rules.tie_percent,
                     best.rules.is_random ? " or within the noise" : "", fmt::join(labels, "; "));
}

}  // namespace

std::string best_point_text(const Summary& summary, const BestPoint& best) {
  const Design& design = summary.design();
  std::string text;
  if (!best.ranking.empty()) {
    const PointId point = best.ranking.front().point;
    const std::string loss = lost_jobs_text(summary.sample(point));
    text = fmt::format("Least {}{}: {}{}.\n{}", best.rules.figure->name,
                       design.goals().empty() ? "" : " that meets the goals",
                       design.grid().label(point), loss.empty() ? "" : ", which " + loss,
                       ties_text(summary, best));
    if (best.may_be_chance && best.ranking.size() > 1) {
      text += "With one replication, that may be chance; add --replications 5.\n";
    }
  }
  if (!best.left_out.empty() && design.grid().size() > 1) {
    text += fmt::format(
        "Not ranked, because they lose more jobs than another point or measure none: {} of {} "
        "points.\n",
        count(best.left_out.size()), count(design.grid().size()));
  }
  return text;
}

}  // namespace echelon::cli
