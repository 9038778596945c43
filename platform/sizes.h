// Numbers of bytes, as people write them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace vix {

// In the largest binary unit that divides it: "16 KiB", "1000 bytes".
std::string ExactSize(int64_t bytes);

// For a flag's CLI::Validator: rewrites a size such as "1.5 TB" as a number of bytes, at least `least`, or returns what
// is wrong with it. kB to TB count by 1,000; KiB to TiB, and K to T, by 1,024.
std::function<std::string(std::string& text)> SizeInBytes(int64_t least);

}  // namespace vix
