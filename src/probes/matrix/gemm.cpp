#include "analysis/offload/offload.hpp"
#include "base/names.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/settings.hpp"
#include "probes/matrix/cpu/factors.hpp"
#include "probes/matrix/cpu/products.hpp"
#include "probes/matrix/gemm_blocking.hpp"
#include "probes/matrix/gemm_gpu.hpp"
#include "probes/matrix/rows.hpp"
#include "probes/probes.hpp"

namespace vkbench::probes {
namespace {

constexpr std::array gemm_types{cpu::Element::fp32, cpu::Element::fp16, cpu::Element::bf16,
                                cpu::Element::int8};

UsualShape usual_product() {
  return {
      .software = {128, 128, 128}, .integrated = {512, 512, 512}, .discrete = {1024, 1024, 1024}};
}

Operands gemm_operands(const cpu::Product& product, std::uint64_t seed) {
  const auto factor = [&](const cpu::Matrix& matrix, cpu::Factor::Side side) {
    return Data(matrix.bytes(), [=](std::span<std::byte> bytes) {
      fill_by_rows(bytes, matrix.pitch(),
                   std::bind_front(&cpu::Factor::write_row, cpu::Factor(product, side, seed)));
    });
  };
  const Data sums(product.m * product.c_pitch(), [=](std::span<std::byte> bytes) {
    fill_by_rows(bytes, product.c_pitch(),
                 std::bind_front(&cpu::KnownProduct::write_row, cpu::KnownProduct(product, seed)));
  });
  return {{factor(product.a(), cpu::Factor::Side::a), factor(product.b(), cpu::Factor::Side::b)},
          {{.expected = sums, .explain = explain_sums(product.element, product.n)}}};
}

void multiply_on_cpu(const cpu::Product& product, const Operands& operands, Bench& bench,
                     std::uint32_t threads) {
  // A case is run several times, and this much takes a core a second or two.
  constexpr std::uint64_t most_for_a_thread = std::uint64_t{1} << 36;
  if (product.multiply_adds() > most_for_a_thread * threads)
    throw Unsupported(
        "this would take the CPU minutes; the limit for each thread is a product of "
        "4096x4096x4096");
  bench.on_cpu([=, buffers = declare_operands(bench, operands)](const HostBuffers& host) {
    cpu::gemm_vector(product, host.read<std::byte>(buffers.inputs[0]),
                     host.read<std::byte>(buffers.inputs[1]),
                     host.write<std::byte>(buffers.outputs[0]), threads);
  });
}

void add_gemm_rows(std::vector<Case>& cases, const cpu::Product& product,
                   const Arguments& arguments, const DeviceInfo& device) {
  const Operands operands = gemm_operands(product, arguments.seed());
  const Case job{.variant = {},
                 .params = {{"m", product.m},
                            {"n", product.n},
                            {"k", product.k},
                            {"type", std::string(name_of(product.element))}},
                 .bytes = product.a().unpadded_bytes() + product.b().unpadded_bytes() +
                          product.m * product.c_pitch(),
                 .arithmetic_operations = 2 * product.multiply_adds(),
                 .prepare = {},
                 .axes = matrix_axes({product.m, product.n, product.k}, product.element)};
  const auto done_by = [&](const GemmKernel& kernel) {
    Case row = job;
    row.arithmetic = name_of(kernel.arithmetic);
    return row;
  };
  const GemmKernel tiled = tiled_gemm(product), tuned = tuned_gemm(product, device);
  add_gpu_row(cases, done_by(tiled), "tiled", operands, tiled.record);
  const Case shaped =
      tunable(done_by(tuned), matrix_options({product.m, product.n, product.k}, product.element));
  add_gpu_row(cases, shaped, "tuned", operands, tuned.record);
  add_transfer_row(cases, shaped, operands, tuned.record);
  add_cpu_rows(cases, done_by(tiled), arguments,
               {.vector = std::bind_front(multiply_on_cpu, product, operands)});
}

std::vector<Case> gemm_cases(const Arguments& arguments, const DeviceInfo& device) {
  std::vector<Case> cases;
  for (const Arguments::Shape& shape : chosen_shapes(arguments, device, usual_product()))
    for (const cpu::Element element : chosen_types(arguments, gemm_types))
      add_gemm_rows(cases, {element, shape[0], shape[1], shape[2]}, arguments, device);
  return cases;
}

}  // namespace

Probe gemm() {
  std::vector<Option> options = block_settings();
  options.insert(options.begin(),
                 {shape_option({"M", "N", "K"}, cpu::longest_product_side, usual_product()),
                  type_option("The type in both factors; by default each of", gemm_types)});
  options.push_back(threads_option());
  return {.name = "gemm",
          .summary = "A product of two matrices, with 32-bit sums",
          .examples = {"vkbench gemm --shape 4096x4096x4096 --type fp16,int8",
                       "vkbench gemm --shape 64x64x64,256x256x256,1024x1024x1024 --type fp32"},
          .options = std::move(options),
          .cases = gemm_cases,
          .conclude = analysis::offload_and_crossover_verdicts,
          .options_to_check = {{{"shape", "67x36x133"}},
                               {{"shape", "130x33x70"},
                                {"type", "fp16"},
                                {"block-rows", "64,128"},
                                {"block-columns", "128"},
                                {"workgroup-size", "128,256"}}}};
}

}  // namespace vkbench::probes
