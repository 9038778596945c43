#include "server/http/routes.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "kernel/base/status_macros.h"
#include "proto/files.h"
#include "proto/json/kinds.h"
#include "proto/json/messages.h"
#include "server/api/admin.h"
#include "server/api/batches.h"
#include "server/api/jobs.h"
#include "server/http/file_routes.h"
#include "server/http/job_routes.h"
#include "server/http/openapi.h"
#include "server/web/files.h"

namespace vix::http {
namespace {

using Json = nlohmann::ordered_json;
using Reply = absl::StatusOr<Answer>;

// The page loads nothing from elsewhere and runs no inline script, so markup in a name could do nothing even if it
// were shown as markup. Its decoders are WebAssembly.
constexpr char kPagePolicy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' blob: data:; "
    "connect-src 'self' blob: data:; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

template <typename Message>
Reply AsJson(const absl::StatusOr<Message>& message) {
  VIX_RETURN_IF_ERROR(message.status());
  return JsonAnswer(ToJson(*message));
}

Reply GetLog(const Request& request) { return AsJson(api::GetLog(request.call, request.path.at("id"))); }
Reply DeleteJob(const Request& request) { return AsJson(api::DeleteJob(request.call, request.path.at("id"))); }
Reply GetBatch(const Request& request) { return AsJson(api::GetBatch(request.call, request.path.at("id"))); }
Reply GetQueue(const Request& request) { return AsJson(api::GetQueue(request.call)); }
Reply GetCache(const Request& request) { return AsJson(api::GetCache(request.call)); }
Reply GetKinds(const Request& /*request*/) { return JsonAnswer(KindsToJson()); }
Reply GetCatalogue(const Request& /*request*/) { return JsonAnswer(CatalogueToJson()); }
Reply GetOpenApi(const Request& /*request*/) { return JsonAnswer(OpenApi(Routes())); }
Reply SayOk(const Request& /*request*/) { return Answer{.type = "text/plain", .text = "ok\n"}; }

Reply ListBatches(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::ListBatchesResponse list, api::ListBatches(request.call, {}));
  return JsonAnswer(ToJson(list));
}

Reply ListWorkers(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::ListWorkersResponse list, api::ListWorkers(request.call));
  VIX_ASSIGN_OR_RETURN(const v1::Queue queue, api::GetQueue(request.call));
  return JsonAnswer(ToJson(list, queue));
}

Reply GetServer(const Request& request) {
  const v1::Server server = api::GetServer();
  return JsonAnswer(
      {{"version", server.version()}, {"build", server.build_id()}, {"upload_limit", request.options.upload_limit}});
}

Reply GetMetrics(const Request& request) {
  VIX_ASSIGN_OR_RETURN(std::string text, api::GetMetrics(request.call));
  return Answer{.type = "text/plain; version=0.0.4", .text = std::move(text)};
}

Reply GetPage(const Request& request) {
  static const std::map<std::string, std::string> kTypes = {{"css", "text/css"},
                                                            {"html", "text/html; charset=utf-8"},
                                                            {"js", "text/javascript"},
                                                            {"svg", "image/svg+xml"},
                                                            {"txt", "text/plain; charset=utf-8"}};
  const std::string name = request.path.empty() ? "index.html" : request.path.at("file");
  const auto file = std::ranges::find(WebFiles(), name, &WebFile::name);
  if (file == WebFiles().end()) return absl::NotFoundError("The page has no such file.");
  const auto type = kTypes.find(ExtensionOf(name));
  return Answer{.type = type == kTypes.end() ? MediaTypeOf(name) : type->second,
                .headers = {{"Content-Security-Policy", kPagePolicy}},
                .text = std::string(file->bytes)};
}

}  // namespace

