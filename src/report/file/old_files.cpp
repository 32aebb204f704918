#include "report/file/old_files.hpp"

#include <algorithm>
#include <sstream>

namespace vkbench::report {
namespace {

using Kind = CaseAxis::Kind;

std::optional<Value> find_value(const Params& params, std::string_view name) {
  const auto found = std::ranges::find(params, name, &Params::value_type::first);
  return found == params.end() ? std::nullopt : std::optional(found->second);
}

/// `part` is the text between two slashes of the label.
CaseAxis axis_from_part(const Result& result, const std::string& part, bool first) {
  const auto from_param = [&](const char* name, Kind kind) {
    return CaseAxis{name, kind, find_value(result.params, name).value_or(part), part};
  };
  const auto is_number_after = [&](std::string_view prefix) {
    return part.starts_with(prefix) && part.size() > prefix.size() &&
           part.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
  };
  if (result.probe == "run")
    return from_param(first ? "manifest" : "sizes",
                      !first && part.find('=') != std::string::npos ? Kind::size : Kind::input);
  if (first) return from_param(find_value(result.params, "count") ? "count" : "size", Kind::size);
  if (part == "concurrent") return from_param("concurrent", Kind::contention);
  if (is_number_after("t")) return from_param("threads", Kind::threads);
  if (is_number_after("wg")) return from_param("workgroup_size", Kind::setting);
  if (is_number_after("lanes")) return from_param("lanes", Kind::setting);
  return {"input", Kind::input, part, part};
}

}  // namespace

CaseRole role_from_name(const Result& result) {
  using enum CaseRole;
  const std::string& probe = result.probe;
  const std::string& variant = result.variant;
  if (probe == "launch") return launch_cost;
  if (probe == "peak") return variant == "dispatch" ? launch_ceiling : arithmetic_ceiling;
  if (probe == "memory" && result.label.empty()) return shared_memory_ceiling;
  if (probe == "memory") return variant == "latency" ? latency : bandwidth_ceiling;
  if (variant == "upload" || variant == "download" || variant == "transfer") return transfer;
  if (variant == "scalar") return scalar_baseline;
  if (variant == "threads") return threaded_baseline;
  return result.on == Processor::cpu ? baseline : kernel;
}

CaseAxes axes_from_label(const Result& result) {
  CaseAxes axes;
  std::istringstream label(result.label);
  for (std::string part; std::getline(label, part, '/');)
    axes.push_back(axis_from_part(result, part, axes.empty()));
  return axes;
}

std::string baseline_from_values(const Verdict& verdict) {
  const Value baseline = find_value(verdict.values, "baseline").value_or(false);
  const auto* name = std::get_if<std::string>(&baseline);
  return name != nullptr ? *name : "";
}

}  // namespace vkbench::report
