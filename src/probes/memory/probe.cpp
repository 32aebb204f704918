#include <bit>

#include "analysis/roofline/memory_curve.hpp"
#include "probes/common/ceilings.hpp"
#include "probes/memory/streams.hpp"
#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr std::uint64_t smallest_set = 16 * KiB;
constexpr Scaled largest_set{16 * MiB, 64 * MiB, 128 * MiB};
constexpr std::uint32_t words_in_line = 32;  // One link in each 128-byte cache line

/// The word offsets of the lines, in the order that the chain visits them.
Data shuffled_lines(std::size_t lines, std::uint64_t seed) {
  return Data::of<std::uint32_t>(lines, [=](std::span<std::uint32_t> order) {
    // std::shuffle differs between libraries, and the checksum must not.
    const Data::Content random = Data::random(lines * sizeof(std::uint32_t), seed).load();
    for (std::uint32_t line = 0; line < lines; ++line) {
      const std::uint32_t other = view_as<std::uint32_t>(*random)[line] % (line + 1);
      order[line] = order[other];
      order[other] = line * words_in_line;
    }
  });
}

/// A driver may empty the caches between submissions, so one run goes round the chain many times.
/// That would take one chaser too long, so several share it: too few to load the memory.
Case latency_case(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device) {
  constexpr std::uint32_t unrolled = 16;
  constexpr std::uint64_t passes = 32;
  constexpr Scaled most_chasers{1, 16, 256};
  const std::size_t lines = size / (words_in_line * sizeof(std::uint32_t));
  const std::uint32_t steps = device.is_software() || size <= 256 * KiB ? 1 << 17 : 1 << 15;
  const std::size_t chasers = std::max(
      ceil_div(lines, steps), std::min(ceil_div(passes * lines, steps), most_chasers.on(device)));

  const Data order = shuffled_lines(lines, seed);
  const auto from_order = [&](std::size_t count, auto fill) {
    return Data::of<std::uint32_t>(count, [=](std::span<std::uint32_t> words) {
      fill(view_as<std::uint32_t>(*order.load()), words);
    });
  };
  const Data links = from_order(lines * words_in_line, [=](auto visits, auto words) {
    for (std::size_t step = 0; step < lines; ++step)
      words[visits[step]] = visits[(step + 1) % lines];
  });
  const Data starts = from_order(chasers, [=](auto visits, auto words) {
    for (std::size_t chaser = 0; chaser < chasers; ++chaser)
      words[chaser] = visits[chaser * lines / chasers];
  });
  const Data sums = from_order(chasers, [=](auto visits, auto words) {
    for (std::size_t chaser = 0; chaser < chasers; ++chaser)
      for (std::size_t step = 0; step <= steps; ++step)
        words[chaser] += visits[(chaser * lines / chasers + step) % lines];
  });
  return {.variant = "latency",
          .timing = {.operations = steps},
          .prepare =
              [=](Bench& bench) {
                Shader shader = shaders::memory_chase;
                shader.addressing = Addressing::whole_grid;  // The chasers must run side by side
                bench.commands().dispatch({.shader = shader,
                                           .groups = chasers,
                                           .buffers = {bench.output({.expected = sums}),
                                                       bench.input(links), bench.input(starts)},
                                           .push = {steps / unrolled, 1}});
                bench.note("one dependent load");
              },
          .role = CaseRole::latency};
}

std::vector<Case> memory_cases(const Arguments& arguments, const DeviceInfo& device) {
  const std::uint64_t seed = arguments.seed();
  std::vector<Case> cases;
  const auto add = [&](std::uint64_t size, Case row) {
    row.axes = {{"size", CaseAxis::Kind::size, size, size_label(size)}};
    row.params = {{"size", size}};
    cases.push_back(std::move(row));
  };
  const auto add_size = [&](std::uint64_t size, bool with_streams) {
    if (with_streams)
      for (Case& row : stream_cases(size, seed, device)) add(size, std::move(row));
    add(size, latency_case(size, seed, device));
  };

  std::vector<std::uint64_t> image_sizes = arguments.numbers("size");
  for (const std::uint64_t size : arguments.numbers("size")) add_size(size, true);
  if (cases.empty()) {
    const std::uint64_t largest = largest_set.on(device);
    for (std::uint64_t size = smallest_set; size <= largest; size *= 2)
      add_size(size, std::countr_zero(size) % 2 == 0 || size == largest);
    // Some caches hold most of the largest set. Of the streams, `read` is the quickest to verify.
    if (device.type == DeviceType::discrete)
      add(2 * largest, stream_cases(2 * largest, seed, device).front());
    image_sizes = {64 * KiB, 4 * MiB, largest};  // Within each level of cache, and past them
  }
  for (const std::uint64_t size : image_sizes)
    for (Case& row : image_cases(size, seed, device)) add(size, std::move(row));
  cases.push_back(shared_memory_case(seed, device));
  return cases;
}

}  // namespace

Probe memory() {
  return {.name = "memory",
          .summary = "Bandwidth and latency against working-set size",
          .examples = {"vkbench memory", "vkbench memory --variant latency --size 64K,96K,128K"},
          .options = {{.name = "size",
                       .kind = Option::Kind::size,
                       .help = "Working set, a multiple of 16KiB; by default a ladder of them",
                       .max = 2 * GiB,
                       .multiple_of = smallest_set}},
          .cases = memory_cases,
          .conclude = analysis::latency_levels,
          .options_to_check = {{{"size", "16KiB"}}}};
}

}  // namespace vkbench::probes
