#include <fmt/format.h>

#include "report/text.hpp"
#include "report/verdicts/verdicts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string list_of_phrases(std::span<const std::string> phrases) {
  if (phrases.size() == 1) return phrases.front();
  return fmt::format("{} and {}", fmt::join(phrases.first(phrases.size() - 1), ", "),
                     phrases.back());
}

/// What a decoder gains by saving a share of its time.
struct DecoderGain {
  double saved;
  double frames_per_s;  ///< The speed before the saving

  double more() const { return 1 / (1 - saved) - 1; }
  double reached() const { return frames_per_s / (1 - saved); }
  std::string text() const {
    return fmt::format("at most {}, from {} to {} frames a second", percent_text(more()),
                       format_figure(frames_per_s), format_figure(reached()));
  }
};

}  // namespace

Wording words_for(const findings::ClipBlocks& blocks) {
  const auto [of_4, of_8, of_16, of_32, lossless] = blocks.transforms;
  const auto [width, height] = blocks.size;
  std::string text = fmt::format(
      "{} has {} of {}{}x{}. Its transforms that have coefficients are {} of 4x4, {} of "
      "8x8, {} of 16x16, {} of 32x32 and {} lossless. It has {} edges to filter, and {} blocks to "
      "predict from other frames.",
      blocks.clip, counted(blocks.frames, "frame"), blocks.changes_size ? "up to " : "", width,
      height, of_4, of_8, of_16, of_32, lossless, blocks.edges, blocks.predictions);
  if (blocks.has_scaled_references)
    text +=
        " Blocks that are predicted from a frame of another size are neither counted nor replayed.";
  return {text,
          {{"transform_4", of_4},
           {"transform_8", of_8},
           {"transform_16", of_16},
           {"transform_32", of_32},
           {"lossless", lossless},
           {"edges", blocks.edges},
           {"predictions", blocks.predictions},
           {"frames", blocks.frames},
           {"width", width},
           {"height", height}}};
}

Wording words_for(const findings::ClipTime& time) {
  return {fmt::format(
              "On one core, {} decodes {} frames a second. Of that time, coefficient and mode "
              "decoding takes {}, transforms {}, prediction {} ({} within a frame, which is not "
              "replayed), the loop filter {}, and all else {}.",
              time.decoder, format_figure(time.frames_per_s), percent_text(time.parsing),
              percent_text(time.transforms), percent_text(time.prediction),
              percent_text(time.intra_prediction), percent_text(time.loop_filter),
              percent_text(time.other)),
          {{"frames_per_s", time.frames_per_s},
           {"share_parsing", time.parsing},
           {"share_transforms", time.transforms},
           {"share_prediction", time.prediction},
           {"share_intra_prediction", time.intra_prediction},
           {"share_inter_prediction", time.inter_prediction},
           {"share_loop_filter", time.loop_filter},
           {"share_other", time.other},
           {"decoder", time.decoder}}};
}

Wording words_for(const findings::StageOffload& stage) {
  const DecoderGain gain{stage.share_saved(), stage.frames_per_s};
  Wording words = words_for(stage.r);
  words.text =
      fmt::format("{}, {} of the time: {}. {}.", stage.title, percent_text(stage.share), words.text,
                  stage.r.wins()    ? "Offloading it could add " + gain.text()
                  : stage.r.loses() ? "Waiting for it would slow the decoder"
                                    : "Offloading it may gain nothing");
  words.values.insert(words.values.end(), {{"share", stage.share},
                                           {"gain", gain.more()},
                                           {"frames_per_s", gain.reached()},
                                           {"gpu", stage.gpu},
                                           {"baseline", stage.baseline}});
  return words;
}

Wording words_for(const findings::ClipOffload& offload) {
  DecoderGain together{0, offload.stages.front().frames_per_s};
  DecoderGain if_free = together;
  std::vector<std::string> paying;
  for (const findings::StageOffload& stage : offload.stages) {
    together.saved += stage.share_saved();
    if_free.saved += stage.share;
    if (stage.share_saved() > 0) paying.push_back(stage.phrase);
  }
  std::string text = offload.has_every_stage
                         ? ""
                         : "This covers only the stages above, since the others were not timed. ";
  text +=
      paying.empty()
          ? "Nothing is worth offloading: at no stage would the GPU clearly save the core any time."
          : fmt::format("Offloading {}{} could add {}, with the core waiting for the GPU.",
                        list_of_phrases(paying), paying.size() > 1 ? " together" : "",
                        together.text());
  text += fmt::format(
      " A GPU that took no time at all would add {}. Each gain is an upper bound. Blocks and edges "
      "were replayed as if independent, though in a decoder each waits for its neighbours. The "
      "times also leave out gathering the work, moving it to and from the GPU, and a submission "
      "for each frame. And a decoder can use more than one core.",
      percent_text(if_free.more()));
  return {text,
          {{"pays", !paying.empty()},
           {"gain", together.more()},
           {"frames_per_s", together.reached()},
           {"gain_if_free", if_free.more()}}};
}

}  // namespace vkbench::report
