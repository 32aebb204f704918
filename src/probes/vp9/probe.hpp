#pragma once

#include "probes/vp9/decoder/study.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// The `vp9` probe. It is not in `all`, and takes more from the command line than a Probe's own
/// options can give. `options` lacks only the size of the sample.
Probe vp9_clip(const vp9::Clip& clip, const vp9::StudyOptions& options);

}  // namespace vkbench::probes
