#include "probes/reduce/cpu_rows.hpp"

#include "probes/common/cpu_rows.hpp"
#include "probes/reduce/cpu/sum.hpp"

namespace vkbench::probes {

void add_reduce_cpu_rows(std::vector<Case>& cases, const Case& job, const Data& values,
                         const Data& total, const Arguments& arguments) {
  const auto sum_by = [=](Bench& bench, auto sum, auto... threads) {
    const Buffer from = bench.input(values);
    const Buffer to = bench.output({.expected = total});
    bench.on_cpu([=](const HostBuffers& buffers) {
      buffers.write<std::uint32_t>(to)[0] = sum(buffers.read<std::uint32_t>(from), threads...);
    });
  };
  add_cpu_rows(cases, job, arguments,
               {.scalar = [=](Bench& bench) { sum_by(bench, cpu::sum_scalar); },
                .vector = [=](Bench& bench,
                              std::uint32_t threads) { sum_by(bench, cpu::sum_vector, threads); }});
}

}  // namespace vkbench::probes
