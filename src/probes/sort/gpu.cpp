#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "probes/common/subgroups.hpp"
#include "probes/sort/rows.hpp"
#include "shaders.hpp"

// shaders/sort.glsl describes the passes.
namespace vkbench::probes {
namespace {

constexpr std::uint32_t digit_bits = 8;
constexpr std::uint32_t radix = 1U << digit_bits;
constexpr std::uint64_t table_row_bytes = radix * sizeof(std::uint32_t);

struct TileShape {
  std::uint32_t teams;
  std::uint32_t keys_each;  ///< Keys for each invocation
  bool loads_values_late = false;
};

/// How the keys are shared out: a tile for each workgroup that scatters, a band for each that
/// counts.
struct SortShape {
  Subgroups subgroups;
  std::uint32_t count;
  bool pairs;
  std::uint32_t team;  ///< Invocations in each team
  TileShape tile{};

  std::uint32_t workgroup_size() const { return tile.teams * team; }
  std::uint32_t tiles() const { return ceil_div32(count, workgroup_size() * tile.keys_each); }
  /// Tiles in a band. There must be enough bands to fill a large GPU, and few enough to sum fast.
  std::uint32_t band_tiles() const { return std::min(ceil_div32(tiles(), 2048), 8U); }
  std::uint32_t bands() const { return ceil_div32(tiles(), band_tiles()); }

  static std::uint32_t ceil_div32(std::uint32_t a, std::uint32_t b) {
    return static_cast<std::uint32_t>(ceil_div(a, b));
  }
};

struct SortTables {
  Buffer earlier_in_band;
  Buffer in_band;
  Buffer earlier_bands;
};

/// The keys, and then their values if they have any.
using Columns = std::vector<Buffer>;

Dispatch scatter_dispatch(const SortShape& shape, const SortTables& tables, const Columns& from,
                          const Columns& to, std::uint32_t shift) {
  Dispatch dispatch{.shader = shape.pairs ? shaders::sort_pairs : shaders::sort_keys,
                    .groups = shape.tiles(),
                    .workgroup_size = shape.workgroup_size(),
                    .constants = {shape.team, shape.tile.keys_each, shape.count, shape.band_tiles(),
                                  shape.bands(), shape.tile.loads_values_late},
                    .buffers = {from[0], to[0], tables.earlier_in_band, tables.earlier_bands},
                    .push = {shift}};
  if (shape.pairs) dispatch.buffers.insert(dispatch.buffers.end(), {from[1], to[1]});
  return shape.subgroups.fit(std::move(dispatch), shape.pairs ? shaders::sort_pairs_subgroup
                                                              : shaders::sort_keys_subgroup);
}

std::vector<TileShape> tiles_best_first(const DeviceInfo& device, const SortShape& shape) {
  // A team's counters take just over 1 KiB, and 16 KiB is all that Vulkan promises.
  const std::uint32_t teams = std::min(device.limits.shared_memory_bytes >= 32 * KiB ? 16U : 8U,
                                       shape.subgroups.usual_workgroup() / shape.team);
  std::vector<TileShape> tiles;
  // Larger tiles write longer runs, which pays once there are enough of them to fill a large GPU.
  constexpr std::uint32_t keys_to_fill = 1U << 22;
  if (device.type == DeviceType::discrete && shape.count >= keys_to_fill) {
    // The largest tile waits for its values, which only a very large sort has the work to hide.
    if (shape.pairs && shape.count > 8 * keys_to_fill &&
        shape.subgroups.allow_workgroup(24 * shape.team))
      tiles.push_back({.teams = 24, .keys_each = 28, .loads_values_late = true});
    if (shape.pairs && shape.subgroups.allow_workgroup(32 * shape.team))
      tiles.push_back({.teams = 32, .keys_each = 20});
    tiles.push_back({.teams = teams, .keys_each = 32});
  }
  for (const std::uint32_t keys_each : {16U, 12U, 8U})
    tiles.push_back({.teams = teams, .keys_each = keys_each});
  return tiles;
}

SortShape choose_sort_shape(const Bench& bench, const Columns& input) {
  const Subgroups subgroups(bench.device());
  SortShape shape{.subgroups = subgroups,
                  .count = static_cast<std::uint32_t>(input[0].size / sizeof(std::uint32_t)),
                  .pairs = input.size() > 1,
                  .team = subgroups.are_used() ? std::min(subgroups.lanes(), 16U) : 16};
  for (const TileShape tile : tiles_best_first(bench.device(), shape)) {
    shape.tile = tile;
    if (bench.suits(scatter_dispatch(shape, {}, input, input, 0))) break;
  }
  return shape;
}

void sort_by_digit(Bench& bench, const SortShape& shape, const SortTables& tables,
                   const Columns& from, const Columns& to, std::uint32_t shift) {
  bench.commands().dispatch(
      {.shader = shaders::sort_count,
       .groups = shape.bands(),
       .workgroup_size = shape.workgroup_size(),
       .constants = {shape.tile.keys_each / 4, shape.count, shape.band_tiles()},
       .buffers = {from[0], tables.earlier_in_band, tables.in_band},
       .push = {shift}});
  constexpr std::uint32_t digits_each = 8;  // 32 bytes of each row
  bench.commands().dispatch({.shader = shaders::sort_starts,
                             .groups = radix / digits_each,
                             .workgroup_size = std::bit_floor(bench.device().fit_workgroup(512)),
                             .constants = {digits_each, shape.bands()},
                             .buffers = {tables.in_band, tables.earlier_bands}});
  bench.commands().dispatch(scatter_dispatch(shape, tables, from, to, shift));
}

}  // namespace

void radix_sort(Bench& bench, const OperandBuffers& buffers) {
  const SortShape shape = choose_sort_shape(bench, buffers.inputs);
  const SortTables tables{.earlier_in_band = bench.scratch(shape.tiles() * table_row_bytes),
                          .in_band = bench.scratch(shape.bands() * table_row_bytes),
                          .earlier_bands = bench.scratch((shape.bands() + 1) * table_row_bytes)};
  Columns spare;
  for (const Buffer column : buffers.inputs) spare.push_back(bench.scratch(column.size));

  const Columns* from = &buffers.inputs;
  for (std::uint32_t digit = 0; digit < 32 / digit_bits; ++digit) {
    const Columns* to = digit % 2 == 0 ? &spare : &buffers.outputs;
    sort_by_digit(bench, shape, tables, *from, *to, digit * digit_bits);
    from = to;
  }
  bench.note(fmt::format("{} x {} keys, {}", shape.workgroup_size(), shape.tile.keys_each,
                         shape.subgroups.text()));
}

}  // namespace vkbench::probes
