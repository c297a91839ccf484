#include "control/agent/planner.hpp"

#include <utility>

namespace echelon {
namespace {

// The most submasters that one agent asks for a quote on one task. With bids there is no
// limit: few can beat the first, and those that seem to are worth asking.
constexpr std::size_t kMostQuotes = 8;

}  // namespace

Planner::Planner(const AgentContext& context)
    : context_(context),
      view_(context),
      // With windows, and on cores, a request tells all that a built-in scheduler needs.
      keeps_ledger_(context.beliefs.is_master() || context.rules.scheduler.is_plugged_in ||
                    !(context.beliefs.manages_slaves() || context.rules.mode.has_windows())),
      always_wants_reply_(context.rules.mode.plans_times()),
      keeps_choices_(!context.rules.reserves_cores()) {
  for (const Submaster& submaster : context.beliefs.submasters) {
    // There a reply only sharpens the address of the outputs, which is worth no price.
    always_wants_reply_ =
        always_wants_reply_ || (!submaster.manages_slaves && !context.rules.control);
    below_.push_back({submaster.summary, submaster.first_windows});
  }
  const Rules& rules = context.rules;
  if (rules.is_instant() && rules.reserves_cores() && !always_wants_reply_ &&
      !rules.scheduler.is_plugged_in && context.decisions == nullptr) {
    unsent_.resize(context.beliefs.submasters.size());
  }
  rebuild();
}

void Planner::open(std::shared_ptr<const JobEstimate> job, PlanId plan) {
  view_.open(job);
  in_hand_.job = std::move(job);
  in_hand_.plan = plan;
}

void Planner::close() {
  for (const std::size_t position : with_unsent_) {
    send_unsent(position);
  }
  with_unsent_.clear();
  view_.close();
}

void Planner::send_unsent(std::size_t position) {
  constexpr std::size_t kPrefetchedAhead = 8;
  const std::vector<TaskId> tasks = std::exchange(unsent_[position], {});
  for (std::size_t next = 0; next < tasks.size(); ++next) {
    in_hand_.job->work.prefetch(tasks[std::min(next + kPrefetchedAhead, tasks.size() - 1)]);
    context_.out.send(context_.beliefs.submasters[position].id, request_for(tasks[next]));
  }
}

Message Planner::request_for(TaskId task) const {
  Message message(std::in_place_type<PlacementRequest>);
  auto& request = std::get<PlacementRequest>(message);
  request.job = in_hand_.job;
  request.plan = in_hand_.plan;
  request.task = task;
  request.time = in_hand_.time;
  return message;
}

void Planner::place(TaskId task, std::span<const TaskId> later) {
  context_.out.pay_for_decision();
  in_hand_.task = task;
  in_hand_.time = context_.out.now();
  if (lacks_bids()) {
    call_for_bids(later);
  } else {
    begin();
  }
}

void Planner::consider(PlacementRequest&& request) {
  if (!targets_->can_hold(request.job->needs(request.task), request.job->width(request.task))) {
    context_.out.send(context_.beliefs.parent, Quote{kNever, true});
    return;
  }
  if (request.plan != in_hand_.plan) {
    open(std::move(request.job), request.plan);
  }
  static_cast<PlacementTerms&>(in_hand_) = request;
  const std::span inputs(request.inputs.data(), request.inputs.size());
  for (Dependency& input : inputs.first(keeps_ledger_ ? inputs.size() : 0)) {
    if (const PlacedTask* own = view_.ledger().find(input.parent)) {
      input.placed = *own;
    } else if (context_.rules.scheduler.is_plugged_in) {
      view_.ledger().record(input.parent, input.placed);
    }
  }
  // Only an agent that asks others needs the inputs after this call.
  if (!context_.beliefs.manages_slaves()) {
    in_hand_.inputs = request.inputs;
  }
  view_.hand(in_hand_.task, inputs);
  context_.out.pay_for_decision();
  begin();
}

void Planner::begin() {
  view_.set_time(in_hand_.time);
  Scheduler& scheduler = view_.scheduler();
  inquiry_.choice =
      in_hand_.job->width(in_hand_.task) == 1 ? scheduler.choose(in_hand_.task) : std::nullopt;
  inquiry_.request = view_.request(in_hand_.task);
  inquiry_.request.to_beat = in_hand_.to_beat;
  inquiry_.finish = kNever;
  inquiry_.asked.clear();
  make_choice();
  if (context_.beliefs.manages_slaves()) {
    inquiry_.best = select();
    inquiry_.finish = inquiry_.best.finish < in_hand_.to_beat ? inquiry_.best.finish : kNever;
    conclude();
    return;
  }
  inquiry_.answers = 0;
  inquiry_.is_satisfied = false;
  choose();
}

// A scheduler's own choice holds unless the task does not fit there.
void Planner::make_choice() {
  Request& request = inquiry_.request;
  std::optional<TargetId>& choice = inquiry_.choice;
  if (request.needs != nullptr) {
    targets_->add_unfit(*request.needs, request.width, inquiry_.asked);
    request.asked = inquiry_.asked;
    if (choice && targets_->targets().offer_on(*choice, request).finish == kNever) {
      choice.reset();
    }
  }
  if (!choice && context_.beliefs.manages_slaves()) {
    choice = targets_->rule_choice(request);
  }
  if (!choice && in_hand_.job->width(in_hand_.task) == 1) {
    choice = view_.choice_by_files(in_hand_.task, request);
  }
}

Offer Planner::select() {
  Targets& targets = targets_->targets();
  return inquiry_.choice ? targets.offer_on(*inquiry_.choice, inquiry_.request)
                         : targets.earliest_finish(inquiry_.request);
}

// With windows, an offer is only a bound. The agent asks its submasters in the order of their
// bounds, until no other could beat the best answer. Without windows, and after a scheduler's own
// choice, it asks again only after a refusal.
void Planner::choose() {
  state_ = State::kChoosing;
  if (std::exchange(is_choosing_, true)) {
    return;
  }
  while (state_ == State::kChoosing) {
    const bool is_over =
        inquiry_.is_satisfied || (inquiry_.answers == kMostQuotes && inquiry_.request.bids.empty());
    if (const Offer offer = is_over ? Offer() : select(); offer.finish < inquiry_.request.to_beat) {
      ask(offer);
    } else {
      conclude();
    }
  }
  is_choosing_ = false;
}

void Planner::ask(const Offer& offer) {
  const Submaster& asked = submaster(offer);
  view_.tell(in_hand_.task, inquiry_.request, offer, !inquiry_.choice);
  ++context_.figures.messages_out;
  inquiry_.asking = offer;
  state_ = State::kAsking;

  const bool wants_reply = in_hand_.wants_reply || always_wants_reply_ ||
                           in_hand_.job->width(in_hand_.task) > 1 ||
                           inquiry_.request.needs != nullptr;
  const std::size_t position = targets_->position(offer.target);
  if (unsent_.empty()) {
    send_request(asked, offer, wants_reply);
  } else if (wants_reply) {
    send_unsent(position);
    send_request(asked, offer, wants_reply);
  } else {
    if (unsent_[position].empty()) {
      with_unsent_.push_back(position);
    }
    unsent_[position].push_back(in_hand_.task);
  }
  if (!wants_reply) {
    inquiry_.best = offer;
    finish({offer.finish, offer.finish, {asked.slots.front(), asked.site}});
  }
}

void Planner::send_request(const Submaster& asked, const Offer& offer, bool wants_reply) {
  const Rules& rules = context_.rules;
  const bool is_bound = rules.mode.has_windows() && !inquiry_.choice;
  Message message = request_for(in_hand_.task);
  auto& request = std::get<PlacementRequest>(message);
  request.to_beat = inquiry_.request.to_beat;
  request.commit_by = std::min(in_hand_.commit_by, is_bound ? finish_to_meet(offer) : kNever);
  request.wants_reply = wants_reply;
  const bool needs_inputs =
      rules.mode.plans_times() || !asked.manages_slaves || rules.scheduler.is_plugged_in;
  if (needs_inputs && context_.beliefs.is_master()) {
    view_.ledger().for_each_input(
        in_hand_.task, [&](const Dependency& input) { request.inputs.push_back(input); });
  } else if (needs_inputs) {
    request.inputs = in_hand_.inputs;
  }
  context_.out.send(asked.id, std::move(message));
}

void Planner::hear(const Quote& quote) {
  const bool has_windows = context_.rules.mode.has_windows();
  context_.figures.messages_in += has_windows || quote.is_refusal ? 1U : 0U;
  context_.figures.refusals += quote.is_refusal ? 1U : 0U;
  inquiry_.answers += quote.is_refusal ? 0U : 1U;
  if (quote.finish != kNever) {
    inquiry_.best = inquiry_.asking;
    inquiry_.finish = inquiry_.request.to_beat = quote.finish;
  }
  inquiry_.is_satisfied =
      quote.finish <= inquiry_.asking.finish || (inquiry_.choice && !quote.is_refusal);
  inquiry_.choice.reset();
  inquiry_.asked.push_back(inquiry_.asking.target);
  inquiry_.request.asked = inquiry_.asked;
  choose();
}

void Planner::conclude() {
  state_ = State::kIdle;
  if (inquiry_.finish != kNever && inquiry_.finish <= in_hand_.commit_by) {
    award();
  } else if (!context_.beliefs.is_master()) {
    context_.out.send(context_.beliefs.parent, Quote{inquiry_.finish});
  }
}

void Planner::award() {
  if (context_.beliefs.manages_slaves()) {
    reserve();
  } else {
    state_ = State::kAwarding;
    context_.out.send(submaster(inquiry_.best).id, Award());
  }
}

void Planner::hear(const Placed& placed) {
  const bool has_windows = context_.rules.mode.has_windows();
  if (state_ == State::kAsking) {
    context_.figures.messages_in += has_windows ? 1U : 0U;
    inquiry_.best = inquiry_.asking;
  }
  if (placed.windows) {
    targets_->receive(inquiry_.best.target, *placed.windows);
  }
  finish({has_windows ? placed.finish : inquiry_.best.finish, placed.finish, placed.address});
}

void Planner::reserve() {
  const Request& request = inquiry_.request;
  const Offer& best = inquiry_.best;
  const Roster& roster = context_.beliefs.slaves;
  view_.tell(in_hand_.task, request, best, !inquiry_.choice);
  ++context_.figures.messages_out;

  const bool is_timed = context_.rules.mode.plans_times();
  const SlotId first = targets_->slot(best.target);
  Reserve order{{in_hand_.job->id, in_hand_.task},
                roster.host_of(first),
                {},
                is_timed ? best.start : Seconds(),
                is_timed ? best.finish : Seconds(),
                in_hand_.plan};
  for (const Offer& offer :
       request.width > 1 ? targets_->targets().wide_offers() : std::span(&best, 1)) {
    targets_->commit(request, offer);
    append(order.slots, targets_->slot(offer.target));
  }
  const Address address{first, roster[order.host].site};
  if (context_.rules.reserves_cores()) {
    context_.out.order(std::move(order));
  } else if (keeps_choices_) {
    const JobEstimate& job = *in_hand_.job;
    choices_[order.task] = {
        0, order.slots,
        job.work_on_host ? job.work_on_host(in_hand_.task, order.host) : request.work};
  }
  finish({best.finish, best.finish, address});
}

void Planner::finish(const PlacedTask& placed) {
  state_ = State::kIdle;
  if (!context_.beliefs.manages_slaves()) {
    targets_->commit(inquiry_.request, inquiry_.best);
    if (keeps_choices_) {
      choices_[{in_hand_.job->id, in_hand_.task}] = {targets_->position(inquiry_.best.target)};
    }
  }
  view_.count_task(in_hand_.task, inquiry_.best.target);
  if (keeps_ledger_) {
    view_.ledger().record(in_hand_.task, placed);
  }
  if (in_hand_.wants_reply) {
    context_.out.send(context_.beliefs.parent,
                      Placed{placed.planned, placed.address, targets_->windows()});
  }
}

std::optional<std::size_t> Planner::take_choice(TaskRef task) {
  const auto choice = choices_.find(task);
  if (choice == choices_.end()) {
    return std::nullopt;
  }
  const std::size_t position = choice->second.position;
  choices_.erase(task);
  return position;
}

std::optional<SlotId> Planner::planned_slot(TaskRef task) const {
  const auto choice = choices_.find(task);
  return choice != choices_.end() ? std::optional(first_of(choice->second.slots)) : std::nullopt;
}

}  // namespace echelon
