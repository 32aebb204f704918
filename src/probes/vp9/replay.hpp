#pragma once

#include <optional>

#include "probes/vp9/decoder/study.hpp"
#include "probes/vp9/layout.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// All the work of one shader, as buffers and dispatches.
struct Replay {
  /// Does the work on the CPU, with the buffers of inputs and of pixels.
  using Run = std::function<void(const std::uint8_t* inputs, std::uint8_t* pixels)>;

  Kind kind;
  std::uint64_t items = 0;
  std::uint64_t moved_bytes = 0;
  std::optional<Data> inputs;
  std::vector<Data> tables;
  Output pixels;
  std::vector<BatchLaunch> batches;
  std::optional<Data> libvpx_inputs;
  Run by_libvpx;
};

/// What a table of results is about: a stage, or one kind of its items.
struct ReplayGroup {
  vp9::Stage stage;
  std::vector<Replay> replays;
};

struct Grouping {
  bool by_kind = false;
  /// If set, a group's work is repeated until it moves so many bytes, all in one batch. Otherwise
  /// each frame is a batch.
  std::optional<std::uint64_t> least_bytes;
};

/// The groups that have any work. They keep the study alive.
std::vector<ReplayGroup> replays_of(const std::shared_ptr<const vp9::Study>& study,
                                    const Grouping& grouping);

/// The rows `tuned` and `libvpx`, for each group that has any work.
std::vector<Case> vp9_rows(const std::shared_ptr<const vp9::Study>& study,
                           const Grouping& grouping);

}  // namespace vkbench::probes
