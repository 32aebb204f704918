#include "manifest/plan/plan.hpp"

#include <fmt/format.h>

#include "manifest/plan/kernels.hpp"
#include "manifest/plan/wiring.hpp"

namespace vkbench::manifest {
namespace {

/// Gives `passes` the outputs, the resources that it reaches, and any whose address those hold.
void choose_resources(const std::vector<PlannedResource>& all, Passes& passes) {
  std::set<std::string> names;
  for (std::size_t before = SIZE_MAX; std::exchange(before, names.size()) != names.size();) {
    for (const PlannedResource& each : all) {
      if (each.is_output() || passes.reaches(each.name)) names.insert(each.name);
      for (const NamedAddress& address : each.addresses)
        if (names.contains(each.name)) names.insert(address.resource);
    }
  }
  std::ranges::copy_if(all, std::back_inserter(passes.resources),
                       [&](const PlannedResource& each) { return names.contains(each.name); });
}

class Planner {
 public:
  Planner(const PlanSources& sources, Faults& faults)
      : manifest_(sources.manifest),
        seed_(sources.seed),
        can_run_commands_(sources.runner != nullptr),
        faults_(&faults),
        kernels_(*manifest_, sources.runner, *sources.modules, faults) {
    for (const ResourceEntry& entry : manifest_->resources)
      names_.of(entry).expect(entry.name, entry.place);
    for (const SamplerEntry& entry : manifest_->samplers)
      names_.samplers.expect(entry.name, entry.place);
  }

  Plan plan(const Combination& combination) {
    Plan plan{combination.label, combination.variant, combination.params, combination.axes};
    WiringContext context{manifest_, &combination.scope, &names_, faults_};
    for (const Stage& stage : manifest_->stages)
      add_launch(stage, false, combination, context, plan);
    for (const Stage& stage : manifest_->reference.stages)
      add_launch(stage, true, combination, context, plan);
    if (plan.kernel.launches.size() + plan.reference.launches.size() == stage_count())
      add_resources(context, plan);
    else
      plan.kernel = plan.reference = {};
    plan.kernel.robust = plan.reference.robust = manifest_->robust;
    add_amounts(combination.scope, plan);
    if (!manifest_->reference.command.empty()) add_command_inputs(combination, plan);
    faults_->settle();
    return plan;
  }

  void finish(std::span<const Plan> plans) const {
    if (std::ranges::all_of(plans, [](const Plan& plan) { return plan.kernel.launches.empty(); }))
      for (const auto& [stage, failure] : first_failures_) faults_->add(failure);
    // An unknown name may belong to a shader that never compiled.
    if (compiled_.size() < stage_count()) return;
    for (const NameCheck* names : {&names_.buffers, &names_.images, &names_.samplers})
      names->report_unknown(*faults_);
    if (manifest_->has_replaced_shader) return;  // The replacement may have other settings
    for (const NameCheck* names : {&names_.push, &kernels_.constant_names()})
      names->report_unknown(*faults_);
  }

 private:
  std::size_t stage_count() const {
    return manifest_->stages.size() + manifest_->reference.stages.size();
  }

  void add_launch(const Stage& stage, bool by_reference, const Combination& combination,
                  WiringContext& context, Plan& plan) {
    if (stage.shader.empty() || (!stage.source.command.empty() && !can_run_commands_)) return;
    std::shared_ptr<const shader::Kernel> kernel;
    try {
      kernel = kernels_.get(stage, combination);
    } catch (const UsageError& error) {
      if (!plan.failure) plan.failure.emplace(stage.place, error.what(), Fault::Lines::several);
      first_failures_.try_emplace(
          stage.shader, stage.place,
          error.what() + (combination.variant == "kernel" ? "" : "\nwith " + combination.variant),
          Fault::Lines::several);
      return;
    }
    compiled_.insert(&stage);
    (by_reference ? plan.reference : plan.kernel)
        .launches.push_back(wire(stage, kernel, by_reference, context));
  }

  void add_resources(WiringContext& context, Plan& plan) {
    std::vector<PlannedResource> all;
    std::set<const ResourceEntry*> refused;
    for (const auto& used : context.uses) {
      const ResourceEntry* entry = used.first.entry;
      if (entry->is_faulty || refused.contains(entry)) continue;
      if (!faults_->attempt(
              [&] { all.push_back(plan_resource(used.first, used.second, context, seed_)); }))
        refused.insert(entry);
    }
    choose_resources(all, plan.kernel);
    choose_resources(all, plan.reference);
  }

