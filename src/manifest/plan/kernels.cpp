#include "manifest/plan/kernels.hpp"

namespace vkbench::manifest {
namespace {

void add_aliases(const shader::Layout& named, shader::Layout& layout) {
  for (shader::Field& field : layout.fields)
    for (const shader::Field& same : named.fields)
      if (same.offset == field.offset && same.type.bytes == field.type.bytes)
        field.alias = same.name;
}

}  // namespace

Settings joined(Settings own, const Settings& shared) {
  own.insert(own.end(), shared.begin(), shared.end());
  return own;
}

shader::Defines macros_of(const Settings& defines, const Scope& scope, Faults& faults) {
  shader::Defines macros;
  for (const Setting& define : defines) {
    std::string text = literal_text(define.values.front());
    // The text is the shader's, unless it is just a name that has a value. A macro with parameters
    // may have one of that name.
    if (const std::optional<std::int64_t> value = scope.find(text);
        value && !define.name.ends_with(')'))
      text = std::to_string(*value);
    if (shader::is_macro(define.name, text))
      macros.try_emplace(define.name, text);
    else
      faults.add(define.place,
                 "a define is a plain name or one like \"f(x, y)\", with a value on one line");
  }
  return macros;
}

shader::SourceOptions Kernels::options_for(const Stage& stage,
                                           const Combination& combination) const {
  shader::SourceOptions options = stage.source;
  options.defines =
      macros_of(joined(stage.defines, combination.defines), combination.scope, *faults_);
  options.runner = runner_;
  return options;
}

std::vector<shader::Constant> Kernels::constants_of(const Stage& stage,
                                                    const Combination& combination) const try {
  return modules_->get(stage.shader, options_for(stage, combination))->constants();
} catch (const UsageError&) {
  return {};  // That is reported in the stage's own turn
}

std::shared_ptr<const shader::Kernel> Kernels::get(const Stage& stage, const Stage* counterpart,
                                                   const Combination& combination) {
  shader::SourceOptions options = options_for(stage, combination);
  const Settings constants = joined(stage.constants, combination.constants);
  const SharedModule module = modules_->get(stage.shader, options);
  const std::vector borrowed = module->is_stripped() && counterpart != nullptr
                                   ? constants_of(*counterpart, combination)
                                   : std::vector<shader::Constant>{};
  auto kernel = specialised(module, borrowed, constants, combination.scope);
  // HLSL names no formats, so its compiler makes them up.
  options.formatless_images =
      options.command.empty() &&
      std::ranges::any_of(kernel->interface.bindings,
                          std::bind_front(&Kernels::has_other_format, this));
  if (!options.formatless_images) return kernel;
  return specialised(modules_->get(stage.shader, options), borrowed, constants, combination.scope);
}

std::shared_ptr<const shader::Kernel> Kernels::with_names_in(
    std::shared_ptr<const shader::Kernel> kernel, const shader::Kernel& other) {
  if (kernel->is_stripped == other.is_stripped) return kernel;
  std::shared_ptr<const shader::Kernel>& known = renamed_[{kernel.get(), &other}];
  if (known) return known;
  shader::Kernel renamed = *kernel;
  add_aliases(other.interface.push, renamed.interface.push);
  for (shader::Binding& binding : renamed.interface.bindings) {
    for (const shader::Binding& same : other.interface.bindings) {
      if (same.set != binding.set || same.number != binding.number) continue;
      std::ranges::copy(same.names.all, std::back_inserter(binding.names.all));
      add_aliases(same.layout, binding.layout);
      for (shader::View& view : binding.views) add_aliases(same.layout, view.layout);
    }
  }
  return known = std::make_shared<const shader::Kernel>(std::move(renamed));
}

bool Kernels::has_other_format(const shader::Binding& binding) const {
  return binding.texels && binding.texels->format &&
         std::ranges::any_of(manifest_->resources, [&](const ResourceEntry& entry) {
           return binding.names.has(entry.name) && entry.format &&
                  entry.format != binding.texels->format;
         });
}

std::shared_ptr<const shader::Kernel> Kernels::specialised(
    const SharedModule& module, std::span<const shader::Constant> borrowed,
    const Settings& constants, const Scope& scope) {
  shader::ConstantValues values;
  for (shader::Constant constant : module->constants()) {
    if (const auto same = std::ranges::find(borrowed, constant.id, &shader::Constant::id);
        same != borrowed.end())
      std::ranges::copy(same->names.all, std::back_inserter(constant.names.all));
    if (const Setting* setting = constant_names_.find(constants, constant.names))
      faults_->attempt([&] { values.emplace(constant.id, scope.bits(*setting, constant.type)); });
  }
  constant_names_.expect(constants);

  std::shared_ptr<const shader::Kernel>& kernel = specialised_[{module, values}];
  if (kernel) return kernel;
  kernel = module->specialise(values);
  return kernel = distinct_.try_emplace({kernel->entry, kernel->words}, kernel).first->second;
}

}  // namespace vkbench::manifest
