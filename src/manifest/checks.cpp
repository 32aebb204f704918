#include <fmt/format.h>

#include "manifest/probe.hpp"

namespace vkbench::manifest {
namespace {

bool has_real_output(const Plan& plan) {
  for (const PlannedResource& resource : plan.kernel.resources)
    for (const shader::Field& field : resource.layout.fields)
      if (resource.is_output() && field.type.is_real()) return true;
  return false;
}

void forbid_commands(const Manifest& manifest, Faults& faults) {
  const auto forbid = [&](const Place& place, const std::vector<std::string>& command) {
    if (!command.empty())
      faults.add(
          place,
          fmt::format(
              "this manifest would start a program, `{}`; if you trust it, pass --allow-commands",
              fmt::join(command, " ")));
  };
  for (const std::vector<Stage>* stages : {&manifest.stages, &manifest.reference.stages})
    for (const Stage& stage : *stages) forbid(stage.place, stage.source.command);
  forbid(manifest.inputs.place, manifest.inputs.command);
  forbid(manifest.reference.place, manifest.reference.command);
}

void require_answers(const Manifest& manifest, const Plan& plan, Faults& faults) {
  if (!manifest.has_reference() || !manifest.reference.command.empty()) return;
  for (const PlannedResource& each : plan.kernel.resources)
    if (each.is_output() && !each.expected && !plan.reference.reaches(each.name))
      faults.add(
          each.place,
          fmt::format(
              "nothing says what the output '{}' must hold; give it `expected`, have a reference "
              "shader write it, or give it role = \"input\" or \"scratch\"",
              each.name));
}

void require_something_to_check(const Manifest& manifest, const Plan& plan, Faults& faults) {
  if (std::ranges::none_of(plan.kernel.resources, &PlannedResource::is_output))
    faults.add(manifest.place,
               "the kernel has no output; give it a buffer or an image that it writes");
  else if (manifest.has_reference() && !manifest.reference.tolerance.exact() &&
           !(manifest.reference.tolerance.absolute >= 1) && !has_real_output(plan))
    faults.add(
        manifest.reference.place,
        "this tolerance applies to reals, and no output has any; remove it, give an output a "
        "`type`, or for integers use absolute = 1 or more");
}

std::vector<Plan> plan_and_check(const Manifest& manifest, const Services& services,
                                 std::span<const Combination> chosen, const OnPlanning& on_planning,
                                 Faults faults) {
  const bool was_read_whole = manifest.faults.count() == 0;
  if (services.runner == nullptr) forbid_commands(manifest, faults);
  Modules modules;
  std::vector<Plan> plans = make_plans(
      {&manifest, services.seed, services.runner.get(), &modules, services.input_scripts.get()},
      chosen, on_planning, faults);
  // Faulty entries are left out of the plans, and must not be reported again as missing.
  const bool was_planned_whole = faults.count() == 0;
  for (const Plan& plan : plans) {
    if (was_read_whole) require_answers(manifest, plan, faults);
    if (was_planned_whole && !plan.failure) require_something_to_check(manifest, plan, faults);
  }
  if (was_read_whole && !manifest.has_reference() && !services.allows_unverified)
    faults.add(
        manifest.reference.place,
        "there is no reference, and a time for a wrong answer is worth nothing; give [reference] a "
        "`shader`, a `command` or a second `device`, give each output an `expected` file, or pass "
        "--unverified");
  faults.raise();
  return plans;
}

}  // namespace

std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services) {
  Faults faults = manifest.faults;
  const std::vector<Combination> all = combinations(manifest, faults);
  return plan_and_check(manifest, services, all, {}, std::move(faults));
}

std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services,
                                std::span<const Combination> some, const OnPlanning& on_planning) {
  return plan_and_check(manifest, services, some, on_planning, manifest.faults);
}

}  // namespace vkbench::manifest
