#include "policy/priority/fair_share.hpp"

#include <cmath>
#include <limits>

namespace echelon::slurm {

FairShare::FairShare(const SlurmSite& site)
    : site_(site),
      accounts_(site.associations.size()),
      decay_(site.priority.half_life > Seconds()
                 ? std::exp2(-(site.priority.period / site.priority.half_life))
                 : 1),
      lead_(std::floor(site.priority.period.value() * site.phases.priorities)) {
  IdVector<AssociationId, double> shares_below(accounts_.size());
  for (const AssociationId id : accounts_.ids()) {
    const Association& own = site.associations[id];
    Account& account = accounts_[id];
    account.usage = own.usage;
    account.parent =
        site.associations[own.parent].shares ? own.parent : accounts_[own.parent].parent;
    users_ += own.is_user() ? 1U : 0U;
    if (id != kRoot && (own.shares || own.is_user())) {
      accounts_[account.parent].children.push_back(id);
      shares_below[account.parent] += own.shares.value_or(0);
    }
  }
  for (const AssociationId id : accounts_.ids()) {
    const double all = shares_below[accounts_[id].parent];
    accounts_[id].share = all > 0 ? site.associations[id].shares.value_or(0) / all : 0;
  }
}

void FairShare::advance(Seconds now) {
  const double passed = std::floor((now + lead_) / site_.priority.period) - periods_;
  if (passed <= 0) {
    return;
  }
  periods_ += passed;
  is_calculated_ = false;
  // Each period adds its use and then decays, which makes a geometric series.
  const double left = std::pow(decay_, passed);
  const double full_periods = decay_ == 1 ? passed : decay_ * (1 - left) / (1 - decay_);
  const double length = site_.priority.period.value() * full_periods;
  for (const AssociationId id :
       site_.priority.fair_share_weight > 0 ? accounts_.ids() : IdRange<AssociationId>()) {
    Account& account = accounts_[id];
    account.usage =
        std::max(0.0, ((account.usage + account.correction) * left) + (account.rate * length));
    account.correction = 0;
  }
}

void FairShare::change_rate(AssociationId user, double change, Seconds now) {
  Account& account = accounts_[user];
  account.correction -= change * (now - last_calculation()).value();
  account.rate += change;
  // Rounding must not leave an idle user with a trickle of usage.
  account.rate = account.rate < 1e-6 ? 0 : account.rate;
}

double FairShare::factor(AssociationId user) {
  if (!is_calculated_) {
    calculate();
  }
  return accounts_[user].factor;
}

void FairShare::calculate() {
  is_calculated_ = true;
  for (const AssociationId id : accounts_.ids()) {
    accounts_[id].total = accounts_[id].usage;
  }
  for (std::size_t place = accounts_.size(); place-- > 1;) {
    const Account& account = accounts_[to_id<AssociationId>(place)];
    accounts_[account.parent].total += account.total;
  }
  if (site_.priority.fair_share == PrioritySettings::FairShare::kClassic) {
    apply_classic_formula(kRoot, 1, 1);
    return;
  }
  constexpr double kHighest = std::numeric_limits<double>::infinity();
  for (const AssociationId id : accounts_.ids()) {
    Account& account = accounts_[id];
    if (account.share == 0) {
      account.level = site_.associations[id].shares ? 0 : kHighest;
    } else {
      account.level = account.total == 0
                          ? kHighest
                          : account.share * accounts_[account.parent].total / account.total;
    }
  }
  rank_ = unranked_ = users_;
  siblings_ = accounts_[kRoot].children;
  rank(0, false);
}

// Ranks the users at and below the siblings from `first` on. Users that tie share a rank, also with
// the best user of an account that they tie with. Accounts that tie pool their children.
void FairShare::rank(std::size_t first, bool is_tied) {
  const auto is_user = [&](AssociationId id) { return site_.associations[id].is_user(); };
  const std::size_t end = siblings_.size();
  std::sort(siblings_.begin() + static_cast<std::ptrdiff_t>(first), siblings_.end(),
            [&](AssociationId a, AssociationId b) {
              return accounts_[a].level != accounts_[b].level
                         ? accounts_[a].level > accounts_[b].level
                         : is_user(a) && !is_user(b);
            });
  for (std::size_t at = first; at < end;) {
    const AssociationId id = siblings_[at];
    const double level = accounts_[id].level;
    is_tied = at == first ? is_tied : accounts_[siblings_[at - 1]].level == level;
    if (is_user(id)) {
      rank_ = is_tied ? rank_ : unranked_;
      accounts_[id].factor = static_cast<double>(rank_) / static_cast<double>(users_);
      --unranked_;
      ++at;
      continue;
    }
    for (; at < end && accounts_[siblings_[at]].level == level; ++at) {
      const std::vector<AssociationId>& children = accounts_[siblings_[at]].children;
      siblings_.insert(siblings_.end(), children.begin(), children.end());
    }
    rank(end, is_tied);
    siblings_.resize(end);
  }
}

void FairShare::apply_classic_formula(AssociationId id, double share, double effective_usage) {
  accounts_[id].factor =
      share > 0 ? std::exp2(-effective_usage / share / site_.priority.dampening) : 0;
  const double all = accounts_[kRoot].total;
  for (const AssociationId child : accounts_[id].children) {
    const Account& own = accounts_[child];
    const double usage = all > 0 ? own.total / all : 0;
    if (!site_.associations[child].shares) {
      accounts_[child].factor = accounts_[id].factor;
    } else {
      apply_classic_formula(child, share * own.share,
                            id == kRoot ? usage : usage + ((effective_usage - usage) * own.share));
    }
  }
}

}  // namespace echelon::slurm
