#include "report/check_formats.hpp"
#include "report/comparison_formats.hpp"
#include "report/exports/exports.hpp"
#include "report/file/json_writer.hpp"
#include "report/history_formats.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "results/device_text.hpp"
#include "stats/reading.hpp"

namespace vkbench::report {
namespace {

/// What a reader of one row alone must know.
std::string row_context(const Run& run, const Result& result) {
  return and_safety(
      and_memory(fmt::format("{}{}{}", result.status == Status::unverified ? "unverified, " : "",
                             result.on == Processor::cpu ? "host CPU, beside " : "",
                             device_line(run.device)),
                 result),
      result);
}

Json side_json(const analysis::Side& side) {
  const DeviceInfo& device = side.front().run.device;
  Json files = Json::array();
  Json labels = Json::array();
  for (const SavedRun& saved : side) {
    files.push_back(saved.path);
    labels.push_back(saved.run.label);
  }
  return {{"files", files},
          {"labels", labels},
          {"device", device.name},
          {"device_kind", kind_of(device)}};
}

Json ratio_json(const Ratio& ratio) {
  return {{"ratio", ratio.value}, {"ratio_low", ratio.low}, {"ratio_high", ratio.high}};
}

Json step_json(const History& history, const Trend& trend, const TrendStep& step) {
  const SavedRun& saved = history.runs[step.run];
  Json json{{"name", trend.name}, {"file", saved.path}};
  json.update(ratio_json(step.ratio));
  json.update({{"old_ns", step.old_ns},
               {"new_ns", step.new_ns},
               {"started", saved.run.started},
               {"label", saved.run.label},
               {"device", saved.run.device.name},
               {"unverified", trend.unverified},
               {"coincidences", step.coincidences}});
  if (step.shaders_changed) json["shaders_changed"] = *step.shaders_changed;
  return json;
}

Json case_json(const ComparedCase& compared) {
  Json json{{"name", compared.name}, {"verdict", name_of(compared.outcome)}};
  if (compared.old_ns) json["old_ns"] = *compared.old_ns;
  if (compared.new_ns) json["new_ns"] = *compared.new_ns;
  if (compared.ratio) json.update(ratio_json(*compared.ratio));
  if (compared.shaders_changed) json["shaders_changed"] = *compared.shaders_changed;
  if (!compared.reason.empty()) json["reason"] = compared.reason;
  json["unverified"] = compared.unverified;
  return json;
}

}  // namespace

std::string result_gbench(const Run& run) {
  Json rows = Json::array();
  for (const Result& result : run.results) {
    if (!result.time) continue;
    const std::vector<Round> rounds = kept_rounds(*result.time);
    for (std::size_t index = 0; index < rounds.size(); ++index)
      rows.push_back({{"name", result.name},
                      {"run_name", result.name},
                      {"run_type", "iteration"},
                      {"repetitions", rounds.size()},
                      {"repetition_index", index},
                      {"iterations", rounds[index].count},
                      {"real_time", rounds[index].median_ns},
                      {"cpu_time", rounds[index].median_ns},
                      {"time_unit", "ns"},
                      {"label", row_context(run, result)}});
  }
  return dump({{"context",
                {{"date", run.started},
                 {"executable", "vkbench"},
                 {"device", run.device.name},
                 {"device_kind", kind_of(run.device)},
                 {"driver", driver_of(run.device)}}},
               {"benchmarks", rows}});
}

std::string result_gha(const Run& run) {
  Json rows = Json::array();
  for (const Result& result : run.results)
    if (result.time)
      rows.push_back({{"name", result.name},
                      {"value", result.time->summary.median_ns},
                      {"unit", "ns"},
                      {"extra", row_context(run, result)}});
  return dump(rows);
}

std::string check_json(const Run& run) {
  Json findings = Json::array();
  Json cases = Json::array();
  for (Result result : run.results) {
    Safety safety = result.safety.value_or(Safety{});
    for (Defect& defect : safety.defects) {
      Json finding{{"case", result.name}};
      finding.update(FieldWriter::encode(defect));
      finding["allowed"] = std::ranges::count(safety.allowed, defect.kind) > 0;
      findings.push_back(std::move(finding));
    }
    Json one{{"case", result.name},
             {"status", name_of(result.status)},
             {"reason", result.reason},
             {"compared", result.check.has_value()},
             {"params", FieldWriter::encode(result.params)}};
    if (result.check) one["outputs"] = FieldWriter::encode(result.check->outputs);
    one.update(FieldWriter::encode(safety));
    one.erase("findings");
    cases.push_back(std::move(one));
  }
  return dump({{"findings", findings}, {"cases", cases}, {"interrupted", run.interrupted}});
}

std::string comparison_json(const Comparison& comparison) {
  Json changes = Json::array();
  for (const analysis::Change& change : comparison.changes)
    changes.push_back({{"name", change.name}, {"old", change.before}, {"new", change.after}});
  Json cases = Json::array();
  for (const ComparedCase& compared : comparison.cases) cases.push_back(case_json(compared));
  return dump({{"passed", comparison.passed()},
               {"summary", comparison_summary(comparison)},
               {"threshold", comparison.rules.threshold},
               {"strict", comparison.rules.strict},
               {"old", side_json(comparison.before)},
               {"new", side_json(comparison.after)},
               {"changes", changes},
               {"warnings", comparison.warnings},
               {"cases", cases}});
}

std::string history_json(std::span<const History> histories) {
  Json changes = Json::array();
  Json drifts = Json::array();
  Json failing = Json::array();
  Json failed = Json::array();
  Json gone = Json::array();
  Json devices = Json::array();
  Json warnings = Json::array();
  for (const History& history : histories) {
    for (const Trend& trend : history.trends) {
      for (const TrendStep& step : trend.steps) changes.push_back(step_json(history, trend, step));
      const auto in_run = [&](std::size_t run) {
        return Json{{"name", trend.name}, {"file", history.runs[run].path}};
      };
      if (trend.drift)
        drifts.push_back({{"name", trend.name},
                          {"device", history.runs.front().run.device.name},
                          {"ratio", trend.drift->ratio}});
      if (trend.fails_now()) failing.push_back(in_run(trend.failing_since()));
      for (const std::size_t run : trend.past_failures()) failed.push_back(in_run(run));
      if (trend.gone_since) gone.push_back(in_run(*trend.gone_since));
    }
    devices.push_back(side_json(history.runs));
    for (const std::string& warning : history.warnings) warnings.push_back(warning);
  }
  return dump({{"changes", changes},
               {"drifts", drifts},
               {"failing", failing},
               {"failed", failed},
               {"gone", gone},
               {"threshold", histories.front().threshold},
               {"devices", devices},
               {"warnings", warnings}});
}

}  // namespace vkbench::report
