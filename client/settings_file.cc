#include "client/settings_file.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "kernel/base/status_macros.h"
#include "proto/settings/value.h"

namespace vix {
namespace {

using enum LooseJson::Type;

constexpr int kVersion = 1;
constexpr int kLargestFileMib = 1;
constexpr size_t kLongestQuote = 100;
constexpr size_t kMostValues = 1000;

// Levenshtein's, with a swap of neighbours as one step.
size_t EditDistance(const std::string& a, const std::string& b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(cost[0].begin(), cost[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    cost[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      cost[i][j] =
          std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

std::string Nearest(const std::string& key, const std::vector<std::string>& known) {
  const std::string wanted = absl::AsciiStrToLower(key.substr(0, kLongestQuote));
  // As a share of the longer name, or a short name would be nearest to everything.
  return *std::ranges::min_element(known, {}, [&](const std::string& name) {
    return static_cast<double>(EditDistance(wanted, name)) / static_cast<double>(std::max(wanted.size(), name.size()));
  });
}

// A setting that a key may name, and a kind that has it.
struct Known {
  Setting setting;
  std::optional<JobKind> kind;  // None for those of every run.
};

std::vector<Known> KnownTo(const std::vector<JobKind>& kinds) {
  std::vector<Known> known;
  for (const JobKind& kind : kinds) {
    for (const Setting& setting : kind.Settings()) known.push_back({setting, kind});
  }
  for (const Setting& setting : SettingsOf(*v1::RunSettings::descriptor())) known.push_back({setting});
  return known;
}

// The kind's own come first. A manifest asks for every job, so these are listed once.
const std::vector<Known>& KnownTo(const JobKind& kind, bool any_kind) {
  static const auto lists = [] {
    std::map<std::pair<std::string, bool>, std::vector<Known>> made;
    for (const JobKind& own : JobKinds()) {
      std::vector<JobKind> kinds = JobKinds();
      std::ranges::stable_partition(kinds, [&](const JobKind& each) { return each.field == own.field; });
      made[{own.name(), true}] = KnownTo(kinds);
      made[{own.name(), false}] = KnownTo({own});
    }
    return made;
  }();
  return lists.at({kind.name(), any_kind});
}

class Reader {
 public:
  Reader(std::string file, const JobKind& kind) : file_(std::move(file)), kind_(kind) {}

  absl::StatusOr<std::vector<FileSetting>> Read(const LooseJson& top) const {
    if (top.type != kObject) return Fault(top, R"(settings are one object, such as {"height": 1.8}.)");
    // First, since a newer file may have keys that this build lacks.
    for (const LooseJson& member : top.items) {
      if (member.key == "version") VIX_RETURN_IF_ERROR(CheckFileVersion(member, file_));
    }
    VIX_RETURN_IF_ERROR(RefuseRepeats(top));
    std::vector<JobKind> kinds = JobKinds();
    std::ranges::stable_partition(kinds, [&](const JobKind& kind) { return kind.field == kind_.field; });
    const std::vector<Known>& known = KnownTo(kind_, /*any_kind=*/true);

    std::vector<FileSetting> own;
    std::vector<FileSetting> flat;
    for (const LooseJson& member : top.items) {
      if (member.key == "version" || member.key == "$schema") continue;
      const auto section = std::ranges::find(kinds, NameOf(member), &JobKind::name);
      if (section != kinds.end() && member.type == kObject) {
        VIX_ASSIGN_OR_RETURN(std::vector<FileSetting> settings, ReadSection(member, *section));
        if (section == kinds.begin()) own = std::move(settings);
      } else if (section != kinds.end() && std::ranges::count(known, NameOf(member), Name) == 0) {
        return Fault(member, QuotedWord(member.key) + " takes an object of settings.");
      } else {
        VIX_RETURN_IF_ERROR(ReadMember(member, known, /*at_top=*/true, flat));
      }
    }
    own.insert(own.end(), flat.begin(), flat.end());
    return own;
  }

  absl::StatusOr<std::optional<FileSetting>> ReadOne(const LooseJson& member, bool any_kind) const {
    std::vector<FileSetting> settings;
    VIX_RETURN_IF_ERROR(ReadMember(member, KnownTo(kind_, any_kind), /*at_top=*/any_kind, settings));
    return settings.empty() ? std::nullopt : std::optional(std::move(settings.front()));
  }

 private:
  static const std::string& Name(const Known& known) { return known.setting.name(); }

  std::string Place(const LooseJson& value) const { return absl::StrCat(file_, ", line ", value.line); }

  absl::Status Fault(const LooseJson& value, const std::string& cause) const {
    return absl::InvalidArgumentError(absl::StrCat(Place(value), ": ", cause));
  }

  absl::Status RefuseRepeats(const LooseJson& object) const {
    std::map<std::string, int> lines;
    for (const LooseJson& member : object.items) {
      const auto [first, is_new] = lines.emplace(NameOf(member), member.line);
      if (!is_new)
        return Fault(member, absl::StrCat(QuotedWord(member.key), " was already given on line ", first->second, "."));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<FileSetting>> ReadSection(const LooseJson& section, const JobKind& kind) const {
    VIX_RETURN_IF_ERROR(RefuseRepeats(section));
    const std::vector<Known>& known = KnownTo(kind, /*any_kind=*/false);
    std::vector<FileSetting> settings;
    for (const LooseJson& member : section.items)
      VIX_RETURN_IF_ERROR(ReadMember(member, known, /*at_top=*/false, settings));
    return settings;
  }

  absl::Status Unknown(const LooseJson& member, const std::vector<Known>& known, bool at_top) const {
    std::vector<std::string> names(known.size());
    std::ranges::transform(known, names.begin(), Name);
    if (at_top) {
      names.emplace_back("version");
      for (const JobKind& kind : JobKinds()) names.push_back(kind.name());
    }
    std::string nearest = Nearest(NameOf(member), names);
    if (member.key.find('-') != std::string::npos) std::ranges::replace(nearest, '_', '-');
    return Fault(member, absl::StrCat(at_top ? "there is" : known.front().kind->name() + " has", " no setting ",
                                      QuotedWord(member.key), ". Did you mean ", QuotedWord(nearest), "?"));
  }

  // Checks it, and adds it to `settings` unless it is another kind's.
  absl::Status ReadMember(const LooseJson& member, const std::vector<Known>& known, bool at_top,
                          std::vector<FileSetting>& settings) const {
    const auto named = std::ranges::find(known, NameOf(member), Name);
    if (named == known.end()) return Unknown(member, known, at_top);
    FileSetting given = {.setting = named->setting, .of_run = !named->kind, .place = Place(member)};
    if (member.type == kArray && named->setting.field->is_repeated()) {
      if (member.items.size() > kMostValues)
        return Fault(member, absl::StrCat(QuotedWord(member.key), " takes at most ", kMostValues, " values."));
      for (const LooseJson& item : member.items) {
        VIX_ASSIGN_OR_RETURN(given.values.emplace_back(), ReadValue(member.key, item, *named));
      }
    } else if (member.type != kNull) {
      VIX_ASSIGN_OR_RETURN(given.values.emplace_back(), ReadValue(member.key, member, *named));
    }
    if (given.of_run || named->kind->field == kind_.field) settings.push_back(std::move(given));
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> ReadValue(const std::string& key, const LooseJson& value, const Known& known) const {
    const Setting& setting = known.setting;
    const bool is_output = !setting.options().output().empty();
    if (is_output && value.quoted && !value.text.empty()) return value.text;
    const bool is_text =
        setting.field->cpp_type() == pb::FieldDescriptor::CPPTYPE_STRING || setting.field->message_type() != nullptr;
    v1::Settings trial;
    v1::RunSettings trial_run;
    if (value.type == kScalar && (value.quoted || !is_text) &&
        SetFromText(setting, value.text, known.kind ? known.kind->Select(trial) : trial_run).ok()) {
      return value.text;
    }
    std::string given = value.quoted ? QuotedWord(value.text) : value.text.substr(0, kLongestQuote);
    if (value.type == kArray || value.type == kObject) given = value.type == kArray ? "a list" : "an object";
    return Fault(value, absl::StrCat(QuotedWord(key), " takes ", is_output ? "true, false or a path" : Allowed(setting),
                                     ", not ", given, "."));
  }

  std::string file_;
  JobKind kind_;
};

}  // namespace

absl::StatusOr<std::vector<FileSetting>> ReadSettingsFile(const std::filesystem::path& path, const JobKind& kind) {
  VIX_ASSIGN_OR_RETURN(const LooseJson json, ReadLooseJson(path, "A settings file", kLargestFileMib));
  return Reader(path, kind).Read(json);
}

absl::StatusOr<std::optional<FileSetting>> ReadSetting(const LooseJson& member, const std::string& file,
                                                       const JobKind& kind, bool any_kind) {
  return Reader(file, kind).ReadOne(member, any_kind);
}

absl::Status CheckFileVersion(const LooseJson& member, const std::string& file) {
  const std::string place = absl::StrCat(file, ", line ", member.line, ": ");
  double version = 0;
  if (!absl::SimpleAtod(member.text, &version) || !(version >= 1))
    return absl::InvalidArgumentError(place + R"("version" takes the number 1.)");
  if (version <= kVersion) return absl::OkStatus();
  return absl::InvalidArgumentError(absl::StrCat(place, "the file is of version ", version,
                                                 ", and this Vix reads version ", kVersion, ". Upgrade Vix."));
}

}  // namespace vix
