#include "platform/usage/describe.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "absl/strings/str_cat.h"
#include "platform/usage/completion.h"
#include "platform/usage/man_page.h"

namespace vix {
namespace {

usage::Argument ArgumentOf(const CLI::Option& option) {
  usage::Argument argument = {
      .help = option.get_description(), .heading = option.get_group(), .required = option.get_required()};
  std::ranges::replace(argument.help, '\n', ' ');
  if (!option.get_default_str().empty()) absl::StrAppend(&argument.help, " (default ", option.get_default_str(), ")");
  if (!option.get_envname().empty()) absl::StrAppend(&argument.help, " (default $", option.get_envname(), ")");
  for (const std::string& name : option.get_snames()) argument.flags.push_back("-" + name);
  for (const std::string& name : option.get_lnames()) argument.flags.push_back("--" + name);
  if (option.get_items_expected_min() > 0)
    argument.placeholder = argument.flags.empty() ? option.get_name() : option.get_type_name();
  return argument;
}

// Whatever --help leaves out is left out here too.
usage::Command CommandOf(const CLI::App& app) {
  usage::Command command = {.name = app.get_name(), .help = app.get_description(), .footer = app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    (option->nonpositional() ? command.options : command.words).push_back(ArgumentOf(*option));
  }
  for (const CLI::App* each : app.get_subcommands({})) {
    if (!each->get_group().empty()) command.commands.push_back(CommandOf(*each));
  }
  return command;
}

}  // namespace

std::optional<std::string> DescribeProgram(const CLI::App& app, const std::vector<std::string>& arguments,
                                           ValueHints (*hints)()) {
  if (arguments.size() == 1 && arguments[0] == "--man-page") return usage::ManPage(CommandOf(app), app.version());
  if (arguments.size() < 2 || arguments[0] != "--complete") return std::nullopt;
  return usage::Complete(CommandOf(app), std::span(arguments).subspan(1), hints != nullptr ? hints() : ValueHints());
}

}  // namespace vix
