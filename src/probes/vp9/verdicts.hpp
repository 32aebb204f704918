#pragma once

#include "probes/vp9/decoder/study.hpp"
#include "vkbench/result.hpp"

namespace vkbench::probes {

inline constexpr const char* vp9_probe_name = "vp9";

/// What the clip holds, and where its time goes if that was measured.
std::vector<Verdict> clip_verdicts(const vp9::Study& study);

/// What offloading could add, for each stage whose rows were both timed, and for all together.
std::vector<Verdict> stage_verdicts(const vp9::Study& study, std::span<const Result> results);

}  // namespace vkbench::probes
