#include <algorithm>

#include "probes/common/cpu/threads.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/sort/cpu/sort.hpp"
#include "probes/sort/rows.hpp"
#include "program/program.hpp"

namespace vkbench::probes {
namespace {

/// `sort` fills one span from another, of keys or of pairs.
template <class Sort>
void sort_on_cpu(Bench& bench, const Operands& operands, std::uint32_t threads, Sort sort) {
  using std::uint32_t, std::uint64_t;
  const OperandBuffers buffers = declare_operands(bench, operands);
  if (buffers.inputs.size() == 1)
    return bench.on_cpu([=](const HostBuffers& host) {
      sort(host.read<uint32_t>(buffers.inputs[0]), host.write<uint32_t>(buffers.outputs[0]));
    });

  const Buffer joined = bench.scratch(2 * buffers.inputs[0].size);
  const Buffer sorted = bench.scratch(joined.size);
  bench.on_cpu([=](const HostBuffers& host) {
    const std::size_t count = host.read<uint64_t>(joined).size();
    cpu::for_each_share(count, threads, [&](const cpu::Share& share) {
      std::ranges::transform(share.of(host.read<uint32_t>(buffers.inputs[0])),
                             share.of(host.read<uint32_t>(buffers.inputs[1])),
                             share.of(host.write<uint64_t>(joined)).begin(),
                             [](uint32_t key, uint32_t value) { return cpu::pair_of(key, value); });
    });
    sort(host.read<uint64_t>(joined), host.write<uint64_t>(sorted));
    cpu::for_each_share(count, threads, [&](const cpu::Share& share) {
      const auto pairs = share.of(host.read<uint64_t>(sorted));
      const auto keys = share.of(host.write<uint32_t>(buffers.outputs[0]));
      const auto values = share.of(host.write<uint32_t>(buffers.outputs[1]));
      for (std::size_t at = 0; at < pairs.size(); ++at) {
        keys[at] = cpu::key_of(pairs[at]);
        values[at] = cpu::value_of(pairs[at]);
      }
    });
  });
}

}  // namespace

void add_sort_cpu_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                       const Arguments& arguments) {
  const auto scalar = [=](Bench& bench) {
    bench.note("std::sort");
    sort_on_cpu(bench, operands, 1, [](auto from, auto to) { cpu::sort_scalar(from, to); });
  };
  const auto vector = [=](Bench& bench, std::uint32_t threads) {
    bench.note("VQSort, " + bench.program().note);
    sort_on_cpu(bench, operands, threads,
                [=](auto from, auto to) { cpu::sort_vector(from, to, threads); });
  };
  add_cpu_rows(cases, job, arguments, {.scalar = scalar, .vector = vector});
}

}  // namespace vkbench::probes
