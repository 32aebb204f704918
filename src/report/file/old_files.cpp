#include "report/file/old_files.hpp"

#include <algorithm>
#include <sstream>

#include "results/axes.hpp"

namespace vkbench::report {
namespace {

using Kind = CaseAxis::Kind;

/// `part` is the text between two slashes of the label.
CaseAxis axis_from_part(const Result& result, const std::string& part, bool first) {
  const auto from_param = [&](const char* name, Kind kind) {
    return CaseAxis{name, kind, find_param(result.params, name).value_or(part), part};
  };
  const auto is_number_after = [&](std::string_view prefix) {
    return part.starts_with(prefix) && part.size() > prefix.size() &&
           part.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
  };
  if (result.probe == "run")
    return from_param(first ? "manifest" : "sizes",
                      !first && part.find('=') != std::string::npos ? Kind::size : Kind::input);
  const auto side = [&](const char* name) {
    return std::clamp(as_number(find_param(result.params, name).value_or(false)).value_or(0), 0.0,
                      0x1p24);
  };
  if (first && result.probe == "idct")
    return {"blocks", Kind::size, static_cast<std::uint64_t>(side("width") * side("height") / 64),
            part};
  if (first) return from_param(find_param(result.params, "count") ? "count" : "size", Kind::size);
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
  // A label gives the number of threads only where that was swept.
  if (const std::optional<Value> threads = find_param(result.params, "threads");
      threads && result.on == Processor::cpu && find_axis(axes, Kind::threads) == nullptr)
    axes.push_back({"threads", Kind::threads, *threads});
  return axes;
}

std::optional<CaseAxis::Job> job_from_name(const CaseAxis& axis) {
  for (const CaseAxis::Job job : {CaseAxis::Job::manifest, CaseAxis::Job::stage})
    if (axis.kind == Kind::input && axis.name == name_of(job)) return job;
  return std::nullopt;
}

bool is_paired_by_name(const Result& result) {
  return result.probe == "ab" || result.probe == "tune";
}

Tolerance tolerance_from_params(const Result& result) {
  const auto number = [&](const char* name) {
    return as_number(find_param(result.params, name).value_or(false));
  };
  Tolerance tolerance{.ulp = std::nullopt, .absolute = number("tolerance_absolute")};
  if (const std::optional<double> ulp = number("tolerance_ulp"))
    tolerance.ulp = static_cast<std::uint64_t>(std::clamp(*ulp, 0.0, 0x1p63));
  return tolerance;
}

std::string baseline_from_values(const Verdict& verdict) {
  return text_param(verdict.values, "baseline");
}

}  // namespace vkbench::report
