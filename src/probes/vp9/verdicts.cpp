#include "probes/vp9/verdicts.hpp"

#include <fmt/format.h>

#include "analysis/offload/jobs.hpp"
#include "analysis/offload/offload.hpp"
#include "base/names.hpp"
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

Verdict verdict(std::string_view topic, std::string text, Params values) {
  return {fmt::format("{}/{}", vp9_probe_name, topic), vp9_probe_name, std::move(text),
          std::move(values)};
}

std::string percent(double share) {
  return fmt::format("{:.{}f}%", 100 * share, share > 0 && share < 0.0995 ? 1 : 0);
}

std::string listed(std::span<const std::string> phrases) {
  if (phrases.size() == 1) return phrases.front();
  return fmt::format("{} and {}", fmt::join(phrases.first(phrases.size() - 1), ", "),
                     phrases.back());
}

Verdict blocks_verdict(const vp9::Study& study) {
  const vp9::WorkCounts& census = study.census;
  const auto [of_4, of_8, of_16, of_32] = census.transforms;
  std::string text = fmt::format(
      "{} has {} frame{} of {}{}x{}. Its transforms that have coefficients are {} of 4x4, {} of "
      "8x8, {} "
      "of 16x16, {} of 32x32 and {} lossless. It has {} edges to filter, and {} blocks to predict "
      "from "
      "other frames.",
      study.name, census.shown_frames, census.shown_frames == 1 ? "" : "s",
      census.changes_size ? "up to " : "", census.width, census.height, of_4, of_8, of_16, of_32,
      census.lossless_transforms, census.edges, census.predictions);
  if (census.has_scaled_references)
    text +=
        " Blocks that are predicted from a frame of another size are neither counted nor replayed.";
  return verdict("blocks", text,
                 {{"transform_4", of_4},
                  {"transform_8", of_8},
                  {"transform_16", of_16},
                  {"transform_32", of_32},
                  {"lossless", census.lossless_transforms},
                  {"edges", census.edges},
                  {"predictions", census.predictions},
                  {"frames", census.shown_frames},
                  {"width", std::uint64_t{census.width}},
                  {"height", std::uint64_t{census.height}}});
}

Verdict time_verdict(const vp9::Study& study) {
  using enum Part;
  const vp9::DecodingTime& time = *study.time;
  const double prediction =
      time.share(intra_prediction) + time.share(inter_prediction) + time.share(scaled_prediction);
  return verdict(
      "time",
      fmt::format(
          "On one core, {} decodes {} frames a second. Of that time, coefficient and mode decoding "
          "takes {}, transforms {}, prediction {} ({} within a frame, which is not replayed), the "
          "loop filter {}, "
          "and all else {}.",
          study.decoder, format_figure(time.frames_per_s), percent(time.share(parsing)),
          percent(time.share(transforms)), percent(prediction),
          percent(time.share(intra_prediction)), percent(time.share(loop_filter)),
          percent(time.share(other))),
      {{"frames_per_s", time.frames_per_s},
       {"share_parsing", time.share(parsing)},
       {"share_transforms", time.share(transforms)},
       {"share_prediction", prediction},
       {"share_intra_prediction", time.share(intra_prediction)},
       {"share_inter_prediction", time.share(inter_prediction)},
       {"share_loop_filter", time.share(loop_filter)},
       {"share_other", time.share(other)},
       {"decoder", study.decoder}});
}

/// What a decoder gains by saving a share of its time.
struct Gain {
  double saved;
  double frames_per_s;  ///< Before

  double more() const { return 1 / (1 - saved) - 1; }
  double reached() const { return frames_per_s / (1 - saved); }
  std::string text() const {
    return fmt::format("at most {}, from {} to {} frames a second", percent(more()),
                       format_figure(frames_per_s), format_figure(reached()));
  }
};

/// One stage, with the core waiting for the GPU.
struct Offer {
  vp9::Stage stage;
  const analysis::FastestRows* fastest;
  double share;

