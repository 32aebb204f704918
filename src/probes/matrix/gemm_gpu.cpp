#include "probes/matrix/gemm_gpu.hpp"

#include <fmt/core.h>

#include <bit>

#include "probes/matrix/gemm_blocking.hpp"
#include "program/abilities.hpp"
#include "program/features.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using cpu::Element;

/// The builds of the three shaders for one type.
struct GemmShaders {
  const Shader* tiled;
  const Shader* registers;
  const Shader* matrices = nullptr;
  shader::Scalar factor{};  ///< As a device lists it among its matrices
  Arithmetic with_matrices = Arithmetic::fp32;
};

GemmShaders gemm_shaders(Element element) {
  using namespace shaders;
  using shader::Scalar;
  switch (element) {
    case Element::fp16:
      return {&gemm_tiled_fp16, &gemm_registers_fp16, &gemm_matrices_fp16,
              Scalar::of(RealFormat::f16), Arithmetic::fp16_matrix};
    case Element::bf16:
      return {&gemm_tiled_bf16, &gemm_registers_bf16, &gemm_matrices_bf16,
              Scalar::of(RealFormat::bf16), Arithmetic::bf16_matrix};
    case Element::int8:
      return {&gemm_tiled_int8, &gemm_registers_int8, &gemm_matrices_int8, Scalar{.bytes = 1},
              Arithmetic::int8_matrix};
    default: return {&gemm_tiled_fp32, &gemm_registers_fp32};
  }
}

std::uint64_t blocks_in(const cpu::Product& product, const BlockShape& shape) {
  return ceil_div(product.m, shape.rows) * ceil_div(product.n, shape.columns);
}

Dispatch gemm_dispatch(const cpu::Product& product, const Blocking& blocking,
                       const OperandBuffers& buffers) {
  const BlockShape& shape = blocking.shape;
  std::vector constants{static_cast<std::uint32_t>(product.m),
                        static_cast<std::uint32_t>(product.n),
                        static_cast<std::uint32_t>(product.a().pitch() / 16),
                        shape.rows,
                        shape.columns,
                        shape.band};
  constants.insert(constants.end(), blocking.constants.begin(), blocking.constants.end());
  return {.shader = blocking.shader,
          .groups = blocks_in(product, shape),
          .workgroup_size = shape.invocations,
          .constants = std::move(constants),
          .buffers = {buffers.inputs[0], buffers.inputs[1], buffers.outputs[0]},
          .subgroup_size = blocking.subgroup_size};
}

Blocking plain_blocking(Element element, const DeviceInfo& device) {
  const std::uint32_t side = device.fit_workgroup(256) == 256 ? 16 : 8;
  return {.shader = *gemm_shaders(element).tiled,
          .shape = {4 * side, 4 * side, side * side},
          .method = "as tiled"};
}

/// The size of subgroup for matrices. Where there is a choice, hardware works best with eight of a
/// product's sums in each lane.
std::uint32_t matrix_lanes(const shader::MatrixProduct& sides, const DeviceInfo& device) {
  const auto& choice = program::abilities_of(device).subgroup_choice;
  if (!choice) return device.subgroup_size;
  return std::clamp(std::bit_floor(sides.m * sides.n / 8), choice->least, choice->greatest);
}

/// The largest of the device's products that gemm_matrices.comp can be built from.
std::optional<shader::MatrixProduct> usable_product(const GemmShaders& builds,
                                                    const DeviceInfo& device) {
  if (builds.matrices == nullptr || builds.matrices->spirv.empty() ||
      program::quirks_of(device).spills_matrices ||
      !program::has(device, program::Feature::computeFullSubgroups) ||
      !program::has(device, program::Feature::cooperativeMatrixKHR))
    return std::nullopt;
  const shader::Scalar sum =
      builds.factor.is_real() ? shader::Scalar::of(RealFormat::f32) : shader::Scalar{};
  return program::largest_product(
      device, builds.factor, sum, [&](const shader::MatrixProduct& each) {
        const std::uint32_t row_bytes = each.k * builds.factor.bytes;
        // A slice is an even number of products deep, and a block has a row for each line of loads.
        return row_bytes % 8 == 0 && 32 % row_bytes == 0 &&
               8 * std::min(each.m, each.n) % matrix_lanes(each, device) == 0;
      });
}

