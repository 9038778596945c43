#include "server/queue/roster.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "platform/digest.h"
#include "proto/build_id.h"

namespace vix {
namespace {

constexpr int kTenths = 10;

void Bar(v1::Worker& worker, v1::WorkerState state, const std::string& reason) {
  worker.set_state(state);
  worker.set_reason(reason);
}

}  // namespace

std::shared_ptr<Attendee> Roster::Add(const v1::Worker& worker) {
  auto attendee = std::make_shared<Attendee>();
  attendee->worker = worker;
  attendee->worker.clear_job_ids();
  attendee->worker.clear_jobs_done();
  if (worker.name().empty()) attendee->worker.set_name(absl::StrCat(worker.host(), ":", worker.pid()));
  attendee->scans_only = worker.state() == v1::WORKER_STATE_SCANS_ONLY;
  attendee->session = RandomId();
  const auto memory = [](const std::shared_ptr<Attendee>& each) { return each->worker.memory_bytes(); };
  attendees_.insert(std::ranges::upper_bound(attendees_, worker.memory_bytes(), {}, memory), attendee);
  of_session_[attendee->session] = attendee.get();
  Review();
  return attendee;
}

void Roster::Remove(const Attendee& attendee) {
  of_session_.erase(attendee.session);
  std::erase_if(attendees_, [&](const std::shared_ptr<Attendee>& each) { return each.get() == &attendee; });
  Review();
}

Attendee* Roster::Find(const std::string& session) const {
  const auto found = of_session_.find(session);
  return found == of_session_.end() ? nullptr : found->second;
}

void Roster::MarkLeaving(Attendee& attendee) {
  if (!std::exchange(attendee.leaving, true)) Review();
}

void Roster::SetDrained(const std::string& name, bool drained) {
  if (drained) {
    drained_.insert(name);
  } else {
    drained_.erase(name);
    record_of_host_.erase(name);
    for (const std::shared_ptr<Attendee>& attendee : attendees_) {
      if (attendee->worker.name() == name) record_of_host_.erase(attendee->worker.host());
    }
  }
  Review();
}

bool Roster::Knows(const std::string& name) const {
  const auto is_named = [&](const auto& each) { return each->worker.name() == name || each->worker.host() == name; };
  return drained_.contains(name) || record_of_host_.contains(name) || std::ranges::any_of(attendees_, is_named);
}

bool Roster::Blame(const std::string& host) {
  Record& record = record_of_host_[host];
  record.blame += kTenths;
  record.last_blamed = std::chrono::steady_clock::now();
  if (record.blame < kBlameToSetAside * kTenths || std::exchange(record.set_aside, true)) return false;
  Review();
  return true;
}

void Roster::Credit(const std::string& host) {
  const auto record = record_of_host_.find(host);
  if (record != record_of_host_.end() && !record->second.set_aside && --record->second.blame == 0) {
    record_of_host_.erase(record);
  }
}

void Roster::PardonOldBlame(std::chrono::steady_clock::time_point now) {
  const auto is_old = [&](const auto& entry) { return now - entry.second.last_blamed > kSetAsideFor; };
  if (std::erase_if(record_of_host_, is_old) > 0) Review();
}

bool Roster::Meets(const Attendee& attendee, const Demand& demand) const {
  const v1::Worker& worker = attendee.worker;
  const bool avoided = !demand.avoided_host.empty() && worker.host() == demand.avoided_host;
  return worker.memory_bytes() >= std::min(demand.memory_bytes, largest_memory_) &&
         !(avoided && HasServingHostBut(worker.host()));
}

bool Roster::MayTake(const Attendee& attendee, Lane lane) const {
  const v1::WorkerState state = attendee.worker.state();
  const bool stands_by =
      state == v1::WORKER_STATE_SCANS_ONLY || (state == v1::WORKER_STATE_DRAINING && !attendee.leaving);
  return attendee.Serves() || (lane == kScanLane && stands_by && serving_ == 0);
}

bool Roster::HasServingHostBut(const std::string& host) const {
  return serving_hosts_.size() > serving_hosts_.count(host);
}

void Roster::Review() {
  for (const std::shared_ptr<Attendee>& attendee : attendees_) Judge(*attendee);
  // A doubtful host is better than none.
  const bool has_sound_host = std::ranges::any_of(
      attendees_, [&](const auto& each) { return each->Serves() && !IsSetAside(each->worker.host()); });

  serving_hosts_.clear();
  largest_memory_ = 0;
  serving_ = 0;
  for (const std::shared_ptr<Attendee>& attendee : attendees_) {
    v1::Worker& worker = attendee->worker;
    if (attendee->Serves() && has_sound_host && IsSetAside(worker.host())) {
      Bar(worker, v1::WORKER_STATE_SET_ASIDE,
          absl::StrCat("Its host failed ", kBlameToSetAside,
                       " jobs that other hosts finished. It is tried again in an hour, or when it is resumed."));
    }
    if (!attendee->Serves()) continue;
    serving_hosts_.insert(worker.host());
    largest_memory_ = std::max(largest_memory_, worker.memory_bytes());
    ++serving_;
  }
}

void Roster::Judge(Attendee& attendee) const {
  v1::Worker& worker = attendee.worker;
  if (worker.build_id() != BuildId()) {
    Bar(worker, v1::WORKER_STATE_OTHER_BUILD,
        absl::StrCat("It is of build ", worker.build_id(), ", and the server is of build ", BuildId(), "."));
  } else if (attendee.leaving) {
    Bar(worker, v1::WORKER_STATE_DRAINING, "It is leaving.");
  } else if (attendee.scans_only) {
    Bar(worker, v1::WORKER_STATE_SCANS_ONLY, "It only scans.");
  } else if (drained_.contains(worker.name())) {
    Bar(worker, v1::WORKER_STATE_DRAINING, "An administrator drained it.");
  } else if (drained_.contains(worker.host())) {
    Bar(worker, v1::WORKER_STATE_DRAINING, "An administrator drained its host.");
  } else {
    worker.set_state(v1::WORKER_STATE_IDLE);
    worker.clear_reason();
  }
}

bool Roster::IsSetAside(const std::string& host) const {
  const auto record = record_of_host_.find(host);
  return record != record_of_host_.end() && record->second.set_aside;
}

}  // namespace vix
