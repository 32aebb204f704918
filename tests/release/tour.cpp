// A probe with a row for each way of using a Bench, since compiling does not show that they work.
#include <algorithm>

#include "release.hpp"
#include "shaders.hpp"

namespace release {
namespace {

using namespace vkbench;

constexpr std::uint32_t word_count = 1024;
constexpr std::uint64_t word_bytes = word_count * sizeof(std::uint32_t);
constexpr std::uint32_t pattern = 0x12345678;

Data words_of(std::uint32_t word) {
  return Data::of<std::uint32_t>(
      word_count, [=](std::span<std::uint32_t> all) { std::ranges::fill(all, word); });
}

Dispatch inversion(Buffer from, Buffer to) {
  const auto count = static_cast<std::uint32_t>(from.size / sizeof(std::uint32_t));
  return {shaders::invert, ceil_div(count, 64), 64, 0, {}, {from, to}, {count}};
}

void in_passes(Bench& bench) {
  const Buffer first = bench.scratch(word_bytes);
  const Buffer second = bench.scratch(word_bytes);
  Commands& commands = bench.commands();
  commands.pass("fill");
  commands.fill(first, pattern);
  commands.pass("invert");
  commands.dispatch(inversion(first, second));
  commands.copy(second, bench.output({words_of(~pattern), Memory::host}));
}

void in_slices(Bench& bench) {
  constexpr std::uint64_t half = word_bytes / 2;
  const Buffer from = bench.input(words_of(pattern), Memory::host);
  const Buffer to = bench.output(
      {.expected = words_of(~pattern), .witness = Witness{"a second copy", words_of(~pattern)}});
  bench.commands().dispatch(inversion(from.slice(0, half), to.slice(0, half)));
  bench.commands().dispatch(inversion(from.slice(half, half), to.slice(half, half)),
                            Order::overlapping);
}

void in_place(Bench& bench) {
  const Buffer both = bench.output({.expected = words_of(~pattern), .in_place = words_of(pattern)});
  const Buffer spare = bench.scratch(word_bytes);
  bench.commands().dispatch(inversion(both, spare));
  bench.commands().copy(spare, both);
  bench.time_host_copies();
}

void with_starting_values(Bench& bench) {
  const Buffer spoilt = bench.scratch(words_of(pattern));
  bench.commands().dispatch(inversion(spoilt, bench.output({words_of(~pattern)})));
  bench.commands().fill(spoilt, 0);
  bench.commands().copy(bench.state(words_of(pattern)), bench.output({words_of(pattern)}));
}

void with_slots_and_a_grid(Bench& bench) {
  static constexpr std::array slots{Slot{0, 1}, Slot{0, 0}};
  // The slots swap the buffers, so the output comes first.
  Dispatch dispatch = inversion(bench.output({words_of(~pattern)}), bench.input(words_of(pattern)));
  dispatch.shader.slots = slots;
  dispatch.shader.addressing = Addressing::workgroup_id;
  dispatch.grid = Extent{dispatch.groups, 1, 1};
  bench.commands().dispatch(dispatch);
}

void with_a_twin(Bench& bench) {
  const Buffer from = bench.input(words_of(pattern));
  bench.commands().dispatch(inversion(from, bench.scratch(word_bytes)));
  bench.twin().dispatch(inversion(from, bench.output({words_of(~pattern)})));
}

void within_a_tolerance(Bench& bench) {
  const Forgive one_over = [](std::span<const std::byte> expected, std::span<std::byte> actual) {
    const std::uint32_t right = view_as<std::uint32_t>(expected).front();
    std::ranges::replace(edit_as<std::uint32_t>(actual), right + 1, right);
  };
  bench.commands().fill(
      bench.output({.expected = words_of(pattern), .forgive = one_over, .poison = words_of(0)}),
      pattern + 1);
}

void on_the_cpu(Bench& bench) {
  const Buffer from = bench.input(words_of(pattern));
  const Buffer to = bench.output({words_of(~pattern)});
  bench.on_cpu([=](const HostBuffers& host) {
    std::ranges::transform(host.read<std::uint32_t>(from), host.write<std::uint32_t>(to).begin(),
                           std::bit_not<>());
  });
}

void with_no_answer(Bench& bench) {
  bench.commands().fill(bench.unverified_output(word_bytes, std::nullopt), pattern);
  bench.note("a note");
  bench.warn("a warning");
}

std::vector<Case> tour_cases(const Arguments& /*arguments*/, const DeviceInfo& /*device*/) {
  return {{.variant = "passes", .label = "1K", .bytes = word_bytes, .prepare = in_passes},
          {.variant = "slices", .prepare = in_slices},
          {.variant = "in-place", .timing = {Clock::host, Wait::fence}, .prepare = in_place},
          {.variant = "starting-values", .prepare = with_starting_values},
          {.variant = "slots", .prepare = with_slots_and_a_grid},
          {.variant = "twin", .prepare = with_a_twin},
          {.variant = "tolerance", .prepare = within_a_tolerance},
          {.variant = "beside", .prepare = in_slices, .beside = on_the_cpu},
          {.variant = "cpu", .on = Processor::cpu, .prepare = on_the_cpu},
          {.variant = "no-answer", .prepare = with_no_answer}};
}

std::vector<Verdict> judge_tour(std::span<const Result> results) {
  EXPECT(results.size() == 10);
  for (const Result& result : results) {
    const Status status = result.variant == "no-answer" ? Status::unverified : Status::ok;
    expect(result.status == status && result.time, (result.name + " is timed").c_str());
    EXPECT((result.on == Processor::cpu) == (result.variant == "cpu"));
  }
  const Result& passes = results.front();
  EXPECT(passes.name == "tour/1K/passes" && passes.throughput && passes.throughput->bytes_per_s);
  EXPECT(passes.time->passes.size() == 2 && passes.time->passes.back().name == "invert");
  EXPECT(results.back().note == "a note");
  EXPECT(std::ranges::count(results.back().warnings, "a warning") == 1);
  return {{"tour/judged", "tour", "Every row is as release 0.1 had it.", {}}};
}

}  // namespace

Probe tour() { return {"tour", "Each way of using a Bench", {}, {}, tour_cases, judge_tour}; }

}  // namespace release
