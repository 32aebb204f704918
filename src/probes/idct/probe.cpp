#include <fmt/core.h>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/settings.hpp"
#include "probes/idct/rows.hpp"
#include "probes/probes.hpp"
#include "probes/vp9/decoder/clip/clip.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint64_t longest_side = 32768;  // idct_looped.comp relies on it

/// Lists of widths and heights pair up, and a single value goes with each of the other's.
std::vector<Frame> idct_frames(const Arguments& arguments) {
  const std::vector<std::uint64_t>& widths = arguments.numbers("width");
  const std::vector<std::uint64_t>& heights = arguments.numbers("height");
  if (widths.size() > 1 && heights.size() > 1 && widths.size() != heights.size())
    throw UsageError(fmt::format(
        "--width has {} different values and --height {}; give as many of each, or one of either",
        widths.size(), heights.size()));
  const std::optional<std::string> stem = arguments.path("input");
  if (stem && arguments.given("pattern"))
    throw UsageError("--pattern and --input cannot be used together; leave one out");
  if (stem && vp9::looks_like_video(*stem))
    throw UsageError(
        fmt::format("'{0}' is a video, and --input takes files of blocks; for a VP9 clip, run "
                    "`vkbench vp9 {0}`",
                    *stem));

  std::vector<Frame> frames;
  for (std::size_t index = 0; index < std::max(widths.size(), heights.size()); ++index) {
    const auto width = static_cast<std::uint32_t>(widths[index % widths.size()]);
    const auto height = static_cast<std::uint32_t>(heights[index % heights.size()]);
    if (stem)
      frames.push_back(read_frame(width, height, *stem));
    else
      for (const std::string& pattern : arguments.words("pattern"))
        frames.push_back(generate_frame(width, height, pattern, arguments.seed()));
  }
  return frames;
}

std::vector<Case> idct_cases(const Arguments& arguments, const DeviceInfo& device) {
  const UserIdct user(arguments, device);
  std::vector<Case> cases;
  for (const Frame& frame : idct_frames(arguments)) {
    add_idct_gpu_rows(cases, frame, arguments);
    user.add_case(frame, cases);
    add_idct_cpu_rows(cases, frame, arguments);
    if (arguments.given("concurrent")) add_idct_concurrent_rows(cases, frame, arguments);
  }
  return cases;
}

std::vector<Verdict> idct_verdicts(std::span<const Result> results) {
  std::vector<Verdict> verdicts = analysis::offload_verdicts(results);
  if (!verdicts.empty())
    verdicts.back().text +=
        " This transform is often a small part of decoding a video: `vkbench vp9 CLIP` says what "
        "is worth offloading for a clip of your own.";
  for (const auto conclude : {analysis::concurrent_verdicts, analysis::crossover_verdicts})
    std::ranges::move(conclude(results), std::back_inserter(verdicts));
  return verdicts;
}

Option side_option(std::string name, char letter, std::string fallback) {
  return {.name = name,
          .letter = letter,
          .help = fmt::format("Frame {} in pixels, a multiple of 8", name),
          .fallback = std::move(fallback),
          .max = longest_side,
          .multiple_of = 8};
}

}  // namespace

Probe idct() {
  return {
      .name = "idct",
      .summary = "VP9's 8x8 inverse DCT and add",
      .examples = {"vkbench idct --verify-only --pattern sparse,dense,stress",
                   "vkbench idct --width 640,1280 --height 360,720",
                   "vkbench idct --concurrent --threads 2"},
      .options = {side_option("width", 'w', "1920"),
                  side_option("height", 0, "1088"),
                  {.name = "pattern",
                   .kind = Option::Kind::choice,
                   .help = "The blocks to generate",
                   .fallback = "sparse",
                   .choices = {"sparse", "dense", "stress"}},
                  idct_shader_setting(),
                  workgroup_size_setting(8, "32,64,128,256,512"),
                  threads_option(),
                  {.name = "concurrent",
                   .kind = Option::Kind::flag,
                   .help = "Also run the GPU and the CPU threads together",
                   .is_for_other_rows = true},
                  {.name = "input",
                   .kind = Option::Kind::path,
                   .help = "Real blocks: PATH.coeffs, PATH.pred and, optionally, PATH.expected"},
                  spv_option(),
                  coeff_layout_option(),
                  blocks_per_group_option()},
      .cases = idct_cases,
      .conclude = idct_verdicts,
      .options_to_check = {{{"width", "136"}, {"height", "72"}, {"pattern", "stress"}}}};
}

}  // namespace vkbench::probes
