#pragma once

#include "manifest/plan/combinations.hpp"
#include "manifest/plan/modules.hpp"
#include "manifest/plan/name_check.hpp"

namespace vkbench::manifest {

/// A stage's own settings, then the manifest's.
Settings joined(Settings own, const Settings& shared);
/// The macros to give a compiler. Faulty defines are left out.
shader::Defines macros_of(const Settings& defines, const Scope& scope, Faults& faults);

/// Compiles and specialises each distinct shader of a manifest once.
class Kernels {
 public:
  /// The arguments must outlive this object.
  Kernels(const Manifest& manifest, const os::ProgramRunner* runner, Modules& modules,
          Faults& faults)
      : manifest_(&manifest), runner_(runner), modules_(&modules), faults_(&faults) {}

  /// Throws UsageError if the stage's shader does not compile. If it is stripped, its constants
  /// also go by the names that they have in `counterpart`, which may be null.
  std::shared_ptr<const shader::Kernel> get(const Stage& stage, const Stage* counterpart,
                                            const Combination& combination);
  /// `kernel`, whose bindings and members also go by the names that they have in `other`, if one of
  /// the two is stripped.
  std::shared_ptr<const shader::Kernel> with_names_in(std::shared_ptr<const shader::Kernel> kernel,
                                                      const shader::Kernel& other);
  const NameCheck& constant_names() const { return constant_names_; }

 private:
  using SharedModule = std::shared_ptr<const shader::Module>;

  shader::SourceOptions options_for(const Stage& stage, const Combination& combination) const;
  std::vector<shader::Constant> constants_of(const Stage& stage,
                                             const Combination& combination) const;
  std::shared_ptr<const shader::Kernel> specialised(const SharedModule& module,
                                                    std::span<const shader::Constant> borrowed,
                                                    const Settings& constants, const Scope& scope);
  bool has_other_format(const shader::Binding& binding) const;

  const Manifest* manifest_;
  const os::ProgramRunner* runner_;
  Modules* modules_;
  Faults* faults_;
  NameCheck constant_names_{"specialisation constant"};
  std::map<std::pair<SharedModule, shader::ConstantValues>, std::shared_ptr<const shader::Kernel>>
      specialised_;
  std::map<std::pair<std::string, shader::Words>, std::shared_ptr<const shader::Kernel>> distinct_;
  std::map<std::array<const shader::Kernel*, 2>, std::shared_ptr<const shader::Kernel>> renamed_;
};

}  // namespace vkbench::manifest
