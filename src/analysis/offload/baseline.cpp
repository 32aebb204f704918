#include "analysis/offload/baseline.hpp"

#include <algorithm>

namespace vkbench::analysis {

std::optional<double> speedup_over_scalar(const Result& result, std::span<const Result> same_job,
                                          std::span<const Verdict> verdicts) {
  const auto scalar = std::ranges::find(same_job, CaseRole::scalar_baseline, &Result::role);
  if (scalar == same_job.end() || !scalar->time || result.role == CaseRole::scalar_baseline)
    return std::nullopt;
  const bool judged = std::ranges::any_of(verdicts, [&](const Verdict& verdict) {
    return verdict.probe == result.probe && !verdict.baseline.empty();
  });
  if (judged || !result.time || result.time->summary.median_ns <= 0) return std::nullopt;
  return scalar->time->summary.median_ns / result.time->summary.median_ns;
}

}  // namespace vkbench::analysis
