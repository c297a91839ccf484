#pragma once

#include <deque>

#include "control/agent/agent.hpp"
#include "control/transport/batches.hpp"
#include "control/transport/message_size.hpp"

namespace echelon {

class Transport;

/// An agent needs more memory than `--control costs:memory=` allows.
class AgentMemoryError : public std::runtime_error {
 public:
  AgentMemoryError(NodeId agent, std::size_t bytes, std::size_t inbox_bytes)
      : std::runtime_error("an agent is out of memory"),
        agent(agent),
        bytes(bytes),
        inbox_bytes(inbox_bytes) {}

  NodeId agent;
  std::size_t bytes;
  std::size_t inbox_bytes;  ///< Among them.
};

/// Runs one agent. It holds the messages and the news that wait for the agent, charges it for its
/// work, and passes its actions to the transport. A busy agent works in cycles: it takes the
/// messages that are there, its scheduler collects all news since its last look, and it decides.
class Mailbox final : public Outbox {
 public:
  /// Throws AgentMemoryError, and so may all that lets the agent work.
  Mailbox(Transport& transport, Beliefs beliefs, const SiteRoutes& routes, DecisionSink* decisions);

  Agent& agent() { return agent_; }
  const Agent& agent() const { return agent_; }
  std::size_t unread() const { return unread_messages_; }

  /// Where control has costs, a message waits here for its turn.
  void put(NodeId sender, Message&& message, bool follows_in_batch = false);
  /// Lets the agent take what it can at present. Returns whether it is to decide.
  bool attend();
  void decide();
  /// Keeps the agent busy with a file for so long, once it is free. Returns when that begins.
  Seconds send_file(Seconds duration);

  Seconds now() const override;
  void pay_for_decision() override;
  bool is_sending_files() const override;
  void send(NodeId agent, Message&& message) override;
  void order(Order&& order) override;
  void post(Happening what, Step&& learn) override { hand_over(what, std::move(learn), true); }
  void note(Happening what, Step&& learn) override { hand_over(what, std::move(learn), false); }
  Seconds publish(Happening what) override;
  Seconds dispatch() override;
  void set_timer(Seconds time, Step step) override;
  void await_heartbeat() override;

 private:
  struct Letter {
    NodeId sender;
    MessageSize size;
    Message message;
  };

  void hand_over(Happening what, Step&& learn, bool is_event);
  void show_at(Seconds time, Step&& learn, bool is_event);
  void show(Step&& learn, bool is_event);
  void pay(Activity activity, const MessageSize& size);
  /// Returns false if the agent is busy before it has taken this cycle's messages.
  bool read_messages();
  bool wait_until_free();
  void check_memory();
  void wake();
  void wake_at(Seconds time);

  // In sending.cpp.
  template <class Content>
  void pay_for_batch(const std::vector<Content>& batch);
  void send_batch(NodeId agent);
  void send_batch(HostId host);
  /// Ends a cycle.
  void send_batches();

  Transport& transport_;
  const std::optional<ControlCosts>& costs_;
  bool is_instant_;  ///< Control is free, and news shows at once.
  NodeId id_;
  Agent agent_;

  std::unique_ptr<std::deque<Letter>> inbox_;  ///< Null where control is free.
  std::optional<std::size_t> letters_in_cycle_;
  std::size_t unread_messages_ = 0;
  std::size_t inbox_bytes_ = 0;
  std::size_t peak_bytes_ = 0;
  Batches<NodeId, Message> messages_;
  Batches<HostId, Order> orders_;

  std::vector<Step> shown_;
  std::vector<Step> collected_;  ///< By a collection that has not ended yet.
  Seconds sends_files_until_;
  Seconds last_paid_;
  bool has_event_ = false;
  bool is_awake_ = false;
  bool is_collecting_ = false;
  bool has_alarm_ = false;
  bool is_to_decide_ = false;
};

}  // namespace echelon
