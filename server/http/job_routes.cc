#include "server/http/job_routes.h"

#include <limits>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "kernel/base/status_macros.h"
#include "platform/names.h"
#include "proto/json/messages.h"
#include "server/access/gate.h"
#include "server/api/jobs.h"
#include "server/http/posting.h"

namespace vix::http {
namespace {

using Clock = std::chrono::steady_clock;
using Json = nlohmann::ordered_json;

// Proxies give up on a stream that is silent for long.
constexpr std::chrono::seconds kLongestSilence(15);

absl::StatusOr<double> SecondsToWait(const std::string& wait) {
  double seconds = 0;
  if (wait == "true") return std::numeric_limits<double>::infinity();
  if (wait.empty() || wait == "false" || (absl::SimpleAtod(wait, &seconds) && seconds >= 0)) return seconds;
  return absl::InvalidArgumentError("'wait' is true, false or a number of seconds.");
}

Json Whole(const v1::Job& job) {
  Json json = ToJson(job);
  json["summary"] = job.outcome().result().summary();
  json["formats"] = std::vector(job.request().formats().begin(), job.request().formats().end());
  for (Json& artefact : json["artefacts"]) {
    artefact["url"] = absl::StrCat("/v1/jobs/", job.id(), "/artefacts/", UrlEscaped(artefact["name"]));
  }
  return json;
}

absl::StatusOr<Form> ReadBody(const Request& request, Spool& spool) {
  Form form = {.fields = {request.query.begin(), request.query.end()}};
  if (const std::optional<std::string> boundary = BoundaryOf(request.content_type)) {
    FormReader reader(*boundary, spool, form);
    VIX_RETURN_IF_ERROR(request.read_body([&](std::string_view chunk) { return reader.Read(chunk); }));
    VIX_RETURN_IF_ERROR(reader.Finish());
    return form;
  }
  VIX_RETURN_IF_ERROR(request.read_body([&](std::string_view chunk) { return spool.Append(chunk); }));
  const Piece body = spool.Cut();
  if (body.digest.size == 0) return form;
  if (request.Query("name").empty()) {
    return absl::InvalidArgumentError(
        "Send a multipart form, or the model itself with its name in the query: ?name=mesh.glb.");
  }
  form.files.push_back({"input", request.Query("name"), body});
  return form;
}

// The spool's room is given back before the job is waited for.
absl::StatusOr<v1::Job> Submit(const Request& request, std::string& wait) {
  const ApiCall& call = request.call;
  VIX_ASSIGN_OR_RETURN(Spool spool, Spool::In(call.backend.cache.blobs().incoming(), request.options.upload_limit));
  VIX_ASSIGN_OR_RETURN(const Form form, ReadBody(request, spool));
  for (const auto& [name, value] : form.fields) {
    if (name == "wait") wait = value;
  }
  VIX_RETURN_IF_ERROR(SecondsToWait(wait).status());
  VIX_ASSIGN_OR_RETURN(FormRequest read, ReadForm(call, request.path.at("kind"), form, spool));
  return Post(call, std::move(read), spool);
}

}  // namespace

absl::StatusOr<v1::Job> AwaitJob(const ApiCall& call, const std::string& id, const std::string& wait) {
  VIX_ASSIGN_OR_RETURN(const double seconds, SecondsToWait(wait));
  const Clock::time_point start = Clock::now();
  const auto waits = [&] {
    return std::chrono::duration<double>(Clock::now() - start).count() < seconds && call.waits();
  };
  std::optional<v1::Job> last;
  absl::Status watched = api::WatchJob({call.backend, call.caller, waits}, id, [&](const v1::Job& job) { last = job; });
  if (last && (watched.ok() || (absl::IsUnavailable(watched) && call.waits()))) return *std::move(last);
  return watched;
}

absl::StatusOr<Answer> PostJob(const Request& request) {
  VIX_RETURN_IF_ERROR(Require(request.call.caller, Role::kClient));
  std::string wait;
  VIX_ASSIGN_OR_RETURN(v1::Job job, Submit(request, wait));
  if (!job.has_outcome()) {
    VIX_ASSIGN_OR_RETURN(job, AwaitJob(request.call, job.id(), wait));
  }
  Answer answer = JsonAnswer(Whole(job), StatusOfJob(job));
  answer.headers.emplace_back("Location", "/v1/jobs/" + job.id());
  return answer;
}

absl::StatusOr<Answer> GetJob(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, AwaitJob(request.call, request.path.at("id"), request.Query("wait")));
  return JsonAnswer(Whole(job));
}

absl::StatusOr<Answer> GetEvents(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::Job first, api::GetJob(request.call, request.path.at("id")));
  const auto stream = [id = first.id()](const ApiCall& call, absl::FunctionRef<void(const std::string&)> send) {
    Clock::time_point next_comment = Clock::now() + kLongestSilence;
    const auto waits = [&] {
      if (Clock::now() > next_comment) {
        send(":\n\n");
        next_comment = Clock::now() + kLongestSilence;
      }
      return call.waits();
    };
    const auto tell = [&](const v1::Job& job) { send(absl::StrCat("data: ", JsonText(Whole(job)), "\n\n")); };
    api::WatchJob({call.backend, call.caller, waits}, id, tell)
        .IgnoreError();  // The reader sees no end, and asks again.
  };
  return Answer{.type = "text/event-stream", .headers = {{"X-Accel-Buffering", "no"}}, .stream = stream};
}

absl::StatusOr<Answer> ListJobs(const Request& request) {
  v1::ListJobsRequest asked;
  int limit = 0;
  if (!request.Query("limit").empty() && !absl::SimpleAtoi(request.Query("limit"), &limit)) {
    return absl::InvalidArgumentError("'limit' is a whole number.");
  }
  v1::JobState state = v1::JOB_STATE_UNSPECIFIED;
  if (!request.Query("state").empty() &&
      !v1::JobState_Parse("JOB_STATE_" + absl::AsciiStrToUpper(request.Query("state")), &state)) {
    return absl::InvalidArgumentError("'state' is queued, running, succeeded, failed or cancelled.");
  }
  asked.set_page_size(limit);
  asked.set_state(state);
  asked.set_page_token(request.Query("page"));
  asked.set_batch_id(request.Query("batch"));
  VIX_ASSIGN_OR_RETURN(const v1::ListJobsResponse page,
                       api::ListJobsBut(request.call, asked, request.Query("not_label")));
  Json jobs = Json::array();
  for (const v1::Job& job : page.jobs()) jobs.push_back(HeadingToJson(job));
  return JsonAnswer({{"jobs", jobs}, {"next", page.next_page_token().empty() ? Json() : Json(page.next_page_token())}});
}

absl::StatusOr<Answer> CancelJob(const Request& request) {
  VIX_ASSIGN_OR_RETURN(const v1::Job job, api::CancelJob(request.call, request.path.at("id")));
  return JsonAnswer(Whole(job));
}

}  // namespace vix::http
