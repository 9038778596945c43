// A command line's grammar, as plain values.
#pragma once

#include <string>
#include <vector>

namespace vix::usage {

// A flag, or a word that is known by its place.
struct Argument {
  std::vector<std::string> flags;  // "-o", "--output". Empty for such a word.
  std::string placeholder;         // "FILE", "text|json". Empty for a flag that takes no value.
  std::string help;
  std::string heading;
  bool required = false;

  bool operator==(const Argument&) const = default;
};

struct Command {
  std::string name;
  std::string help;
  std::string footer;  // Lines that start with a space are examples.
  std::vector<Argument> words;
  std::vector<Argument> options;
  std::vector<Command> commands;
};

}  // namespace vix::usage