std::optional<std::map<std::string, std::string>> Route::Match(std::string_view path) const {
  std::map<std::string, std::string> parts;
  std::string_view rest = pattern;
  for (size_t open = 0; (open = rest.find('{')) != std::string_view::npos;) {
    if (!path.starts_with(rest.substr(0, open))) return std::nullopt;
    path.remove_prefix(open);
    const size_t close = rest.find('}');
    const std::string name(rest.substr(open + 1, close - open - 1));
    const std::string_view value = name == "name" ? path : path.substr(0, path.find('/'));
    if (value.empty()) return std::nullopt;
    parts[name] = value;
    path.remove_prefix(value.size());
    rest.remove_prefix(close + 1);
  }
  return path == rest ? std::optional(parts) : std::nullopt;
}

absl::Status Route::CheckQuery(const std::multimap<std::string, std::string>& given) const {
  if (answer == PostJob) return absl::OkStatus();  // Its query holds settings, which are checked with the form's.
  for (const auto& [name, value] : given) {
    if (std::ranges::count(query, name) > 0) continue;
    return absl::InvalidArgumentError(absl::StrCat("The route has no parameter '", name, "'. It has ",
                                                   query.empty() ? "none" : absl::StrJoin(query, ", "), "."));
  }
  return absl::OkStatus();
}

std::span<const Route> Routes() {
  constexpr std::string_view kFile = "application/octet-stream";
  static const std::vector<Route> kRoutes = {
      {"POST", "/v1/jobs/{kind}", PostJob, "submit", "Submit a job", "Job", {"wait"}},
      {"GET",
       "/v1/jobs",
       ListJobs,
       "listJobs",
       "Jobs, newest first",
       "Jobs",
       {"limit", "page", "state", "batch", "not_label"}},
      {"GET", "/v1/jobs/{id}", GetJob, "getJob", "A job", "Job", {"wait"}},
      {"DELETE", "/v1/jobs/{id}", DeleteJob, "deleteJob", "Forget a job, and the files that no other uses", "Object"},
      {"POST", "/v1/jobs/{id}/cancel", CancelJob, "cancelJob", "Cancel a job that has not ended", "Job"},
      {"GET", "/v1/jobs/{id}/events", GetEvents, "watchJob", "The job at each change, until it has ended",
       "text/event-stream"},
      {"GET",
       "/v1/jobs/{id}/result",
       GetResult,
       "getResult",
       "The model, or a zip of its files",
       kFile,
       {"format", "name", "zip", "wait"}},
      {"GET", "/v1/jobs/{id}/artefacts/{name}", GetArtefact, "getArtefact", "One artefact", kFile, {"wait"}},
      {"GET", "/v1/jobs/{id}/source", GetSource, "getSource", "The source's own file", kFile},
      {"GET", "/v1/jobs/{id}/log", GetLog, "getLog", "What has happened to a job", "Object"},
      {"GET", "/v1/batches", ListBatches, "listBatches", "The newest batches", "Object"},
      {"GET", "/v1/batches/{id}", GetBatch, "getBatch", "A batch's counts", "Object"},
      {"GET", "/v1/queue", GetQueue, "getQueue", "How many jobs wait and run", "Object"},
      {"GET", "/v1/workers", ListWorkers, "listWorkers", "The connected workers", "Object"},
      {"GET", "/v1/cache", GetCache, "getCache", "The cache's size and hits", "Object"},
      {"GET", "/v1/kinds", GetKinds, "getKinds", "The kinds of job and their settings", "Object"},
      {"GET", "/v1/catalogue", GetCatalogue, "getCatalogue", "The built-in garments and outfits", "Object"},
      {"GET", "/v1/server", GetServer, "getServer", "The server's version and limits", "Object"},
      {"GET", "/metrics", GetMetrics, "getMetrics", "For Prometheus", "text/plain"},
      {"GET", "/v1/openapi.json", GetOpenApi, "getOpenApi", "This document", "Object", {}, true},
      {"GET", "/healthz", SayOk, "getHealth", "Whether the server is alive", "text/plain", {}, true},
      {"GET", "/readyz", SayOk, "getReadiness", "Whether the server takes calls", "text/plain", {}, true},
      {"GET", "/", GetPage, "getPage", "The web page", "text/html", {}, true},
      {"GET", "/web/{file}", GetPage, "getPageFile", "One of the web page's files", kFile, {}, true},
  };
  return kRoutes;
}

}  // namespace vix::http
