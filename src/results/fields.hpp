#pragma once

#include "vkbench/result.hpp"

// A run's layout, stated once for the result file and for a worker's messages. Each function calls
// `field(key, member)` for every member.
namespace vkbench {

/// A checksum, which the file holds as eight hex digits.
struct Hex32 {
  std::optional<std::uint32_t>* value;
};

void fields(auto& field, Limits& limits) {
  field("workgroup_invocations", limits.workgroup_invocations);
  field("workgroup_size", limits.workgroup_size);
  field("workgroup_count", limits.workgroup_count);
  field("shared_memory_bytes", limits.shared_memory_bytes);
  field("push_constant_bytes", limits.push_constant_bytes);
  field("storage_buffers", limits.storage_buffers);
  field("storage_buffer_bytes", limits.storage_buffer_bytes);
  field("allocation_bytes", limits.allocation_bytes);
}

void fields(auto& field, DeviceInfo& device) {
  field("index", device.index);
  field("name", device.name);
  field("type", device.type);
  field("vendor_id", device.vendor_id);
  field("device_id", device.device_id);
  field("driver", device.driver);
  field("driver_id", device.driver_id);
  field("driver_version", device.driver_version);
  field("api_version", device.api_version);
  field("memory_bytes", device.memory_bytes);
  field("unified_memory", device.unified_memory);
  field("limits", device.limits);
  field("subgroup_size", device.subgroup_size);
  field("subgroup_operations", device.subgroup_operations);
  field("timestamp_bits", device.timestamp_bits);
  field("timestamp_period_ns", device.timestamp_period_ns);
  field("features", device.features);
  field("unusable", device.unusable);
}

void fields(auto& field, CounterInfo& counter) {
  field("name", counter.name);
  field("category", counter.category);
  field("unit", counter.unit);
  field("description", counter.description);
  field("disturbs_performance", counter.disturbs_performance);
}

void fields(auto& field, Round& round) {
  field("start_ns", round.start_ns);
  field("median_ns", round.median_ns);
  field("count", round.count);
  field("canary_before_ns", round.canary_before_ns);
  field("canary_after_ns", round.canary_after_ns);
  field("kept", round.kept);
  field("process", round.process);
}

void fields(auto& field, Pass& pass) {
  field("name", pass.name);
  field("median_ns", pass.median_ns);
}

void fields(auto& field, Time& time) {
  field("clock", time.clock);
  field("median_ns", time.summary.median_ns);
  field("interval_low_ns", time.summary.interval_low_ns);
  field("interval_high_ns", time.summary.interval_high_ns);
  field("min_ns", time.summary.min_ns);
  field("p5_ns", time.summary.p5_ns);
  field("p95_ns", time.summary.p95_ns);
  field("p99_ns", time.summary.p99_ns);
  field("count", time.summary.count);
  field("round_trip_median_ns", time.round_trip_median_ns);
  field("wait_idle_median_ns", time.wait_idle_median_ns);
  field("passes", time.passes);
  field("wait", time.wait);
  field("batch", time.batch);
  field("operations", time.operations);
  field("submissions", time.submissions);
  field("warmups", time.warmups);
  field("cache", time.cache);
  field("working_set_bytes", time.working_set_bytes);
  field("image_bytes", time.image_bytes);
  field("stop", time.stop);
  field("host_load", time.host_load);
  field("canary", time.canary);
  field("canary_best_ns", time.canary_best_ns);
  field("paired", time.paired);
  field("rounds", time.rounds);
  field("samples_ns", time.samples_ns);
}

void fields(auto& field, Throughput& throughput) {
  field("bytes_per_s", throughput.bytes_per_s);
  field("items_per_s", throughput.items_per_s);
  field("item", throughput.item);
  field("operations_per_s", throughput.operations_per_s);
  field("arithmetic", throughput.arithmetic);
}

void fields(auto& field, Roofline& roofline) {
  field("bound", roofline.bound);
  field("ceiling", roofline.ceiling);
  field("least_ns", roofline.least_ns);
  field("share", roofline.share);
}

void fields(auto& field, OutputTerms& terms) {
  field("name", terms.name);
  field("tolerance_ulp", terms.tolerance.ulp);
  field("tolerance_absolute", terms.tolerance.absolute);
  field("tolerance_relative", terms.tolerance.relative);
  field("tolerates_integers", terms.tolerates_integers);
  field("any_order", terms.any_order);
  field("together_with", terms.together_with);
  field("length", terms.length);
  field("ignored", terms.ignored);
}

void fields(auto& field, Check& check) {
  field("runs", check.runs);
  field("wrong_runs", check.wrong_runs);
  field("bytes", check.bytes);
  field("differing_bytes", check.differing_bytes);
  field("items", check.items);
  field("exact_items", check.exact_items);
  field("item", check.item);
  field("detail", check.detail);
  field("tolerance_ulp", check.tolerance.ulp);
  field("tolerance_absolute", check.tolerance.absolute);
  field("tolerance_relative", check.tolerance.relative);
  field("tolerance_used", check.tolerance_used);
  field("outputs", check.outputs);
}

void fields(auto& field, Defect& defect) {
  field("kind", defect.kind);
  field("file", defect.file);
  field("line", defect.line);
  field("instruction", defect.instruction);
  field("subgroup_size", defect.subgroup_size);
  field("count", defect.count);
  field("message", defect.message);
}

void fields(auto& field, LinesNotRun& missed) {
  field("file", missed.file);
  field("lines", missed.lines);
}

void fields(auto& field, Safety& safety) {
  field("findings", safety.defects);
  field("allowed", safety.allowed);
  field("robust", safety.robust);
  field("subgroup_sizes", safety.subgroup_sizes);
  field("workgroups", safety.workgroups);
  field("checked_workgroups", safety.checked_workgroups);
  field("not_checked", safety.not_checked);
  field("notes", safety.notes);
  field("not_run", safety.not_run);
  field("line_to_allow", safety.line_to_allow);
}

void fields(auto& field, CaseWork& work) {
  field("input_bytes", work.input_bytes);
  field("output_bytes", work.output_bytes);
  field("moved_bytes", work.moved_bytes);
  field("items", work.items);
  field("operations", work.operations);
  field("written_bytes", work.written_bytes);
  Hex32 answer_group{&work.answer_group};
  field("answer_group", answer_group);
}

void fields(auto& field, Counter& counter) {
  field("name", counter.name);
  field("value", counter.value);
  field("unit", counter.unit);
  field("per_second", counter.per_second);
  field("per_item", counter.per_item);
}

void fields(auto& field, ShaderStat& stat) {
  field("name", stat.name);
  field("value", stat.value);
  field("shader", stat.shader);
}

void fields(auto& field, Placement& placement) {
  field("name", placement.name);
  field("type", placement.type);
  field("properties", placement.properties);
  field("heap", placement.heap);
  field("heap_bytes", placement.heap_bytes);
}

void fields(auto& field, CaseAxis& axis) {
  field("name", axis.name);
  field("kind", axis.kind);
  field("value", axis.value);
  field("text", axis.text);
  field("job", axis.job);
}

void fields(auto& field, Profile& profile) {
  field("calls", profile.calls);
  field("timed_calls", profile.timed_calls);
  field("total_ns", profile.total_ns);
  field("timeline_ns", profile.timeline_ns);
}

void fields(auto& field, Result& result) {
  Hex32 crc{&result.output_crc32};
  Hex32 shader_hash{&result.shader_hash};
  field("name", result.name);
  field("probe", result.probe);
  field("label", result.label);
  field("variant", result.variant);
  field("on", result.on);
  field("role", result.role);
  field("axes", result.axes);
  field("params", result.params);
  field("work", result.work);
  field("shader_hash", shader_hash);
  field("same_as", result.same_as);
  field("memory", result.memory);
  field("note", result.note);
  field("status", result.status);
  field("reason", result.reason);
  field("output_crc32", crc);
  field("check", result.check);
  field("safety", result.safety);
  field("time", result.time);
  field("profile", result.profile);
  field("throughput", result.throughput);
  field("roofline", result.roofline);
  field("counters", result.counters);
  field("counter_ratios", result.counter_ratios);
  field("counter_passes", result.counter_passes);
  field("shader_stats", result.shader_stats);
  field("warnings", result.warnings);
}

void fields(auto& field, Verdict& verdict) {
  field("name", verdict.name);
  field("probe", verdict.probe);
  field("text", verdict.text);
  field("values", verdict.values);
  field("baseline", verdict.baseline);
}

void fields(auto& field, Dropouts& dropouts) {
  field("fate", dropouts.fate);
  field("count", dropouts.count);
  field("variant", dropouts.variant);
  field("reason", dropouts.reason);
}

void fields(auto& field, SettingEffect& effect) {
  field("value", effect.value);
  field("timed", effect.timed);
  field("best_ns", effect.best_ns);
  field("typical_ns", effect.typical_ns);
}

void fields(auto& field, SearchedSetting& setting) {
  field("name", setting.name);
  field("values", setting.values);
}

void fields(auto& field, Search& search) {
  field("label", search.label);
  field("combinations", search.combinations);
  field("tried", search.tried);
  field("end", search.end);
  field("dropouts", search.dropouts);
  field("settings", search.settings);
  field("first", search.first);
  field("winner", search.winner);
  field("ties", search.ties);
  field("lines", search.lines);
  field("built_in", search.built_in);
}

void fields(auto& field, Compromise::Size& size) {
  field("label", size.label);
  field("slowdown", size.slowdown);
}

void fields(auto& field, Compromise& compromise) {
  field("variant", compromise.variant);
  field("sizes", compromise.sizes);
  field("lines", compromise.lines);
}

void fields(auto& field, OtherWork& work) {
  field("kind", work.kind);
  field("median_ns", work.median_ns);
  field("profile", work.profile);
}

void fields(auto& field, ProfiledProgram& program) {
  field("name", program.name);
  field("failure", program.failure);
  field("elapsed_ns", program.elapsed_ns);
  field("busy_ns", program.busy_ns);
  field("waiting_ns", program.waiting_ns);
  field("overhead_ns", program.overhead_ns);
  field("devices", program.devices);
  field("step_ns", program.step_ns);
  field("other_work", program.other_work);
}

void fields(auto& field, Run& run) {
  field("vkbench", run.version);
  field("command", run.command);
  field("started", run.started);
  field("label", run.label);
  field("options", run.options);
  field("host", run.host);
  field("device", run.device);
  field("warnings", run.warnings);
  field("validation_errors", run.validation_errors);
  field("interrupted", run.interrupted);
  field("results", run.results);
  field("verdicts", run.verdicts);
  field("searches", run.searches);
  field("compromise", run.compromise);
  field("program", run.program);
}

}  // namespace vkbench
