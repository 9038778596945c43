#include "platform/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "platform/text.h"

namespace vix {
namespace {

struct Log {
  std::unique_ptr<spdlog::logger> logger;
  LogFormat format = LogFormat::kText;
};

// Never destroyed, since a library's threads may log while the process ends.
Log& TheLog() {
  static auto* const log = new Log;
  return *log;
}

void Write(spdlog::level::level_enum level, const char* event, std::initializer_list<LogField> fields) {
  const Log& log = TheLog();
  if (!log.logger) return;
  const auto is_plain = [](char c) { return absl::ascii_isgraph(c) && c != '"' && c != '\\' && c != '='; };
  const bool json = log.format == LogFormat::kJson;
  std::string line = json ? absl::StrCat(R"("event":")", event, "\"") : event;
  for (const auto& [name, value] : fields) {
    if (json) {
      absl::StrAppend(&line, ",\"", name, "\":\"", EscapeForJson(value), "\"");
    } else if (!value.empty() && std::ranges::all_of(value, is_plain)) {
      absl::StrAppend(&line, " ", name, "=", value);
    } else {
      absl::StrAppend(&line, " ", name, "=\"", EscapeForJson(value), "\"");
    }
  }
  log.logger->log(level, spdlog::string_view_t(line));
}

}  // namespace

void StartLog(const std::string& program, LogFormat format) {
  Log& log = TheLog();
  log.format = format;
  log.logger = std::make_unique<spdlog::logger>(program, std::make_shared<spdlog::sinks::stderr_sink_mt>());
  log.logger->set_pattern(format == LogFormat::kJson
                              ? R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","program":"%n","process":%P,%v})"
                              : "%Y-%m-%dT%T.%eZ %l %n[%P]: %v",
                          spdlog::pattern_time_type::utc);
}

void LogInfo(const char* event, std::initializer_list<LogField> fields) { Write(spdlog::level::info, event, fields); }

void LogWarning(const char* event, std::initializer_list<LogField> fields) {
  Write(spdlog::level::warn, event, fields);
}

void LogError(const char* event, std::initializer_list<LogField> fields) { Write(spdlog::level::err, event, fields); }

}  // namespace vix
