// The formats that are JSON, in one source since the library is slow to compile.
#include <cctype>
#include <nlohmann/json.hpp>
#include <utility>

#include "report/formats.hpp"
#include "text.hpp"

namespace cuport::detail::report {
namespace {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

// A message may quote a source that is not UTF-8.
std::string dump(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const char* name_of_cure(Cure cure) {
  if (cure == Cure::dropin) return "dropin";
  return cure == Cure::fix ? "fix" : "manual";
}

void add_fields(Json& object, const std::vector<Field>& fields) {
  for (const Field& field : fields) object[field.name] = Json::parse(field.json);
}

Json as_object(const Finding& finding) {
  Json object = {{"file", finding.path},
                 {"line", finding.line},
                 {"column", finding.column},
                 {"rule", finding.rule},
                 {"severity", name_of(finding.severity)},
                 {"message", finding.message}};
  if (finding.cure) {
    object["cured_by_dropin"] = finding.cure == Cure::dropin;
    object["cure"] = name_of_cure(*finding.cure);
  }
  object["advice"] = finding.advice;
  if (!finding.details.empty()) object["details"] = finding.details;
  for (const auto& [line, column, end_line, end_column, words] : finding.replacements) {
    object["suggestion"].push_back({{"line", line},
                                    {"column", column},
                                    {"end_line", end_line},
                                    {"end_column", end_column},
                                    {"text", words}});
  }
  add_fields(object, finding.fields);
  return object;
}

std::string as_uri(const std::string& path) {
  const bool has_drive = path.size() > 1 && path[1] == ':';
  std::string uri = has_drive ? "file:///" : starts_with(path, "/") ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        std::isalnum(byte) != 0 || contains(has_drive ? "/-._~:" : "/-._~", {&c, 1});
    uri += is_plain ? std::string(1, c) : text("%{:02X}", byte);
  }
  return uri;
}

Json with_text(const std::string& words) { return {{"text", words}}; }

Json sarif_locations(const std::string& path, int line, int column) {
  if (path.empty()) return Json::array();
  Json place;
  place["artifactLocation"]["uri"] = as_uri(path);
  if (line > 0) place["region"]["startLine"] = line;
  if (line > 0 && column > 0) place["region"]["startColumn"] = column;
  Json location;
  location["physicalLocation"] = place;
  return Json::array({location});
}

Json sarif_fix(const Finding& finding) {
  Json change;
  change["artifactLocation"]["uri"] = as_uri(finding.path);
  for (const auto& [line, column, end_line, end_column, words] : finding.replacements) {
    const Json region = {{"startLine", line},
                         {"startColumn", column},
                         {"endLine", end_line},
                         {"endColumn", end_column}};
    change["replacements"].push_back(
        {{"deletedRegion", region}, {"insertedContent", with_text(words)}});
  }
  return {{"description", with_text(finding.advice)}, {"artifactChanges", Json::array({change})}};
}

Json sarif_result(const Finding& finding, const std::vector<Rule>& rules) {
  Json result = {{"ruleId", finding.rule}};
  for (std::size_t i = 0; i < rules.size(); ++i) {
    if (rules[i].name == finding.rule) result["ruleIndex"] = i;
  }
  result["level"] = name_of(finding.severity);
  result["message"] = with_text(describe_fully(finding));
  result["locations"] = sarif_locations(finding.path, finding.line, finding.column);
  if (!finding.replacements.empty()) result["fixes"].push_back(sarif_fix(finding));
  result["properties"] = Json::object();
  if (finding.cure) result["properties"]["cure"] = name_of_cure(*finding.cure);
  add_fields(result["properties"], finding.fields);
  return result;
}

Json sarif_notifications(const Report& report) {
  Json notifications = Json::array();
  for (const std::string& note : report.notes) {
    notifications.push_back({{"level", "note"}, {"message", with_text(note)}});
  }
  for (const Gap& gap : report.gaps) {
    notifications.push_back({{"level", "warning"},
                             {"message", with_text(gap.message)},
                             {"descriptor", {{"id", gap.kind}}},
                             {"locations", sarif_locations(gap.path, gap.line, 0)}});
  }
  return notifications;
}

}  // namespace

Field field(std::string name, std::size_t number) { return {std::move(name), dump(number)}; }
Field field(std::string name, const std::string& words) { return {std::move(name), dump(words)}; }
Field field(std::string name, const Words& list) { return {std::move(name), dump(list)}; }

Field field(std::string name, const std::vector<Field>& members) {
  Json object = Json::object();
  add_fields(object, members);
  return {std::move(name), dump(object)};
}

std::string as_json(const Report& report) {
  Json document = {{"version", CUPORT_VERSION_TEXT}};
  add_fields(document, report.fields);
  Json findings = Json::array();
  for (const Finding& finding : report.findings) findings.push_back(as_object(finding));
  Json gaps = Json::array();
  for (const Gap& gap : report.gaps) {
    gaps.push_back(
        {{"kind", gap.kind}, {"file", gap.path}, {"line", gap.line}, {"message", gap.message}});
  }
  document["findings"] = std::move(findings);
  document["complete"] = report.gaps.empty();
  document["not_checked"] = std::move(gaps);
  document["notes"] = report.notes;
  document["summary"] = report.summary;
  return dump(document, 2) + "\n";
}

std::string as_sarif(const Report& report) {
  Json rules = Json::array();
  for (const Rule& rule : report.rules) {
    rules.push_back({{"id", rule.name},
                     {"shortDescription", with_text(rule.summary)},
                     {"help", with_text(rule.advice)},
                     {"defaultConfiguration", {{"level", name_of(rule.severity)}}}});
  }
  Json run;
  run["tool"]["driver"] = {{"name", "cuport"}, {"version", CUPORT_VERSION_TEXT}, {"rules", rules}};
  run["invocations"][0] = {{"executionSuccessful", true},
                           {"toolExecutionNotifications", sarif_notifications(report)}};
  run["columnKind"] = "unicodeCodePoints";
  run["properties"]["complete"] = report.gaps.empty();
  add_fields(run["properties"], report.fields);
  Json results = Json::array();
  for (const Finding& finding : report.findings) {
    results.push_back(sarif_result(finding, report.rules));
  }
  run["results"] = std::move(results);
  const Json log = {{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return dump(log, 2) + "\n";
}

}  // namespace cuport::detail::report
