#include "server/http/exchange.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "platform/names.h"
#include "proto/errors.h"
#include "proto/files.h"
#include "proto/json/messages.h"

namespace vix::http {
namespace {

constexpr char kRetryAfterSeconds[] = "2";

int StatusOfFailure(const absl::Status& status, v1::ErrorCode code) {
  if (absl::IsUnauthenticated(status)) return 401;
  if (absl::IsAlreadyExists(status) || absl::IsAborted(status)) return 409;
  switch (code) {
    case v1::ERROR_CODE_BAD_REQUEST:
    case v1::ERROR_CODE_BAD_INPUT:
      return 400;
    case v1::ERROR_CODE_NOT_ALLOWED:
      return 403;
    case v1::ERROR_CODE_NOT_FOUND:
      return 404;
    case v1::ERROR_CODE_DATA_LOST:
      return 410;
    case v1::ERROR_CODE_TOO_LARGE:
      return 413;
    case v1::ERROR_CODE_QUEUE_FULL:
      return 429;
    case v1::ERROR_CODE_SERVER_UNAVAILABLE:
      return 503;
    case v1::ERROR_CODE_STORAGE_FULL:
      return 507;
    default:
      return 500;
  }
}

}  // namespace

std::string Request::Query(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? "" : found->second;
}

Answer JsonAnswer(const nlohmann::ordered_json& json, int status) {
  Answer answer = {.status = status, .text = JsonText(json) + "\n"};
  if (status == 429 || status == 503) answer.headers.emplace_back("Retry-After", kRetryAfterSeconds);
  if (status == 401) answer.headers.emplace_back("WWW-Authenticate", "Bearer");
  return answer;
}

Answer ErrorAnswer(const absl::Status& status) {
  const v1::Error error = ToError(status);
  return ErrorAnswer(error, StatusOfFailure(status, error.code()));
}

Answer ErrorAnswer(const v1::Error& error, int status) { return JsonAnswer({{"error", ToJson(error)}}, status); }

int StatusOfJob(const v1::Job& job) {
  if (!job.outcome().has_error()) return job.has_outcome() ? 200 : 202;
  const v1::Error& error = job.outcome().error();
  switch (error.code()) {
    case v1::ERROR_CODE_CANCELLED:
      return 409;
    case v1::ERROR_CODE_DATA_LOST:
      return 410;
    case v1::ERROR_CODE_STORAGE_FULL:
      return 507;
    case v1::ERROR_CODE_INTERNAL:
    case v1::ERROR_CODE_RUNNER_CRASHED:
      return 500;
    default:
      return error.retryable() ? 503 : 422;
  }
}

Answer FileAnswer(File file, const std::string& name) {
  std::string plain = name;
  std::ranges::replace_if(
      plain, [](char c) { return !absl::ascii_isalnum(c) && c != '.' && c != '-' && c != ' '; }, '_');
  const std::string disposition =
      absl::StrCat("attachment; filename=\"", plain, "\"; filename*=UTF-8''", UrlEscaped(name));
  return {.type = MediaTypeOf(name),
          .headers = {{"Content-Disposition", disposition}},
          .file = std::make_shared<File>(std::move(file))};
}

// A user's file is never given a type that a browser would run.
std::string MediaTypeOf(const std::string& name) {
  static const std::map<std::string, std::string> kTypes = {
      {"glb", "model/gltf-binary"}, {"gltf", "model/gltf+json"}, {"jpg", "image/jpeg"},
      {"json", "application/json"}, {"mtl", "model/mtl"},        {"obj", "model/obj"},
      {"png", "image/png"},         {"webp", "image/webp"},      {"zip", "application/zip"}};
  const auto found = kTypes.find(ExtensionOf(name));
  return found == kTypes.end() ? "application/octet-stream" : found->second;
}

}  // namespace vix::http
