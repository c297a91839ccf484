#pragma once

#include "cluster/active_job.hpp"
#include "cluster/file_fetcher.hpp"

namespace echelon {

/// Moves tasks' inputs to their hosts, and does their reading and writing. What does not end at a
/// time that is known at its start ends in an event of the kind kInputArrived.
class Stager {
 public:
  struct Ports {
    std::function<void()> announced;  ///< The end of a flow has become known.
    decltype(Mover::Ports::occupy) occupy;
  };

  /// The references must outlive it.
  Stager(const StorageLayout& layout, bool has_submasters, EventQueue& events, Ports ports);

  void admit(ActiveJob& job);
  void retire(const ActiveJob& job);

  /// Never zero, which is the ticket of a task's first place in a plan.
  std::uint32_t new_ticket() { return last_ticket_ = std::max(1U, last_ticket_ + 1); }

  /// Sends what the edge from `parent`, which is done, carries. Returns the time of arrival if that
  /// is certain.
  std::optional<Seconds> send(const ActiveJob& job, const Neighbour& parent, HostId to,
                              Delivery delivery) {
    return job.follows_files ? send_files(job, parent, to, delivery)
                             : carry(host_of(job, parent.task), to, parent.bytes, delivery);
  }

  /// Starts to load what a transfer to or from the host reads.
  void prefetch(HostId host) const { layout_.testbed().network().site_of(host); }

  /// Sends each input that exists by now and that the task needs on `host`, and gives `sent` what
  /// send() returns. Where the run follows files, that is only a head start for gather().
  template <class Sent>
  void fetch(const ActiveJob& job, HostId host, Delivery delivery, const Sent& sent) {
    const TaskId task = delivery.receiver.task;
    if (job.is_before_barrier(task)) {
      sent(
          carry(nearest_holder(job, task, host), host, job.workflow().map_reduce->block, delivery));
    }
    if (job.tasks_done == 0) {
      return;
    }
    for (const Neighbour& parent : job.workflow().graph.parents(task)) {
      if (job.tasks[parent.task].stage == Stage::kDone) {
        sent(send(job, parent, host, delivery));
      }
    }
  }

  // These are for jobs whose files the run follows.

  /// For an attempt that has its cores: gets all its input files, and keeps them until release().
  /// Without `was_fetched`, word of the parents that it has no files from travels too.
  void gather(const ActiveJob& job, HostId host, Delivery delivery, bool was_fetched,
              const std::function<void(std::optional<Seconds>)>& sent);
  void release(TaskRef task, HostId host) { copies_.set_in_use(task, host, false); }
  /// Starts the task's inputs from the master on their way, ahead of the order to run it.
  void send_ahead(const ActiveJob& job, TaskId task, HostId host);
  /// Reads the task's inputs or writes its outputs. Returns whether that takes time.
  bool access(const ActiveJob& job, HostId host, Access access, Delivery delivery);

  /// Where hosts lose files. Returns those that the host had.
  std::vector<FileRef> host_failed(HostId host);
  FileCopies& copies() { return copies_; }
  FileFetcher& fetcher() { return fetcher_; }
  /// At which a host gets a file that it lacks, as schedulers are told.
  Bandwidth fetch_rate();

  void announce(Seconds time, Delivery delivery);
  static Delivery delivery_of(const EventSubject& subject) {
    return {{JobId{subject[0]}, TaskId{subject[1]}}, subject[2]};
  }
  /// Returns whether the event was for itself.
  bool takes(Delivery delivery) {
    if (Mover::is_own(delivery)) {
      mover_.arrived(delivery);
    }
    return Mover::is_own(delivery);
  }

  /// Ends the transfers for a place that a task has lost, or for all of a job, so that they hold up
  /// no others. One that is just arriving may still do so.
  void call_off(Delivery delivery);
  void call_off(JobId job);

  Mover::Totals moved() const;
  const FileCopies::Totals& stored() const { return copies_.totals(); }

 private:
  HostId host_of(const ActiveJob& job, TaskId done) const {
    return platform_.host_of_slot[job.tasks[done].slot];
  }
  std::optional<Seconds> carry(HostId from, HostId to, Bytes size, Delivery delivery) {
    edge_bytes_ += from == to ? Bytes() : size;
    return courier_.send(from, to, size, events_.now(), delivery);
  }
  std::optional<Seconds> send_files(const ActiveJob& job, const Neighbour& parent, HostId to,
                                    Delivery delivery);
  std::optional<Seconds> stage(std::span<const FileId> files, HostId host, FileFetcher::Urge urge,
                               Delivery delivery);
  /// From where a task on `host` reads its block: the host itself, or else its cluster, if it can.
  HostId nearest_holder(const ActiveJob& job, TaskId task, HostId host) const;

  const StorageLayout& layout_;
  const Platform& platform_;
  EventQueue& events_;
  Courier courier_;
  Mover mover_;
  FileCopies copies_;
  FileFetcher fetcher_;
  std::unordered_map<std::uint32_t, MoveId> accesses_;  ///< By ticket.
  Bytes edge_bytes_;
  std::uint32_t last_ticket_ = 0;
};

}  // namespace echelon
