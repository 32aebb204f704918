#include <fmt/core.h>

#include <algorithm>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu/instruction_set.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/idct/cpu/idct.hpp"
#include "probes/idct/cpu/libvpx.hpp"
#include "probes/idct/rows.hpp"

namespace vkbench::probes {
namespace {

/// `add` is called as cpu::idct_add_scalar is.
template <class Coefficient, class Add>
void idct_on_cpu(Bench& bench, const Frame& frame, const Data& data, Add add) {
  const Buffer coefficients = bench.input(data);
  const Buffer pixels = bench.output(frame.pixels());
  bench.on_cpu([=, width = frame.width](const HostBuffers& buffers) {
    add(buffers.read<Coefficient>(coefficients), buffers.write<std::uint8_t>(pixels), width);
  });
}

void idct_vector(Bench& bench, const Frame& frame, std::uint32_t threads) {
  idct_on_cpu<std::int16_t>(bench, frame, frame.coefficients, [threads](auto... arguments) {
    cpu::idct_add_vector(arguments..., threads);
  });
}

/// The coefficients as int32. Loading them throws Unsupported if libvpx would get a block wrong.
Data libvpx_coefficients(const Data& narrow, const cpu::Libvpx& libvpx) {
  return Data::of<std::int32_t>(narrow.size() / 2, [=](std::span<std::int32_t> wide) {
    const Data::Content content = narrow.load();
    const auto values = view_as<std::int16_t>(*content);
    for (std::size_t at = 0; at < values.size(); at += 64)
      if (!libvpx.is_exact_on(values.subspan(at).first<64>()))
        throw Unsupported(fmt::format(
            "block {} overflows 16 bits, where libvpx's {} is known to be inexact; use another "
            "input",
            at / 64, libvpx.instruction_set));
    std::ranges::copy(values, wide.begin());
  });
}

Case libvpx_row(const Frame& frame, const cpu::Libvpx& libvpx) {
  Case row = frame.make_case("libvpx", Processor::cpu, [=](Bench& bench) {
    if (!libvpx.takes_32_bit_coefficients())
      throw Unsupported("this libvpx.a was built without --enable-vp9-highbitdepth");
    bench.note(std::string(libvpx.instruction_set));
    idct_on_cpu<std::int32_t>(bench, frame, libvpx_coefficients(frame.coefficients, libvpx),
                              std::bind_front(&cpu::Libvpx::add, libvpx));
  });
  row.params.emplace_back("threads", std::uint64_t{1});
  row.params.emplace_back(analysis::instruction_set_param, std::string(libvpx.instruction_set));
  return row;
}

}  // namespace

void add_idct_cpu_rows(std::vector<Case>& cases, const Frame& frame, const Arguments& arguments) {
  const auto after_scalar = std::ssize(cases) + 1;
  add_cpu_rows(
      cases, frame.make_case({}, Processor::cpu, {}), arguments,
      {.scalar =
           [=](Bench& bench) {
             idct_on_cpu<std::int16_t>(bench, frame, frame.coefficients, cpu::idct_add_scalar);
           },
       .vector = [=](Bench& bench, std::uint32_t threads) { idct_vector(bench, frame, threads); }});
  if (const std::optional<cpu::Libvpx> libvpx = cpu::libvpx_vector())
    cases.insert(cases.begin() + after_scalar, libvpx_row(frame, *libvpx));
}

void add_idct_concurrent_rows(std::vector<Case>& cases, const Frame& frame,
                              const Arguments& arguments) {
  const std::vector<std::uint32_t> counts = thread_counts(arguments);
  for (const std::uint32_t threads : counts) {
    const auto add = [&](const char* variant, Processor on, Prepare own, Prepare other) {
      Case& row = cases.emplace_back(frame.make_case(variant, on, std::move(own)));
      row.role = on == Processor::cpu ? CaseRole::threaded_baseline : CaseRole::kernel;
      row.axes.push_back({"concurrent", CaseAxis::Kind::contention, true, "concurrent"});
      row.axes.push_back(threads_axis(threads, counts.size() > 1));
      row.params.emplace_back("concurrent", true);
      row.params.emplace_back("threads", std::uint64_t{threads});
      // Polling would take a core from the CPU's side.
      row.timing = {.clock = Clock::host, .wait = Wait::fence};
      row.beside = std::move(other);
    };
    const Prepare on_gpu = [=](Bench& bench) { idct_tuned(bench, frame); };
    const Prepare on_cpu = [=](Bench& bench) {
      bench.note(fmt::format("{} x {}", threads, cpu::instruction_set()));
      idct_vector(bench, frame, threads);
    };
    add("tuned", Processor::gpu, on_gpu, on_cpu);
    add("threads", Processor::cpu, on_cpu, on_gpu);
  }
}

}  // namespace vkbench::probes
