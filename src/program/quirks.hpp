#pragma once

#include <string>

namespace vkbench::program {

/// What a driver does that no Vulkan query tells of. docs/drivers.md gives the source of each.
struct Quirks {
  bool racing_timestamps = false;     ///< Work may start before the timestamp in front of it
  bool stamps_pass_copies = false;    ///< A timestamp waits for a copy only after a barrier
  bool costly_events = false;         ///< Polling an event is slower than polling a fence
  bool shared_memory_in_ram = false;  ///< A recorded dispatch holds it for every workgroup
  bool silent_on_spills = false;      ///< It reports no spills, so asking would only cost time
  bool compiles_on_dispatch = false;  ///< It makes machine code inside the first submission
  std::string known_faults{};         ///< This version's bugs, with the remedy
  std::string why_no_counters =
      "this driver lacks VK_KHR_performance_query; use its vendor's profiler";
};

}  // namespace vkbench::program
