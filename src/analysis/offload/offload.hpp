#pragma once

#include <span>
#include <vector>

#include "analysis/offload/jobs.hpp"

namespace vkbench::analysis {

// Whether a job is worth giving to the GPU, from the GPU and CPU results of one probe.

/// A CPU result's parameter that verdicts quote.
inline constexpr const char* instruction_set_param = "instruction_set";

/// A colour that sums up R, which is the GPU's speed over one core's.
struct Band {
  double from;
  const char* name;
  const char* meaning;
};
const Band& band_of(double r);
/// What the band means, unless the noise leaves that open. It then gives R, its interval and its
/// band, as in "the GPU beats one CPU core. Its speed ... is R = 3.10 (2.14 to 4.49), GREEN".
std::string r_text(const SpeedRatio& r);
/// R, its interval and its band, for a verdict.
Params r_values(const SpeedRatio& r);

/// For each job: R and its band.
std::vector<Verdict> offload_verdicts(std::span<const Result> results);

/// Puts those of a saved run in today's words, as an early release's left R undefined.
void reword_offload_verdicts(Run& run);

/// For each input with more than one size: the size from which the GPU wins.
std::vector<Verdict> crossover_verdicts(std::span<const Result> results);

std::vector<Verdict> offload_and_crossover_verdicts(std::span<const Result> results);

/// For each job that ran on the GPU and the CPU at once: what that gained over the CPU alone.
std::vector<Verdict> concurrent_verdicts(std::span<const Result> results);

}  // namespace vkbench::analysis
