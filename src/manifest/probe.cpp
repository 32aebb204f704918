#include "manifest/probe.hpp"

#include <fmt/format.h>

#include "analysis/ranking.hpp"
#include "core/reals.hpp"
#include "manifest/plan/declare.hpp"
#include "manifest/verify/unwritten.hpp"

namespace vkbench::manifest {
namespace {

bool is_output(const PlannedBuffer& buffer) { return buffer.role == Workload::Role::output; }

bool has_real_output(const Plan& plan) {
  for (const PlannedBuffer& buffer : plan.kernel.buffers)
    for (const spirv::Field& field : buffer.layout.fields)
      if (is_output(buffer) && field.type.is_real()) return true;
  return false;
}

bool may_cut_loops(const Passes& passes, const DeviceInfo& device) {
  return device.name.starts_with("llvmpipe") &&
         std::ranges::any_of(passes.launches,
                             [](const Launch& launch) { return launch.kernel->needs.loops; });
}

void require_checkable(const Manifest& manifest, const Plan& plan) {
  if (std::ranges::none_of(plan.kernel.buffers, is_output))
    manifest.place.refuse("the kernel has no output; give it a buffer that it writes");
  if (!manifest.has_reference()) return;
  for (const PlannedBuffer& buffer : plan.kernel.buffers) {
    if (!is_output(buffer) || buffer.expected || plan.reference.binds(buffer.name)) continue;
    std::ranges::find(manifest.buffers, buffer.name, &BufferEntry::name)
        ->place.refuse(fmt::format(
            "nothing says what the output '{}' must hold; give it `expected`, have a reference "
            "shader write it, or give it role = \"input\" or \"scratch\"",
            buffer.name));
  }
  if (!manifest.reference.tolerance.exact() && !has_real_output(plan))
    manifest.reference.place.refuse(
        "a tolerance applies to reals, and no output has any; remove it, or give an output a "
        "`type`");
}

/// A manifest's plans, and the references that they share.
class Suite {
 public:
  Suite(Manifest manifest, std::uint64_t seed, ReferenceDevices devices)
      : manifest_(std::move(manifest)),
        plans_(make_plans(manifest_, seed)),
        devices_(std::move(devices)) {
    for (const Plan& plan : plans_) require_checkable(manifest_, plan);
  }

  std::vector<Case> cases(const DeviceInfo& device) {
    const Reference& reference = manifest_.reference;
    device_ = device;
    reference_device_ = reference.device.empty() ? device : devices_.find_device(reference.device);
    if (std::ranges::all_of(plans_, [&](const Plan& plan) { return judges_itself(plan, device); }))
      reference.place.refuse(fmt::format(
          "the reference is this very kernel on this very device, {}, which would prove nothing; "
          "name another shader or device",
          device.name));
    std::vector<Case> cases;
    cases.reserve(plans_.size());
    for (const Plan& plan : plans_) cases.push_back(make_case(plan));
    return cases;
  }

  std::vector<Verdict> conclude(std::span<const Result> results) const {
    std::vector<Verdict> verdicts = analysis::name_the_fastest(results, device_);
    for (const auto& [label, run] : references_)
      for (const PlannedBuffer& buffer : run->passes().buffers)
        if (is_output(buffer)) tell_of_unwritten(label, buffer, run->answer(buffer.name), verdicts);
    return verdicts;
  }

 private:
  bool judges_itself(const Plan& plan, const DeviceInfo& device) const {
    return reference_device_.index == device.index && plan.kernel.same_work(plan.reference);
  }

  const ReferenceRun* reference_for(const Plan& plan) {
    if (plan.reference.launches.empty()) return nullptr;
    for (const auto& [label, run] : references_)
      if (run->passes().same_work(plan.reference)) return run.get();
    references_.emplace_back(
        plan.label, std::make_unique<ReferenceRun>(plan.reference, manifest_.reference.tolerance,
                                                   reference_device_, devices_.run_once));
    return references_.back().second.get();
  }

