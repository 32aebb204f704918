#include <fmt/core.h>

#include "analysis/offload/offload.hpp"
#include "base/names.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/settings.hpp"
#include "probes/common/subgroups.hpp"
#include "probes/matrix/cpu/products.hpp"
#include "probes/matrix/cpu/weights.hpp"
#include "probes/matrix/rows.hpp"
#include "probes/probes.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::array gemv_types{cpu::Element::fp16, cpu::Element::q8_0, cpu::Element::q4_0};

UsualShape usual_weights() {
  return {.software = {1024, 1024}, .integrated = {4096, 4096}, .discrete = {14336, 4096}};
}

/// The products in one run, and the copies of the weights that they take in turn.
struct Depth {
  std::uint32_t products = 1;
  std::uint32_t copies = 1;
};

/// Many products spread the cost of starting a run. One may take the same copy as an earlier one
/// only if those between them have emptied the cache.
Depth depth_for(const cpu::Matrix& matrix, Processor processor, const DeviceInfo& device) {
  constexpr std::uint32_t most = 16;
  if (device.is_software()) return {};
  const bool is_discrete = processor == Processor::gpu && device.type == DeviceType::discrete;
  const auto copies = static_cast<std::uint32_t>(std::min<std::uint64_t>(
      ceil_div(program::bytes_to_empty_caches(is_discrete), matrix.bytes()), most));
  return {.products = is_discrete ? most : copies, .copies = copies};
}

/// A run goes through the weights many times, as a token goes through a model's layers. Each
/// product waits for the one before.
class Layers {
 public:
  struct Buffers {
    Buffer weights;
    Buffer x;
    Buffer y;
  };

  Layers(const cpu::Matrix& matrix, std::uint64_t seed)
      : weights_(matrix.bytes(),
                 [=](std::span<std::byte> bytes) {
                   fill_by_rows(bytes, matrix.pitch(),
                                [&](std::size_t row, std::span<std::byte> to) {
                                  cpu::write_weights(matrix, row, seed, to);
                                });
                 }),
        x_(Data::of<float>(round_up(matrix.columns, 8),
                           [=](std::span<float> values) {
                             cpu::write_vector(seed, values.first(matrix.columns));
                           })),
        y_(Data::of<float>(matrix.rows, std::bind_front(multiply, matrix, weights_, x_))) {}

  std::vector<Buffers> declare(Bench& bench, const Depth& depth) const {
    const Buffer x = bench.input(x_);
    std::vector<Buffers> layers;
    layers.reserve(depth.products);
    for (std::uint32_t layer = 0; layer < depth.products; ++layer)
      layers.push_back(
          {layer < depth.copies ? bench.input(weights_) : layers[layer - depth.copies].weights, x,
           bench.output({.expected = y_, .explain = explain_sums(cpu::Element::fp32, 1)})});
    return layers;
  }

 private:
  static void multiply(const cpu::Matrix& matrix, const Data& weights, const Data& x,
                       std::span<float> y) {
    const Data::Content rows = weights.load(), values = x.load();
    for_each_row(matrix.rows, matrix.pitch(), [&](std::size_t row) {
      y[row] = cpu::dot_of_row(matrix.element, std::span(*rows).subspan(row * matrix.pitch()),
                               view_as<float>(*values).first(matrix.columns));
    });
  }

  Data weights_;
  Data x_;
  Data y_;
};

/// The dispatch for one product, but for its buffers and LANES. A workgroup takes `band` rows.
Dispatch gemv_dispatch(const cpu::Matrix& matrix, std::uint32_t workgroup_size,
                       std::uint32_t band) {
  return {.shader = matrix.element == cpu::Element::q8_0   ? shaders::gemv_q8
                    : matrix.element == cpu::Element::q4_0 ? shaders::gemv_q4
                                                           : shaders::gemv_fp16,
          .groups = ceil_div(matrix.rows, band),
          .workgroup_size = workgroup_size,
          .constants = {static_cast<std::uint32_t>(matrix.rows),
                        static_cast<std::uint32_t>(matrix.columns), band},
          .buffers = std::vector<Buffer>(3)};
}

Dispatch plain_gemv(Bench& bench, const cpu::Matrix& matrix) {
  return Subgroups::none(bench.device()).fit(gemv_dispatch(matrix, 64, 1), {});
}

struct GemvShape {
  Subgroups subgroups;
  std::uint32_t workgroup_size;
  std::uint32_t band;
};

std::vector<GemvShape> gemv_shapes_best_first(const Bench& bench, const cpu::Matrix& matrix,
                                              const std::vector<Subgroups>& choices) {
  // The rows of a band share the work on x, which counts for more as the weights get smaller.
  const bool takes_one_row = choices.front().are_used() && !is_quantised(matrix.element);
  const std::uint32_t widest_band = takes_one_row ? 1 : is_quantised(matrix.element) ? 8 : 4;
  std::vector<GemvShape> shapes;
  for (std::uint32_t band = widest_band; band > 0; band /= 2) {
    for (const Subgroups& subgroups : choices) {
      std::uint32_t size = std::max(64U, subgroups.lanes());
      // Each invocation has at least 16 weights to multiply, if the row is long enough.
      while (takes_one_row && size < subgroups.usual_workgroup() &&
             32 * std::size_t{size} <= matrix.columns)
        size *= 2;
      shapes.push_back({subgroups, bench.setting("workgroup-size").value_or(size),
                        bench.setting("rows-each").value_or(band)});
    }
  }
  return shapes;
}

