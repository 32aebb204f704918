#include "manifest/suite.hpp"

#include <fmt/format.h>

#include "analysis/findings.hpp"
#include "interpreter/device.hpp"
#include "manifest/plan/declare.hpp"
#include "manifest/plan/output_checks.hpp"

namespace vkbench::manifest {
namespace {

/// The interpreter takes the subgroup size of the device under test, for want of a better.
DeviceInfo device_for(const Reference& reference, const Services& services,
                      const DeviceInfo& tested) {
  if (reference.device.empty()) return tested;
  DeviceInfo device = services.find_device(reference.device);
  if (interpreter::is_interpreter(device)) device.subgroup_size = tested.subgroup_size;
  return device;
}

/// Advice on a mismatch; empty unless the kernel uses subgroups and leaves their size open.
std::string subgroup_hint(const Passes& kernel, const DeviceInfo& device) {
  const auto leaves_size_open = [](const Launch& launch) {
    return launch.subgroup_size == 0 && launch.kernel->needs.uses_subgroups();
  };
  if (std::ranges::none_of(kernel.launches, leaves_size_open) ||
      interpreter::is_interpreter(device))
    return "";
  return fmt::format(
      "It uses subgroups, which have {} invocations here. If it is written for another size, give\n"
      "that as `subgroup_size`, and a device that lacks the size will skip it.\n",
      device.subgroup_size);
}

/// Advice on a mismatch; empty unless the answers were recorded on another device.
std::string recording_hint(const Reference& reference, const DeviceInfo& device) {
  if (!reference.recorded || reference.recorded->device == device.name) return "";
  return fmt::format("The answers were recorded on {}, and this device may round otherwise.\n",
                     reference.recorded->device);
}

std::string note_for(const Plan& plan, const Reference& reference) {
  std::vector<std::string> notes;
  if (!plan.note.empty()) notes.push_back(plan.note);
  if (reference.recorded) notes.push_back("the reference is " + reference.recorded->text());
  if (const std::string files = shared_includes(plan.kernel, plan.reference); !files.empty())
    notes.push_back(
        fmt::format("the reference includes {} too, so a fault there goes unseen", files));
  return fmt::to_string(fmt::join(notes, "; "));
}

/// Adds a verdict if the reference left values of `resource` unwritten, as too small a grid does.
void tell_of_unwritten(const std::string& probe, const std::string& label,
                       const PlannedResource& resource, const Answer& answer,
                       std::vector<Verdict>& verdicts) {
  const std::vector<bool>& unwritten = *answer.unwritten;
  std::uint64_t values = 0;
  std::uint64_t left = 0;
  for (const shader::Field& field : resource.layout.fields) {
    field.for_each(unwritten.size(), [&](std::uint64_t at) {
      ++values;
      if (unwritten[at]) ++left;
    });
  }
  const Verdict verdict = verdict_of(probe, label + "/unwritten/" + resource.name,
                                     {findings::Unwritten{label, resource.name, values, left}});
  if (left > 0 && std::ranges::count(verdicts, verdict.name, &Verdict::name) == 0)
    verdicts.push_back(verdict);
}

}  // namespace

Suite::Suite(Manifest manifest, Services services, DeviceInfo device,
             std::shared_ptr<AnswerGroups> groups)
    : manifest_(std::move(manifest)),
      services_(std::move(services)),
      device_(std::move(device)),
      reference_device_(device_for(manifest_.reference, services_, device_)),
      groups_(std::move(groups)) {}

void Suite::require_independent_reference(std::span<const Plan> plans) const {
  if (std::ranges::all_of(plans,
                          [&](const Plan& plan) { return plan.failure || is_own_reference(plan); }))
    manifest_.reference.place.refuse(fmt::format(
        "the reference is this very kernel on this very device, {}, which would prove nothing; "
        "name another shader or device",
        device_.name));
}

void Suite::add_verdicts(const std::string& probe, std::vector<Verdict>& verdicts) const {
  for (const SharedReference& each : references_)
    for (const PlannedResource& resource : each.run.passes().resources)
      if (resource.is_output())
        tell_of_unwritten(probe, each.label, resource, each.run.answer(resource.name), verdicts);
}

bool Suite::is_own_reference(const Plan& plan) const {
  return reference_device_.index == device_.index && plan.kernel.same_work(plan.reference);
}

const ReferenceRun* Suite::reference_for(const Plan& plan) {
  std::optional<CommandReference> command;
  if (!manifest_.reference.command.empty() && !plan.failure)
    command = {
        Script(manifest_.reference.command, manifest_, plan, services_.seed, *services_.runner)};
  if (!command && plan.reference.launches.empty()) return nullptr;
  const Passes passes = command ? Passes{{}, plan.kernel.resources} : plan.reference;
  for (const SharedReference& known : references_)
    if (known.command == command && known.run.passes().same_work(passes)) return &known.run;
  const ComputeOutputs compute =
      command ? ComputeOutputs(*command) : ShaderReference{reference_device_, services_.run_once};
  references_.push_back({plan.label, command, {passes, compute}, nullptr});
  const auto prepare = [passes](Bench& bench) { declare(passes, [](auto&...) {}, bench); };
  if (!command)
    references_.back().work = std::make_shared<program::ReferenceWork>(
        program::ReferenceWork{prepare, reference_device_});
  return &references_.back().run;
}

std::shared_ptr<const program::ReferenceWork> Suite::reference_work(const Plan& plan,
                                                                    const ReferenceRun* run) const {
  if (run == nullptr || is_own_reference(plan)) return nullptr;
  return std::ranges::find(references_, run, [](const SharedReference& each) { return &each.run; })
      ->work;
}

std::string Suite::reference_text(const Plan& plan) const {
  const Reference& reference = manifest_.reference;
  if (reference.recorded) return reference.recorded->text();
  if (!reference.command.empty()) return fmt::to_string(fmt::join(reference.command, " "));
  if (reference.stages.empty()) return manifest_.has_reference() ? "files" : "none";
  const std::string shader = plan.failure ? reference.stages.back().shader.filename().string()
                                          : plan.reference.launches.back().kernel->name;
  return reference.device.empty() ? shader : shader + " on " + reference_device_.name;
}

const PlannedResource& Suite::shared(const PlannedResource& resource) {
  const auto known =
      std::ranges::find_if(resources_, std::bind_front(&PlannedResource::is_same, &resource));
  return known != resources_.end() ? *known : resources_.emplace_back(resource);
}

void Suite::share_resources(Plan& plan) {
  for (Passes* passes : {&plan.kernel, &plan.reference})
    for (PlannedResource& resource : passes->resources) resource = shared(resource);
}

std::optional<std::uint32_t> Suite::answer_group_of(Plan plan) {
  share_resources(plan);
  AnswerGroups::Outputs outputs = expected_outputs(plan, reference_for(plan));
  if (outputs.empty()) return std::nullopt;
  return groups_->identify(plan.label, std::move(outputs)).group;
}

Case Suite::make_case(Plan planned) {
  share_resources(planned);
  const auto kept = std::make_shared<const Plan>(std::move(planned));
  const Plan& plan = *kept;
  const Tolerance& tolerance = manifest_.reference.tolerance;
  Params params = plan.params;
  params.emplace_back("reference", reference_text(plan));
  if (tolerance.ulp) params.emplace_back("tolerance_ulp", *tolerance.ulp);
  if (tolerance.absolute) params.emplace_back("tolerance_absolute", *tolerance.absolute);
  if (tolerance.relative) params.emplace_back("tolerance_relative", *tolerance.relative);
  return {.variant = plan.variant,
          .label = plan.label,
          .params = std::move(params),
          .bytes = plan.bytes,
          .items = plan.items,
          .item = manifest_.throughput.item,
          .items_checked = false,
          .arithmetic_operations = plan.operations,
          .arithmetic = manifest_.throughput.arithmetic,
          .prepare = [self = shared_from_this(), kept, run = reference_for(plan)](
                         Bench& bench) { self->prepare(*kept, run, bench); },
          .axes = plan.axes};
}

const std::pair<Answer, Output>* Suite::answer_for(const Plan& plan, const ReferenceRun* run,
                                                   const PlannedResource& planned) {
  if (!planned.expected && run == nullptr) return nullptr;
  const std::optional<Leeway::Length>& length = planned.check.leeway.length;
  const auto key = std::pair(&shared(planned), planned.expected && !length ? nullptr : run);
  if (!outputs_.contains(key)) {
    const auto answer_of = [run](const PlannedResource& output) {
      return output.expected ? answer_in_file(output) : run->answer(output.name);
    };
    Answer answer = answer_of(planned);
    std::uint32_t outputs = 0;
    for (const PlannedResource& each : plan.kernel.resources)
      if (length && each.is_output() && outputs++ == length->output)
        answer.length_holder = answer_of(each).expected;
    outputs_.emplace(key, std::pair(answer, expected_output(planned, answer)));
  }
  return &outputs_.at(key);
}

AnswerGroups::Outputs Suite::expected_outputs(const Plan& plan, const ReferenceRun* run) {
  AnswerGroups::Outputs outputs;
  for (const PlannedResource& resource : plan.kernel.resources) {
    if (!resource.is_output()) continue;
    const std::pair<Answer, Output>* known = answer_for(plan, run, resource);
    if (known == nullptr) return {};
    outputs.push_back(
        {known->first, real_map(resource), resource.check.tolerance(), resource.check.leeway});
  }
  return outputs;
}

void Suite::add_answer(const Plan& plan, const ReferenceRun* run, const PlannedResource& planned,
                       program::Resource& output) {
  output.real_map = [&planned] { return real_map(planned); };
  // The interpreter does not round as the recording device did, so it cannot give the same bits.
  const auto has_tolerance = [](const PlannedResource& each) {
    return !each.check.tolerance().exact();
  };
  if (manifest_.reference.recorded && interpreter::is_interpreter(device_) &&
      std::ranges::none_of(plan.kernel.resources, has_tolerance))
    return;
  const std::pair<Answer, Output>* known = answer_for(plan, run, planned);
  if (known == nullptr) return;
  output.answer = known->second;
  output.describe_mismatch = [&planned, known,
                              hint = subgroup_hint(plan.kernel, device_) +
                                     recording_hint(manifest_.reference, device_)](auto expected,
                                                                                   auto actual) {
    program::MismatchAccount account =
        describe_mismatch(planned, known->first, known->second, expected, actual);
    account.detail += hint;
    return account;
  };
}

std::vector<std::string> Suite::warnings_for(const Plan& plan) const {
  std::vector<std::string> warnings;
  if (!manifest_.has_reference())
    warnings.emplace_back(
        "unverified: nothing checked this output; add a [reference] to the manifest");
  if (is_own_reference(plan))
    warnings.emplace_back(
        "this combination is the reference, so only the others' agreement vouches for it");
  for (const ResourceEntry& entry : manifest_.resources)
    if (entry.declared_format && entry.declared_format != entry.format) {
      warnings.emplace_back(
          "its shader declares another format than an image has, which Vulkan leaves undefined; "
          "correct the shader, and remove `declared_format`");
      break;
    }
  if (!manifest_.robust && device_.has("robustBufferAccess"))
    warnings.emplace_back(
        "it ran with robust access, which can cost time, since another manifest asks for that");
  if (manifest_.robust && !device_.has("robustBufferAccess2") &&
      !interpreter::is_interpreter(device_))
    warnings.emplace_back(
        "this device lacks robustBufferAccess2, so a read past a buffer need not give zero");
  return warnings;
}

void Suite::prepare(const Plan& plan, const ReferenceRun* run, Bench& bench) {
  if (plan.failure) throw UsageError(plan.failure->what());
  declare(plan.kernel, std::bind_front(&Suite::add_answer, this, std::cref(plan), run), bench);
  program::Program& program = bench.program();
  program.note = note_for(plan, manifest_.reference);
  program.warnings = warnings_for(plan);
  program.same_as = plan.same_as;
  program.output_terms = output_terms_of(plan.kernel);
  program.safety = {manifest_.robust, manifest_.allowed, true, reference_work(plan, run)};
  if (AnswerGroups::Outputs outputs = expected_outputs(plan, run); !outputs.empty())
    program.identify_answer =
        std::bind_front(&AnswerGroups::identify, groups_, plan.label, std::move(outputs));
}

}  // namespace vkbench::manifest
