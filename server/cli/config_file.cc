#include "server/cli/config_file.h"

// CLI11's own reader of TOML knows no escapes and no line numbers, and cuts a quoted string at a '#'.
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "platform/file.h"
#include "platform/small_file.h"

namespace vix {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kVersion = 1;
// The parser recurses once for each part of a dotted key, so this bounds its stack too.
constexpr int64_t kLargestFile = int64_t{16} << 10;

class ConfigReader {
 public:
  ConfigReader(fs::path path, CLI::App& app) : path_(std::move(path)), app_(app) {}

  absl::Status Apply() const {
    VIX_ASSIGN_OR_RETURN(const toml::table table, Parse());
    VIX_RETURN_IF_ERROR(CheckVersion(table));
    for (const auto& [key, value] : table) {
      if (key != "version") VIX_RETURN_IF_ERROR(Set(std::string(key.str()), value));
    }
    return absl::OkStatus();
  }

 private:
  template <typename... Words>
  absl::Status Refuse(const toml::source_region& place, const Words&... why) const {
    return absl::InvalidArgumentError(absl::StrCat(path_.native(), ", line ", place.begin.line, ": ", why...));
  }

  absl::StatusOr<toml::table> Parse() const {
    const absl::StatusOr<std::string> text = ReadSmallFile(path_, "A configuration file", kLargestFile);
    if (!text.ok()) return absl::InvalidArgumentError(text.status().message());
    try {
      return toml::parse(*text);
    } catch (const toml::parse_error& error) {
      return Refuse(error.source(), error.what(), ". The file is TOML in UTF-8, with text in quotes.");
    }
  }

  absl::Status CheckVersion(const toml::table& table) const {
    const toml::node* version = table.get("version");
    if (version == nullptr) return absl::InvalidArgumentError(path_.native() + " must start with `version = 1`.");
    const int64_t number = version->value_exact<int64_t>().value_or(0);
    if (number == kVersion) return absl::OkStatus();
    if (number < kVersion) return Refuse(version->source(), "Write `version = 1`, without quotes.");
    return Refuse(version->source(), "This build knows only version ", kVersion, ", not ", number,
                  ". Use a newer Vix.");
  }

  CLI::Option* Find(const std::string& key) const {
    CLI::Option* option = app_.get_option_no_throw("--" + key);
    return option != nullptr && option->get_configurable() ? option : nullptr;
  }

  absl::Status Set(const std::string& key, const toml::node& value) const {
    if (value.is_table()) return Refuse(value.source(), "The file has no sections, such as '", key, "'.");
    CLI::Option* option = Find(key);
    if (option == nullptr) {
      const std::string dashed = absl::StrReplaceAll(key, {{"_", "-"}});
      return Refuse(
          value.source(), "There is no setting '", key, "'. ",
          Find(dashed) != nullptr ? "Write '" + dashed + "'." : "The keys are the flags of vixserver --help.");
    }
    VIX_ASSIGN_OR_RETURN(const std::vector<std::string> words, WordsOf(key, value, *option));
    if (option->count() > 0 || words.empty()) return absl::OkStatus();
    try {
      option->add_result(words)->run_callback();
    } catch (const CLI::ParseError& error) {
      return Refuse(value.source(), absl::StrReplaceAll(error.what(), {{"--" + key, key}}));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<std::string>> WordsOf(const std::string& key, const toml::node& value,
                                                   const CLI::Option& option) const {
    if (option.get_items_expected_max() == 0) {
      if (!value.is_boolean()) return Refuse(value.source(), key, " is true or false, without quotes.");
      return std::vector<std::string>{value.value_or(false) ? "true" : "false"};
    }
    const bool takes_many =
        option.get_items_expected_max() > 1 || option.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
    std::vector<const toml::node*> items = {&value};
    if (value.is_array() && takes_many) {
      items.clear();
      for (const toml::node& item : *value.as_array()) items.push_back(&item);
    }
    std::vector<std::string> words;
    for (const toml::node* item : items) {
      const std::string word = WordOf(*item);
      if (word.empty() || absl::StrContains(word, '\0')) {
        return Refuse(item->source(), key, " takes ", option.get_type_name(), ", as a number or as text in quotes.");
      }
      words.push_back(Anchored(word, option.get_type_name()));
    }
    return words;
  }

  // Empty for what no flag could say.
  static std::string WordOf(const toml::node& value) {
    if (value.is_integer()) return absl::StrCat(value.as_integer()->get());
    if (value.is_floating_point()) return absl::StrFormat("%.15g", value.as_floating_point()->get());
    return value.value_exact<std::string>().value_or("");
  }

  std::string Anchored(const std::string& word, const std::string& type) const {
    constexpr std::string_view kSocket = "unix:";
    const fs::path folder = Resolved(path_.parent_path());
    if (type == "FILE" || type == "DIR") return folder / word;
    if (absl::StrContains(type, "unix:PATH") && word.starts_with(kSocket)) {
      return std::string(kSocket) + (folder / word.substr(kSocket.size())).native();
    }
    return word;
  }

  fs::path path_;
  CLI::App& app_;
};

}  // namespace

absl::Status ApplyConfigFile(const fs::path& path, CLI::App& app) { return ConfigReader(path, app).Apply(); }

}  // namespace vix
