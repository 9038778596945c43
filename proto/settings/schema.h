// Finds the kinds of job and their settings by reflection. options.proto says what a setting may be.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vix/v1/file.pb.h"
#include "vix/v1/options.pb.h"
#include "vix/v1/settings.pb.h"

namespace vix {

namespace pb = google::protobuf;

// One setting of a message, perhaps inside groups.
struct Setting {
  std::vector<const pb::FieldDescriptor*> groups;  // Outermost first.
  const pb::FieldDescriptor* field = nullptr;

  const std::string& name() const { return field->name(); }
  const v1::Setting& options() const { return field->options().GetExtension(v1::setting); }
  // "--feature-angle".
  std::string Flag() const;

  bool IsFile() const { return field->message_type() == v1::File::descriptor(); }
  // Whether its value is a message of further settings, its parts.
  bool HasParts() const { return field->message_type() != nullptr && !IsFile(); }

  // The setting without which this one means nothing, if there is one.
  std::optional<Setting> Needed() const;

  // The message within `settings` that has the field.
  const pb::Message& Holder(const pb::Message& settings) const;
  pb::Message& MutableHolder(pb::Message& settings) const;
};

// In the order declared.
std::vector<Setting> SettingsOf(const pb::Descriptor& message);

// Each File that is set and not built in, at any depth, in a fixed order.
std::vector<v1::File*> FilesIn(pb::Message& settings);
// The same, of one setting.
std::vector<v1::File*> FilesOf(const Setting& setting, pb::Message& settings);

struct JobKind {
  const pb::FieldDescriptor* field = nullptr;  // Of v1::Settings.

  const std::string& name() const { return field->name(); }
  const v1::Kind& options() const { return field->message_type()->options().GetExtension(v1::kind); }
  std::vector<Setting> Settings() const { return SettingsOf(*field->message_type()); }

  const pb::Message& Of(const v1::Settings& settings) const;
  // Makes `settings` be of this kind.
  pb::Message& Select(v1::Settings& settings) const;
};

std::vector<JobKind> JobKinds();
std::optional<JobKind> KindOf(const v1::Settings& settings);

// An enum value as JSON spells it: UNWRAP_MODE_WHEN_MISSING is "when_missing".
std::string ShortName(const pb::EnumValueDescriptor& value);
// The same as a setting's choice: "when-missing".
std::string ChoiceName(const pb::EnumValueDescriptor& value);

}  // namespace vix
