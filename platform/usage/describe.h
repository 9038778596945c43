// Shell completion and the manual page, from the same definitions that parse a program's command line.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace vix {

// What a flag's value may be, beyond what its placeholder says.
struct ValueHint {
  std::vector<std::string> words;
  bool is_list = false;  // It is several of the words, with commas between.
  bool is_file = false;
};

using ValueHints = std::map<std::string, ValueHint>;  // By flag, such as "--outfit".

// What to print if `arguments`, which lack the program's name, are `--man-page` or `--complete WORD...`.
// `hints` is called only for the latter.
std::optional<std::string> DescribeProgram(const CLI::App& app, const std::vector<std::string>& arguments,
                                           ValueHints (*hints)() = nullptr);

}  // namespace vix
