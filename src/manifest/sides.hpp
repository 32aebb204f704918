#pragma once

#include "manifest/services.hpp"

// The two sides of `vkbench ab`.
namespace vkbench::manifest {

struct Sides {
  Manifest before;
  Manifest after;
  bool before_is_reference = false;
  bool from_git = false;  ///< If set, any file that the two share lies outside the repository
};

/// Pairs two manifests. Random inputs that only differ in their names get the same content.
Sides sides_of(Manifest before, Manifest after);

/// A manifest at an earlier revision, and today's. If neither has a reference, the old kernel
/// serves.
Sides sides_of_revisions(Manifest before, Manifest after);

/// One manifest with each shader in place of its own; an empty path leaves that. If it has no
/// reference, the old shader serves. Throws UsageError.
Sides sides_of(const Manifest& manifest, const std::filesystem::path& old_shader,
               const std::filesystem::path& new_shader);

inline constexpr const char* sides_probe_name = "ab";

struct SidesProbe {
  Probe probe;  ///< Has two cases to a label: the old, and then the new
  std::size_t pairs = 0;
};

/// Throws UsageError.
SidesProbe sides_probe(const Sides& sides, const Services& services);

}  // namespace vkbench::manifest
