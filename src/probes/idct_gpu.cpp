#include "probes/idct_gpu.hpp"

#include "shaders.hpp"

namespace vkbench::probes {

void idct_by_position(Bench& bench, const Frame& frame, const Data& coefficients, Dispatch shape,
                      std::uint32_t blocks_per_group) {
  using Position = std::array<std::uint32_t, 2>;
  const std::uint32_t per_row = frame.blocks_per_row();
  const Data positions = Data::of<Position>(frame.blocks(), [per_row](std::span<Position> all) {
    for (std::uint32_t block = 0; block < all.size(); ++block)
      all[block] = {block % per_row, block / per_row};
  });
  shape.groups = ceil_div(frame.blocks(), blocks_per_group);
  shape.buffers = {bench.input(coefficients), bench.output(frame.pixels()), bench.input(positions)};
  shape.push = {frame.blocks(), per_row, frame.width, 0};
  bench.commands().dispatch(std::move(shape));
}

void idct_lanes(Bench& bench, const Frame& frame) {
  constexpr std::uint32_t blocks_per_group = 32;
  idct_by_position(bench, frame, frame.coefficients,
                   {.shader = shaders::idct_lanes,
                    .workgroup_size = 8 * blocks_per_group,
                    .shared_bytes = blocks_per_group * 8 * 9 * 4},
                   blocks_per_group);
}

void idct_tuned(Bench& bench, const Frame& frame) {
  const std::uint32_t workgroup_size = bench.device().fit_workgroup(128);
  bench.commands().dispatch(
      {.shader = shaders::idct_block,
       .groups = ceil_div(frame.blocks(), workgroup_size),
       .workgroup_size = workgroup_size,
       .constants = {frame.blocks_per_row()},
       .buffers = {bench.input(frame.coefficients), bench.output(frame.pixels())},
       .push = {frame.blocks()}});
}

}  // namespace vkbench::probes
