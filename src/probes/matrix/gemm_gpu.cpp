#include "probes/matrix/gemm_gpu.hpp"

#include <fmt/core.h>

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

/// A shader and the constants that it takes after those of gemm.glsl.
struct Blocking {
  Shader shader;
  std::uint32_t rows;
  std::uint32_t columns;
  std::uint32_t invocations;
  std::vector<std::uint32_t> constants{};
  std::uint32_t subgroup_size = 0;
  std::string method;

  std::uint64_t blocks(const cpu::Product& product) const {
    return ceil_div(product.m, rows) * ceil_div(product.n, columns);
  }
};

Dispatch gemm_dispatch(const cpu::Product& product, const Blocking& blocking,
                       const OperandBuffers& buffers) {
  std::vector constants{
      static_cast<std::uint32_t>(product.m), static_cast<std::uint32_t>(product.n),
      static_cast<std::uint32_t>(product.a().pitch() / 16), blocking.rows, blocking.columns};
  constants.insert(constants.end(), blocking.constants.begin(), blocking.constants.end());
  return {.shader = blocking.shader,
          .groups = blocking.blocks(product),
          .workgroup_size = blocking.invocations,
          .constants = std::move(constants),
          .buffers = {buffers.inputs[0], buffers.inputs[1], buffers.outputs[0]},
          .subgroup_size = blocking.subgroup_size};
}

Blocking plain_blocking(Element element, const DeviceInfo& device) {
  const std::uint32_t side = device.fit_workgroup(256) == 256 ? 16 : 8;
  return {.shader = *gemm_shaders(element).tiled,
          .rows = 4 * side,
          .columns = 4 * side,
          .invocations = side * side,
          .method = "as tiled"};
}

/// One for each BlockSize.
std::vector<Blocking> register_blockings(const Shader& shader) {
  const auto blocking = [&](std::uint32_t rows, std::uint32_t columns, std::uint32_t tile,
                            std::uint32_t depth) {
    return Blocking{.shader = shader,
                    .rows = rows,
                    .columns = columns,
                    .invocations = rows * columns / (tile * tile),
                    .constants = {tile, depth},
                    .method = fmt::format("{0}x{0} sums in registers", tile)};
  };
  return {blocking(128, 128, 8, 2), blocking(128, 64, 8, 2), blocking(64, 64, 4, 4)};
}

/// One for each BlockSize. A workgroup is always 2 x 2 subgroups.
std::vector<Blocking> matrix_blockings(const Shader& shader, const shader::MatrixProduct& sides,
                                       std::uint32_t lanes) {
  const auto blocking = [&](std::uint32_t down, std::uint32_t across, std::uint32_t depth) {
    return Blocking{.shader = shader,
                    .rows = 2 * down * sides.m,
                    .columns = 2 * across * sides.n,
                    .invocations = 4 * lanes,
                    .constants = {down, across, depth, lanes, sides.m, sides.n, sides.k},
                    .subgroup_size = lanes,
                    .method = fmt::format("{}x{}x{} matrices", sides.m, sides.n, sides.k)};
  };
  return {blocking(4, 4, 4), blocking(2, 4, 8), blocking(2, 2, 4)};
}

/// The size of subgroup for matrices. Where there is a choice, 32 leaves each lane most registers.
std::uint32_t matrix_lanes(const DeviceInfo& device) {
  const auto& choice = program::abilities_of(device).subgroup_choice;
  return choice && device.subgroup_size == 64 && choice->least == 32 ? 32 : device.subgroup_size;
}

