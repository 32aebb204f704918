#include "probes/matrix/gemm_blocking.hpp"

#include <fmt/core.h>

#include "probes/common/settings.hpp"

namespace vkbench::probes {
namespace {

/// Invocations load `width` neighbouring quads of a row, and all must load as many rows.
std::uint32_t rows_loaded_at_once(const BlockShape& shape, std::uint32_t width) {
  const std::uint32_t lines = shape.invocations / width;
  if (shape.invocations % width != 0 || shape.rows % lines != 0 || shape.columns % lines != 0)
    throw Unsupported(
        fmt::format("{} invocations cannot share out the loads of a {}x{} block at a depth of {}",
                    shape.invocations, shape.rows, shape.columns, shape.depth));
  return lines;
}

}  // namespace

std::vector<Option> block_settings() {
  return {
      count_setting("block-rows", "Rows of C for each workgroup of `tuned`", 16, 512,
                    {"rows", "32,64,128,256"}),
      count_setting("block-columns", "Its columns", 16, 512, {"columns", "32,64,128,256"}),
      workgroup_size_setting(32, "64,128,256,512"),
      count_setting("depth", "Its steps of 16 bytes along K in shared memory", 1, 16,
                    {"depth", "1,2,4,8"}),
      count_setting("band", "Rows of blocks that are made together", 1, 1024, {"band", "4,8,16"})};
}

BlockShape with_block_settings(BlockShape shape, const Bench& bench) {
  shape = {.rows = bench.setting("block-rows").value_or(shape.rows),
           .columns = bench.setting("block-columns").value_or(shape.columns),
           .invocations = bench.setting("workgroup-size").value_or(shape.invocations),
           .depth = bench.setting("depth").value_or(shape.depth),
           .band = bench.setting("band").value_or(shape.band)};
  constexpr std::uint32_t most_sums = 128;  // More would only be slow to compile, and then spill
  if (shape.rows * shape.columns > most_sums * shape.invocations)
    throw Unsupported(fmt::format("each invocation would keep over {} sums", most_sums));
  return shape;
}

Blocking register_blocking(const Shader& shader, const BlockShape& shape) {
  const std::uint32_t sums = shape.rows * shape.columns;
  const std::uint32_t tile = sums == 16 * shape.invocations ? 4 : 8;
  // Each 32 invocations make 4 x 8 tiles.
  if (sums != tile * tile * shape.invocations || shape.rows % (4 * tile) != 0 ||
      shape.columns % (8 * tile) != 0)
    throw Unsupported(
        fmt::format("a {}x{} block does not give each of {} invocations 4x4 or 8x8 sums",
                    shape.rows, shape.columns, shape.invocations));
  if (rows_loaded_at_once(shape, shape.depth) % 32 != 0)
    throw Unsupported("the workgroup size must be a multiple of 32 times the depth");
  return {.shader = shader,
          .shape = shape,
          .constants = {tile, shape.depth},
          .method = fmt::format("{0}x{0} sums in registers", tile)};
}

Blocking matrix_blocking(const Shader& shader, const BlockShape& shape,
                         const shader::MatrixProduct& sides, std::uint32_t lanes) {
  // A slice is an even number of products deep.
  if (const std::uint32_t step = sides.k * sides.types[0].bytes / 8; shape.depth % step != 0)
    throw Unsupported(
        fmt::format("this device's matrices need a depth that is a multiple of {}", step));
  rows_loaded_at_once(shape, 2 * shape.depth);

  // The squarest tile for a subgroup reads the least from shared memory.
  const std::uint32_t subgroups = shape.invocations % lanes == 0 ? shape.invocations / lanes : 0;
  std::uint32_t height = 0, width = 0;
  for (std::uint32_t down = 1; down <= subgroups; ++down) {
    const std::uint32_t across = subgroups / down;
    if (subgroups % down == 0 && shape.rows % (down * sides.m) == 0 &&
        shape.columns % (across * sides.n) == 0 &&
        (height == 0 || shape.rows / down + shape.columns / across <= height + width))
      std::tie(height, width) = std::pair(shape.rows / down, shape.columns / across);
  }
  if (height == 0)
    throw Unsupported(
        fmt::format("{} invocations cannot share out a {}x{} block in matrices of {}x{}",
                    shape.invocations, shape.rows, shape.columns, sides.m, sides.n));
  return {.shader = shader,
          .shape = shape,
          .constants = {height / sides.m, width / sides.n, shape.depth, lanes, sides.m, sides.n,
                        sides.k},
          .subgroup_size = lanes,
          .method = fmt::format("{}x{}x{} matrices", sides.m, sides.n, sides.k)};
}

}  // namespace vkbench::probes
