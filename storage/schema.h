#pragma once

#include <span>

namespace vix {

// The scripts that make the index, as Database::Open takes them. docs/storage.md describes the result.
std::span<const char* const> Migrations();

}  // namespace vix