/// The largest of the device's products that gemm_matrices.comp can be built from.
std::optional<shader::MatrixProduct> usable_product(const GemmShaders& builds,
                                                    const DeviceInfo& device) {
  if (builds.matrices == nullptr || builds.matrices->spirv.empty() ||
      !program::has(device, program::Feature::computeFullSubgroups) ||
      !program::has(device, program::Feature::cooperativeMatrixKHR))
    return std::nullopt;
  const shader::Scalar sum =
      builds.factor.is_real() ? shader::Scalar::of(RealFormat::f32) : shader::Scalar{};
  const auto volume = [](const shader::MatrixProduct& each) { return each.m * each.n * each.k; };
  std::optional<shader::MatrixProduct> largest;
  for (const shader::MatrixProduct& each : program::abilities_of(device).matrix_products) {
    const std::uint32_t row_bytes = each.k * builds.factor.bytes;
    // A slice is an even number of products deep, and a block has a row for each line of loads.
    const bool fits = row_bytes % 8 == 0 && 32 % row_bytes == 0 &&
                      8 * std::min(each.m, each.n) % matrix_lanes(device) == 0;
    if (each.types == std::array{builds.factor, builds.factor, sum, sum} && fits &&
        (!largest || volume(each) > volume(*largest)))
      largest = each;
  }
  return largest;
}

/// Larger blocks read less, but too few of them leave part of a GPU idle.
bool is_worthwhile(const Blocking& blocking, const cpu::Product& product,
                   const DeviceInfo& device) {
  if (device.is_software()) return false;  // It would only take longer to compile
  return blocking.blocks(product) >= (device.type == DeviceType::discrete ? 128 : 16);
}

Blocking choose_blocking(const Bench& bench, const cpu::Product& product,
                         const std::vector<Blocking>& blockings, const OperandBuffers& buffers) {
  // A GPU with the least shared memory has few registers too, and V3D's compiler is slow to say so.
  const bool has_room = bench.device().limits.shared_memory_bytes > 16 * KiB;
  for (const Blocking& blocking : blockings)
    if (has_room &&
        (&blocking == &blockings.back() || is_worthwhile(blocking, product, bench.device())) &&
        bench.suits(gemm_dispatch(product, blocking, buffers)))
      return blocking;
  return plain_blocking(product.element, bench.device());
}

/// The plain shader goes round once for each term, and twice more for each slice of eight or more.
void require_loops_to_finish(const cpu::Product& product, const DeviceInfo& device) {
  const std::optional<std::uint32_t> limit = program::quirks_of(device).loop_limit;
  if (limit && product.k > *limit / 5 * 4)
    throw Unsupported(fmt::format(
        "this driver ends a shader's loops after {} rounds, so here K can be at most {}", *limit,
        *limit / 5 * 4));
}

Arithmetic plain_arithmetic(Element element) {
  return element == Element::int8 ? Arithmetic::int32 : Arithmetic::fp32;
}

}  // namespace

GemmKernel tiled_gemm(const cpu::Product& product) {
  return {plain_arithmetic(product.element), [=](Bench& bench, const OperandBuffers& buffers) {
            require_loops_to_finish(product, bench.device());
            bench.commands().dispatch(
                gemm_dispatch(product, plain_blocking(product.element, bench.device()), buffers));
          }};
}

GemmKernel tuned_gemm(const cpu::Product& product, const DeviceInfo& device,
                      std::optional<BlockSize> block) {
  const GemmShaders builds = gemm_shaders(product.element);
  Arithmetic arithmetic = plain_arithmetic(product.element);
  std::vector<Blocking> blockings = register_blockings(*builds.registers);
  if (const auto sides = usable_product(builds, device)) {
    arithmetic = builds.with_matrices;
    blockings = matrix_blockings(*builds.matrices, *sides, matrix_lanes(device));
  } else if (product.element == Element::int8 &&
             has_features_for(device, shaders::gemm_registers_dot)) {
    arithmetic = Arithmetic::int8_dot;
    blockings = register_blockings(shaders::gemm_registers_dot);
  }
  return {arithmetic, [=](Bench& bench, const OperandBuffers& buffers) {
            const Blocking chosen = block ? blockings.at(static_cast<std::size_t>(*block))
                                          : choose_blocking(bench, product, blockings, buffers);
            bench.commands().dispatch(gemm_dispatch(product, chosen, buffers));
            bench.note(fmt::format("{}x{} blocks, {}", chosen.rows, chosen.columns, chosen.method));
          }};
}

}  // namespace vkbench::probes
