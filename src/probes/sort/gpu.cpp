#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "probes/common/look_back.hpp"
#include "probes/common/subgroups.hpp"
#include "probes/sort/rows.hpp"
#include "program/resource.hpp"
#include "shaders.hpp"

// shaders/sort.glsl describes the passes.
namespace vkbench::probes {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::uint32_t digits = 32 / digit_bits;
constexpr std::uint32_t radix = 1U << digit_bits;

/// The keys that one workgroup scatters.
struct TileShape {
  std::uint32_t workgroup_size;
  std::uint32_t keys_each;  ///< Keys for each invocation
};

struct SortShape {
  Subgroups subgroups;
  TileShape tile;
  std::uint32_t count;
  std::uint32_t stall_every;

  std::uint32_t tiles() const {
    return static_cast<std::uint32_t>(
        ceil_div(count, std::uint64_t{tile.workgroup_size} * tile.keys_each));
  }
};

/// The keys, and then their values if they have any. Joined pairs are both in the same buffer.
using Columns = std::vector<Buffer>;

/// Where the keys are before each digit's pass, and after the last.
using Stages = std::array<Columns, digits + 1>;

bool are_joined(const Columns& columns) {
  return columns.size() > 1 && columns[0].index == columns[1].index;
}

std::uint32_t team_size(const Subgroups& subgroups) {
  return subgroups.are_used() ? std::min(subgroups.lanes(), 16U) : 16;
}

Dispatch scatter_dispatch(const Bench& bench, const SortShape& shape, Buffer board,
                          const Stages& stages, std::uint32_t digit) {
  const Columns &from = stages.at(digit), &to = stages.at(digit + 1);
  const bool pairs = from.size() > 1;
  // Reading more posts at once shortens the look-back, which is long only on a large GPU.
  const std::uint32_t window =
      bench.setting("window").value_or(bench.device().type == DeviceType::discrete ? 4 : 1);
  std::vector constants = look_back_constants(bench.device(), shape.tiles(), shape.stall_every);
  constants.insert(constants.begin(),
                   {team_size(shape.subgroups), shape.tile.keys_each, shape.count});
  constants.insert(constants.end(), {window, are_joined(from), are_joined(to)});
  Dispatch dispatch{.shader = pairs ? shaders::sort_pairs : shaders::sort_keys,
                    .groups = shape.tiles(),
                    .workgroup_size = shape.tile.workgroup_size,
                    .constants = std::move(constants),
                    .buffers = {board, from[0], to[0]},
                    .push = {digit * digit_bits}};
  if (pairs) dispatch.buffers.insert(dispatch.buffers.end(), {from[1], to[1]});
  return shape.subgroups.fit(std::move(dispatch),
                             pairs ? shaders::sort_pairs_subgroup : shaders::sort_keys_subgroup);
}

std::vector<TileShape> tiles_best_first(const DeviceInfo& device, const Subgroups& subgroups,
                                        std::uint32_t count, bool pairs) {
  // A team's counters take just over 1 KiB, and 16 KiB is all that Vulkan promises.
  const std::uint32_t teams = device.limits.shared_memory_bytes >= 32 * KiB ? 16U : 8U;
  const std::uint32_t size =
      std::clamp(teams * team_size(subgroups), radix / 2, subgroups.usual_workgroup());
  std::vector<TileShape> tiles;
  // Larger tiles write longer runs, which pays once there are enough of them to fill a large GPU.
  const std::uint32_t keys_to_fill = pairs ? 1U << 22 : 1U << 20;
  if (device.type == DeviceType::discrete && count >= keys_to_fill) tiles.push_back({size, 32});
  for (const std::uint32_t keys_each : {16U, 12U, 8U}) tiles.push_back({size, keys_each});
  return tiles;
}

SortShape choose_sort_shape(const Bench& bench, const Stages& stages, std::uint32_t stall_every) {
  const auto count = static_cast<std::uint32_t>(stages[0][0].size / sizeof(std::uint32_t));
  const bool pairs = stages[0].size() > 1;
  std::vector<SortShape> shapes;
  const auto add_shapes = [&](const Subgroups& subgroups) {
    for (const TileShape& tile : tiles_best_first(bench.device(), subgroups, count, pairs))
      shapes.push_back({subgroups,
                        {bench.setting("workgroup-size").value_or(tile.workgroup_size),
                         bench.setting("keys-each").value_or(tile.keys_each)},
                        count,
                        stall_every});
  };
  std::ranges::for_each(Subgroups::best_first(bench), add_shapes);
  // A larger tile is worth more than wider subgroups.
  std::ranges::stable_sort(shapes, std::greater(),
                           [](const SortShape& shape) { return shape.tile.keys_each; });
  // Narrow subgroups make many teams, whose counters may not fit in shared memory.
  if (!bench.setting("subgroup-size")) add_shapes(Subgroups::none(bench.device()));
  return *std::find_if(shapes.begin(), shapes.end() - 1, [&](const SortShape& shape) {
    for (std::uint32_t digit = 0; digit < digits; ++digit)
      if (!bench.suits(scatter_dispatch(bench, shape, {}, stages, digit))) return false;
    return true;
  });
}

Stages declare_stages(Bench& bench, const OperandBuffers& buffers) {
  const std::uint64_t bytes = buffers.inputs[0].size;
  const DeviceInfo& device = bench.device();
  const bool joined_fit = 2 * bytes <= device.limits.storage_buffer_bytes &&
                          2 * bytes + 2 * program::guard_bytes <= device.limits.allocation_bytes;
  // Joined pairs cannot rest in the outputs, so they take eight columns' room in all, and not six.
  if (buffers.inputs.size() > 1 && joined_fit && 8 * bytes <= device.memory_bytes / 4) {
    const Columns odd(2, bench.scratch(2 * bytes)), even(2, bench.scratch(2 * bytes));
    return {buffers.inputs, odd, even, odd, buffers.outputs};
  }
  Columns spare;
  for (const Buffer column : buffers.inputs) spare.push_back(bench.scratch(column.size));
  return {buffers.inputs, spare, buffers.outputs, spare, buffers.outputs};
}

void find_starts(Bench& bench, const SortShape& shape, Buffer board, Buffer keys) {
  const DeviceInfo& device = bench.device();
  const std::uint32_t size = std::bit_floor(device.fit_workgroup(512));
  // Each workgroup ends by adding to every count, so there are only enough to fill a large GPU.
  const std::uint32_t groups = std::clamp(shape.count / (16 * size), 1U, 256U);
  const std::uint32_t copies = device.limits.shared_memory_bytes >= 32 * KiB ? 8 : 2;
  bench.commands().dispatch({.shader = shaders::sort_count,
                             .groups = groups,
                             .workgroup_size = size,
                             .constants = {shape.count, groups, copies},
                             .buffers = {board, keys}});
  bench.commands().dispatch(shape.subgroups.fit({.shader = shaders::sort_starts,
                                                 .groups = digits,
                                                 .workgroup_size = radix / 2,
                                                 .buffers = {board}},
                                                shaders::sort_starts_subgroup));
}

}  // namespace

GpuKernel radix_sort(std::uint32_t stall_every) {
  return [=](Bench& bench, const OperandBuffers& buffers) {
    const Stages stages = declare_stages(bench, buffers);
    const SortShape shape = choose_sort_shape(bench, stages, stall_every);
    const std::uint64_t rows = 2 * digits + shape.tiles();  // Of counts, starts and posts
    const Buffer board = declare_board(bench, rows * radix * sizeof(std::uint32_t));
    find_starts(bench, shape, board, buffers.inputs[0]);
    for (std::uint32_t digit = 0; digit < digits; ++digit)
      bench.commands().dispatch(scatter_dispatch(bench, shape, board, stages, digit));
    bench.note(fmt::format("{} x {} keys, {}", shape.tile.workgroup_size, shape.tile.keys_each,
                           shape.subgroups.text()));
  };
}

}  // namespace vkbench::probes
