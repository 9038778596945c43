#include "worker/jobs/section.h"

#include <nlohmann/json.hpp>

namespace vix {

void AddSection(JobResult& result, const std::string& key, const std::string& json, const std::string& summary) {
  using Json = nlohmann::ordered_json;
  Json report = result.report_json.empty() ? Json() : Json::parse(result.report_json);
  report[key] = json.empty() ? Json() : Json::parse(json);
  result.report_json = report.dump();
  if (!result.summary.empty() && !summary.empty()) result.summary += '\n';
  result.summary += summary;
}

}  // namespace vix
