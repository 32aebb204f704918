#pragma once

#include <string>

#include "harness/execute/job.hpp"
#include "vkbench/result.hpp"

namespace vkbench::harness {

struct Inspection {
  std::string fault;  ///< Empty if all is as it must be
  Check check;
};

/// Poisons the job's outputs and runs it once, beside `background` if that is not null. Then
/// compares its outputs, inputs and guards with what they must hold. `items` is how many the
/// outputs hold, if the exact ones can be counted.
Inspection run_and_inspect(Job& job, const RecordedRun& recorded, std::uint64_t items = 0,
                           const RecordedRun* background = nullptr);

std::uint32_t output_crc32(HeldResources resources);

}  // namespace vkbench::harness
