// Large files go to and from a private server through its disk, at half the cost of its socket. Whatever can't be done
// this way is left to the RPCs, which also say what is wrong.
#pragma once

#include <optional>

#include "client/connection.h"
#include "platform/digest.h"

namespace vix {

// Returns whether the server now has the blob.
bool StoreInPlace(const Connection& connection, const Digest& digest, const File& file);

// The server's own copy, if that is sound.
std::optional<File> OpenInPlace(const Connection& connection, const Digest& digest);

}  // namespace vix
