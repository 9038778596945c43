#pragma once

#include <string>

#include "proto/files.h"
#include "server/request.h"

namespace vix {

// A request with nothing but what it needs.
inline v1::JobRequest BareRequest(const std::string& contents = "mesh") {
  v1::JobRequest request;
  request.mutable_settings()->mutable_retopo();
  request.mutable_source()->set_name("chair.obj");
  *request.mutable_source()->mutable_digest() = ToProto(DigestOf(contents));
  request.add_formats("obj");
  return request;
}

inline v1::JobRequest CompletedRequest(const std::string& contents = "mesh") {
  return CompleteRequest(BareRequest(contents)).value();
}

}  // namespace vix
