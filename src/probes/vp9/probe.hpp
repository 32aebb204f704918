#pragma once

#include "probes/vp9/decoder/study.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// It is not in `all`, and it takes more from the command line than a Probe's options can give.
/// `wishes` lacks only the size of the sample.
Probe vp9_clip(const vp9::Clip& clip, const vp9::StudyOptions& wishes);

}  // namespace vkbench::probes
