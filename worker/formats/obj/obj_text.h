// Names and numbers, as OBJ and MTL files are written.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <string>

#include "absl/functional/function_ref.h"

namespace vix {

// What is left of the text once it can neither end its line, nor continue it, nor start a comment.
std::string OneLine(std::string text);

// OBJ tells things apart by name alone, so equal names get a number.
class DistinctNames {
 public:
  explicit DistinctNames(std::string fallback) : fallback_(std::move(fallback)) {}

  std::string Take(std::string name);

 private:
  std::string fallback_;
  std::map<std::string, int> copies_;
};

// The separator, and the shortest decimal that reads back as the same T.
template <typename T>
void AppendNumber(T number, std::string& text, char separator = ' ') {
  std::array<char, 32> digits{separator};
  text.append(digits.data(), std::to_chars(digits.data() + 1, digits.data() + digits.size(), number).ptr);
}

// To the nearest multiple of 1 / `steps`, a power of ten, so that it prints short.
inline double Rounded(double number, double steps) { return std::round(number * steps) / steps + 0.0; }

// Calls append(i, text) for each i in [0, count), on all cores, with the result of calling it in order.
void AppendEach(size_t count, std::string& text, absl::FunctionRef<void(size_t, std::string&)> append);

}  // namespace vix
