#include <fmt/core.h>

#include "base/names.hpp"
#include "probes/vp9/replay.hpp"
#include "results/axes.hpp"

namespace vkbench::probes {
namespace {

using Replays = std::shared_ptr<const std::vector<Replay>>;

Buffer declare_pixels(Bench& bench, const Replay& replay) {
  const Buffer pixels = bench.output(replay.pixels);
  bench.name(pixels, replay.kind.name);
  return pixels;
}

const Shader& shader_for(const Kind& kind, const DeviceInfo& device) {
  const bool suits =
      device.type == DeviceType::discrete && has_features_for(device, *kind.for_large_gpus);
  return suits ? *kind.for_large_gpus : *kind.shader;
}

/// A batch's dispatches may overlap, and wait for those of the batch before.
void replay_on_gpu(Bench& bench, const std::vector<Replay>& replays) {
  std::vector<Dispatch> of_kind;
  for (const Replay& replay : replays) {
    std::vector<Buffer> buffers;
    if (replay.inputs) buffers.push_back(bench.input(*replay.inputs));
    for (const Data& table : replay.tables) buffers.push_back(bench.input(table));
    buffers.push_back(declare_pixels(bench, replay));
    of_kind.push_back(
        {.shader = shader_for(replay.kind, bench.device()), .buffers = std::move(buffers)});
  }
  for (std::size_t batch = 0; batch < replays.front().batches.size(); ++batch) {
    Order order = Order::after_barrier;
    for (std::size_t kind = 0; kind < replays.size(); ++kind) {
      Dispatch dispatch = of_kind[kind];
      dispatch.groups = replays[kind].batches[batch].groups;
      dispatch.push = replays[kind].batches[batch].push;
      if (dispatch.groups > 0)
        bench.commands().dispatch(dispatch, std::exchange(order, Order::overlapping));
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
  const std::string kind = group.replays.front().kind.name;
  job.axes = {{"clip", CaseAxis::Kind::input, study.name, study.name},
              job_axis(CaseAxis::Job::stage, name_of(group.stage))};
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
  const std::string note = fmt::format("{} {}s from {} of {} frames{}", job.items, job.item,
                                       sample.frames, study.counts.frames_with_work[group.stage],
                                       grouping.least_bytes ? ", all at once" : "");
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

}  // namespace

std::vector<Case> vp9_rows(const std::shared_ptr<const vp9::Study>& study,
                           const Grouping& grouping) {
  std::vector<Case> rows;
  for (ReplayGroup& group : replays_of(study, grouping))
    add_rows(rows, std::move(group), *study, grouping);
  return rows;
}

}  // namespace vkbench::probes
