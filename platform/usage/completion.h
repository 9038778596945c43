#pragma once

#include <span>
#include <string>

#include "platform/usage/command.h"
#include "platform/usage/describe.h"

namespace vix::usage {

// What the last of `words` may become. They follow the program's name, and there is at least one.
//
// The scripts in deploy/completion read the answer. Its first line says which paths fit too: "files", "folders" or
// "none". Each other line is a candidate, then a tab and its help if it has any.
std::string Complete(const Command& program, std::span<const std::string> words, const ValueHints& hints);

}  // namespace vix::usage