Arithmetic plain_arithmetic(Element element) {
  return element == Element::int8 ? Arithmetic::int32 : Arithmetic::fp32;
}

/// A GPU with the least shared memory has few registers too, and V3D's compiler is slow to say so.
bool has_room_for_blocks(const DeviceInfo& device) {
  return device.limits.shared_memory_bytes > 16 * KiB && device.fit_workgroup(256) == 256;
}

/// The fastest way in which a device can multiply one type.
struct GemmMethod {
  Arithmetic arithmetic;
  std::function<Blocking(const BlockShape&)> blocking;
  std::vector<BlockShape> largest_first;
};

GemmMethod best_method(Element element, const DeviceInfo& device) {
  const GemmShaders builds = gemm_shaders(element);
  const bool has_room = has_room_for_blocks(device);
  if (const auto sides = usable_product(builds, device); sides && has_room) {
    const std::uint32_t lanes = matrix_lanes(*sides, device), m = sides->m, n = sides->n;
    return {
        builds.with_matrices,
        [=](const BlockShape& shape) {
          return matrix_blocking(*builds.matrices, shape, *sides, lanes);
        },
        {{8 * m, 8 * n, 4 * lanes, 4}, {4 * m, 8 * n, 8 * lanes, 8}, {4 * m, 4 * n, 4 * lanes, 4}}};
  }
  const bool with_dots =
      has_room && element == Element::int8 && has_features_for(device, shaders::gemm_registers_dot);
  return {with_dots ? Arithmetic::int8_dot : plain_arithmetic(element),
          std::bind_front(register_blocking,
                          with_dots ? shaders::gemm_registers_dot : *builds.registers),
          {{128, 128, 256, 2}, {128, 64, 128, 2}, {64, 64, 256, 4}}};
}

/// Larger blocks read less, but too few of them leave part of a GPU idle.
bool is_worthwhile(const BlockShape& shape, const cpu::Product& product, const DeviceInfo& device) {
  // On a software device they would only take longer to compile.
  return has_room_for_blocks(device) && !device.is_software() &&
         blocks_in(product, shape) >= (device.type == DeviceType::discrete ? 128 : 16);
}

Blocking choose_blocking(const Bench& bench, const cpu::Product& product, const GemmMethod& method,
                         const OperandBuffers& buffers) {
  const bool is_asked_for = std::ranges::any_of(
      block_settings(), [&](const Option& each) { return bench.setting(each.name).has_value(); });
  if (!is_asked_for && !has_room_for_blocks(bench.device()))
    return plain_blocking(product.element, bench.device());
  const std::vector<BlockShape>& shapes = method.largest_first;
  const auto usual = std::find_if(shapes.begin(), shapes.end() - 1, [&](const BlockShape& shape) {
    return is_worthwhile(shape, product, bench.device()) &&
           bench.suits(gemm_dispatch(product, method.blocking(shape), buffers));
  });
  return method.blocking(is_asked_for ? with_block_settings(*usual, bench) : *usual);
}

/// The plain shader goes round once for each term, and twice more for each slice of eight or more.
void require_loops_to_finish(const cpu::Product& product, const DeviceInfo& device) {
  const std::optional<std::uint32_t> limit = program::quirks_of(device).loop_limit;
  if (limit && product.k > *limit / 5 * 4)
    throw Unsupported(fmt::format(
        "this driver ends a shader's loops after {} rounds, so here K can be at most {}", *limit,
        *limit / 5 * 4));
}

}  // namespace

GemmKernel tiled_gemm(const cpu::Product& product) {
  return {plain_arithmetic(product.element), [=](Bench& bench, const OperandBuffers& buffers) {
            require_loops_to_finish(product, bench.device());
            bench.commands().dispatch(
                gemm_dispatch(product, plain_blocking(product.element, bench.device()), buffers));
          }};
}

GemmKernel tuned_gemm(const cpu::Product& product, const DeviceInfo& device) {
  const GemmMethod method = best_method(product.element, device);
  return {method.arithmetic, [=](Bench& bench, const OperandBuffers& buffers) {
            const Blocking chosen = choose_blocking(bench, product, method, buffers);
            bench.commands().dispatch(gemm_dispatch(product, chosen, buffers));
            bench.note(fmt::format("{}x{} blocks, {}", chosen.shape.rows, chosen.shape.columns,
                                   chosen.method));
          }};
}

}  // namespace vkbench::probes
