#include "server/serve.h"

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>

#include <atomic>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/signals.h"
#include "proto/build_id.h"
#include "server/listener.h"
#include "server/worker_pool.h"

namespace vix {
namespace {

constexpr std::chrono::milliseconds kTick(100);
// The last server may be just ending, or a client may be testing the lock.
constexpr int kTicksToWaitForLock = 5;

absl::StatusOr<File> LockDataFolder(const std::filesystem::path& data) {
  VIX_RETURN_IF_ERROR(MakeFolders(data));
  VIX_ASSIGN_OR_RETURN(File lock, File::Open(data / "server.lock", O_RDWR | O_CREAT));
  for (int tick = 0; tick < kTicksToWaitForLock; ++tick) {
    if (lock.TryLock()) return lock;
    std::this_thread::sleep_for(kTick);
  }
  return absl::FailedPreconditionError(absl::StrCat("Another server is using ", data.native(), "."));
}

// Nobody could then reach the server, not even to stop it, while its lock kept any other out.
bool HasLostSocket(const Address& address) {
  std::error_code ignored;
  return address.is_socket() &&
         std::filesystem::status(address.socket(), ignored).type() == std::filesystem::file_type::not_found;
}

}  // namespace

absl::Status Serve(const ServerOptions& options) {
  std::atomic<bool> stop = false;
  const StopSignals signals([&](int /*signal*/) { stop = true; });
  // The socket and the users' files are for this user alone.
  umask(S_IRWXG | S_IRWXO);

  VIX_ASSIGN_OR_RETURN(const File lock, LockDataFolder(options.data));
  VIX_ASSIGN_OR_RETURN(const std::unique_ptr<Index> index, Index::Open(options.data / "index.sqlite"));
  VIX_ASSIGN_OR_RETURN(const BlobStore blobs, BlobStore::Open(options.data / "blobs"));
  Ledger ledger(*index);
  Scheduler scheduler(ledger);
  Intake intake(blobs, ledger, scheduler);
  VIX_RETURN_IF_ERROR(scheduler.Recover());

  const Backend backend = {blobs, intake, scheduler, options.workers, [&] { stop = true; }};
  VIX_ASSIGN_OR_RETURN(const std::unique_ptr<Listener> listener, Listener::Start(options.address, backend));
  WorkerPool pool(options.workers, listener->address(), Resolved(options.data / "blobs"));
  VIX_RETURN_IF_ERROR(pool.Replenish());
  spdlog::info("build {} is listening on {}", BuildId(), listener->address().ToString());

  const auto reason_to_stop = [&]() -> const char* {
    if (stop) return "it was told to";
    if (scheduler.IsDrained()) return "it has drained";
    if (lock.IsDeleted()) return "its data folder was deleted";
    if (HasLostSocket(options.address)) return "its socket was deleted";
    if (options.idle_exit.count() > 0 && scheduler.IdleTime() > options.idle_exit) return "it is idle";
    return nullptr;
  };
  const char* reason = nullptr;
  while ((reason = reason_to_stop()) == nullptr) {
    if (const absl::Status started = pool.Replenish(); !started.ok())
      spdlog::error("{}", std::string(started.message()));
    std::this_thread::sleep_for(kTick);
  }
  spdlog::info("the server is stopping: {}", reason);
  scheduler.Drain();  // Or the job of each worker that goes would pass to the next.
  return absl::OkStatus();
}

}  // namespace vix
