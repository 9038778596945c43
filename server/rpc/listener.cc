#include "server/rpc/listener.h"

#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "platform/small_file.h"
#include "proto/rpc/deadlock_check.h"
#include "proto/rpc/keepalive.h"
#include "server/rpc/services.h"

namespace vix {
namespace {

// How long calls in flight get to finish when the server stops.
constexpr std::chrono::milliseconds kGrace(100);
// gRPC ends a thread that finishes a call while this many wait for one, and starts another for the next.
constexpr int kMostIdleThreads = 32;

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> SecurityOf(const std::optional<TlsFiles>& tls) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  auto& pair = options.pem_key_cert_pairs.emplace_back();
  VIX_ASSIGN_OR_RETURN(pair.private_key, ReadSmallFile(tls->key));
  VIX_ASSIGN_OR_RETURN(pair.cert_chain, ReadSmallFile(tls->certificate));
  return grpc::SslServerCredentials(options);
}

class RpcListener final : public Listener {
 public:
  RpcListener(Route route, const Gate& gate, const Backend& backend)
      : route_(std::move(route)), services_(MakeServices(gate, backend)) {}

  ~RpcListener() override {
    if (server_) server_->Shutdown(std::chrono::system_clock::now() + kGrace);
  }

  bool Listen(const Address& address, const std::shared_ptr<grpc::ServerCredentials>& security) {
    // gRPC would take over a live socket, and share a port.
    if (route_.IsLiveSocket()) return false;
    grpc::ServerBuilder builder;
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingIntervalMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PING_STRIKES, 0);
    builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, kMostIdleThreads);
    int port = 0;
    builder.AddListeningPort(route_.target(), security, &port);
    for (const std::unique_ptr<grpc::Service>& service : services_) builder.RegisterService(service.get());
    server_ = builder.BuildAndStart();
    address_ = address.WithPort(port);
    return server_ != nullptr;
  }

  const Address& address() const override { return address_; }

 private:
  Route route_;
  Address address_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> ListenForRpcs(const Entrance& entrance, const Backend& backend) {
  // Never undone: the last grpc_shutdown waits up to 10 s for a poller that a large transfer has started.
  grpc_init();
  SkipDeadlockCheck();
  gpr_set_log_function([](gpr_log_func_args* entry) { LogWarning("gRPC complains", {{"text", entry->message}}); });
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  VIX_ASSIGN_OR_RETURN(const auto security, SecurityOf(entrance.tls));
  VIX_ASSIGN_OR_RETURN(Route route, Route::To(entrance.address));
  auto listener = std::make_unique<RpcListener>(std::move(route), entrance.gate, backend);
  if (!listener->Listen(entrance.address, security)) return CannotListen(entrance.address);
  return listener;
}

}  // namespace vix
