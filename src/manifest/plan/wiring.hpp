#pragma once

#include "manifest/plan/members.hpp"
#include "manifest/plan/name_check.hpp"
#include "manifest/starter/guesses.hpp"

namespace vkbench::manifest {

/// One way in which a shader gets at a buffer or an image.
struct Use {
  enum class Way : std::uint8_t { bound, by_address, as_grid };

  Way way;
  const shader::Kernel* kernel;
  bool by_reference;
  const shader::Binding* binding = nullptr;  ///< Null unless `way` is `bound`
  shader::Layout layout{};                   ///< Has no fields if the shader does not tell
  View view{};
  bool writable = false;         ///< As the shader declares it
  const Place* place = nullptr;  ///< The line that gives the view; null if none does

  bool stores() const { return writable && binding != nullptr && binding->access.writes; }
};

/// The names that a manifest gives, over all of its combinations.
struct WiredNames {
  NameCheck buffers{"buffer"};
  NameCheck images{"sampled or storage image"};
  NameCheck samplers{"sampler"};
  NameCheck push{"push constant"};

  NameCheck& of(const ResourceEntry& entry) { return entry.is_image ? images : buffers; }
};

/// The state that one combination's dispatches share while they are wired.
struct WiringContext {
  const Manifest* manifest;
  const Scope* scope;
  WiredNames* names;
  Faults* faults;
  Directory directory{*manifest, *scope};
  std::map<Element, std::vector<Use>> uses{};
  std::shared_ptr<const ScriptedInputs> scripted{};  ///< Null if the manifest has no [inputs]
};

/// Connects what `kernel` declares to what the manifest describes, and notes each use.
Launch wire(const Stage& stage, std::shared_ptr<const shader::Kernel> kernel, bool by_reference,
            WiringContext& context);

/// Gives each of a launch's samplers its settings, and each image the uses that follow from them.
/// Its images must be bound already. Throws Fault.
void wire_samplers(const Stage& stage, WiringContext& context, Launch& launch);

/// Works out a buffer's or an image's type, role and content. `uses` is not empty, and the kernel's
/// come first. Throws Fault.
PlannedResource plan_resource(const Element& element, std::span<const Use> uses,
                              WiringContext& context, std::uint64_t seed);

}  // namespace vkbench::manifest
