#include "analysis/findings.hpp"
#include "base/names.hpp"
#include "probes/vp9/probe.hpp"
#include "results/axes.hpp"

namespace vkbench::probes {
namespace {

using vp9::Part;

struct StageWords {
  Part part;
  const char* title;
  const char* phrase;
};
constexpr vp9::ByStage<StageWords> stage_words{
    {{{Part::transforms, "Transforms", "the transforms"},
      {Part::loop_filter, "Loop filter", "the loop filter"},
      {Part::inter_prediction, "Inter prediction", "inter prediction"}}}};

}  // namespace

std::vector<Verdict> clip_verdicts(const vp9::Study& study) {
  using enum Part;
  const vp9::WorkCounts& counts = study.counts;
  const auto [of_4, of_8, of_16, of_32] = counts.transforms;
  const findings::ClipBlocks blocks{study.name,
                                    counts.shown_frames,
                                    {counts.width, counts.height},
                                    counts.changes_size,
                                    counts.has_scaled_references,
                                    {of_4, of_8, of_16, of_32, counts.lossless_transforms},
                                    counts.edges,
                                    counts.predictions};
  std::vector verdicts{verdict_of(vp9_probe_name, "blocks", {blocks})};
  if (!study.time) return verdicts;
  const auto share = std::bind_front(&vp9::DecodingTime::share, *study.time);
  const findings::ClipTime time{
      study.decoder,
      study.time->frames_per_s,
      share(parsing),
      share(transforms),
      share(intra_prediction) + share(inter_prediction) + share(scaled_prediction),
      share(intra_prediction),
      share(inter_prediction),
      share(loop_filter),
      share(other)};
  verdicts.push_back(verdict_of(vp9_probe_name, "time", {time}));
  return verdicts;
}

std::vector<Verdict> stage_verdicts(const vp9::Study& study, std::span<const Result> results) {
  if (!study.time) return {};
  const std::vector<analysis::FastestRows> jobs = analysis::fastest_by_job(results);
  std::vector<Verdict> verdicts;
  findings::ClipOffload all;
  for (const vp9::Stage stage : vp9::stages) {
    const auto rows = std::ranges::find_if(jobs, [&](const analysis::FastestRows& each) {
      return each.one_core != nullptr &&
             std::ranges::count(each.gpu->axes, job_axis(CaseAxis::Job::stage, name_of(stage))) > 0;
    });
    if (rows == jobs.end()) {
      all.has_every_stage = all.has_every_stage && study.counts.frames_with_work[stage] == 0;
      continue;
    }
    const auto [part, title, phrase] = stage_words[stage];
    all.stages.push_back({title, phrase, rows->gpu->name, rows->one_core->name,
                          analysis::speed_ratio(*rows->gpu, *rows->one_core),
                          study.time->share(part), study.time->frames_per_s});
    verdicts.push_back(
        verdict_of(vp9_probe_name, name_of(stage), {all.stages.back()}, rows->one_core->name));
  }
  if (!verdicts.empty()) verdicts.push_back(verdict_of(vp9_probe_name, "offload", {all}));
  return verdicts;
}

}  // namespace vkbench::probes
