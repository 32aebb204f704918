#include "probes/vp9/probe.hpp"

#include <fmt/core.h>

#include "core/axes.hpp"
#include "core/names.hpp"
#include "probes/vp9/replay.hpp"
#include "probes/vp9/verdicts.hpp"

namespace vkbench::probes {
namespace {

/// With the copies that checking takes, three of these keep a run within 300 MB.
constexpr std::uint64_t usual_sample_bytes = 28 * MiB;

using Replays = std::shared_ptr<const std::vector<Replay>>;

Buffer declare_pixels(Bench& bench, const Replay& replay) {
  const Buffer pixels = bench.output(replay.pixels);
  bench.name(pixels, replay.kind);
  return pixels;
}

/// A batch's dispatches may overlap, and wait for those of the batch before.
void replay_on_gpu(Bench& bench, const std::vector<Replay>& replays) {
  const bool is_frugal = bench.device().type != DeviceType::discrete;
  std::vector<std::vector<Buffer>> bound;
  for (const Replay& replay : replays) {
    std::vector<Buffer>& buffers = bound.emplace_back();
    if (replay.inputs) buffers.push_back(bench.input(*replay.inputs));
    for (const Data& table : replay.tables) buffers.push_back(bench.input(table));
    buffers.push_back(declare_pixels(bench, replay));
  }
  for (std::size_t batch = 0; batch < replays.front().batches.size(); ++batch) {
    Order order = Order::after_barrier;
    for (std::size_t kind = 0; kind < replays.size(); ++kind)
      if (std::optional<Dispatch> dispatch = replays[kind].batches[batch]) {
        dispatch->buffers = bound[kind];
        dispatch->constants = {is_frugal ? 1U : 0U};
        bench.commands().dispatch(*std::move(dispatch), std::exchange(order, Order::overlapping));
      }
  }
}

void replay_on_cpu(Bench& bench, const Replays& replays) {
  std::vector<std::pair<std::optional<Buffer>, Buffer>> bound;
  for (const Replay& replay : *replays) {
    const auto inputs =
        replay.libvpx_inputs ? std::optional(bench.input(*replay.libvpx_inputs)) : std::nullopt;
    bound.emplace_back(inputs, declare_pixels(bench, replay));
  }
  bench.on_cpu([=](const HostBuffers& buffers) {
    for (std::size_t kind = 0; kind < bound.size(); ++kind) {
      const auto& [inputs, pixels] = bound[kind];
      (*replays)[kind].by_libvpx(inputs ? buffers.read<std::uint8_t>(*inputs).data() : nullptr,
                                 buffers.write<std::uint8_t>(pixels).data());
    }
  });
}

/// What a group's two rows share.
Case job_of(const ReplayGroup& group, const vp9::Study& study, const Grouping& grouping) {
  Case job{.variant = {},
           .item = group.stage == vp9::Stage::loop_filter ? "edge" : "block",
           .items_checked = false,
           .prepare = {}};
  for (const Replay& replay : group.replays) {
    job.bytes += replay.moved_bytes;
    job.items += replay.items;
  }
  const std::string& kind = group.replays.front().kind;
  job.axes = {{"clip", CaseAxis::Kind::input, study.name, study.name},
              stage_axis(name_of(group.stage))};
  if (grouping.by_kind) job.axes.push_back({"kind", CaseAxis::Kind::input, kind, kind});
  job.axes.push_back({job.item + 's', CaseAxis::Kind::size, job.items,
                      grouping.least_bytes ? size_label(*grouping.least_bytes) : ""});
  job.params = {{"items", job.items},
                {"batches", std::uint64_t{group.replays.front().batches.size()}}};
  return job;
}

void add_rows(std::vector<Case>& cases, ReplayGroup group, const vp9::Study& study,
              const Grouping& grouping) {
  const Case job = job_of(group, study, grouping);
  const vp9::SampleSize sample = study.sample_size(group.stage);
  const std::string note =
      fmt::format("{} {}s from {} of {} frames{}", job.items, job.item, sample.frames,
                  study.frames_with_work[group.stage], grouping.least_bytes ? ", all at once" : "");
  const auto replays = std::make_shared<const std::vector<Replay>>(std::move(group.replays));

  Case& gpu = cases.emplace_back(job);
  gpu.variant = "tuned";
  gpu.prepare = [=](Bench& bench) {
    replay_on_gpu(bench, *replays);
    bench.note(note);
    if (sample.disputed > 0)
      bench.warn(
          fmt::format("{} of the sampled {}s are left out, since they break VP9's rules for 16 "
                      "bits or libvpx and the reference differ on them",
                      sample.disputed, job.item));
  };
  Case& cpu = cases.emplace_back(job);
  cpu.variant = "libvpx";
  cpu.on = Processor::cpu;
  cpu.timing.clock = Clock::host;
  cpu.prepare = [=](Bench& bench) { replay_on_cpu(bench, replays); };
}

Grouping grouping_of(const Arguments& arguments) {
  Grouping grouping{arguments.given("by-kind"), std::nullopt};
  if (arguments.given("size")) grouping.least_bytes = arguments.numbers("size").front();
  return grouping;
}

}  // namespace

Probe vp9_clip(const vp9::Clip& clip, const vp9::StudyWishes& wishes) {
  // Listing the cases is what decodes the clip, so that happens in a worker, once it has a device.
  struct Findings {
    vp9::Study study;
    bool by_frames_and_stages = true;
  };
  const auto found = std::make_shared<Findings>();
  const auto cases = [=](const Arguments& arguments, const DeviceInfo& /*device*/) {
    const Grouping grouping = grouping_of(arguments);
    vp9::StudyWishes all = wishes;
    all.sample_bytes = grouping.least_bytes.value_or(usual_sample_bytes);
    if (arguments.given("frames")) all.sample_frames = arguments.numbers("frames").front();
    *found = {vp9::study(clip, all), !grouping.by_kind && !grouping.least_bytes};
    std::vector<Case> rows;
    for (ReplayGroup& group : replays_of({found, &found->study}, grouping))
      add_rows(rows, std::move(group), found->study, grouping);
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
      .conclude = conclude};
}

}  // namespace vkbench::probes
