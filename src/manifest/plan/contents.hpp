#pragma once

#include <span>

#include "manifest/plan/plan.hpp"
#include "manifest/plan/scope.hpp"

namespace vkbench::manifest {

/// A shader's block that one of a manifest's buffers is bound to.
struct Use {
  const spirv::Kernel* kernel;
  const spirv::Block* block;
  bool by_reference;
};

/// Works out a buffer's role, size and content. `uses` is not empty, and the kernel's come first.
/// Throws UsageError.
PlannedBuffer plan_buffer(const BufferEntry& entry, std::span<const Use> uses, const Scope& scope,
                          std::uint64_t seed);

/// The names of `fields`, for a message.
std::string field_names(std::span<const spirv::Field> fields);

}  // namespace vkbench::manifest
