// Structured logs on standard error: one line for each event, with its facts as named fields.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/strings/str_cat.h"

namespace vix {

enum class LogFormat : uint8_t { kText, kJson };

// Call it before there is a second thread. Until then, nothing is logged.
void StartLog(const std::string& program, LogFormat format);

// A value may be any bytes: it is quoted, so it can't forge a line.
struct LogField {
  LogField(const char* field_name, const absl::AlphaNum& field_value) : name(field_name), value(field_value.Piece()) {}

  const char* name;
  std::string value;
};

// LogInfo("job accepted", {{"job", id}, {"client", name}}). An event's words never vary.
void LogInfo(const char* event, std::initializer_list<LogField> fields = {});
void LogWarning(const char* event, std::initializer_list<LogField> fields = {});
void LogError(const char* event, std::initializer_list<LogField> fields = {});

}  // namespace vix
