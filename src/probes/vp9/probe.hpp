#pragma once

#include "probes/vp9/decoder/study.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

inline constexpr const char* vp9_probe_name = "vp9";

/// The `vp9` probe. It is not in `all`, and takes more from the command line than a Probe's own
/// options can give. `options` lacks only the size of the sample.
Probe vp9_clip(const vp9::Clip& clip, const vp9::StudyOptions& options);

/// What the clip holds, and where its time goes if that was measured.
std::vector<Verdict> clip_verdicts(const vp9::Study& study);

/// What offloading could add, for each stage whose rows were both timed, and for all together.
std::vector<Verdict> stage_verdicts(const vp9::Study& study, std::span<const Result> results);

}  // namespace vkbench::probes
