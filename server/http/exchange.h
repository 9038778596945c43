// One request and its answer, in terms that know nothing of the library that carries them.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <utility>
#include <vector>

#include "server/api/backend.h"
#include "server/http/options.h"

namespace vix::http {

struct Request {
  const ApiCall& call;
  const HttpOptions& options;
  std::map<std::string, std::string> path;  // What stood for each {name} of the route.
  std::multimap<std::string, std::string> query;
  std::string content_type;
  absl::FunctionRef<absl::Status(ChunkSink)> read_body;

  // Empty if it is not there.
  std::string Query(const std::string& name) const;
};

// Has one of `text`, `file` and `stream`.
struct Answer {
  int status = 200;
  std::string type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;

  std::string text;
  std::shared_ptr<File> file;
  // Runs once the headers have gone, and ends when its call stops waiting.
  std::function<void(const ApiCall& call, absl::FunctionRef<void(const std::string&)> send)> stream;
};

Answer JsonAnswer(const nlohmann::ordered_json& json, int status = 200);
// For a request that failed, and for a job that did.
Answer ErrorAnswer(const absl::Status& status);
Answer ErrorAnswer(const v1::Error& error, int status);
int StatusOfJob(const v1::Job& job);

// For saving under `name`, which may be any text.
Answer FileAnswer(File file, const std::string& name);
// By the name's extension.
std::string MediaTypeOf(const std::string& name);

}  // namespace vix::http
