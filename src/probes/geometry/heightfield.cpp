#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "probes/common/cpu_rows.hpp"
#include "probes/geometry/rows.hpp"
#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint64_t bytes_per_vertex = 4 + 12 + 12;
constexpr std::uint64_t operations_per_vertex = 590 + 24;  // One height and one normal
constexpr double usual_amplitude = 6;
constexpr double least_amplitude = 0.001;  // Keeps heights clear of denormals

struct Field {
  std::uint32_t side;
  float amplitude;
  Data base;
  Data positions;
  Data normals;
};

struct FieldBuffers {
  Buffer base;
  Buffer positions;
  Buffer normals;
};

Field make_field(std::uint32_t side, float amplitude) {
  const std::size_t vertices = std::size_t{side} * side;
  const Data base = Data::of<float>(vertices, [](std::span<float> values) {
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = static_cast<float>(index % 97) * 0.01F;
  });
  const auto reference = [=](std::span<float> positions, std::span<float> normals) {
    std::vector<float> heights(vertices);
    cpu::compute_heights({side, amplitude, view_as<float>(*base.load())}, heights);
    cpu::build_mesh({side, heights, positions, normals});
  };
  const auto half_of_reference = [=](bool normals) {
    return Data::of<float>(3 * vertices, [=](std::span<float> wanted) {
      std::vector<float> other(wanted.size());
      normals ? reference(other, wanted) : reference(wanted, other);
    });
  };
  return {side, amplitude, base, half_of_reference(false), half_of_reference(true)};
}

FieldBuffers declare_field(Bench& bench, const Field& field) {
  return {bench.input(field.base), bench.output({.expected = field.positions}),
          bench.output({.expected = field.normals})};
}

void field_on_gpu(Bench& bench, const Field& field, bool two_passes) {
  const DeviceInfo& device = bench.device();
  const auto [base, positions, normals] = declare_field(bench, field);
  const std::uint32_t workgroup_size = device.fit_workgroup(256);
  Dispatch mesh{
      .shader = exact_build(device, shaders::heightfield_mesh, shaders::heightfield_mesh_even),
      .groups = ceil_div(base.size / sizeof(float), workgroup_size),
      .workgroup_size = workgroup_size,
      .constants = {field.side, two_passes ? 1U : 0U},
      .buffers = {base, positions, normals},
      .push = {std::bit_cast<std::uint32_t>(field.amplitude)}};
  if (two_passes) {
    const Buffer heights = bench.scratch(base.size);
    Dispatch first = mesh;
    first.shader =
        exact_build(device, shaders::heightfield_heights, shaders::heightfield_heights_even);
    first.buffers = {base, heights};
    bench.commands().pass("heights");
    bench.commands().dispatch(first);
    bench.commands().pass("normals");
    mesh.buffers.front() = heights;
  }
  bench.commands().dispatch(mesh);
}

void field_on_cpu(Bench& bench, const Field& field, cpu::Parallelism how) {
  const FieldBuffers buffers = declare_field(bench, field);
  const Buffer heights = bench.scratch(buffers.base.size);
  bench.on_cpu([=](const HostBuffers& host) {
    cpu::compute_heights({field.side, field.amplitude, host.read<float>(buffers.base)},
                         host.write<float>(heights), how);
    cpu::build_mesh({field.side, host.read<float>(heights), host.write<float>(buffers.positions),
                     host.write<float>(buffers.normals)},
                    how);
  });
}

std::vector<Case> heightfield_cases(const Arguments& arguments, const DeviceInfo& /*device*/) {
  const double amplitude = arguments.real("amplitude");
  if (amplitude != 0 && std::abs(amplitude) < least_amplitude)
    throw UsageError(fmt::format(
        "--amplitude: {} could give denormal heights, which devices treat differently; use 0, or "
        "at least {}",
        amplitude, least_amplitude));

  std::vector<Case> cases;
  for (const std::uint64_t side : arguments.numbers("side")) {
    const Field field = make_field(static_cast<std::uint32_t>(side), static_cast<float>(amplitude));
    const std::uint64_t vertices = side * side;
    Case job{.variant = "",
             .params = {{"side", side}, {"amplitude", amplitude}},
             .bytes = vertices * bytes_per_vertex,
             .items = vertices,
             .item = "vertex",
             .arithmetic_operations = vertices * operations_per_vertex,
             .prepare = {},
             .axes = {{"vertices", CaseAxis::Kind::size, vertices, fmt::format("{0}x{0}", side)}}};
    if (amplitude != usual_amplitude)
      job.axes.push_back(
          {"amplitude", CaseAxis::Kind::input, amplitude, fmt::format("a{}", amplitude)});
    for (const bool two_passes : {false, true}) {
      Case& row = cases.emplace_back(job);
      row.variant = two_passes ? "two-pass" : "one-pass";
      row.prepare = [=](Bench& bench) { field_on_gpu(bench, field, two_passes); };
    }
    add_lane_rows(cases, job, arguments,
                  [=](Bench& bench, cpu::Parallelism how) { field_on_cpu(bench, field, how); });
  }
  return cases;
}

}  // namespace

Probe heightfield() {
  return {
      .name = "heightfield",
      .summary = "A noise terrain with normals, bit-identical on GPU and CPU",
      .examples = {"vkbench heightfield", "vkbench heightfield --side 257 --lanes 4 --threads 1,2"},
      .options =
          {{.name = "side", .help = "Vertices along a side", .fallback = "1024", .max = 8192},
           {.name = "amplitude",
            .kind = Option::Kind::real,
            .help = "Height of the noise",
            .fallback = fmt::to_string(usual_amplitude),
            .max = 1'000'000},
           lanes_option(),
           threads_option()},
      .cases = heightfield_cases,
      .options_to_check = {{{"side", "37"}}}};
}

}  // namespace vkbench::probes