  void add_amounts(const Scope& scope, Plan& plan) const {
    const auto amount = [&](const std::optional<Setting>& setting) {
      std::uint64_t value = 0;
      if (setting) faults_->attempt([&] { value = scope.count(*setting); });
      return value;
    };
    plan.items = amount(manifest_->throughput.items);
    plan.bytes = amount(manifest_->throughput.bytes);
    plan.operations = amount(manifest_->throughput.operations);
  }

  void add_command_inputs(const Combination& combination, Plan& plan) const {
    plan.defines = macros_of(combination.defines, combination.scope, *faults_);
    plan.sizes.assign(plan.params.begin(), plan.params.begin() + std::ssize(manifest_->sizes));
    for (const Setting& setting : manifest_->push) {
      std::vector<shader::Number> numbers;
      // A value that is no number is a buffer's name, or has been reported already.
      const bool is_numeric = Faults().attempt([&] {
        for (std::size_t index = 0; index < setting.values.size(); ++index)
          numbers.push_back(combination.scope.number(setting, index));
      });
      if (is_numeric) plan.push.emplace_back(setting.name, std::move(numbers));
    }
  }

  const Manifest* manifest_;
  std::uint64_t seed_;
  bool can_run_commands_;
  Faults* faults_;
  Kernels kernels_;
  WiredNames names_;
  std::set<const Stage*> compiled_;
  std::map<std::filesystem::path, Fault> first_failures_;
};

/// A define cannot be looked up in a shader, but one that is swept to no effect is surely misspelt.
void require_swept_defines_to_matter(const Manifest& manifest, std::span<const Plan> plans,
                                     Faults& faults) {
  for (const Setting& define : manifest.defines) {
    const auto others = [&](Params params) {
      std::erase_if(params, [&](const auto& param) { return param.first == define.name; });
      return params;
    };
    std::map<Params, const Plan*> first;
    bool matters = false;
    for (const Plan& plan : plans)
      matters |= plan.failure || !first.try_emplace(others(plan.params), &plan)
                                      .first->second->kernel.same_work(plan.kernel);
    if (!matters && first.size() < plans.size())
      faults.add(define.place, fmt::format("every value of '{}' gives the same code; check its "
                                           "name, that the shader is not SPIR-V "
                                           "already, and that any `compile` has \"{{defines}}\"",
                                           define.name));
  }
}

}  // namespace

bool PlannedResource::is_same(const PlannedResource& other) const {
  const auto identity = [](const PlannedResource& each) {
    return std::tie(each.name, each.role, each.type, each.layout, each.addresses,
                    each.content_params, each.must_change);
  };
  return identity(*this) == identity(other);
}

shader::Includes Passes::includes() const {
  shader::Includes all;
  for (const Launch& launch : launches)
    all.insert(launch.kernel->includes.begin(), launch.kernel->includes.end());
  return all;
}

std::string shared_includes(const Passes& one, const Passes& other) {
  const shader::Includes others = other.includes();
  std::vector<std::string> names;
  for (const std::filesystem::path& file : one.includes())
    if (others.contains(file)) names.push_back(file.filename().string());
  return fmt::to_string(fmt::join(names, ", "));
}

bool Passes::reaches(const std::string& name) const {
  return std::ranges::any_of(launches,
                             [&](const Launch& launch) { return launch.reached.contains(name); });
}

bool Passes::same_work(const Passes& other) const {
  return std::ranges::equal(launches, other.launches, std::equal_to<LaunchWork>()) &&
         std::ranges::equal(resources, other.resources, &PlannedResource::is_same);
}

Plan make_plan(const PlanSources& sources, const Combination& combination) {
  Faults faults;
  Plan plan = Planner(sources, faults).plan(combination);
  faults.raise();
  return plan;
}

std::vector<Plan> make_plans(const PlanSources& sources, std::span<const Combination> combinations,
                             const OnPlanning& on_planning, Faults& faults) {
  Planner planner(sources, faults);
  std::vector<Plan> plans;
  for (const Combination& combination : combinations) {
    if (on_planning) on_planning(plans.size());
    plans.push_back(planner.plan(combination));
  }
  planner.finish(plans);
  if (faults.count() == 0 && !sources.manifest->has_replaced_shader)
    require_swept_defines_to_matter(*sources.manifest, plans, faults);
  return plans;
}

}  // namespace vkbench::manifest
