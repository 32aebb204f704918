#pragma once

#include <string>

#include "harness/execute/held_resource.hpp"
#include "harness/verify/conformed.hpp"
#include "vkbench/result.hpp"

// The host's own comparison, which is the authority.
namespace vkbench::harness {

struct Inspection {
  std::string fault;        ///< Empty if all is as it must be
  std::string cause;        ///< See MismatchAccount; only in a full account
  bool did_damage = false;  ///< An input or a guard changed, which no later run would put right
  Check check;
  std::uint32_t output_crc32 = 0;  ///< Only in a full account
};

struct InspectionOptions {
  bool full_account = false;  ///< Adds the outputs' CRC, and a probe's account of a mismatch
  std::uint64_t items = 0;    ///< Items in the outputs, if the exact ones can be counted
  bool with_inputs = true;
};

ConformedOutputs read_conformed(HeldResources resources);

/// Compares outputs, inputs and guards with what they must hold.
Inspection inspect(HeldResources resources, const InspectionOptions& options);

/// True if every output is right before a run, so that a device that did nothing would pass.
bool passes_when_idle(std::span<const program::Resource> resources);

}  // namespace vkbench::harness
