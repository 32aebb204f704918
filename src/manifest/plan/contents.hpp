#pragma once

#include "manifest/plan/members.hpp"

namespace vkbench::manifest {

/// What the entry's `values` give to members of `layout`. Throws Fault.
std::vector<MemberValues> given_members(const ResourceEntry& entry, const shader::Layout& layout,
                                        const Scope& scope, Directory& directory);

/// What a resource starts from.
struct ContentSources {
  std::optional<Data> file;
  std::vector<MemberValues> members;
  std::uint64_t seed;
};

/// Gives `resource`, whose size and layout are settled, its content, addresses and content_params.
/// Throws Fault.
void add_content(const ResourceEntry& entry, const Scope& scope, const ContentSources& sources,
                 PlannedResource& resource);

}  // namespace vkbench::manifest
