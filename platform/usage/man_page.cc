#include "platform/usage/man_page.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace vix::usage {
namespace {

using Arguments = std::vector<Argument>;

constexpr char kPlainHeading[] = "Options";
constexpr const char* kPrograms[] = {"vixclient", "vixserver", "vixworker", "vixsample"};

// Roff would obey a line's leading dot, and turn dashes and quotes into ones that a shell does not take.
std::string Escaped(absl::string_view text) {
  return absl::StrCat(
      absl::StartsWith(text, ".") ? "\\&" : "",
      absl::StrReplaceAll(
          text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"~", "\\(ti"}, {"\"", "\\(dq"}}));
}

std::string Bold(absl::string_view text) { return absl::StrCat("\\fB", Escaped(text), "\\fR"); }

// A long list of choices may break after each.
std::string Italic(absl::string_view text) {
  return absl::StrCat("\\fI", absl::StrReplaceAll(Escaped(text), {{"|", "|\\:"}}), "\\fR");
}

bool Has(const Arguments& arguments, const Argument& argument) { return std::ranges::count(arguments, argument) > 0; }

Arguments Without(Arguments arguments, const Arguments& described) {
  std::erase_if(arguments, [&](const Argument& each) { return Has(described, each); });
  return arguments;
}

// Those that every one of several commands has.
Arguments SharedOptions(const std::vector<Command>& commands) {
  Arguments shared = commands.size() < 2 ? Arguments() : commands.front().options;
  for (const Command& command : commands)
    std::erase_if(shared, [&](const Argument& each) { return !Has(command.options, each); });
  return shared;
}

std::string Synopsis(const std::string& name, const Command& command) {
  std::string text = Bold(name);
  for (const Argument& option : command.options) {
    if (option.required) absl::StrAppend(&text, " ", Bold(option.flags.back()), " ", Italic(option.placeholder));
  }
  absl::StrAppend(&text, " [", Italic("OPTION"), "...]");
  for (const Argument& word : command.words) absl::StrAppend(&text, " ", Italic(word.placeholder));
  if (!command.commands.empty()) absl::StrAppend(&text, " [", Italic("COMMAND"), "]");
  return text + "\n";
}

std::string Entry(const Argument& argument) {
  std::string tag =
      absl::StrJoin(argument.flags, ", ", [](std::string* out, const std::string& flag) { *out += Bold(flag); });
  if (!argument.placeholder.empty()) absl::StrAppend(&tag, tag.empty() ? "" : " ", Italic(argument.placeholder));
  return absl::StrCat(".TP\n", tag, "\n", Escaped(argument.help), "\n");
}

// Those with no heading of their own come first, and then each heading in order of first use.
std::string List(const Arguments& arguments) {
  std::vector<std::string> headings = {kPlainHeading};
  for (const Argument& argument : arguments) {
    if (std::ranges::count(headings, argument.heading) == 0) headings.push_back(argument.heading);
  }
  std::string text;
  for (const std::string& heading : headings) {
    if (heading != kPlainHeading) absl::StrAppend(&text, ".PP\n", Escaped(heading), ":\n");
    for (const Argument& argument : arguments) {
      if (argument.heading == heading) text += Entry(argument);
    }
  }
  return text;
}

// Each run of indented lines is set as it stands, and each run of others as a paragraph.
std::string Footer(const std::string& footer) {
  std::string text;
  bool in_example = false, in_paragraph = false;
  for (const absl::string_view line : absl::StrSplit(footer, '\n')) {
    const bool is_example = absl::StartsWith(line, " "), is_prose = !is_example && !line.empty();
    if (is_example != in_example) text += is_example ? ".EX\n" : ".EE\n";
    if (is_prose && !in_paragraph) text += ".PP\n";
    if (!line.empty()) absl::StrAppend(&text, Escaped(line), "\n");
    in_example = is_example;
    in_paragraph = is_prose;
  }
  return in_example ? text + ".EE\n" : text;
}

// The options of `command` that are not yet `described`, and then those that all of its commands add.
std::string Options(const Command& command, Arguments& described) {
  const Arguments own = Without(command.options, described);
  described.insert(described.end(), own.begin(), own.end());
  const Arguments shared = Without(SharedOptions(command.commands), described);
  described.insert(described.end(), shared.begin(), shared.end());
  return absl::StrCat(List(command.words), List(own), shared.empty() ? "" : ".PP\nEach of its commands takes these:\n",
                      List(shared));
}

std::string Sections(const std::string& parent, const std::vector<Command>& commands, const Arguments& above) {
  std::string text;
  for (const Command& command : commands) {
    const std::string name = absl::StrCat(parent, " ", command.name);
    Arguments described = above;
    const std::string options = Options(command, described);
    absl::StrAppend(&text, ".SS ", Escaped(name.substr(name.find(' ') + 1)), "\n", Synopsis(name, command), ".PP\n",
                    Escaped(command.help), ".\n", options, Footer(command.footer),
                    Sections(name, command.commands, described));
  }
  return text;
}

std::string SeeAlso(const std::string& program) {
  std::vector<std::string> others;
  for (const char* other : kPrograms) {
    if (other != program) others.push_back(Bold(other) + "(1)");
  }
  return absl::StrCat(absl::StrJoin(others, ", "), "\n.PP\nThe manual is in ", Italic("share/doc/vix"),
                      ", under the folder that Vix is installed in.\n");
}

}  // namespace

std::string ManPage(const Command& program, const std::string& version) {
  std::string summary(absl::StripSuffix(program.help, "."));
  if (!summary.empty()) summary[0] = absl::ascii_tolower(summary[0]);
  Arguments described;
  const std::string options = Options(program, described);
  // No date, so that the bytes repeat. Flags must not be hyphenated.
  std::string text = absl::StrCat(".TH ", absl::AsciiStrToUpper(program.name), " 1 \"\" \"",
                                  Escaped(version.substr(0, version.find(','))), "\" \"Vix\"\n.nr HY 0\n.nh\n.ad l\n");
  absl::StrAppend(&text, ".SH NAME\n", program.name, " \\- ", Escaped(summary), "\n");
  absl::StrAppend(&text, ".SH SYNOPSIS\n", Synopsis(program.name, program));
  absl::StrAppend(&text, ".SH DESCRIPTION\n", Escaped(program.help), "\n", Footer(program.footer));
  absl::StrAppend(&text, ".SH OPTIONS\n", options);
  if (!program.commands.empty())
    absl::StrAppend(&text, ".SH COMMANDS\n", Sections(program.name, program.commands, described));
  return absl::StrCat(text, ".SH SEE ALSO\n", SeeAlso(program.name));
}

}  // namespace vix::usage
