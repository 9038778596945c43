#pragma once

#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "server/queue/execution.h"
#include "server/queue/mailbox.h"

namespace vix {

// A worker while it is connected.
struct Attendee {
  v1::Worker worker;  // Its `reason` is empty exactly when it may be given work.
  std::string session;
  std::array<Execution*, kLaneCount> running = {};
  bool scans_only = false;
  bool leaving = false;
  std::chrono::steady_clock::time_point last_heard = std::chrono::steady_clock::now();
  Mailbox mailbox;

  bool Serves() const { return worker.reason().empty(); }
  bool HasLease() const { return running[kJobLane] != nullptr || running[kScanLane] != nullptr; }
};

// The workers, and which of them may be given what.
class Roster {
 public:
  // A host is set aside once it has failed this many jobs that another then finished. Ten that it finishes undo one.
  static constexpr int kBlameToSetAside = 3;
  static constexpr std::chrono::hours kSetAsideFor{1};

  std::shared_ptr<Attendee> Add(const v1::Worker& worker);
  void Remove(const Attendee& attendee);
  // Null once it has been removed.
  Attendee* Find(const std::string& session) const;
  // Those with the least memory first, so that small jobs leave the large workers free.
  const std::vector<std::shared_ptr<Attendee>>& attendees() const { return attendees_; }

  void MarkLeaving(Attendee& attendee);
  // By a worker's name or a host's. Undoing it clears a host's blame too.
  void SetDrained(const std::string& name, bool drained);
  bool Knows(const std::string& name) const;

  // Returns whether that set the host aside.
  bool Blame(const std::string& host);
  void Credit(const std::string& host);
  void PardonOldBlame(std::chrono::steady_clock::time_point now);

  // A demand is a guess, so the best that any worker offers meets it.
  bool Meets(const Attendee& attendee, const Demand& demand) const;
  // No job is accepted without a scan, so drained workers go on with those while there is no other.
  bool MayTake(const Attendee& attendee, Lane lane) const;
  bool HasServingHostBut(const std::string& host) const;
  int64_t largest_memory() const { return largest_memory_; }
  int serving() const { return serving_; }

 private:
  struct Record {
    int blame = 0;  // In tenths.
    bool set_aside = false;
    std::chrono::steady_clock::time_point last_blamed;
  };

  void Review();
  void Judge(Attendee& attendee) const;
  bool IsSetAside(const std::string& host) const;

  std::vector<std::shared_ptr<Attendee>> attendees_;
  std::map<std::string, Attendee*> of_session_;
  std::set<std::string> drained_;
  std::map<std::string, Record> record_of_host_;

  // Review derives these from the rest.
  std::set<std::string> serving_hosts_;
  int64_t largest_memory_ = 0;
  int serving_ = 0;
};

}  // namespace vix
