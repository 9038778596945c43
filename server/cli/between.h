#pragma once

#include <CLI/Validators.hpp>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace vix {

// CLI::Range lets NaN through.
inline CLI::Validator Between(double least, double most) {
  const auto check = [=](const std::string& text) {
    double number = 0;
    const bool fits = absl::SimpleAtod(text, &number) && number >= least && number <= most;
    return fits ? "" : absl::StrCat("'", text, "' is not a number from ", least, " to ", most, ".");
  };
  return {check, ""};
}

}  // namespace vix
