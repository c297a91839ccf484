#include "control/transport/message_size.hpp"

namespace echelon {
namespace {

struct Count {
  std::size_t messages;
  std::size_t tasks;
};

template <class Kind, class... Kinds>
constexpr bool kIsAnyOf = (std::is_same_v<Kind, Kinds> || ...);

/// The rest are about one task.
template <class Kind>
Count count_of(const Kind& /*message*/) {
  return {1, kIsAnyOf<Kind, HostState, HostSpeed, JobNotice, SummaryChanged, Rebalance, Yield,
                      PolicyReport>
                 ? 0U
                 : 1U};
}

Count count_of(const Heartbeat& message) {
  return {message.hosts, message.running.size()};
}
Count count_of(const JobOver& /*message*/) {
  return {0, 0};
}
Count count_of(const Holdings& message) {
  return {message.hosts, message.tasks.size()};
}
Count count_of(const TasksLost& message) {
  return {1, message.losses.size() + message.reopened.size()};
}
Count count_of(const JobSubmitted& message) {
  return {1, message.job->graph.task_count()};
}
Count count_of(const Status& message) {
  return {1, message.kept.size()};
}
Count count_of(const Groups& message) {
  return {1, message.graph.size()};
}
Count count_of(const GroupsReturned& message) {
  return count_of(message.groups);
}
Count count_of(const ParentsDone& message) {
  return {1, message.tasks.size()};
}
Count count_of(const LoadReport& message) {
  std::size_t redone = 0;
  for (const LoadReport::Done& done : message.done) {
    redone += done.redone.size();
  }
  return {1, redone};
}
Count count_of(const CallForBids& message) {
  return {1, message.lots->size()};
}
Count count_of(const Bids& message) {
  return {1, message.on_lots.size()};
}
Count count_of(const Recall& order) {
  return {order.hosts, 0};
}
Count count_of(const Evict& order) {
  return {order.attempts.size(), order.attempts.size()};
}
Count count_of(const WriteOff& order) {
  return {order.hosts.size(), 0};
}
// Unless it takes places away, the last reservation says as much.
Count count_of(const PlanClosed& order) {
  return {order.unplaced.empty() ? 0U : 1U, order.unplaced.size()};
}

constexpr auto kSizeOf = []<class Kind>(const Kind& message) {
  const Count count = count_of(message);
  return MessageSize{Kind::kName, count.messages, count.tasks};
};

}  // namespace

MessageSize size_of(const Message& message) {
  return std::visit(kSizeOf, message);
}

MessageSize size_of(const Order& order) {
  return std::visit(kSizeOf, order);
}

std::optional<HostId> sole_receiver(const Order& order) {
  return std::visit(
      [](const auto& content) -> std::optional<HostId> {
        if constexpr (requires { content.slots; }) {
          const bool is_wide = content.slots.size() > 1 || content.slots.front().size() > 1;
          return is_wide ? std::nullopt : std::optional(content.host);
        } else if constexpr (requires { content.host; }) {
          return content.host;
        } else {
          return std::nullopt;
        }
      },
      order);
}

}  // namespace echelon
