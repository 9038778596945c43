#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/http/exchange.h"

namespace vix::http {

struct Route {
  std::string_view method;
  // A {part} stands for one part of the path; a last {name} for all the rest.
  std::string_view pattern;
  absl::StatusOr<Answer> (*answer)(const Request& request);

  // For the OpenAPI document.
  const char* operation = "";
  const char* summary = "";
  std::string_view returns;  // The name of a schema, or a media type.
  std::vector<const char*> query;

  bool is_public = false;  // It needs no token, and any page may link to it.

  // What stands for each {part}, if the path is this route's.
  std::optional<std::map<std::string, std::string>> Match(std::string_view path) const;
  // A misspelt parameter would give the caller something other than it asked for.
  absl::Status CheckQuery(const std::multimap<std::string, std::string>& given) const;
};

std::span<const Route> Routes();

}  // namespace vix::http
