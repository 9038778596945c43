#pragma once

#include <functional>
#include <memory>

#include "absl/status/statusor.h"
#include "platform/address.h"
#include "server/intake.h"
#include "server/scheduler.h"
#include "storage/blob_store.h"

namespace vix {

// What the RPCs act on.
struct Backend {
  const BlobStore& blobs;
  Intake& intake;
  Scheduler& scheduler;
  int own_workers = 0;
  std::function<void()> stop;
};

// Serves service.proto, with gRPC's health and reflection services, until it is destroyed.
class Listener {
 public:
  // Fails if another server has the address.
  static absl::StatusOr<std::unique_ptr<Listener>> Start(const Address& address, const Backend& backend);

  virtual ~Listener() = default;

  // With the port that was chosen, if 0 was asked for.
  virtual const Address& address() const = 0;
};

}  // namespace vix
