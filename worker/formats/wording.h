// Numbers and a file's own words, fit to go into a message.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vix {

// "81,920".
std::string Grouped(int64_t number);

// "1 face", "81,920 faces".
std::string Counted(int64_t number, std::string_view one, std::string_view many);

// In quotes, cut short if long, and with the bytes that cannot be seen spelled out.
std::string Quoted(std::string_view word);

// With U+FFFD for each byte that is not UTF-8.
std::string ValidUtf8(std::string_view text);

// Says "WHAT: 'a', 'b' and 3 more." if there are any names.
void WarnOf(const std::string& what, const std::set<std::string>& names, std::vector<std::string>& warnings);

}  // namespace vix
