#pragma once

#include <atomic>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "kernel/base/parallel.h"

namespace vix {

// Parses the pieces of a file on all cores, and gives the fault of the first that has one. Pieces after a fault are
// skipped, so a broken file is refused early.
inline absl::Status ParsePieces(size_t count, absl::FunctionRef<absl::Status(int)> parse) {
  std::vector<absl::Status> outcomes(count);
  std::atomic<size_t> faulty = count;
  const auto parse_unless_moot = [&](int piece) {
    if (piece > faulty) return;
    outcomes[piece] = parse(piece);
    if (!outcomes[piece].ok()) faulty = piece;
  };
  ParallelFor(count, parse_unless_moot, 1);
  for (const absl::Status& outcome : outcomes) {
    if (!outcome.ok()) return outcome;
  }
  return absl::OkStatus();
}

}  // namespace vix
