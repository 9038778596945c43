// Hashes that the build makes of itself; see deploy/cmake/build_id.cmake.
#pragma once

namespace vix {

const char* Version();

// Covers all that can change a job's result: the kernel, the formats, the jobs, the settings, the compiler with its
// flags, and the libraries' versions. It is in every cache key.
const char* ResultsId();

// Covers the rest of the product too. A worker serves only a server of its own build.
const char* BuildId();

}  // namespace vix
