#pragma once

#include <array>
#include <optional>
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
inline constexpr std::array bands{
    Band{1.0, "GREEN", "the GPU beats one CPU core"},
    Band{0.5, "YELLOW", "the GPU is slower than one CPU core, but may help beside it"},
    Band{0.1, "ORANGE", "the GPU is much slower than one CPU core"},
    Band{0.0, "RED", "the GPU is over ten times slower than one CPU core"}};
const Band& band_of(double r);

/// Returns a verdict for each job, with R and its band.
std::vector<Verdict> offload_verdicts(std::span<const Result> results);

/// Returns a verdict for each input with several sizes: the size from which the GPU wins.
std::vector<Verdict> crossover_verdicts(std::span<const Result> results);

std::vector<Verdict> offload_and_crossover_verdicts(std::span<const Result> results);

/// Returns a verdict for each job that ran on the GPU and CPU at once: the gain over the CPU alone.
std::vector<Verdict> concurrent_verdicts(std::span<const Result> results);

/// How many times faster `result` is than the scalar baseline among `same_job`. Empty if there is
/// none, or if one of its probe's verdicts already measures the GPU against a fairer baseline.
std::optional<double> speedup_over_scalar(const Result& result, std::span<const Result> same_job,
                                          std::span<const Verdict> verdicts);

}  // namespace vkbench::analysis
