// The API as gRPC's services. They admit the caller and pass the call on.
#pragma once

#include <grpcpp/impl/codegen/service_type.h>

#include <memory>
#include <vector>

#include "server/access/gate.h"
#include "server/api/backend.h"

namespace vix {

std::vector<std::unique_ptr<grpc::Service>> MakeServices(const Gate& gate, const Backend& backend);

}  // namespace vix
