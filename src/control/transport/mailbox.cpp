#include "control/transport/mailbox.hpp"

#include <utility>

#include "control/transport/transport.hpp"

namespace echelon {

Mailbox::Mailbox(Transport& transport, Beliefs beliefs, const SiteRoutes& routes,
                 DecisionSink* decisions)
    : transport_(transport),
      costs_(transport.rules_.control),
      is_instant_(transport.rules_.is_instant()),
      id_(beliefs.id),
      agent_(std::move(beliefs), transport.rules_, routes, *this, transport.observer_, decisions) {
  if (costs_) {
    inbox_ = std::make_unique<std::deque<Letter>>();
  }
  check_memory();
}

Seconds Mailbox::now() const {
  const Seconds now = transport_.events_.now();
  return costs_ ? std::max(now, transport_.clocks_.free_at(id_)) : now;
}

void Mailbox::pay_for_decision() {
  if (costs_) {
    last_paid_ =
        transport_.clocks_.occupy({id_, Activity::kDeciding, now(), now() + costs_->decide});
  }
}

Seconds Mailbox::send_file(Seconds duration) {
  const Seconds start = std::max(now(), transport_.clocks_.free_at(id_));
  sends_files_until_ =
      transport_.clocks_.occupy({id_, Activity::kSending, start, start + duration, 1, "files"});
  return start;
}

bool Mailbox::is_sending_files() const {
  return sends_files_until_ > transport_.events_.now();
}

void Mailbox::pay(Activity activity, const MessageSize& size) {
  if (size.messages + size.tasks > 0) {
    const Seconds price = costs_->message * static_cast<double>(size.messages) +
                          costs_->task * static_cast<double>(size.tasks);
    last_paid_ =
        transport_.clocks_.occupy({id_, activity, now(), now() + price, size.messages, size.name});
  }
}

Seconds Mailbox::publish(Happening what) {
  return transport_.information_->publish(id_, what, now());
}

Seconds Mailbox::dispatch() {
  return is_instant_ ? transport_.events_.now() : transport_.information_->dispatch(id_, now());
}

void Mailbox::set_timer(Seconds time, Step step) {
  transport_.events_.set_alarm(time, std::move(step));
}

void Mailbox::await_heartbeat() {
  transport_.awaiting_heartbeat_.insert(id_);
}

void Mailbox::hand_over(Happening what, Step&& learn, bool is_event) {
  if (!is_instant_) {
    if (const Seconds visible = publish(what); visible > now()) {
      show_at(visible, std::move(learn), is_event);
      return;
    }
  }
  show(std::move(learn), is_event);
}

void Mailbox::show_at(Seconds time, Step&& learn, bool is_event) {
  set_timer(time, [this, learn = std::move(learn), is_event]() mutable {
    show(std::move(learn), is_event);
  });
}

void Mailbox::show(Step&& learn, bool is_event) {
  shown_.push_back(std::move(learn));
  if (is_event) {
    has_event_ = true;
    wake();
  }
}

void Mailbox::put(NodeId sender, Message&& message, bool follows_in_batch) {
  MessageSize size = size_of(message);
  size.messages = follows_in_batch ? 0 : size.messages;
  inbox_->push_back({sender, size, std::move(message)});
  inbox_bytes_ += size.bytes();
  transport_.observer_.inbox_changed(id_, transport_.events_.now(),
                                     unread_messages_ += size.messages);
  check_memory();
  wake();
}

void Mailbox::wake() {
  if (!has_alarm_ && !std::exchange(is_awake_, true)) {
    transport_.awake_.emplace(transport_.clocks_.has_outages() ? Seconds() - last_paid_ : Seconds(),
                              id_);
  }
}

void Mailbox::wake_at(Seconds time) {
  has_alarm_ = true;
  set_timer(time, [this] {
    has_alarm_ = false;
    wake();
  });
}

bool Mailbox::wait_until_free() {
  const Seconds free = transport_.clocks_.free_at(id_);
  if (free > transport_.events_.now()) {
    wake_at(free);
  }
  return has_alarm_;
}

bool Mailbox::read_messages() {
  if (!letters_in_cycle_) {
    if (inbox_->empty()) {
      return true;
    }
    if (wait_until_free()) {
      return false;
    }
    letters_in_cycle_ = inbox_->size();
  }
  for (; *letters_in_cycle_ > 0; --*letters_in_cycle_) {
    if (wait_until_free()) {
      return false;
    }
    Letter letter = std::move(inbox_->front());
    inbox_->pop_front();
    inbox_bytes_ -= letter.size.bytes();
    transport_.observer_.inbox_changed(id_, now(), unread_messages_ -= letter.size.messages);
    pay(Activity::kReceiving, letter.size);
    if (const auto* request = std::get_if<PlacementRequest>(&letter.message);
        request != nullptr && transport_.rules_.reserves_cores()) {
      transport_.collect_once(id_, request->plan, now());
    }
    agent_.receive(letter.sender, std::move(letter.message));
    check_memory();
  }
  if (has_event_ && wait_until_free()) {
    return false;
  }
  letters_in_cycle_.reset();
  return true;
}

bool Mailbox::attend() {
  is_awake_ = false;
  if (has_alarm_) {
    return false;
  }
  if (!is_collecting_) {
    if (inbox_ && !read_messages()) {
      return false;
    }
    if (!has_event_) {
      send_batches();
      if (inbox_ && !inbox_->empty()) {
        wake();
      }
      return false;
    }
    if (wait_until_free()) {
      return false;
    }
    has_event_ = false;
    collected_.swap(shown_);
    if (const Seconds known = transport_.information_->collect(id_, now());
        known > transport_.events_.now()) {
      is_collecting_ = true;
      wake_at(known);
      return false;
    }
  }
  is_collecting_ = false;
  for (const Step& learn : collected_) {
    learn();
  }
  collected_.clear();
  return !std::exchange(is_to_decide_, true);
}

void Mailbox::decide() {
  is_to_decide_ = false;
  agent_.decide();
  send_batches();
  check_memory();
  if (has_event_ || (inbox_ && !inbox_->empty())) {
    wake();
  }
}

void Mailbox::check_memory() {
  if (const std::size_t bytes = costs_ ? agent_.bytes() + inbox_bytes_ : 0; bytes > peak_bytes_) {
    transport_.observer_.memory_peaked(id_, peak_bytes_ = bytes);
    if (Bytes(static_cast<double>(bytes)) > costs_->memory) {
      throw AgentMemoryError(id_, bytes, inbox_bytes_);
    }
  }
}

}  // namespace echelon
