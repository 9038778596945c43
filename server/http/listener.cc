#include "server/http/listener.h"

#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "platform/log.h"
#include "proto/errors.h"
#include "server/http/connections.h"
#include "server/http/guard.h"
#include "server/http/routes.h"
#include "server/http/spool.h"

namespace vix {
namespace {

using http::Answer;
using Handled = httplib::Server::HandlerResponse;

constexpr time_t kSilenceSeconds = 30;
// Browsers open connections that they never use, and each holds a thread.
constexpr time_t kFirstByteSeconds = 2;
constexpr size_t kLongestPath = 2048;
// Closing a socket with unread bytes resets it, and the sender may never see the answer. So this much is read and
// dropped.
constexpr int64_t kMostDropped = int64_t{64} << 20;

// The library acts on these by itself: it would parse a form, serve ranges past a file's end, and spend seconds on
// Brotli. The request is its own variable, so it may be changed.
void Forget(const httplib::Request& request, const char* header) {
  auto& own = const_cast<httplib::Request&>(request);  // NOLINT(cppcoreguidelines-pro-type-const-cast)
  own.headers.erase(header);
  own.ranges.clear();
}

class Body {
 public:
  Body(const httplib::Request& request, const httplib::ContentReader* reader)
      : reader_(request.has_header("Content-Length") || request.has_header("Transfer-Encoding") ? reader : nullptr) {}

  // It can be read once.
  absl::Status Read(ChunkSink sink) {
    if (reader_ == nullptr) return absl::OkStatus();
    absl::Status status;
    int64_t dropped = 0;
    const bool whole = (*std::exchange(reader_, nullptr))([&](const char* bytes, size_t count) {
      if (status.ok()) status = sink({bytes, count});
      return status.ok() || (dropped += static_cast<int64_t>(count)) < kMostDropped;
    });
    return whole || !status.ok() ? status : absl::InvalidArgumentError("The request's body was cut off.");
  }

  void Drop() {
    Read([](std::string_view /*chunk*/) { return absl::CancelledError(); }).IgnoreError();
  }

