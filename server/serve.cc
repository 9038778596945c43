#include "server/serve.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/signals.h"
#include "proto/build_id.h"
#include "server/access/certificate.h"
#include "server/access/expiry_alarm.h"
#include "server/housekeeper.h"
#include "server/http/listener.h"
#include "server/rpc/listener.h"
#include "server/slurm/scaler.h"
#include "server/worker_pool.h"
#include "storage/disk.h"

namespace vix {
namespace {

constexpr std::chrono::milliseconds kTick(100);
// The last server may be just ending, or a client may be testing the lock.
constexpr int kTicksToWaitForLock = 15;

absl::StatusOr<File> LockDataFolder(const std::filesystem::path& data) {
  VIX_RETURN_IF_ERROR(MakeFolders(data));
  VIX_RETURN_IF_ERROR(RefuseNetworkDisk(data));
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

// All that lives in the data folder.
struct Core {
  Core(std::unique_ptr<Index> opened_index, BlobStore opened_blobs, const ServerOptions& options)
      : index(std::move(opened_index)),
        blobs(std::move(opened_blobs)),
        cache(*index, blobs, metrics, options.cache_bytes),
        scheduler(ledger, metrics, {.queued_jobs = options.queue_limit, .worker_silence = options.worker_timeout}) {}

  std::unique_ptr<Index> index;
  BlobStore blobs;
  Metrics metrics;
  Ledger ledger{*index, blobs};
  Cache cache;
  Scheduler scheduler;
  Intake intake{cache, ledger, scheduler, metrics};
};

struct Listeners {
  std::vector<std::unique_ptr<Listener>> all;
  Address address;  // That of --listen, with the port that was chosen if it is 0.
};

absl::Status ListenPrivately(const ServerOptions& options, const Backend& backend, Listeners& listeners) {
  const std::filesystem::path path = options.data / "http.json";
  unlink(path.c_str());
  const std::string token = absl::StrCat("vix_owner_", RandomId(), RandomId(), RandomId(), RandomId());
  VIX_ASSIGN_OR_RETURN(auto listener,
                       ListenForHttp({*options.http, Gate(token), std::nullopt}, options.http_options, backend));
  VIX_ASSIGN_OR_RETURN(const File file, File::Open(path, O_WRONLY | O_CREAT | O_EXCL));
  const std::string url = "http://" + listener->address().ToString();
  VIX_RETURN_IF_ERROR(file.Write(absl::StrCat(R"({"version": 1, "url": ")", url, R"(", "token": ")", token, "\"}\n")));
  LogInfo("serving HTTP", {{"address", listener->address().ToString()}});
  listeners.all.push_back(std::move(listener));
  return absl::OkStatus();
}

// The owner's socket comes last, since whoever sees it takes the server for ready.
absl::StatusOr<Listeners> Listen(const ServerOptions& options, const Address& own, const Tokens& tokens,
                                 const Backend& backend) {
  const Gate gate(options.require_token ? &tokens : nullptr);
  Listeners listeners;
  if (options.http && options.http_options.is_private) {
    // The command line needs no port, so a host that gives none can still use that.
    const absl::Status opened = ListenPrivately(options, backend, listeners);
    if (!opened.ok()) LogWarning("not serving HTTP", {{"cause", opened.message()}});
  } else if (options.http) {
    VIX_ASSIGN_OR_RETURN(listeners.all.emplace_back(),
                         ListenForHttp({*options.http, gate, options.tls}, options.http_options, backend));
    LogInfo("serving HTTP", {{"address", listeners.all.back()->address().ToString()}});
  }
  const Address& address = options.address;
  const bool is_own = address.is_socket() && Resolved(address.socket()) == Resolved(own.socket());
  if (!is_own) {
    VIX_ASSIGN_OR_RETURN(listeners.all.emplace_back(),
                         ListenForRpcs({address, gate, address.is_socket() ? std::nullopt : options.tls}, backend));
  }
  listeners.address = is_own ? address : listeners.all.back()->address();
  VIX_ASSIGN_OR_RETURN(listeners.all.emplace_back(), ListenForRpcs({own, Gate(nullptr), std::nullopt}, backend));
  LogInfo("listening", {{"address", listeners.address.ToString()}, {"build", BuildId()}});
  return listeners;
}

// Of the certificate that the listeners are about to read, and will keep whatever becomes of its file.
absl::StatusOr<std::optional<ExpiryAlarm>> AlarmFor(const std::optional<TlsFiles>& tls) {
  if (!tls) return std::nullopt;
  VIX_ASSIGN_OR_RETURN(const CheckedCertificate certificate, CheckCertificate(*tls));
  return ExpiryAlarm(certificate.expiry);
}

void Heed(ExpiryAlarm& alarm, const std::filesystem::path& certificate) {
  const ExpiryAlarm::Time now = std::chrono::system_clock::now();
  const ExpiryAlarm::Ring ring = alarm.Check(now);
  if (ring == ExpiryAlarm::Ring::kSoon)
    LogWarning("certificate expires soon", {{"file", certificate.native()}, {"days", alarm.DaysLeft(now).count()}});
  if (ring == ExpiryAlarm::Ring::kExpired) LogError("certificate expired", {{"file", certificate.native()}});
}

// Each connection is a descriptor, and a farm has more than the usual 1,024.
void RaiseFileLimit() {
  rlimit files = {};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

}  // namespace

absl::Status Serve(const ServerOptions& options) {
  std::atomic<bool> stop = false;
  const StopSignals signals([&](int /*signal*/) { stop = true; });
  // The socket and the users' files are for this user alone.
  umask(S_IRWXG | S_IRWXO);
  RaiseFileLimit();
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL writes to sockets that may have closed.

  VIX_ASSIGN_OR_RETURN(const File lock, LockDataFolder(options.data));
  VIX_ASSIGN_OR_RETURN(const std::unique_ptr<Tokens> tokens, Tokens::Open(options.data));
  VIX_ASSIGN_OR_RETURN(std::unique_ptr<Index> index, Index::Open(options.data / "index.sqlite"));
  VIX_ASSIGN_OR_RETURN(BlobStore blobs, BlobStore::Open(Resolved(options.data) / "blobs"));
  Core core(std::move(index), std::move(blobs), options);
  Scheduler& scheduler = core.scheduler;
  VIX_RETURN_IF_ERROR(scheduler.Recover());

  const Backend backend = {core.ledger,  core.cache,      core.intake,         scheduler,
                           core.metrics, options.workers, [&] { stop = true; }};
  VIX_ASSIGN_OR_RETURN(std::optional<ExpiryAlarm> alarm, AlarmFor(options.tls));
  const auto check_certificate = [&] {
    if (alarm && options.tls) Heed(*alarm, options.tls->certificate);
  };
  check_certificate();
  const Address own = Address::OfSocket(options.data / "server.sock");
  VIX_ASSIGN_OR_RETURN(const Listeners listeners, Listen(options, own, *tokens, backend));
  WorkerPool pool(options, own, core.blobs.folder());
  VIX_RETURN_IF_ERROR(pool.Replenish());
  const Housekeeper housekeeper(*core.index, core.cache, options.keep_jobs);
  VIX_ASSIGN_OR_RETURN(const std::jthread scaler,
                       slurm::StartScaler(options.slurm, {options.data, listeners.address, options.require_token},
                                          [&] { return scheduler.Measure(); }));

  const auto reason_to_stop = [&]() -> const char* {
    if (stop) return "it was told to";
    if (scheduler.IsDrained()) return "it has drained";
    if (lock.IsDeleted()) return "its data folder was deleted";
    if (HasLostSocket(options.address) || HasLostSocket(own)) return "its socket was deleted";
    if (options.idle_exit.count() > 0 && scheduler.IdleTime() > options.idle_exit) return "it is idle";
    return nullptr;
  };
  const char* reason = nullptr;
  while ((reason = reason_to_stop()) == nullptr) {
    for (const v1::Worker& silent : scheduler.Tick()) pool.Discard(silent);
    if (const absl::Status started = pool.Replenish(); !started.ok())
      LogError("worker not started", {{"cause", started.message()}});
    if (const absl::Status read = tokens->Refresh(); !read.ok())
      LogError("tokens not read", {{"cause", read.message()}});
    check_certificate();
    std::this_thread::sleep_for(kTick);
  }
  LogInfo("stopping", {{"cause", reason}});
  scheduler.Drain();  // Or the job of each worker that goes would pass to the next.
  return absl::OkStatus();
}

}  // namespace vix
