#include "probes/probes.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using Copier = void (*)(Bench&, Buffer from, Buffer to);

void copy_by_command(Bench& bench, Buffer from, Buffer to) { bench.commands().copy(from, to); }

void copy_by_shader(Bench& bench, Buffer from, Buffer to) {
  constexpr std::uint64_t quad = 16;
  const std::uint32_t workgroup_size = bench.device().fit_workgroup(256);
  for (const auto [start, size] : program::binding_windows(from.size, MiB, bench.device())) {
    const std::uint64_t padded = round_up(size, quad);
    bench.commands().dispatch({.shader = shaders::memcpy,
                               .groups = ceil_div(padded / quad, workgroup_size),
                               .workgroup_size = workgroup_size,
                               .buffers = {from.slice(start, padded), to.slice(start, padded)},
                               .push = {static_cast<std::uint32_t>(size)}},
                              Order::overlapping);
  }
}

Case copy_case(std::string variant, const Data& data, Memory from, Memory to, Copier copy) {
  const std::uint64_t size = data.size();
  const bool within_device = from == to;
  return {.variant = std::move(variant),
          .params = {{"size", size}},
          .bytes = within_device ? 2 * size : size,  // One memory serves the read and the write
          .timing = {.wait = Wait::poll, .also_wait_idle = true},
          .prepare =
              [=](Bench& bench) {
                const Buffer source = bench.input(data, from);
                const Buffer target = bench.output({.expected = data, .memory = to});
                bench.show_memory(source, "from");
                bench.show_memory(target, "to");
                copy(bench, source, target);
                if (within_device)
                  bench.note("read + written");
                else if (bench.device().unified_memory)
                  bench.note("unified memory");
              },
          .role = within_device ? CaseRole::kernel : CaseRole::transfer,
          .axes = {{"size", CaseAxis::Kind::size, size, size_label(size)}}};
}

std::vector<Case> memcpy_cases(const Arguments& arguments, const DeviceInfo& /*device*/) {
  using enum Memory;
  std::vector<Case> cases;
  for (const std::uint64_t size : arguments.numbers("size")) {
    const Data data = Data::random(size, arguments.seed());
    cases.push_back(copy_case("upload", data, host, device, copy_by_command));
    cases.push_back(copy_case("download", data, device, host, copy_by_command));
    cases.push_back(copy_case("device-copy", data, device, device, copy_by_command));
    cases.push_back(copy_case("device-shader", data, device, device, copy_by_shader));
  }
  return cases;
}

}  // namespace

Probe memcpy() {
  return {
      .name = "memcpy",
      .summary = "Copies to, from and within device memory",
      .examples = {"vkbench memcpy", "vkbench memcpy --variant upload --size 4K,64K,1MiB,16MiB"},
      .options = {{.name = "size",
                   .kind = Option::Kind::size,
                   .help = "Bytes to copy",
                   .fallback = "1MiB",
                   .max = 4 * GiB}},
      .cases = memcpy_cases,
      .options_to_check = {{{"size", "4099"}}}};
}

}  // namespace vkbench::probes