 private:
  const httplib::ContentReader* reader_;
};

struct Admission {
  const http::Route* route = nullptr;
  std::map<std::string, std::string> path;
  Caller caller = {.role = Role::kMonitor};
  std::optional<Answer> refusal;
};

class HttpListener final : public Listener {
 public:
  HttpListener(const Entrance& entrance, HttpOptions options, const Backend& backend)
      : gate_(entrance.gate),
        has_tls_(entrance.tls.has_value()),
        options_(std::move(options)),
        backend_(backend),
        server_(entrance.tls
                    ? std::make_unique<httplib::SSLServer>(entrance.tls->certificate.c_str(), entrance.tls->key.c_str())
                    : std::make_unique<httplib::Server>()) {
    server_->new_task_queue = [this] { return new http::ThreadPerConnection(address_.port()); };
    // After an early answer, the library would take the unread body for the next request.
    server_->set_keep_alive_max_count(1).set_keep_alive_timeout(kFirstByteSeconds).set_tcp_nodelay(true);
    server_->set_read_timeout(kSilenceSeconds).set_write_timeout(kSilenceSeconds);
    server_->set_socket_options([this](socket_t socket) {
      const int on = 1;  // The library's default would share the port with another server.
      setsockopt(socket_ = socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    server_->set_expect_100_continue_handler([this](const httplib::Request& request, httplib::Response& response) {
      std::optional<Answer> refusal = Admit(request).refusal;
      if (!refusal) return 100;
      Send(*std::move(refusal), {}, request, response);
      return response.status;
    });
    // Only a post goes further, as the library would hold any other's body in memory.
    server_->set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (request.method == "POST" && IsPlain(request.path)) return Handled::Unhandled;
      Serve(request, nullptr, response);
      return Handled::Handled;
    });
    server_->Post(".*", [this](const httplib::Request& request, httplib::Response& response,
                               const httplib::ContentReader& reader) { Serve(request, &reader, response); });
    server_->set_exception_handler(
        [this](const httplib::Request& request, httplib::Response& response, const std::exception_ptr& /*thrown*/) {
          Send(http::ErrorAnswer(absl::InternalError("The server could not answer.")), {}, request, response);
        });
  }

  ~HttpListener() override {
    stopping_ = true;
    server_->stop();
  }

  bool Listen(const Address& address) {
    std::string host = address.host();
    std::erase_if(host, [](char c) { return c == '[' || c == ']'; });
    int port = address.port();
    if (port == 0 ? (port = server_->bind_to_any_port(host)) < 0 : !server_->bind_to_port(host, port)) return false;
    listen(socket_, SOMAXCONN);  // The library asks for a backlog of 5.
    address_ = address.WithPort(port);
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    while (!server_->is_running()) std::this_thread::yield();
    return true;
  }

  const Address& address() const override { return address_; }

 private:
  static bool IsPlain(const std::string& path) {
    return path.size() <= kLongestPath && std::ranges::none_of(path, absl::ascii_iscntrl);
  }

  absl::StatusOr<Caller> CallerOf(const httplib::Request& request) const {
    return gate_.Admit(request.get_header_value("Authorization"), request.get_header_value("Vix-Client"));
  }

  Admission Admit(const httplib::Request& request) const {
    const auto refuse = [](const absl::Status& why) { return Admission{.refusal = http::ErrorAnswer(why)}; };
    const auto refuse_as = [](int status, const std::string& why) {
      return Admission{.refusal = http::ErrorAnswer(MakeError(v1::ERROR_CODE_BAD_REQUEST, why), status)};
    };
    Admission admission;
    std::vector<std::string> methods;
    for (const http::Route& route : http::Routes()) {
      auto path = route.Match(request.path);
      if (path) methods.emplace_back(route.method);
      if (path && route.method == (request.method == "HEAD" ? "GET" : request.method))
        admission = {&route, *std::move(path)};
    }

    const http::Provenance from = {request.get_header_value("Host"), request.get_header_value("Origin"),
                                   request.get_header_value("Sec-Fetch-Site")};
    if (absl::Status named = http::CheckHost(from, has_tls_, options_.origins); !named.ok()) return refuse(named);
    if (admission.route != nullptr && admission.route->is_public) return admission;
    if (absl::Status own = http::CheckOrigin(from, has_tls_, options_.origins); !own.ok()) return refuse(own);
    if (methods.empty() || !IsPlain(request.path))
      return refuse(absl::NotFoundError("There is no such route. /v1/openapi.json lists them."));
    if (request.method == "OPTIONS") return {.refusal = Answer{.status = 204, .type = "text/plain"}};
    if (admission.route == nullptr) {
      const std::string allowed = absl::StrJoin(methods, ", ");
      admission = refuse_as(405, "The route takes no method but " + allowed + ".");
      if (admission.refusal) admission.refusal->headers.emplace_back("Allow", allowed);
      return admission;
    }
    if (absl::Status known = admission.route->CheckQuery(request.params); !known.ok()) return refuse(known);

    const absl::StatusOr<Caller> caller = CallerOf(request);
    if (!caller.ok()) return refuse(caller.status());
    admission.caller = *caller;
    int64_t length = 0;
    if (request.has_header("Content-Length") &&
        (!absl::SimpleAtoi(request.get_header_value("Content-Length"), &length) || length < 0)) {
      return refuse_as(400, "The Content-Length is not a size.");
    }
    return length > options_.upload_limit ? refuse(http::PastUploadLimit(options_.upload_limit)) : admission;
  }

  // A call that waits ends when its token is revoked.
  bool Waits(const httplib::Request& request, http::Peer& peer) const {
    return !stopping_ && peer.IsThere() && CallerOf(request).ok();
  }

  void Serve(const httplib::Request& request, const httplib::ContentReader* reader, httplib::Response& response) const {
    const std::string content_type = request.get_header_value("Content-Type");
    Forget(request, "Content-Type");
    Body body(request, reader);
    const Admission admission = Admit(request);
    absl::StatusOr<Answer> answer = admission.refusal.value_or(Answer());
    if (!admission.refusal) {
      http::Peer peer(request);
      const auto waits = [&] { return Waits(request, peer); };
      const auto read_body = [&](ChunkSink sink) {
        return body.Read([&](std::string_view chunk) {
          return stopping_ ? absl::UnavailableError("The server is stopping.") : sink(chunk);
        });
      };
      if (!admission.route->is_public) backend_.scheduler.MarkBusy();
      answer = admission.route->answer(
          {{backend_, admission.caller, waits}, options_, admission.path, request.params, content_type, read_body});
    }
    body.Drop();
    if (absl::IsInternal(answer.status()))
      LogError("request failed", {{"path", request.path}, {"cause", answer.status().message()}});
    Send(answer.ok() ? *std::move(answer) : http::ErrorAnswer(answer.status()), admission.caller, request, response);
  }

  void Send(Answer answer, const Caller& caller, const httplib::Request& request, httplib::Response& response) const {
    Forget(request, "Accept-Encoding");
    response.status = answer.status;
    response.headers.insert(answer.headers.begin(), answer.headers.end());
    response.headers.insert(
        {{"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}, {"Referrer-Policy", "same-origin"}});
    if (const std::string origin = request.get_header_value("Origin");
        std::ranges::count(options_.origins, origin) > 0) {
      response.headers.insert({{"Access-Control-Allow-Origin", origin},
                               {"Access-Control-Allow-Methods", "GET, POST, DELETE"},
                               {"Access-Control-Allow-Headers", "Authorization, Content-Type, Vix-Client"},
                               {"Access-Control-Expose-Headers", "Content-Disposition, Location, Retry-After"}});
    }
    if (const int64_t size = answer.file ? answer.file->Size().value_or(0) : 0; size > 0) {
      response.set_content_provider(
          size, answer.type, [this, file = answer.file](size_t offset, size_t count, httplib::DataSink& sink) {
            const auto write = [&](std::string_view chunk) {
              return !stopping_ && sink.write(chunk.data(), chunk.size()) ? absl::OkStatus() : absl::CancelledError();
            };
            return file->Read({static_cast<int64_t>(offset), static_cast<int64_t>(count)}, write).ok();
          });
    } else if (answer.stream) {
      response.set_chunked_content_provider(answer.type, [this, &request, caller, stream = std::move(answer.stream)](
                                                             size_t /*offset*/, httplib::DataSink& sink) {
        http::Peer peer(request);
        bool open = true;
        const auto waits = [&] { return open && Waits(request, peer); };
        stream({backend_, caller, waits},
               [&](const std::string& text) { open = open && sink.write(text.data(), text.size()); });
        sink.done();
        return true;
      });
    } else {
      response.set_content(answer.text, answer.type);
    }
  }

  const Gate gate_;
  const bool has_tls_;
  const HttpOptions options_;
  const Backend& backend_;
  std::atomic<bool> stopping_ = false;
  std::unique_ptr<httplib::Server> server_;
  socket_t socket_ = -1;
  Address address_;
  std::jthread thread_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> ListenForHttp(const Entrance& entrance, const HttpOptions& options,
                                                        const Backend& backend) {
  auto listener = std::make_unique<HttpListener>(entrance, options, backend);
  if (entrance.address.is_socket() || !listener->Listen(entrance.address)) return CannotListen(entrance.address);
  return listener;
}

}  // namespace vix
