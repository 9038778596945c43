// Numbers and a file's own words, fit to go into a message.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace vix {

// "81,920".
std::string Grouped(int64_t number);

// "1 face", "81,920 faces".
std::string Counted(int64_t number, std::string_view one, std::string_view many);

// In quotes, cut short if long, and with the bytes that cannot be seen spelled out.
std::string Quoted(std::string_view word);

// With U+FFFD for each byte that is not UTF-8.
std::string ValidUtf8(std::string_view text);

}  // namespace vix
