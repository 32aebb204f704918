#include <fmt/format.h>

#include <bit>

#include "probes/common/cpu_rows.hpp"
#include "probes/geometry/rows.hpp"
#include "probes/probes.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint32_t source_bytes = cpu::instance_source_floats * sizeof(float);
constexpr std::uint32_t record_bytes = cpu::instance_record_floats * sizeof(float);
constexpr std::uint64_t operations_per_instance = 200;
constexpr double usual_time = 1.5;

struct Instances {
  float time;
  Data source;
  Data records;
};

Instances make_instances(std::uint64_t count, float time) {
  const Data source =
      Data::of<float>(count * cpu::instance_source_floats, [](std::span<float> values) {
        for (std::uint64_t index = 0; index < values.size(); ++index)
          values[index] = static_cast<float>(static_cast<double>(100 + 7919 * index % 1000) / 1000);
      });
  return {time, source,
          Data::of<float>(count * cpu::instance_record_floats, [=](std::span<float> records) {
            cpu::place_instances(view_as<float>(*source.load()), time, records);
          })};
}

void instances_on_gpu(Bench& bench, const Instances& instances, bool staged) {
  const DeviceInfo& device = bench.device();
  const Buffer source = bench.input(instances.source);
  const Buffer records = bench.output({.expected = instances.records});
  constexpr std::uint32_t workgroup_size = 128;  // Its records fit any device's shared memory
  for (const auto [start, size] :
       program::binding_windows(records.size, workgroup_size * record_bytes, device)) {
    const auto first = static_cast<std::uint32_t>(start / record_bytes);
    const auto count = static_cast<std::uint32_t>(size / record_bytes);
    bench.commands().dispatch(
        {.shader = exact_build(device, shaders::instances, shaders::instances_even),
         .groups = ceil_div(count, workgroup_size),
         .workgroup_size = workgroup_size,
         .constants = {staged ? 1U : 0U},
         .buffers = {source.slice(std::uint64_t{first} * source_bytes,
                                  std::uint64_t{count} * source_bytes),
                     records.slice(start, size)},
         .push = {first, count, std::bit_cast<std::uint32_t>(instances.time)}},
        Order::overlapping);
  }
}

void instances_on_cpu(Bench& bench, const Instances& instances, cpu::Parallelism how) {
  const Buffer source = bench.input(instances.source);
  const Buffer records = bench.output({.expected = instances.records});
  bench.on_cpu([=, time = instances.time](const HostBuffers& host) {
    cpu::place_instances(host.read<float>(source), time, host.write<float>(records), how);
  });
}

std::vector<Case> instances_cases(const Arguments& arguments, const DeviceInfo& /*device*/) {
  const double time = arguments.real("time");
  std::vector<Case> cases;
  for (const std::uint64_t count : arguments.numbers("count")) {
    const Instances data = make_instances(count, static_cast<float>(time));
    Case job{.variant = "",
             .params = {{"count", count}, {"time", time}},
             .bytes = count * (source_bytes + record_bytes),
             .items = count,
             .item = "instance",
             .arithmetic_operations = count * operations_per_instance,
             .prepare = {},
             .axes = {{"count", CaseAxis::Kind::size, count, count_label(count)}}};
    if (time != usual_time)
      job.axes.push_back({"time", CaseAxis::Kind::input, time, fmt::format("at{}", time)});
    for (const bool staged : {false, true}) {
      Case& row = cases.emplace_back(job);
      row.variant = staged ? "staged" : "direct";
      row.prepare = [=](Bench& bench) { instances_on_gpu(bench, data, staged); };
    }
    add_lane_rows(cases, job, arguments,
                  [=](Bench& bench, cpu::Parallelism how) { instances_on_cpu(bench, data, how); });
  }
  return cases;
}

}  // namespace

Probe instances() {
  return {.name = "instances",
          .summary = "Instance matrices and colours, bit-identical on GPU and CPU",
          .examples = {"vkbench instances", "vkbench instances --count 1000,2^18 --variant staged"},
          .options = {{.name = "count", .help = "Instances", .fallback = "100000", .max = 1 << 25},
                      {.name = "time",
                       .kind = Option::Kind::real,
                       .help = "The animation's time",
                       .fallback = fmt::to_string(usual_time),
                       .max = 1'000'000},
                      lanes_option(),
                      threads_option()},
          .cases = instances_cases,
          .options_to_check = {{{"count", "1000"}}}};
}

}  // namespace vkbench::probes
