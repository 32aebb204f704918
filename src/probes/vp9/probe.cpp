#include "probes/vp9/probe.hpp"

#include "probes/vp9/replay.hpp"

namespace vkbench::probes {
namespace {

/// The default sample of a stage. Three, with the copies that checking takes, fit in 300 MB.
constexpr std::uint64_t usual_sample_bytes = 28 * MiB;

Grouping grouping_of(const Arguments& arguments) {
  Grouping grouping{arguments.given("by-kind"), std::nullopt};
  if (arguments.given("size")) grouping.least_bytes = arguments.numbers("size").front();
  return grouping;
}

}  // namespace

Probe vp9_clip(const vp9::Clip& clip, const vp9::StudyOptions& options) {
  // Listing the cases is what decodes the clip, so that happens in a worker, once it has a device.
  struct Findings {
    vp9::Study study;
    bool by_frames_and_stages = true;
  };
  const auto found = std::make_shared<Findings>();
  const auto cases = [=](const Arguments& arguments, const DeviceInfo& /*device*/) {
    const Grouping grouping = grouping_of(arguments);
    vp9::StudyOptions all = options;
    if (arguments.given("frames"))
      all.sample.frames = arguments.numbers("frames").front();
    else
      all.sample.bytes = grouping.least_bytes.value_or(usual_sample_bytes);
    *found = {vp9::study(clip, all), !grouping.by_kind && !grouping.least_bytes};
    std::vector<Case> rows = vp9_rows({found, &found->study}, grouping);
    if (rows.empty())
      clip.refuse("is so plain that no stage has any work; try a longer or busier clip");
    return rows;
  };
  const auto conclude = [found](std::span<const Result> results) {
    std::vector<Verdict> verdicts = clip_verdicts(found->study);
    if (found->by_frames_and_stages)
      std::ranges::move(stage_verdicts(found->study, results), std::back_inserter(verdicts));
    return verdicts;
  };
  return {
      .name = vp9_probe_name,
      .summary = "What is worth offloading to the GPU, in decoding your VP9 clip",
      .examples = {"vkbench vp9 clip.webm", "vkbench vp9 --verify-only",
                   "vkbench vp9 clip.webm --size 256MiB"},
      .options =
          {{.name = "frames",
            .help = "How many to replay; by default as many as fit in 28MiB for each stage",
            .max = 1000,
            .sweeps = false},
           {.name = "by-kind",
            .kind = Option::Kind::flag,
            .help = "Give each shader a table of its own, such as the 8x8 transforms'"},
           {.name = "size",
            .kind = Option::Kind::size,
            .help =
                "For the kernels' top speed: repeat the work to this size, and dispatch it at once",
            .max = GiB,
            .sweeps = false}},
      .cases = cases,
      .conclude = conclude,
      .options_to_check = {{{"by-kind", ""}}}};
}

}  // namespace vkbench::probes
