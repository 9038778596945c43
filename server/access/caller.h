#pragma once

#include <cstdint>
#include <string>

namespace vix {

enum class Role : uint8_t {
  kClient,   // Submits jobs, and sees its own.
  kWorker,   // Runs jobs, and reads the inputs of those that it runs.
  kMonitor,  // Reads the metrics, and the state of the queue, the workers and the cache.
  kAdmin,    // Does all that a client or a monitor does, with anyone's jobs, and runs the server.
  kOwner,    // Came by a way that asks for no token, and may do anything.
};

// Who made a call.
struct Caller {
  std::string name;
  Role role = Role::kOwner;

  bool SeesAll() const { return role == Role::kAdmin || role == Role::kOwner; }
  bool Sees(const std::string& client) const { return SeesAll() || client == name; }
  bool MayActAs(Role wanted) const {
    return role == wanted || role == Role::kOwner || (role == Role::kAdmin && wanted != Role::kWorker) ||
           (role == Role::kClient && wanted == Role::kMonitor);
  }
};

}  // namespace vix
