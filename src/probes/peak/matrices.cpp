#include "probes/peak/matrices.hpp"

#include <fmt/core.h>

#include <array>

#include "core/newer_tools.hpp"
#include "probes/peak/rows.hpp"
#include "program/abilities.hpp"
#include "program/features.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using program::Feature;
using spirv::MatrixProduct;

constexpr std::uint32_t matrix_rounds = 64;
constexpr int product_repeats = matrix_rounds * 16;  // Of each of four products

/// The largest that the KHR extension lists with fp16 factors and fp32 sums.
std::optional<MatrixProduct> largest_khr_product(const DeviceInfo& device) {
  const auto half = spirv::Scalar::of(RealFormat::f16);
  const auto single = spirv::Scalar::of(RealFormat::f32);
  const auto volume = [](const MatrixProduct& each) { return each.m * each.n * each.k; };
  std::optional<MatrixProduct> largest;
  for (const MatrixProduct& each : program::abilities_of(device).matrix_products)
    if (each.types == std::array{half, half, single, single} &&
        (!largest || volume(each) > volume(*largest)))
      largest = each;
  return largest;
}

/// For a device that lacks NVIDIA's extension. With neither, the usual check of features skips it.
void require_usable_khr(const DeviceInfo& device) {
  const bool is_enabled = has(device, Feature::cooperativeMatrixKHR);
  if (is_enabled
          ? shaders::peak_matrix_khr.spirv.empty()
          : program::abilities_of(device).beyond_headers.contains("VK_KHR_cooperative_matrix"))
    throw Unsupported(fmt::format(
        "needs VK_KHR_cooperative_matrix, which this device has, but the tools that vkbench was "
        "built with are too old for it; {}",
        newer_tools_remedy));
  if (is_enabled && !largest_khr_product(device))
    throw Unsupported("this device's cooperative matrices do not multiply fp16 into fp32");
}

int cell_of(std::byte die) { return std::to_integer<int>(die) % 3 - 1; }

/// `dice` stand for two left factors and then two right ones, each by rows.
Data sums_of_products(const MatrixProduct& shape, const Data& dice, std::uint64_t groups) {
  const std::size_t cells = std::size_t{shape.m} * shape.n;
  return Data::of<float>(groups * cells, [=](std::span<float> sums) {
    const Data::Content all = dice.load();
    const std::size_t left = std::size_t{shape.m} * shape.k;
    const std::size_t right = std::size_t{shape.k} * shape.n;
    // The four products add up to (a0 + a1)(b0 + b1).
    const auto pair = [&](std::size_t at, std::size_t apart) {
      return cell_of((*all)[at]) + cell_of((*all)[at + apart]);
    };
    for (std::size_t at = 0; at < cells; ++at) {
      int sum = 0;
      for (std::size_t k = 0; k < shape.k; ++k)
        sum += pair(at / shape.n * shape.k + k, left) *
               pair(2 * left + k * shape.n + at % shape.n, right);
      sums[at] = static_cast<float>(sum * product_repeats);
    }
    for (std::size_t at = cells; at < sums.size(); ++at) sums[at] = sums[at - cells];
  });
}

}  // namespace

Case matrix_peak(std::uint64_t groups, std::uint64_t seed, const DeviceInfo& device) {
  const bool has_nvidias = has(device, Feature::cooperativeMatrix);
  const std::optional<MatrixProduct> khr = has_nvidias ? std::nullopt : largest_khr_product(device);
  const MatrixProduct shape = khr.value_or(MatrixProduct{16, 16, 16});

  const Data dice = Data::random(2UL * shape.k * (shape.m + shape.n), seed);
  const Data factors = Data::of<std::uint16_t>(dice.size(), [=](std::span<std::uint16_t> halves) {
    constexpr std::array<std::uint16_t, 3> from_minus_one{0xbc00, 0, 0x3c00};
    std::ranges::transform(*dice.load(), halves.begin(),
                           [&](std::byte die) { return from_minus_one[cell_of(die) + 1]; });
  });
  const Data results = sums_of_products(shape, dice, groups);
  const std::uint64_t operations = groups * 4 * product_repeats * 2 * shape.m * shape.n * shape.k;
  return peak_case(Arithmetic::fp16_matrix, operations, [=](Bench& bench) {
    if (!has_nvidias) require_usable_khr(bench.device());
    bench.commands().dispatch(
        {.shader = khr ? shaders::peak_matrix_khr : shaders::peak_matrix,
         .groups = groups,
         .workgroup_size = bench.device().subgroup_size,
         .constants = {shape.m, shape.n, shape.k},
         .buffers = {bench.output({.expected = results}), bench.input(factors)},
         .push = {matrix_rounds}});
    bench.note(fmt::format("{}x{}x{}, fp32 sums", shape.m, shape.n, shape.k));
  });
}

}  // namespace vkbench::probes
