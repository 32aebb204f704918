#include "manifest/plan/plan.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <map>
#include <tuple>

#include "manifest/plan/combinations.hpp"
#include "manifest/plan/contents.hpp"
#include "manifest/plan/name_check.hpp"
#include "vkbench/error.hpp"

namespace vkbench::manifest {
namespace {

using spirv::Kernel;
using Uses = std::map<std::string, std::vector<Use>>;

/// A stage's own settings, then the manifest's.
Settings joined(Settings own, const Settings& shared) {
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

std::map<std::string, std::string> macros_of(const Settings& defines, const Scope& scope) {
  const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::map<std::string, std::string> macros;
  for (const Setting& define : defines) {
    std::string text = literal_text(define.values.front());
    // The text is GLSL, unless it is just a name that has a value.
    if (const std::optional<std::int64_t> value = scope.find(text)) text = std::to_string(*value);
    if (!std::ranges::all_of(define.name, is_letter) || text.find_first_of("\r\n") != text.npos)
      define.place.refuse("a define is a plain name, with a value on one line");
    macros.try_emplace(define.name, text);
  }
  return macros;
}

class Planner {
 public:
  Planner(const Manifest& manifest, std::uint64_t seed) : manifest_(&manifest), seed_(seed) {}

  Plan plan(const Combination& combination) {
    Plan plan{combination.label, combination.variant, combination.params, combination.axes};
    Uses uses;
    for (const Stage& stage : manifest_->stages)
      plan.kernel.launches.push_back(launch(stage, combination, false, uses));
    for (const Stage& stage : manifest_->reference.stages)
      plan.reference.launches.push_back(launch(stage, combination, true, uses));

    for (const BufferEntry& entry : manifest_->buffers) {
      buffer_names_.expect(entry.name, entry.place);
      if (!uses.contains(entry.name)) continue;
      buffer_names_.mark_found(entry.name, entry.place);
      const PlannedBuffer fresh = plan_buffer(entry, uses[entry.name], combination.scope, seed_);
      // Combinations then share one copy of its content.
      const PlannedBuffer& buffer = buffers_.try_emplace(fresh.recipe, fresh).first->second;
      for (Passes* passes : {&plan.kernel, &plan.reference})
        if (buffer.role == Workload::Role::output || passes->binds(buffer.name))
          passes->buffers.push_back(buffer);
    }
    const auto amount = [&](const std::optional<Setting>& setting) {
      return setting ? combination.scope.count(*setting) : 0;
    };
    plan.items = amount(manifest_->throughput.items);
    plan.bytes = amount(manifest_->throughput.bytes);
    plan.operations = amount(manifest_->throughput.operations);
    return plan;
  }

  void finish() const {
    for (const NameCheck* names : {&buffer_names_, &push_names_, &constant_names_})
      names->require_agreement();
  }

 private:
  Launch launch(const Stage& stage, const Combination& combination, bool by_reference, Uses& uses) {
    Launch launch{.pass = stage.name, .kernel = kernel_for(stage, combination)};
    for (std::size_t axis = 0; axis < stage.grid->values.size(); ++axis) {
      const std::uint64_t side =
          stage.grid->name == "groups" ? 1 : launch.kernel->needs.workgroup[axis];
      launch.grid[axis] = ceil_div(combination.scope.count(*stage.grid, axis), side);
    }
    if (std::log2(launch.grid[0]) + std::log2(launch.grid[1]) + std::log2(launch.grid[2]) > 40)
      stage.grid->place.refuse("that is over the limit of 2^40 workgroups; make it smaller");
    launch.push = push_words(stage, *launch.kernel, combination.scope);

    buffer_names_.expect(stage.bind);
    for (const spirv::Block& block : launch.kernel->interface.blocks) {
      const BufferEntry* entry = entry_for(stage, block);
      if (entry != nullptr)
        uses[entry->name].push_back({launch.kernel.get(), &block, by_reference});
      if (!block.used) continue;
      if (entry != nullptr)
        launch.buffers.push_back(entry->name);
      else
        buffer_names_.mark_missing(stage.place,
                                   fmt::format("{0} uses the buffer '{1}'; add [buffers.{1}]",
                                               launch.kernel->name, block.names.best()));
    }
    return launch;
  }

  std::shared_ptr<const Kernel> kernel_for(const Stage& stage, const Combination& combination) {
    const spirv::Module& module = module_for(stage, combination);
    const Settings settings = joined(stage.constants, combination.constants);
    spirv::Module::Values values;
    for (const spirv::Constant& constant : module.constants())
      if (const Setting* setting = constant_names_.find(settings, constant.names))
        values[constant.id] = combination.scope.bits(*setting, constant.type);
    constant_names_.expect(settings);

    std::shared_ptr<const Kernel>& kernel = specialised_[{&module, values}];
    if (kernel) return kernel;
    try {
      kernel = module.specialise(values);
    } catch (const UsageError& error) {
      stage.place.refuse(error.what() + with_variant(combination));
    }
    return kernel = distinct_.try_emplace({kernel->entry, kernel->words}, kernel).first->second;
  }

  const spirv::Module& module_for(const Stage& stage, const Combination& combination) {
    const spirv::GlslOptions options{
        macros_of(joined(stage.defines, combination.defines), combination.scope),
        manifest_->include};
    try {
      return modules_
          .try_emplace({stage.shader, stage.entry, options.defines}, stage.shader, stage.entry,
                       options)
          .first->second;
    } catch (const UsageError& error) {
      stage.place.refuse(error.what() + with_variant(combination));
    }
  }

  std::vector<std::uint32_t> push_words(const Stage& stage, const Kernel& kernel,
                                        const Scope& scope) {
    constexpr std::uint64_t most_push_bytes = 64 * KiB;
    const spirv::Layout& layout = kernel.interface.push;
    if (layout.fixed_bytes > most_push_bytes)
      stage.place.refuse(kernel.name + " has more push constants than any device; use a buffer");
    const Settings settings = joined(stage.push, manifest_->push);
    std::vector<std::uint32_t> words(ceil_div(layout.fixed_bytes, sizeof(std::uint32_t)));
    push_names_.expect(settings);
    for (const spirv::Field& field : layout.fields) {
      if (const Setting* setting = push_names_.find(settings, {{field.name}}))
        scope.store(*setting, field, std::as_writable_bytes(std::span(words)));
      else
        push_names_.mark_missing(
            stage.place, fmt::format("{} has the push constant '{}'; give it a value under [push]",
                                     kernel.name, field.name));
    }
    return words;
  }

  const BufferEntry* entry_for(const Stage& stage, const spirv::Block& block) {
    const std::vector<BufferEntry>& entries = manifest_->buffers;
    if (const Setting* bind = buffer_names_.find(stage.bind, block.names)) {
      const std::string name = literal_text(bind->values.front());
      const auto entry = std::ranges::find(entries, name, &BufferEntry::name);
      if (entry == entries.end()) bind->place.refuse(fmt::format("there is no [buffers.{}]", name));
      return &*entry;
    }
    for (const std::string& name : block.names.all)
      if (const auto entry = std::ranges::find(entries, name, &BufferEntry::name);
          entry != entries.end())
        return &*entry;
    return nullptr;
  }

  static std::string with_variant(const Combination& combination) {
    return combination.variant == "kernel" ? "" : "\nwith " + combination.variant;
  }

  using ModuleKey =
      std::tuple<std::filesystem::path, std::string, std::map<std::string, std::string>>;
  const Manifest* manifest_;
  std::uint64_t seed_;
  NameCheck buffer_names_{"buffer"};
  NameCheck push_names_{"push constant"};
  NameCheck constant_names_{"specialisation constant"};
  std::map<ModuleKey, spirv::Module> modules_;
  std::map<std::pair<const spirv::Module*, spirv::Module::Values>, std::shared_ptr<const Kernel>>
      specialised_;
  std::map<std::pair<std::string, spirv::Words>, std::shared_ptr<const Kernel>> distinct_;
  std::map<std::string, PlannedBuffer> buffers_;
};

/// A define cannot be looked up in a shader, but one that is swept to no effect is surely misspelt.
void require_swept_defines_to_matter(const Manifest& manifest, std::span<const Plan> plans) {
  for (const Setting& define : manifest.defines) {
    const auto others = [&](Params params) {
      std::erase_if(params, [&](const auto& param) { return param.first == define.name; });
      return params;
    };
    std::map<Params, const Plan*> first;
    bool matters = false;
    for (const Plan& plan : plans)
      matters |= !first.try_emplace(others(plan.params), &plan)
                      .first->second->kernel.same_work(plan.kernel);
    if (!matters && first.size() < plans.size())
      define.place.refuse(fmt::format(
          "every value of '{}' gives the same code; check its name, and that the shader is GLSL",
          define.name));
  }
}

}  // namespace

bool Passes::binds(const std::string& name) const {
  return std::ranges::any_of(
      launches, [&](const Launch& launch) { return std::ranges::count(launch.buffers, name) > 0; });
}

bool Passes::same_work(const Passes& other) const {
  return launches == other.launches &&
         std::ranges::equal(buffers, other.buffers, {}, &PlannedBuffer::recipe,
                            &PlannedBuffer::recipe);
}

std::vector<Plan> make_plans(const Manifest& manifest, std::uint64_t seed) {
  Planner planner(manifest, seed);
  std::vector<Plan> plans;
  for (const Combination& combination : combinations(manifest))
    plans.push_back(planner.plan(combination));
  planner.finish();
  require_swept_defines_to_matter(manifest, plans);
  return plans;
}

}  // namespace vkbench::manifest
