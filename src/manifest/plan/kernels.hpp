#pragma once

#include "manifest/plan/combinations.hpp"
#include "manifest/plan/name_check.hpp"
#include "spirv/module.hpp"

namespace vkbench::manifest {

/// A stage's own settings, then the manifest's.
Settings joined(Settings own, const Settings& shared);
/// What a compiler is told. Faulty ones are left out.
spirv::Defines macros_of(const Settings& defines, const Scope& scope, Faults& faults);

/// Compiles and specialises each distinct shader of a manifest once.
class Kernels {
 public:
  /// All that the arguments refer to must outlive it.
  Kernels(const Manifest& manifest, const ProgramRunner* runner, Faults& faults)
      : manifest_(&manifest), runner_(runner), faults_(&faults) {}

  /// Throws UsageError if it does not compile.
  std::shared_ptr<const spirv::Kernel> get(const Stage& stage, const Combination& combination);
  const NameCheck& constant_names() const { return constant_names_; }

 private:
  const spirv::Module& module_for(const std::filesystem::path& shader,
                                  const spirv::SourceOptions& options);
  std::shared_ptr<const spirv::Kernel> specialised(const spirv::Module& module,
                                                   const Settings& constants, const Scope& scope);
  bool has_other_format(const spirv::Binding& binding) const;

  const Manifest* manifest_;
  const ProgramRunner* runner_;
  Faults* faults_;
  NameCheck constant_names_{"specialisation constant"};
  std::map<std::pair<std::filesystem::path, spirv::SourceOptions>,
           std::variant<UsageError, spirv::Module>>
      modules_;
  std::map<std::pair<const spirv::Module*, spirv::Module::Values>,
           std::shared_ptr<const spirv::Kernel>>
      specialised_;
  std::map<std::pair<std::string, spirv::Words>, std::shared_ptr<const spirv::Kernel>> distinct_;
};

}  // namespace vkbench::manifest
