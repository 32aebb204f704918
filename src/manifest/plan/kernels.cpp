#include "manifest/plan/kernels.hpp"

namespace vkbench::manifest {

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

std::shared_ptr<const shader::Kernel> Kernels::get(const Stage& stage,
                                                   const Combination& combination) {
  shader::SourceOptions options = stage.source;
  options.defines =
      macros_of(joined(stage.defines, combination.defines), combination.scope, *faults_);
  options.runner = runner_;
  const Settings constants = joined(stage.constants, combination.constants);
  auto kernel = specialised(modules_->get(stage.shader, options), constants, combination.scope);
  // HLSL names no formats, so its compiler makes them up.
  options.formatless_images =
      options.command.empty() &&
      std::ranges::any_of(kernel->interface.bindings,
                          std::bind_front(&Kernels::has_other_format, this));
  if (!options.formatless_images) return kernel;
  return specialised(modules_->get(stage.shader, options), constants, combination.scope);
}

bool Kernels::has_other_format(const shader::Binding& binding) const {
  return binding.texels && binding.texels->format &&
         std::ranges::any_of(manifest_->resources, [&](const ResourceEntry& entry) {
           return binding.names.has(entry.name) && entry.format &&
                  entry.format != binding.texels->format;
         });
}

std::shared_ptr<const shader::Kernel> Kernels::specialised(const SharedModule& module,
                                                           const Settings& constants,
                                                           const Scope& scope) {
  shader::ConstantValues values;
  for (const shader::Constant& constant : module->constants())
    if (const Setting* setting = constant_names_.find(constants, constant.names))
      faults_->attempt([&] { values.emplace(constant.id, scope.bits(*setting, constant.type)); });
  constant_names_.expect(constants);

  std::shared_ptr<const shader::Kernel>& kernel = specialised_[{module, values}];
  if (kernel) return kernel;
  kernel = module->specialise(values);
  return kernel = distinct_.try_emplace({kernel->entry, kernel->words}, kernel).first->second;
}

}  // namespace vkbench::manifest
