#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#define VIX_RETURN_IF_ERROR(expression)                                              \
  do {                                                                               \
    if (absl::Status vix_status = (expression); !vix_status.ok()) return vix_status; \
  } while (false)

#define VIX_JOIN_TOKENS(a, b) a##b
#define VIX_JOIN(a, b) VIX_JOIN_TOKENS(a, b)

// VIX_ASSIGN_OR_RETURN(const Mesh mesh, Read(bytes));
#define VIX_ASSIGN_OR_RETURN(target, expression)                                            \
  auto VIX_JOIN(vix_result, __LINE__) = (expression);                                       \
  if (!VIX_JOIN(vix_result, __LINE__).ok()) return VIX_JOIN(vix_result, __LINE__).status(); \
  target = *std::move(VIX_JOIN(vix_result, __LINE__))
