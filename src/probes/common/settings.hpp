#pragma once

#include <string>

#include "vkbench/probe.hpp"

// The settings that shape the `tuned` rows of several probes.
namespace vkbench::probes {

/// An option that takes the multiples of `least`, up to `most`.
inline Option count_setting(std::string name, std::string help, std::uint64_t least,
                            std::uint64_t most, Option::Setting setting) {
  return {.name = std::move(name),
          .help = std::move(help),
          .max = most,
          .multiple_of = least,
          .setting = std::move(setting)};
}

inline Option workgroup_size_setting(std::uint64_t least, std::string searched) {
  return count_setting("workgroup-size", "Invocations in a workgroup of `tuned`", least, 4096,
                       {"wg", std::move(searched)});
}

/// The same job, as a row that follows the probe's settings. `options` choose that job.
inline Case tunable(Case job, TypedOptions options) {
  job.tunable_job = std::move(options);
  return job;
}

}  // namespace vkbench::probes
