#pragma once

#include <string>
#include <vector>

#include "vkbench/result.hpp"

// What the table and the page both say of a profiled program.
namespace vkbench::report {

inline constexpr const char* capture_advice =
    "To verify the top kernels, or to edit one, add --capture FOLDER.";

/// A line of the ranking.
struct RankedWork {
  std::string name;
  std::string variant{};  ///< What tells it from the other rows of its kernel
  std::optional<double> median_ns{};
  Profile profile{};
  double share = 0;  ///< Of the time for which the GPU was busy
};

/// The `top` kernels by their total time, one line for the rest, and then the other kinds of work.
std::vector<RankedWork> ranked_work(const Run& run, std::size_t top);

/// How long the GPU worked and waited, and how the program ended.
std::string program_summary(const ProfiledProgram& program);

/// That nothing is verified, and whether some calls were only counted.
std::string profile_caveats(const Run& run);

}  // namespace vkbench::report
