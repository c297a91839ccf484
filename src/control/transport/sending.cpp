// How a Mailbox sends its agent's messages and orders, one by one or in batches.

#include "control/transport/transport.hpp"

namespace echelon {

void Mailbox::send(NodeId agent, Message&& message) {
  if (!costs_ || agent == id_) {
    transport_.mailboxes_[agent]->agent_.receive(id_, std::move(message));
    return;
  }
  if (std::holds_alternative<PlacementRequest>(message) && transport_.rules_.reserves_cores()) {
    dispatch();
  }
  if (costs_->batch == 1) {
    pay(Activity::kSending, size_of(message));
    transport_.carry(id_, agent, now(), std::move(message));
  } else if (messages_.add(agent, std::move(message)) == costs_->batch) {
    send_batch(agent);
  } else {
    wake();
  }
}

// An order that concerns several hosts must not overtake any other, nor be overtaken. An agent
// that sends the files itself must know at once whether it is busy.
void Mailbox::order(Order&& order) {
  if (!costs_) {
    transport_.carry(id_, std::move(order));
    return;
  }
  if (std::holds_alternative<Reserve>(order)) {
    dispatch();
  }
  const std::optional<HostId> host = costs_->batch == 1 || transport_.rules_.storage.is_blocking
                                         ? std::nullopt
                                         : sole_receiver(order);
  if (!host) {
    for (const HostId waiting : orders_.take_receivers()) {
      send_batch(waiting);
    }
    pay(Activity::kSending, size_of(order));
    transport_.carry(id_, std::move(order));
  } else if (orders_.add(*host, std::move(order)) == costs_->batch) {
    send_batch(*host);
  } else {
    wake();
  }
}

template <class Content>
void Mailbox::pay_for_batch(const std::vector<Content>& batch) {
  if (!batch.empty()) {
    MessageSize size{size_of(batch.front()).name};
    for (const Content& content : batch) {
      size.tasks += size_of(content).tasks;
    }
    pay(Activity::kSending, size);
  }
}

void Mailbox::send_batch(NodeId agent) {
  std::vector<Message> batch = messages_.take(agent);
  pay_for_batch(batch);
  for (Message& message : batch) {
    transport_.carry(id_, agent, now(), std::move(message), &message != batch.data());
  }
}

void Mailbox::send_batch(HostId host) {
  std::vector<Order> batch = orders_.take(host);
  pay_for_batch(batch);
  for (Order& order : batch) {
    transport_.carry(id_, std::move(order));
  }
}

void Mailbox::send_batches() {
  if (!costs_) {
    return;
  }
  for (const HostId host : orders_.take_receivers()) {
    send_batch(host);
  }
  for (const NodeId agent : messages_.take_receivers()) {
    send_batch(agent);
  }
}

}  // namespace echelon
