#pragma once

#include <memory>
#include <unordered_map>

#include "formats/log/log_record.hpp"
#include "io/diagnostics.hpp"
#include "io/input_file.hpp"
#include "io/numbers.hpp"

namespace echelon {

/// A log's jobs in the order of the file. A format supplies the parsing; the rules on what is a job
/// (docs/logs.md) are here.
class LogReader : public RecordSource {
 public:
  /// A job as its record gives it. Negative means unknown.
  struct Entry {
    LogId id;
    double submit = -1;
    double wait = -1;
    double runtime = -1;
    double requested = -1;
    double cores = -1;
    std::shared_ptr<const JobRequest> request = {};
    bool was_preempted = false;
  };

  LogReader(std::string format, std::string path, Warnings& warnings);

  std::optional<LogRecord> next() final;

  /// Complete once next() has given nothing.
  const LogHeader& header() const { return header_; }

  // The rest is for the formats. Messages name the line of the record that is being read.

  LogHeader& own_header() { return header_; }
  const std::string& path() const { return path_; }
  virtual Line line() const = 0;

  std::nullopt_t skip(std::string_view reason) { return skip(reason, line()); }
  std::nullopt_t skip(std::string_view reason, Line where);
  void warn(std::string_view what) { warnings_.add(path_, line(), what); }
  /// For what holds of the whole file, where a count would say nothing.
  void warn_once(std::string_view what);
  /// Jobs ask for this, and no JobRequest can hold it. One warning lists all such things.
  void leave_out(std::string_view name);
  [[noreturn]] void reject(std::string_view cause) const { refuse(path_, line(), cause); }
  /// Throws InputError, which names `field`, unless `text` is a number.
  double number(std::string_view text, std::string_view field) const {
    const std::optional<double> whole = short_whole_number(text);
    return whole ? *whole : any_number(text, field);
  }

  /// Calls `read` only for a `text` that is new, which must hold all that `read` goes by.
  template <class Read>
  std::shared_ptr<const JobRequest> request_for(const std::string& text, const Read& read) {
    const auto known = requests_.find(text);
    return known != requests_.end() ? known->second : keep(text, read());
  }
  std::shared_ptr<const JobRequest> share(JobRequest request);
  /// The same, but equal requests become one.
  std::shared_ptr<const JobRequest> share_alike(JobRequest request);

 protected:
  /// Goes to the next record; false at the end of the file.
  virtual bool advance() = 0;
  /// Gives nothing for a record that is no job, and calls skip() if it stands for one all the same.
  virtual std::optional<Entry> read_entry() = 0;

 private:
  double any_number(std::string_view text, std::string_view field) const;
  std::shared_ptr<const JobRequest> keep(const std::string& text, JobRequest request);
  void warn_of_left_out();

  std::string path_;
  Warnings& warnings_;
  LogHeader header_;
  std::unordered_map<std::string, std::shared_ptr<const JobRequest>> requests_;
  std::set<std::string, std::less<>> told_;
  std::set<std::string, std::less<>> left_out_;
};

constexpr std::string_view kNoLog =
    "not a log in SWF, from Slurm's sacct, Grid Engine, PBS or LSF, or of Batsim (sacct's table "
    "needs "
    "its header line, unless it has XDMoD's columns)";

/// Whether the file starts like a log. It consumes nothing.
bool is_log(InputFile& file);

/// Tells the format by the content. Throws InputError.
std::unique_ptr<LogReader> open_log(InputFile file, Warnings& warnings);

}  // namespace echelon
