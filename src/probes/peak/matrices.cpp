#include <fmt/core.h>

#include <array>

#include "base/newer_tools.hpp"
#include "probes/peak/rows.hpp"
#include "program/abilities.hpp"
#include "program/features.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using program::Feature;
using shader::MatrixProduct;
using shader::Scalar;

constexpr std::uint32_t matrix_rounds = 64;
constexpr int product_repeats = matrix_rounds * 16;  // Times that each of four products is made

/// One build of peak_matrix.comp.
struct MatrixKind {
  Arithmetic arithmetic;
  Shader shader;
  Feature feature;
  Scalar factor;
  Scalar sum;
};

/// The largest matrix product that the KHR extension lists for the types of `kind`.
std::optional<MatrixProduct> largest_product(const MatrixKind& kind, const DeviceInfo& device) {
  const auto listed = [](Scalar type) {
    return type.is_real() ? type : Scalar{.bytes = type.bytes};
  };
  return program::largest_product(device, listed(kind.factor), listed(kind.sum),
                                  [](const MatrixProduct& /*any*/) { return true; });
}

/// Why the KHR extension cannot serve here, if it cannot.
std::optional<std::string> khr_obstacle(const MatrixKind& kind, const DeviceInfo& device) {
  if (const std::optional<program::Shortfall> missing = find_missing(kind.feature, device))
    return missing->alone;
  if (!largest_product(kind, device))
    return fmt::format("this device's cooperative matrices do not multiply {} into {}",
                       kind.factor.name(), kind.sum.name());
  if (kind.shader.spirv.empty())
    return fmt::format(
        "this device has such matrices, but vkbench was built with a glslang that is "
        "too old for them; {}",
        newer_tools_remedy);
  return std::nullopt;
}

int cell_of(std::byte random) { return std::to_integer<int>(random) % 3 - 1; }

/// `count` numbers of `type`, which cycle through those that `make` gives.
Data matrix_cells(Scalar type, std::size_t count, std::function<std::vector<int>()> make) {
  return {count * type.bytes, [type, make = std::move(make)](std::span<std::byte> bytes) {
            std::size_t end = 0;
            for (const std::int64_t cell : make()) {
              type.store(bytes, end, type.encode(cell));
              end += type.bytes;
            }
            for (std::size_t at = end; at < bytes.size(); at += end)
              std::ranges::copy(bytes.first(end), &bytes[at]);
          }};
}

/// `factors` are two left ones and then two right ones, each by rows.
std::vector<int> sum_of_products(const MatrixProduct& shape, std::span<const int> factors) {
  const std::size_t left = std::size_t{shape.m} * shape.k;
  const std::size_t right = std::size_t{shape.k} * shape.n;
  // The four products add up to (a0 + a1)(b0 + b1).
  const auto pair = [&](std::size_t at, std::size_t apart) {
    return factors[at] + factors[at + apart];
  };
  std::vector<int> sums(std::size_t{shape.m} * shape.n);
  for (std::size_t at = 0; at < sums.size(); ++at)
    for (std::size_t k = 0; k < shape.k; ++k)
      sums[at] += product_repeats * pair(at / shape.n * shape.k + k, left) *
                  pair(2 * left + k * shape.n + at % shape.n, right);
  return sums;
}

Case matrix_peak(const MatrixKind& kind, std::uint64_t groups, std::uint64_t seed,
                 const DeviceInfo& device) {
  const std::optional<std::string> obstacle = khr_obstacle(kind, device);
  // Older tools and drivers have only NVIDIA's extension.
  const bool by_nvidias = obstacle && kind.arithmetic == Arithmetic::fp16_matrix &&
                          has(device, Feature::cooperativeMatrix);
  const MatrixProduct shape = obstacle ? MatrixProduct{16, 16, 16} : *largest_product(kind, device);

  const Data random = Data::random(2UL * shape.k * (shape.m + shape.n), seed);
  const auto cells = [random] {
    std::vector<int> all(random.size());
    std::ranges::transform(*random.load(), all.begin(), cell_of);
    return all;
  };
  const Data factors = matrix_cells(kind.factor, random.size(), cells);
  const Data results = matrix_cells(kind.sum, groups * shape.m * shape.n,
                                    [=] { return sum_of_products(shape, cells()); });
  const std::uint64_t operations = groups * 4 * product_repeats * 2 * shape.m * shape.n * shape.k;
  return peak_case(kind.arithmetic, operations, [=](Bench& bench) {
    if (obstacle && !by_nvidias) throw Unsupported(*obstacle);
    bench.commands().dispatch(
        {.shader = by_nvidias ? shaders::peak_matrix_nvidia : kind.shader,
         .groups = groups,
         .workgroup_size = bench.device().subgroup_size,
         .constants = {shape.m, shape.n, shape.k},
         .buffers = {bench.output({.expected = results}), bench.input(factors)},
         .push = {matrix_rounds}});
    bench.note(fmt::format("{}x{}x{}, {} sums", shape.m, shape.n, shape.k,
                           kind.sum.is_real() ? "fp32" : "int32"));
  });
}

}  // namespace

std::vector<Case> matrix_peaks(std::uint64_t groups, std::uint64_t seed, const DeviceInfo& device) {
  using enum Arithmetic;
  const Scalar single = Scalar::of(RealFormat::f32);
  const auto whole = [](std::uint32_t bytes) {
    return Scalar{Scalar::Kind::signed_integer, bytes};
  };
  const auto row = [&](const MatrixKind& kind) { return matrix_peak(kind, groups, seed, device); };
  return {row({fp16_matrix, shaders::peak_matrix_fp16, Feature::cooperativeMatrixKHR,
               Scalar::of(RealFormat::f16), single}),
          row({bf16_matrix, shaders::peak_matrix_bf16, Feature::shaderBFloat16CooperativeMatrix,
               Scalar::of(RealFormat::bf16), single}),
          row({int8_matrix, shaders::peak_matrix_int8, Feature::cooperativeMatrixKHR, whole(1),
               whole(4)})};
}

}  // namespace vkbench::probes
