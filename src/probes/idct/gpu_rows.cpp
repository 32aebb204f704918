#include <fmt/format.h>

#include "probes/common/gpu_rows.hpp"
#include "probes/common/settings.hpp"
#include "probes/idct/rows.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

/// A way of sharing the blocks out among invocations.
struct Shape {
  const char* name;
  const Shader* shader;
  std::uint32_t invocations_per_block;
  const Shader* dot_build = nullptr;  ///< For a device with integer dot products
};

constexpr Shape pairs_shape{"pairs", &shaders::idct_pairs, 2};
constexpr Shape stepwise_shape{"stepwise", &shaders::idct_stepwise, 2};
constexpr Shape block_shape{"block", &shaders::idct_block, 1};
constexpr Shape staged_shape{"staged", &shaders::idct_staged, 1, &shaders::idct_staged_dot};
constexpr Shape looped_shape{"looped", &shaders::idct_looped, 2, &shaders::idct_looped_dot};
constexpr Shape columns_shape{"columns", &shaders::idct_columns, 8};
constexpr std::array idct_shapes{columns_shape, pairs_shape,  stepwise_shape,
                                 block_shape,   staged_shape, looped_shape};

Dispatch dispatch_of(const Bench& bench, const Frame& frame, const Shape& shape,
                     Buffer coefficients, Buffer pixels) {
  const auto using_shader = [&](const Shader& shader) -> Dispatch {
    // Every device allows 128.
    const std::uint32_t workgroup_size = bench.setting("workgroup-size").value_or(128);
    return {.shader = shader,
            .groups = ceil_div(frame.blocks() * shape.invocations_per_block, workgroup_size),
            .workgroup_size = workgroup_size,
            .constants = {frame.blocks_per_row(), frame.blocks()},
            .buffers = {coefficients, pixels},
            .push = {frame.blocks(), 4}};
  };
  // A compiler that has to imitate dot products, as the Pi's does, spills more with them.
  const bool use_dots = shape.dot_build != nullptr &&
                        has_features_for(bench.device(), *shape.dot_build) &&
                        bench.suits(using_shader(*shape.dot_build));
  return using_shader(use_dots ? *shape.dot_build : *shape.shader);
}

const Shape& tuned_shape(const Bench& bench, const Frame& frame) {
  if (const auto asked = bench.setting("shader")) return idct_shapes.at(*asked);
  const DeviceInfo& device = bench.device();
  constexpr std::uint32_t broadcom = 0x14e4;
  if (device.vendor_id == broadcom) return stepwise_shape;  // Made to run four threads there
  if (device.is_software()) return block_shape;             // Barriers are slow there
  const auto suits = [&](const Shape& shape) {
    return bench.suits(dispatch_of(bench, frame, shape, {}, {}));
  };
  // Fewer invocations for a block take fewer instructions, which pays once they fill a large GPU.
  constexpr std::uint32_t blocks_to_fill = 100'000;
  const bool underfilled = device.type == DeviceType::discrete && frame.blocks() < blocks_to_fill;
  if (underfilled && suits(columns_shape)) return columns_shape;
  // The later shapes hold less in registers, and are slower where all three fit.
  if (suits(looped_shape)) return looped_shape;
  return suits(pairs_shape) ? pairs_shape : stepwise_shape;
}

void idct_shaped(Bench& bench, const Frame& frame, const Shape& shape) {
  const Buffer coefficients = bench.input(frame.coefficients);
  const Buffer pixels = bench.output(frame.pixels());
  bench.commands().dispatch(dispatch_of(bench, frame, shape, coefficients, pixels));
}

void idct_lanes(Bench& bench, const Frame& frame) {
  constexpr std::uint32_t blocks_per_group = 32;
  idct_by_position(bench, frame, frame.coefficients, {.shader = shaders::idct_lanes},
                   blocks_per_group);
}

}  // namespace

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
  bench.commands().dispatch(shape);
}

void idct_tuned(Bench& bench, const Frame& frame) {
  const Shape& shape = tuned_shape(bench, frame);
  bench.note(std::string("as ") + shape.name);
  idct_shaped(bench, frame, shape);
}

Option idct_shader_setting() {
  Option option{.name = "shader", .kind = Option::Kind::choice, .help = "For `tuned`"};
  for (const Shape& shape : idct_shapes) option.choices.emplace_back(shape.name);
  option.setting = {"", fmt::to_string(fmt::join(option.choices, ","))};
  return option;
}

void add_idct_gpu_rows(std::vector<Case>& cases, const Frame& frame, const Arguments& arguments) {
  const auto add = [&](const char* variant, auto prepare, auto... more) {
    cases.emplace_back(frame.make_case(variant, Processor::gpu,
                                       [=](Bench& bench) { prepare(bench, frame, more...); }));
  };
  add("lanes", idct_lanes);
  for (const Shape& shape : idct_shapes) add(shape.name, idct_shaped, shape);
  TypedOptions job{{"width", std::to_string(frame.width)},
                   {"height", std::to_string(frame.height)}};
  if (!arguments.given("input")) job["pattern"] = frame.source;
  add("tuned", idct_tuned);
  cases.back().tunable_job = job;
  add_transfer_row(cases, tunable(frame.make_case({}, Processor::gpu, {}), job),
                   {{frame.coefficients}, {frame.pixels()}},
                   [=](Bench& bench, const OperandBuffers& buffers) {
                     bench.commands().dispatch(dispatch_of(bench, frame, tuned_shape(bench, frame),
                                                           buffers.inputs[0], buffers.outputs[0]));
                   });
}

}  // namespace vkbench::probes
