#include "server/http/openapi.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "proto/build_id.h"
#include "proto/json/kinds.h"

namespace vix::http {
namespace {

using Json = nlohmann::ordered_json;

Json Typed(const char* type, const std::string& description = "") {
  Json schema = {{"type", type}};
  if (!description.empty()) schema["description"] = description;
  return schema;
}

Json Nullable(const char* type) { return {{"type", type}, {"nullable", true}}; }
Json ArrayOf(Json items) { return {{"type", "array"}, {"items", std::move(items)}}; }
Json ObjectOf(Json properties) { return {{"type", "object"}, {"properties", std::move(properties)}}; }
Json Named(const std::string& schema) { return {{"$ref", "#/components/schemas/" + schema}}; }
Json Binary(const std::string& description) {
  return {{"type", "string"}, {"format", "binary"}, {"description", description}};
}

Json OneOf(const pb::EnumDescriptor& values) {
  Json schema = Typed("string");
  for (int i = 1; i < values.value_count(); ++i) schema["enum"].push_back(ShortName(*values.value(i)));
  return schema;
}

Json SchemaOf(const Setting& setting) {
  const Json facts = ToJson(setting);
  const std::string type = facts["type"];
  Json schema = type == "file" || type == "parts" ? Binary(facts["help"])
                                                  : Typed(type == "choice" ? "string" : type.c_str(), facts["help"]);
  if (facts.contains("built_in")) schema = {{"oneOf", {schema, {{"type", "string"}, {"enum", facts["built_in"]}}}}};
  for (const auto& [from, to] :
       {std::pair("default", "default"), {"min", "minimum"}, {"max", "maximum"}, {"choices", "enum"}}) {
    // A generated client that sent the default of a setting whose need is unmet would be refused.
    if (facts.contains(from) && !(std::string_view(from) == "default" && facts.contains("needs")))
      schema[to] = facts[from];
  }
  return setting.field->is_repeated() ? ArrayOf(schema) : schema;
}

Json FormOf(const JobKind& kind) {
  const auto& formats = kind.options().formats();
  Json form =
      ObjectOf({{"input", Binary("The model or a zip that holds it; or the text job:ID")},
                {"file", ArrayOf(Binary("A file that the model refers to, named by its path"))},
                {"model", Typed("string", "Which of several models in the input is meant")},
                {"format", ArrayOf({{"type", "string"}, {"enum", std::vector(formats.begin(), formats.end())}})},
                {"priority", {{"type", "integer"}, {"minimum", -100}, {"maximum", 100}}},
                {"label", Typed("string", "Your own name for the job")},
                {"id", Typed("string", "With an id of your own, the post may be repeated safely")}});
  form["required"] = {"input"};
  for (const std::vector<Setting>& settings : {kind.Settings(), SettingsOf(*v1::RunSettings::descriptor())}) {
    for (const Setting& setting : settings) {
      form["properties"][setting.name()] = SchemaOf(setting);
      if (setting.options().required()) form["required"].push_back(setting.name());
    }
  }
  return form;
}

Json Schemas() {
  const Json text = Typed("string");
  const Json count = Typed("integer");
  const Json error =
      ObjectOf({{"code", OneOf(*v1::ErrorCode_descriptor())}, {"message", text}, {"retryable", Typed("boolean")}});
  const Json artefact = ObjectOf({{"name", text}, {"sha256", text}, {"size", count}, {"url", text}});
  const Json job = ObjectOf({{"id", text},
                             {"kind", text},
                             {"state", OneOf(*v1::JobState_descriptor())},
                             {"cached", Typed("boolean")},
                             {"key", Nullable("string")},
                             {"input", text},
                             {"settings", Typed("object")},
                             {"attempts", count},
                             {"waiting", Nullable("string")},
                             {"cache_miss", Nullable("string")},
                             {"progress", ObjectOf({{"stage", text}, {"done", Typed("number")}})},
                             {"error", Named("Error")},
                             {"artefacts", ArrayOf(artefact)},
                             {"warnings", ArrayOf(text)},
                             {"report", Nullable("object")},
                             {"summary", text},
                             {"formats", ArrayOf(text)},
                             {"stages", {{"type", "object"}, {"additionalProperties", Typed("number")}}},
                             {"peak_memory_bytes", count}});
  return {{"Object", Typed("object")},
          {"Error", error},
          {"Failure", ObjectOf({{"error", Named("Error")}})},
          {"Job", job},
          {"Jobs", ObjectOf({{"jobs", ArrayOf(Named("Job"))}, {"next", Nullable("string")}})}};
}

Json Response(const char* description, const std::string& returns) {
  const bool is_json = returns.find('/') == std::string::npos;
  Json response = {{"description", description}};
  response["content"][is_json ? "application/json" : returns]["schema"] =
      is_json ? Named(returns) : Binary(description);
  return response;
}

Json OperationOf(const Route& route) {
  Json operation = {{"operationId", route.operation}, {"summary", route.summary}, {"parameters", Json::array()}};
  for (const char* name : {"id", "name", "file"}) {
    if (route.pattern.find(absl::StrCat("{", name, "}")) == std::string_view::npos) continue;
    operation["parameters"].push_back(
        {{"name", name}, {"in", "path"}, {"required", true}, {"schema", Typed("string")}});
  }
  for (const char* name : route.query)
    operation["parameters"].push_back({{"name", name}, {"in", "query"}, {"schema", Typed("string")}});
  operation["responses"] = {{"200", Response(route.summary, std::string(route.returns))},
                            {"default", Response("A failure", "Failure")}};
  if (route.is_public) operation["security"] = Json::array();
  return operation;
}

}  // namespace

Json OpenApi(std::span<const Route> routes) {
  Json document = {{"openapi", "3.0.3"}, {"info", {{"title", "Vix"}, {"version", Version()}}}};
  document["security"] = Json::array({{{"token", Json::array()}}, Json::object()});
  Json& paths = document["paths"];
  for (const Route& route : routes) {
    const std::string pattern(route.pattern);
    const std::string method = absl::AsciiStrToLower(std::string(route.method));
    if (!pattern.ends_with("{kind}")) {
      paths[pattern][method] = OperationOf(route);
      continue;
    }
    for (const JobKind& kind : JobKinds()) {
      Json& operation = paths[absl::StrReplaceAll(pattern, {{"{kind}", kind.name()}})][method] = OperationOf(route);
      operation["operationId"] = absl::StrCat(route.operation, "_", kind.name());
      operation["summary"] = kind.options().help();
      operation["requestBody"]["required"] = true;
      operation["requestBody"]["content"]["multipart/form-data"]["schema"] = FormOf(kind);
      operation["responses"]["200"] = Response("The job has succeeded", "Job");
      operation["responses"]["202"] = Response("The job is accepted, and has not ended", "Job");
      operation["responses"]["422"] = Response("The job failed of its input or its limits", "Job");
    }
  }
  document["components"]["schemas"] = Schemas();
  document["components"]["securitySchemes"]["token"] = {{"type", "http"}, {"scheme", "bearer"}};
  return document;
}

}  // namespace vix::http
