#include "server/http/listener.h"

#include <httplib.h>

#include <thread>

#include "kernel/base/status_macros.h"
#include "server/api/admin.h"

namespace vix {
namespace {

class HttpListener final : public Listener {
 public:
  HttpListener(const Entrance& entrance, const Backend& backend)
      : server_(entrance.tls
                    ? std::make_unique<httplib::SSLServer>(entrance.tls->certificate.c_str(), entrance.tls->key.c_str())
                    : std::make_unique<httplib::Server>()) {
    server_->set_payload_max_length(0);
    server_->set_keep_alive_timeout(1);
    // The library's default would share the port with another server.
    server_->set_socket_options([](socket_t socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    const auto say_ok = [](const httplib::Request& /*request*/, httplib::Response& response) {
      response.set_content("ok\n", "text/plain");
    };
    server_->Get("/healthz", say_ok);
    server_->Get("/readyz", say_ok);
    server_->Get(
        "/metrics", [gate = entrance.gate, &backend](const httplib::Request& request, httplib::Response& response) {
          const absl::StatusOr<Caller> caller = gate.Admit(request.get_header_value("Authorization"), "");
          const auto waits = [] { return true; };
          const absl::StatusOr<std::string> text =
              caller.ok() ? api::GetMetrics({backend, *caller, waits}) : caller.status();
          if (!text.ok()) response.status = caller.ok() ? 403 : 401;
          response.set_content(text.ok() ? *text : std::string(text.status().message()), "text/plain; version=0.0.4");
        });
  }

  ~HttpListener() override { server_->stop(); }

  bool Listen(const Address& address) {
    std::string host = address.host();
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    int port = address.port();
    if (port == 0 ? (port = server_->bind_to_any_port(host)) < 0 : !server_->bind_to_port(host, port)) return false;
    address_ = address.WithPort(port);
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
    return true;
  }

  const Address& address() const override { return address_; }

 private:
  std::unique_ptr<httplib::Server> server_;
  Address address_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> ListenForHttp(const Entrance& entrance, const Backend& backend) {
  auto listener = std::make_unique<HttpListener>(entrance, backend);
  if (entrance.address.is_socket() || !listener->Listen(entrance.address)) return CannotListen(entrance.address);
  return listener;
}

}  // namespace vix
