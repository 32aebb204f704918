#include "manifest/plan/plan.hpp"

#include <fmt/format.h>

#include "manifest/plan/kernels.hpp"
#include "manifest/plan/output_checks.hpp"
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
        sources_(sources),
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
    if (!manifest_->reference.command.empty() || !manifest_->inputs.command.empty())
      add_command_inputs(combination, plan);
    add_launches(combination, context, plan);
    if (plan.kernel.launches.size() + plan.reference.launches.size() == stage_count() &&
        run_input_script(plan, context))
      add_resources(context, plan);
    else
      plan.kernel = plan.reference = {};
    plan.kernel.robust = plan.reference.robust = manifest_->robust;
    add_amounts(combination.scope, plan);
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

  bool can_compile(const Stage& stage) const {
    return !stage.shader.empty() && (stage.source.command.empty() || sources_.runner != nullptr);
  }

  /// The stage of the other side that a stripped shader takes names from; null if there is none.
  const Stage* counterpart_of(std::size_t index, bool by_reference) const {
    const std::vector<Stage>& others =
        by_reference ? manifest_->stages : manifest_->reference.stages;
    const bool are_in_step = manifest_->stages.size() == manifest_->reference.stages.size();
    if (others.empty() || (!are_in_step && others.size() > 1 && !by_reference)) return nullptr;
    const Stage& other = others[are_in_step ? index : 0];
    return can_compile(other) ? &other : nullptr;
  }

  void add_launches(const Combination& combination, WiringContext& context, Plan& plan) {
    std::map<const Stage*, std::shared_ptr<const shader::Kernel>> kernels;
    const auto for_each_stage = [&](const auto& visit) {
      for (const bool by_reference : {false, true}) {
        const std::vector<Stage>& stages =
            by_reference ? manifest_->reference.stages : manifest_->stages;
        for (std::size_t index = 0; index < stages.size(); ++index)
          visit(stages[index], counterpart_of(index, by_reference), by_reference);
      }
    };
    for_each_stage([&](const Stage& stage, const Stage* counterpart, bool /*by_reference*/) {
      kernels[&stage] = compile(stage, counterpart, combination, plan);
    });
    for_each_stage([&](const Stage& stage, const Stage* counterpart, bool by_reference) {
      std::shared_ptr<const shader::Kernel> kernel = kernels[&stage];
      if (!kernel) return;
      if (kernels[counterpart]) kernel = kernels_.with_names_in(kernel, *kernels[counterpart]);
      (by_reference ? plan.reference : plan.kernel)
          .launches.push_back(wire(stage, kernel, by_reference, context));
    });
  }

  /// Null if it does not compile.
  std::shared_ptr<const shader::Kernel> compile(const Stage& stage, const Stage* counterpart,
                                                const Combination& combination, Plan& plan) {
    if (!can_compile(stage)) return nullptr;
    try {
      std::shared_ptr<const shader::Kernel> kernel = kernels_.get(stage, counterpart, combination);
      compiled_.insert(&stage);
      return kernel;
    } catch (const UsageError& error) {
      if (!plan.failure) plan.failure.emplace(stage.place, error.what(), Fault::Lines::several);
      first_failures_.try_emplace(
          stage.shader, stage.place,
          error.what() + (combination.variant == "kernel" ? "" : "\nwith " + combination.variant),
          Fault::Lines::several);
      return nullptr;
    }
  }

  /// False if the inputs that it is to write cannot be had.
  bool run_input_script(const Plan& plan, WiringContext& context) {
    const auto& [place, command] = manifest_->inputs;
    if (command.empty()) return true;
    if (sources_.runner == nullptr || script_has_failed_) return false;
    try {
      context.scripted = sources_.input_scripts->run(
          Script(command, *manifest_, plan, sources_.seed, *sources_.runner));
    } catch (const UsageError& error) {
      script_has_failed_ = true;  // It may have taken the whole time-out
      faults_->add(
          {place, fmt::format("the command of [inputs]: {}", error.what()), Fault::Lines::several});
      return false;
    }
    for (const auto& [name, file] : context.scripted->files)
      if (context.directory.find({{name, name.substr(0, name.find('['))}}) == nullptr)
        faults_->add(place,
                     fmt::format("the command saved {}.npy, and there is no [buffers.{}]; add "
                                 "that, or correct the name",
                                 name, toml_key(name)));
    return true;
  }

  void add_resources(WiringContext& context, Plan& plan) {
    std::vector<PlannedResource> all;
    all.reserve(context.uses.size());  // So that `outputs` can point into it
    std::vector<DescribedOutput> outputs;
    std::set<const ResourceEntry*> refused;
    for (const auto& used : context.uses) {
      const ResourceEntry* entry = used.first.entry;
      const auto add = [&] {
        all.push_back(plan_resource(used.first, used.second, context, sources_.seed));
        if (all.back().is_output()) outputs.push_back({&all.back(), entry});
      };
      if (entry->is_faulty || refused.contains(entry) || !faults_->attempt(add))
        refused.insert(entry);
    }
    if (refused.empty()) add_output_checks(outputs, manifest_->reference.tolerance, *faults_);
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
  PlanSources sources_;
  Faults* faults_;
  Kernels kernels_;
  WiredNames names_;
  bool script_has_failed_ = false;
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
                    each.content_params, each.must_change, each.start_layout, each.check);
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
