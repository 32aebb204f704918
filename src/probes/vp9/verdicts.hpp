#pragma once

#include "core/names.hpp"
#include "vp9/study.hpp"

namespace vkbench::probes {

inline constexpr const char* vp9_probe_name = "vp9";

inline CaseAxis stage_axis(vp9::Stage stage) {
  return {"stage", CaseAxis::Kind::input, std::string(name_of(stage)), name_of(stage)};
}

/// What the clip holds, and where its time goes if that was measured.
std::vector<Verdict> clip_verdicts(const vp9::Study& study);

/// What offloading could add, for each stage whose rows were both timed, and for all together.
std::vector<Verdict> stage_verdicts(const vp9::Study& study, std::span<const Result> results);

}  // namespace vkbench::probes
