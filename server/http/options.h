#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace vix {

struct HttpOptions {
  std::vector<std::string> origins;  // Besides the server's own, such as "https://vix.example.com".
  int64_t upload_limit = int64_t{2} << 30;
  // Asks for a token that is made at each start and left in the data folder, for that folder's owner.
  bool is_private = false;
};

}  // namespace vix
