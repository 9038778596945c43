#include "tests/chaos/farm.h"

#include <csignal>

#include "absl/strings/str_cat.h"
#include "tests/chaos/disk.h"

namespace vix::chaos {
namespace {

namespace fs = std::filesystem;
using std::chrono::milliseconds;

constexpr int kHosts = 4;
constexpr int kWorkerTimeoutMs = 1000;
constexpr size_t kBlobsAtOnce = 3;

std::string Sha256Of(const fs::path& blob) { return blob.filename().native().substr(0, 64); }

}  // namespace

Farm::Farm(const fs::path& programs, const fs::path& folder, const fs::path& disk, Dice& dice)
    : dice_(dice),
      data_(disk / "data"),
      ballast_(disk / "ballast"),
      relay_(direct_address().socket()),
      server_({programs / "vixserver", "--data", data_, "--workers", "0", "--log-format", "json", "--worker-timeout",
               absl::StrCat(kWorkerTimeoutMs / 1000.0)},
              folder / "server.log") {
  StartServer();
  for (int i = 0; i < kHosts; ++i) {
    const std::string name = absl::StrCat("host-", i);
    const harness::Words command = {
        programs / "vixworker", "--server", relay_.address().ToString(), "--host", name, "--cache", folder / name};
    hosts_.push_back({harness::Daemon(command, folder / (name + ".log")), folder / name});
    hosts_.back().worker.Start();
  }
}

bool Farm::Strike(Fault fault, const std::set<std::string>& in_use) {
  Host& host = hosts_[dice_.Below(kHosts)];
  switch (fault) {
    case Fault::kKillWorker:
      host.worker.Start();
      host.resume.reset();
      ++record_.counts["Workers killed"];
      return true;
    case Fault::kKillServer:
      return KillServer();
    case Fault::kStopWorker:
      return StopWorker(host);
    case Fault::kCutConnections:
      relay_.CutSome(dice_);
      return true;
    case Fault::kDamageBlobs:
    case Fault::kDeleteBlobs:
      return HarmStore(in_use, fault == Fault::kDeleteBlobs);
    case Fault::kHarmWorkerCache:
      return HarmCache(host, in_use);
    case Fault::kFillDisk:
      return Fill();
  }
  return false;
}

void Farm::Tend() {
  if (free_disk_ && Clock::now() > *free_disk_) Free();
  if (free_disk_) FillDisk(ballast_, spare_bytes_);  // Takes whatever the server has freed.
  TendServer();
  for (Host& host : hosts_) {
    if (host.resume && Clock::now() > *host.resume) {
      host.worker.Signal(SIGCONT);
      host.resume.reset();
    }
    if (const std::optional<Ending> ending = host.worker.Poll()) {
      record_.deaths.push_back(absl::StrCat("A worker ended with ", ending->Describe(), "."));
      host.worker.Start();
    }
  }
}

void Farm::Quiesce() {
  if (free_disk_) Free();
  TendServer();
  hosts_.clear();
  StartServer();
}

void Farm::Close() {
  const Ending ending = server_.Terminate();
  if (ending.signal != 0 || ending.exit_code != 0) {
    record_.deaths.push_back(absl::StrCat("The server stopped with ", ending.Describe(), "."));
  }
}

FaultRecord Farm::record() const {
  FaultRecord record = record_;
  record.counts["Connections cut"] = relay_.cuts();
  return record;
}

// Most stops outlast the server's patience, so that the worker wakes with an answer to a lease that has ended.
bool Farm::StopWorker(Host& host) {
  if (host.resume) return false;
  host.worker.Signal(SIGSTOP);
  host.resume = Clock::now() + milliseconds(dice_.Between(kWorkerTimeoutMs / 2, 5 * kWorkerTimeoutMs / 2));
  ++record_.counts["Workers stopped and continued"];
  return true;
}

bool Farm::KillServer() {
  if (!server_answered_) return false;
  StartServer();
  ++record_.counts["Servers killed"];
  return true;
}

// With a little room left, small writes pass and larger ones break off.
bool Farm::Fill() {
  if (free_disk_ || !server_answered_) return false;
  record_.full_disk.emplace_back();
  spare_bytes_ = dice_.Percent(50) ? 0 : dice_.Below(16'000);
  FillDisk(ballast_, spare_bytes_);
  free_disk_ = Clock::now() + milliseconds(dice_.Between(100, 600));
  ++record_.counts["Disks filled and freed"];
  return true;
}

void Farm::Free() {
  fs::remove(ballast_);
  free_disk_.reset();
  record_.full_disk.back().end = Clock::now();
}

bool Farm::HarmStore(const std::set<std::string>& in_use, bool remove) {
  int harmed = 0;
  for (const fs::path& blob : ChooseBlobs(data_ / "blobs", in_use)) {
    const Clock::time_point time = Clock::now();
    if (!(remove ? fs::remove(blob) : DamageFile(blob, dice_))) continue;
    record_.harmed.emplace(Sha256Of(blob), time);
    ++harmed;
  }
  record_.counts[remove ? "Server's blobs deleted" : "Server's blobs damaged"] += harmed;
  return harmed > 0;
}

bool Farm::HarmCache(const Host& host, const std::set<std::string>& in_use) {
  int harmed = 0;
  for (const fs::path& blob : ChooseBlobs(host.cache, in_use)) {
    harmed += dice_.Percent(25) ? fs::remove(blob) : DamageFile(blob, dice_);
  }
  record_.counts["Workers' blobs damaged or deleted"] += harmed;
  return harmed > 0;
}

// Some that jobs in flight use, and one of any age, for a later cache hit to find.
std::vector<fs::path> Farm::ChooseBlobs(const fs::path& folder, const std::set<std::string>& in_use) {
  std::vector<fs::path> blobs = ListBlobs(folder);
  if (blobs.empty()) return {};
  std::vector<fs::path> chosen = {blobs[dice_.Below(std::ssize(blobs))]};
  std::erase_if(blobs, [&](const fs::path& blob) { return !in_use.contains(Sha256Of(blob)) || blob == chosen[0]; });
  while (!blobs.empty() && chosen.size() < kBlobsAtOnce) {
    const auto blob = blobs.begin() + dice_.Below(std::ssize(blobs));
    chosen.push_back(*blob);
    blobs.erase(blob);
  }
  return chosen;
}

void Farm::StartServer() {
  server_.Start();
  server_start_ = Clock::now();
  server_answered_ = false;
}

void Farm::TendServer() {
  const std::optional<Ending> ending = server_.Poll();
  if (!ending) {
    if (server_answered_) return;
    const absl::StatusOr<Route> route = Route::To(direct_address());
    server_answered_ = route.ok() && route->IsLiveSocket();
    return;
  }
  // A server may refuse to start on a full disk, but one that runs must outlast it.
  const bool refused = !server_answered_ && ending->signal == 0 && !record_.full_disk.empty() &&
                       record_.full_disk.back().end > server_start_;
  if (refused && free_disk_) return;
  if (refused) {
    ++record_.counts["Starts that a full disk prevented"];
  } else {
    record_.deaths.push_back(absl::StrCat("The server ended with ", ending->Describe(), "."));
  }
  StartServer();
}

}  // namespace vix::chaos
