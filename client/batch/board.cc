#include "client/batch/board.h"

#include <charconv>

#include "absl/strings/str_cat.h"
#include "platform/pause.h"

namespace vix {
namespace {

// A slow disk holds the news back, so that it does not pile up in memory.
constexpr size_t kMostUntaken = 256;

}  // namespace

std::string BatchBoard::BeginSending(size_t index) {
  const std::lock_guard lock(mutex_);
  slots_[index] = {.phase = Phase::kSending, .sendings = slots_[index].sendings + 1};
  early_.erase(index);
  return IdOf(index);
}

int BatchBoard::SendingsOf(size_t index) const {
  const std::lock_guard lock(mutex_);
  return slots_[index].sendings;
}

void BatchBoard::Supersede(size_t index, const std::string& id) {
  const std::lock_guard lock(mutex_);
  if (slots_[index].sendings > 0) return;
  const size_t first = IdOf(index).size();
  slots_[index].sendings = 1;
  if (id.size() > first) std::from_chars(id.data() + first + 1, id.data() + id.size(), slots_[index].sendings);
}

bool BatchBoard::EndSending(size_t index, v1::Job& job) {
  const std::lock_guard lock(mutex_);
  if (auto early = early_.extract(index)) job = std::move(early.mapped());
  slots_[index].phase = job.has_outcome() ? Phase::kTaken : Phase::kAwaited;
  return job.has_outcome();
}

void BatchBoard::AwaitAll() {
  const std::lock_guard lock(mutex_);
  for (Slot& slot : slots_) slot.phase = Phase::kAwaited;
}

void BatchBoard::Hear(const v1::Job& job) {
  const std::optional<size_t> index = IndexOf(job.id());
  if (!index || !job.has_outcome()) return;
  std::unique_lock lock(mutex_);
  if (!has_room_.wait(lock, over(), [&] { return ended_.size() < kMostUntaken; })) return;
  Slot& slot = slots_[*index];
  if (slot.sendings > 0 && job.id() != IdOf(*index)) return;
  if (slot.phase == Phase::kSending) early_[*index] = job;
  if (slot.phase != Phase::kAwaited) return;
  slot.phase = Phase::kTaken;
  ended_.push_back({*index, job});
  has_ended_.notify_one();
}

std::optional<BatchBoard::Ended> BatchBoard::Take() {
  std::unique_lock lock(mutex_);
  if (!has_ended_.wait(lock, over(), [&] { return !ended_.empty(); }) || over_.stop_requested()) return std::nullopt;
  Ended next = std::move(ended_.front());
  ended_.pop_front();
  has_room_.notify_all();
  return next;
}

std::vector<std::string> BatchBoard::Awaited() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> ids;
  for (size_t index = 0; index < slots_.size() && ended_.empty(); ++index) {
    if (slots_[index].phase == Phase::kAwaited) ids.push_back(IdOf(index));
  }
  return ids;
}

void BatchBoard::Finish(size_t index) {
  std::unique_lock lock(mutex_);
  slots_[index].phase = Phase::kTaken;
  early_.erase(index);
  if (--unfinished_ > 0) return;
  lock.unlock();
  over_.request_stop();
}

void BatchBoard::Fail(const absl::Status& cause) {
  std::unique_lock lock(mutex_);
  if (unfinished_ > 0) failure_.Update(cause);
  lock.unlock();
  over_.request_stop();
}

bool BatchBoard::WaitUntilOver(std::chrono::milliseconds longest) const { return !Pause(longest, over()); }

absl::Status BatchBoard::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

// BATCH-7 for the seventh job, and BATCH-7-2 when it is sent a second time.
std::string BatchBoard::IdOf(size_t index) const {
  const int sendings = slots_[index].sendings;
  return absl::StrCat(batch_, "-", index + 1, sendings > 1 ? absl::StrCat("-", sendings) : "");
}

std::optional<size_t> BatchBoard::IndexOf(const std::string& id) const {
  if (!id.starts_with(batch_ + "-")) return std::nullopt;
  size_t number = 0;
  std::from_chars(id.data() + batch_.size() + 1, id.data() + id.size(), number);
  return number >= 1 && number <= slots_.size() ? std::optional(number - 1) : std::nullopt;
}

}  // namespace vix