  Case make_case(const Plan& plan) {
    const Tolerance& tolerance = manifest_.reference.tolerance;
    Params params = plan.params;
    params.emplace_back("reference", reference_text(plan));
    if (tolerance.ulp) params.emplace_back("tolerance_ulp", *tolerance.ulp);
    if (tolerance.absolute) params.emplace_back("tolerance_absolute", *tolerance.absolute);
    return {.variant = plan.variant,
            .label = plan.label,
            .params = std::move(params),
            .bytes = plan.bytes,
            .items = plan.items,
            .item = manifest_.throughput.item,
            .items_checked = false,
            .arithmetic_operations = plan.operations,
            .arithmetic = manifest_.throughput.arithmetic,
            .prepare = [this, &plan,
                        run = reference_for(plan)](Bench& bench) { prepare(bench, plan, run); },
            .axes = plan.axes};
  }

  std::string reference_text(const Plan& plan) const {
    if (plan.reference.launches.empty()) return manifest_.has_reference() ? "files" : "none";
    const std::string& shader = plan.reference.launches.back().kernel->name;
    return manifest_.reference.device.empty() ? shader : shader + " on " + reference_device_.name;
  }

  /// Combinations with one answer get one Output, and so share its bytes.
  const Output& output_for(const PlannedBuffer& buffer, const ReferenceRun* run) {
    const auto key = std::pair(buffer.recipe, buffer.expected ? nullptr : run);
    if (const auto known = outputs_.find(key); known != outputs_.end()) return known->second;
    const Answer answer = buffer.expected ? Answer{*buffer.expected} : run->answer(buffer.name);
    return outputs_.emplace(key, expected_output(buffer, answer, manifest_.reference.tolerance))
        .first->second;
  }

  void prepare(Bench& bench, const Plan& plan, const ReferenceRun* run) {
    const Tolerance& tolerance = manifest_.reference.tolerance;
    declare_passes(bench, plan.kernel, [&](const PlannedBuffer& buffer) {
      if (buffer.expected || run != nullptr) return bench.output(output_for(buffer, run));
      return bench.unverified_output(buffer.size, buffer.content);
    });
    if (manifest_.has_reference())
      bench.note(tolerance_text(tolerance));
    else
      bench.warn("unverified: nothing checked this output; add a [reference] to the manifest");
    if (judges_itself(plan, bench.device()))
      bench.warn("this combination is the reference, so only the others' agreement vouches for it");
    if (may_cut_loops(plan.kernel, bench.device()))
      bench.warn(
          "lavapipe may have cut a loop short, as it silently does after 65,535 iterations of an "
          "invocation in all; if this kernel's could run longer, or for ever, try it on a GPU");
    if (may_cut_loops(plan.reference, reference_device_))
      bench.warn(
          "the reference ran on lavapipe, which silently ends an invocation's loops after 65,535 "
          "iterations in all; if yours run longer, use expected files or another device");
  }

  Manifest manifest_;
  std::vector<Plan> plans_;
  ReferenceDevices devices_;
  DeviceInfo device_;
  DeviceInfo reference_device_;
  std::vector<std::pair<std::string, std::unique_ptr<ReferenceRun>>> references_;  ///< With labels
  std::map<std::pair<std::string, const ReferenceRun*>, Output> outputs_;
};

}  // namespace

Probe manifest_probe(const Manifest& manifest, std::uint64_t seed, ReferenceDevices devices) {
  const auto suite = std::make_shared<Suite>(manifest, seed, std::move(devices));
  return {.name = probe_name,
          .summary = manifest.name,
          .cases = [suite](const Arguments& /*arguments*/,
                           const DeviceInfo& device) { return suite->cases(device); },
          .conclude = std::bind_front(&Suite::conclude, suite)};
}

}  // namespace vkbench::manifest
