#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vkbench/probe.hpp"

// What the probes that take an array of uint32 share.
namespace vkbench::probes {

/// How many values there are without --count.
struct UsualCount {
  int log2_on_gpu;
  int log2_on_software;
};

/// The --count option. `what` starts its help, as "Values to add" does.
Option count_option(std::string_view what, UsualCount usual);
/// The --input option. `verb` starts its help, as "Add up" does.
Option values_file_option(std::string_view verb);

/// The file that --input names, or else random values for each --count.
std::vector<Data> input_values(const Arguments& arguments, const DeviceInfo& device,
                               UsualCount usual);

inline std::uint64_t count_of(const Data& values) { return values.size() / sizeof(std::uint32_t); }

/// The options, besides --input, that choose these values.
TypedOptions options_choosing(const Data& values, const Arguments& arguments);

/// What all the rows on these values have in common. Their job moves `bytes_each` for each value.
Case case_on(const Data& values, const Arguments& arguments, std::string item,
             std::uint64_t bytes_each);

}  // namespace vkbench::probes
