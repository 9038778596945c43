#include "platform/usage/completion.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace vix::usage {
namespace {

// Where the words before the cursor have led.
struct Place {
  const Command* command = nullptr;
  const Argument* awaiting = nullptr;  // A flag that lacks its value.
  size_t words_given = 0;
  bool past_flags = false;  // After "--".
};

const Argument* FindOption(const Command& command, const std::string& flag) {
  const auto found = std::ranges::find_if(
      command.options, [&](const Argument& option) { return std::ranges::count(option.flags, flag) > 0; });
  return found == command.options.end() ? nullptr : &*found;
}

Place After(Place place, const std::string& word) {
  const std::vector<Command>& commands = place.command->commands;
  if (place.awaiting != nullptr) {
    place.awaiting = nullptr;
  } else if (!place.past_flags && word.starts_with('-')) {
    place.past_flags = word == "--";
    const Argument* option = FindOption(*place.command, word);
    if (option != nullptr && !option->placeholder.empty()) place.awaiting = option;
  } else if (const auto named = std::ranges::find(commands, word, &Command::name);
             !place.past_flags && named != commands.end()) {
    return {.command = &*named};
  } else {
    ++place.words_given;
  }
  return place;
}

class Answer {
 public:
  explicit Answer(std::string typed) : typed_(std::move(typed)) {}

  void Offer(const std::string& candidate, const std::string& help = "") {
    if (!candidate.starts_with(typed_) || std::ranges::count(offered_, candidate) > 0) return;
    offered_.push_back(candidate);
    absl::StrAppend(&lines_, candidate, help.empty() ? "" : "\t", help, "\n");
  }

  // A placeholder lists its alternatives: those in lower case stand for themselves.
  void OfferValues(const std::string& placeholder) {
    const std::vector<std::string> alternatives = absl::StrSplit(placeholder, '|');
    for (const std::string& each : alternatives) {
      if (std::ranges::none_of(each, absl::ascii_isupper)) Offer(each);
      for (const char* name : {"FILE", "INPUT", "OUTPUT"}) {
        if (each.starts_with(name)) paths_ = "files";
      }
      if (each == "DIR" || each == "FOLDER" || each == "DESTINATION") paths_ = "folders";
    }
  }

  void OfferValues(const ValueHint& hint) {
    const std::string earlier = hint.is_list ? typed_.substr(0, typed_.rfind(',') + 1) : "";
    for (const std::string& word : hint.words) Offer(earlier + word);
    if (hint.is_file) paths_ = "files";
  }

  std::string Text() const { return absl::StrCat(paths_, "\n", lines_); }

 private:
  std::string typed_;
  std::string paths_ = "none";
  std::vector<std::string> offered_;
  std::string lines_;
};

// The word that is known by its place and comes next, if any does. The last may repeat.
const Argument* NextWord(const Place& place) {
  const std::vector<Argument>& words = place.command->words;
  if (place.words_given < words.size()) return &words[place.words_given];
  return !words.empty() && words.back().placeholder.ends_with("...") ? &words.back() : nullptr;
}

}  // namespace

std::string Complete(const Command& program, std::span<const std::string> words, const ValueHints& hints) {
  Place place = {.command = &program};
  for (const std::string& word : words.first(words.size() - 1)) place = After(place, word);
  const std::string& typed = words.back();
  Answer answer(typed);
  if (place.awaiting != nullptr) {
    answer.OfferValues(place.awaiting->placeholder);
    if (const auto hint = hints.find(place.awaiting->flags.back()); hint != hints.end())
      answer.OfferValues(hint->second);
    return answer.Text();
  }

  const Argument* word = NextWord(place);
  const bool takes_command = !place.command->commands.empty() && place.words_given == 0;
  if (!place.past_flags && (typed.starts_with('-') || (word == nullptr && !takes_command))) {
    for (const Argument& option : place.command->options) answer.Offer(option.flags.back(), option.help);
    return answer.Text();
  }
  if (takes_command && !place.past_flags) {
    for (const Command& command : place.command->commands) answer.Offer(command.name, command.help);
  }
  if (word != nullptr) answer.OfferValues(word->placeholder);
  return answer.Text();
}

}  // namespace vix::usage
