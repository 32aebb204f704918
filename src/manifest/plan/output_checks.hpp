#pragma once

#include "manifest/plan/plan.hpp"

namespace vkbench::manifest {

struct DescribedOutput {
  PlannedResource* resource;
  const ResourceEntry* entry;
};

/// Gives each of a combination's outputs, in order, its check. `usual` is the reference's
/// tolerance.
void add_output_checks(std::span<const DescribedOutput> outputs, const Tolerance& usual,
                       Faults& faults);

/// See Check::outputs.
std::vector<OutputTerms> output_terms_of(const Passes& kernel);

}  // namespace vkbench::manifest