Dispatch tuned_gemv(Bench& bench, const cpu::Matrix& matrix) {
  const Shader& faster = matrix.element == cpu::Element::q8_0   ? shaders::gemv_q8_dot
                         : matrix.element == cpu::Element::q4_0 ? shaders::gemv_q4_dot
                                                                : shaders::gemv_fp16_subgroup;
  // A size of subgroup that is asked for is kept, so that the row is skipped with the reason.
  const bool may_be_faster =
      has_features_for(bench.device(), faster) || bench.setting("subgroup-size");
  const std::vector<GemvShape> shapes = gemv_shapes_best_first(
      bench, matrix,
      may_be_faster ? Subgroups::best_first(bench) : std::vector{Subgroups::none(bench.device())});
  const auto dispatch_for = [&](const GemvShape& shape) {
    return shape.subgroups.fit(gemv_dispatch(matrix, shape.workgroup_size, shape.band), faster);
  };
  const GemvShape& chosen =
      *std::find_if(shapes.begin(), shapes.end() - 1,
                    [&](const GemvShape& shape) { return bench.suits(dispatch_for(shape)); });
  const bool rounds_vector = chosen.subgroups.are_used() && is_quantised(matrix.element);
  bench.note(fmt::format("{} {} to a workgroup{}", chosen.band, chosen.band == 1 ? "row" : "rows",
                         rounds_vector ? ", vector in int8" : ""));
  return dispatch_for(chosen);
}

void add_gemv_rows(std::vector<Case>& cases, const cpu::Matrix& matrix, const Arguments& arguments,
                   const DeviceInfo& device) {
  const Layers layers(matrix, arguments.seed());
  const auto job_on = [&](Processor processor) {
    return Case{.variant = {},
                .params = {{"rows", matrix.rows},
                           {"columns", matrix.columns},
                           {"type", std::string(name_of(matrix.element))}},
                .bytes = matrix.unpadded_bytes(),
                .timing = {.operations = depth_for(matrix, processor, device).products,
                           .cache = Cache::cold},
                .prepare = {},
                .axes = matrix_axes({matrix.rows, matrix.columns}, matrix.element)};
  };
  for (const auto& [variant, shape] : {std::pair{"plain", &plain_gemv}, {"tuned", &tuned_gemv}}) {
    Case& row = cases.emplace_back(job_on(Processor::gpu));
    row.variant = variant;
    if (shape == &tuned_gemv)
      row.tunable_job = matrix_options({matrix.rows, matrix.columns}, matrix.element);
    row.prepare = [=, shape = shape,
                   depth = depth_for(matrix, Processor::gpu, device)](Bench& bench) {
      Dispatch dispatch = shape(bench, matrix);
      for (const auto& [weights, x, y] : layers.declare(bench, depth)) {
        dispatch.buffers = {weights, x, y};
        bench.commands().dispatch(dispatch);
      }
    };
  }
  const Case job = job_on(Processor::cpu);
  const auto on_cpu = [=, depth = depth_for(matrix, Processor::cpu, device)](
                          Bench& bench, std::uint32_t threads) {
    bench.on_cpu([=, declared = layers.declare(bench, depth)](const HostBuffers& host) {
      for (const auto& [weights, x, y] : declared)
        cpu::gemv_vector(matrix, host.read<std::byte>(weights), host.read<float>(x),
                         host.write<float>(y), threads);
    });
  };
  add_cpu_rows(cases, job, arguments, {.vector = on_cpu});
}

void require_usable(const cpu::Matrix& matrix) {
  if (matrix.columns > cpu::most_weight_columns)
    throw UsageError(
        fmt::format("--shape: {} columns is over the limit of {}, past which sums would be rounded",
                    matrix.columns, cpu::most_weight_columns));
  if (is_quantised(matrix.element) && matrix.columns % cpu::block_weights != 0)
    throw UsageError(fmt::format(
        "--shape: {} holds weights in blocks of {}, so a row cannot have {}; give {} columns, or "
        "--type fp16",
        name_of(matrix.element), cpu::block_weights, matrix.columns,
        round_up(matrix.columns, cpu::block_weights)));
}

std::vector<Case> gemv_cases(const Arguments& arguments, const DeviceInfo& device) {
  std::vector<Case> cases;
  for (const Arguments::Shape& shape : chosen_shapes(arguments, device, usual_weights())) {
    for (const cpu::Element element : chosen_types(arguments, gemv_types)) {
      const cpu::Matrix matrix{element, shape[0], shape[1]};
      require_usable(matrix);
      add_gemv_rows(cases, matrix, arguments, device);
    }
  }
  return cases;
}

}  // namespace

Probe gemv() {
  constexpr std::uint64_t most_rows = 1 << 20;
  return {.name = "gemv",
          .summary = "A matrix of weights times a vector, from memory",
          .examples = {"vkbench gemv", "vkbench gemv --shape 4096x4096,4096x14336 --type q4_0"},
          .options = {shape_option({"ROWS", "COLUMNS"}, most_rows, usual_weights()),
                      type_option("The type of the weights; by default each of", gemv_types),
                      workgroup_size_setting(8, "32,64,128,256,512"),
                      count_setting("rows-each", "Rows for each workgroup of `tuned`", 1, 8,
                                    {"rows", "1,2,4,6,7,8"}),
                      subgroup_size_setting(), threads_option()},
          .cases = gemv_cases,
          .conclude = analysis::offload_and_crossover_verdicts,
          .options_to_check = {{{"shape", "11x2208"}}},
          .shows_memory_limit = true};
}

}  // namespace vkbench::probes
