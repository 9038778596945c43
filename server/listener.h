#pragma once

#include <optional>
#include <string>

#include "platform/address.h"
#include "server/access/gate.h"
#include "server/serve.h"

namespace vix {

// One way into the server.
struct Entrance {
  Address address;
  Gate gate;
  std::optional<TlsFiles> tls;
};

// Serves an entrance until it is destroyed.
class Listener {
 public:
  virtual ~Listener() = default;

  // With the port that was chosen, if 0 was asked for.
  virtual const Address& address() const = 0;
};

inline absl::Status CannotListen(const Address& address) {
  return absl::FailedPreconditionError("Can't listen on " + address.ToString() +
                                       ": it is in use, or not open to this user.");
}

}  // namespace vix