  analysis::SpeedRatio r() const {
    return analysis::speed_ratio(*fastest->gpu, *fastest->one_core);
  }
  double saved() const { return r().wins() ? share * (1 - 1 / r().value) : 0; }
};

Verdict stage_verdict(const Offer& offer, double frames_per_s) {
  const analysis::SpeedRatio r = offer.r();
  const Gain gain{offer.saved(), frames_per_s};
  Verdict told = verdict(name_of(offer.stage),
                         fmt::format("{}, {} of the time: {}. {}.", stage_words[offer.stage].title,
                                     percent(offer.share), analysis::r_text(r),
                                     r.wins()    ? "Offloading it could add " + gain.text()
                                     : r.loses() ? "Waiting for it would slow the decoder"
                                                 : "Offloading it may gain nothing"),
                         analysis::r_values(r));
  told.values.insert(told.values.end(), {{"share", offer.share},
                                         {"gain", gain.more()},
                                         {"frames_per_s", gain.reached()},
                                         {"gpu", offer.fastest->gpu->name},
                                         {"baseline", offer.fastest->one_core->name}});
  told.baseline = offer.fastest->one_core->name;
  return told;
}

Verdict answer(std::span<const Offer> offers, double frames_per_s, bool has_every_stage) {
  Gain together{0, frames_per_s};
  Gain if_free{0, frames_per_s};
  std::vector<std::string> paying;
  for (const Offer& offer : offers) {
    together.saved += offer.saved();
    if_free.saved += offer.share;
    if (offer.saved() > 0) paying.emplace_back(stage_words[offer.stage].phrase);
  }
  std::string text =
      has_every_stage ? "" : "This covers only the stages above, since the others were not timed. ";
  text +=
      paying.empty()
          ? "Nothing is worth offloading: at no stage would the GPU clearly save the core any time."
          : fmt::format("Offloading {}{} could add {}, with the core waiting for the GPU.",
                        listed(paying), paying.size() > 1 ? " together" : "", together.text());
  text += fmt::format(
      " A GPU that took no time at all would add {}. Each gain is an upper bound. Blocks and edges "
      "were "
      "replayed as if independent, though in a decoder each waits for its neighbours. The times "
      "also "
      "leave out gathering the work, moving it to and from the GPU, and a submission for each "
      "frame. And a "
      "decoder can use more than one core.",
      percent(if_free.more()));
  return verdict("offload", text,
                 {{"pays", !paying.empty()},
                  {"gain", together.more()},
                  {"frames_per_s", together.reached()},
                  {"gain_if_free", if_free.more()}});
}

}  // namespace

std::vector<Verdict> clip_verdicts(const vp9::Study& study) {
  std::vector verdicts{blocks_verdict(study)};
  if (study.time) verdicts.push_back(time_verdict(study));
  return verdicts;
}

std::vector<Verdict> stage_verdicts(const vp9::Study& study, std::span<const Result> results) {
  if (!study.time) return {};
  const std::vector<analysis::FastestRows> jobs = analysis::fastest_by_job(results);
  std::vector<Offer> offers;
  bool has_every_stage = true;
  for (const vp9::Stage stage : vp9::stages) {
    const auto fastest = std::ranges::find_if(jobs, [&](const analysis::FastestRows& each) {
      return each.one_core != nullptr &&
             std::ranges::count(each.gpu->axes, job_axis(CaseAxis::Job::stage, name_of(stage))) > 0;
    });
    if (fastest != jobs.end())
      offers.push_back({stage, &*fastest, study.time->share(stage_words[stage].part)});
    else if (study.census.frames_with_work[stage] > 0)
      has_every_stage = false;
  }
  std::vector<Verdict> verdicts;
  verdicts.reserve(offers.size() + 1);
  for (const Offer& offer : offers)
    verdicts.push_back(stage_verdict(offer, study.time->frames_per_s));
  if (!offers.empty())
    verdicts.push_back(answer(offers, study.time->frames_per_s, has_every_stage));
  return verdicts;
}

}  // namespace vkbench::probes
