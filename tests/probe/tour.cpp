// A probe with a row for each way of using a Bench, since compiling does not show that they work.
#include <algorithm>
#include <stdexcept>

#include "program/build.hpp"
#include "shaders.hpp"

#define EXPECT(...) expect(__VA_ARGS__, #__VA_ARGS__)

namespace vkbench::probes {
namespace {

void expect(bool holds, const std::string& claim) {
  if (!holds) throw std::logic_error("it is not so that " + claim);
}

constexpr std::uint32_t word_count = 1024;
constexpr std::uint64_t word_bytes = word_count * sizeof(std::uint32_t);
constexpr std::uint32_t pattern = 0x12345678;

Data words_of(std::uint32_t word) {
  return Data::of<std::uint32_t>(
      word_count, [=](std::span<std::uint32_t> all) { std::ranges::fill(all, word); });
}

Dispatch inversion(Buffer from, Buffer to) {
  const auto count = static_cast<std::uint32_t>(from.size / sizeof(std::uint32_t));
  return {.shader = shaders::invert,
          .groups = ceil_div(count, 64),
          .workgroup_size = 64,
          .buffers = {from, to},
          .push = {count}};
}

void in_passes(Bench& bench) {
  const Buffer first = bench.scratch(word_bytes);
  const Buffer second = bench.scratch(word_bytes);
  Commands& commands = bench.commands();
  bench.show_memory(first, "first");
  commands.pass("fill");
  commands.fill(first, pattern);
  commands.pass("invert");
  commands.dispatch(inversion(first, second));
  commands.copy(second, bench.output({words_of(~pattern), Memory::host}));
}

void in_slices(Bench& bench) {
  constexpr std::uint64_t half = word_bytes / 2;
  const Buffer from = bench.input(words_of(pattern), Memory::host);
  const Buffer to = bench.output({.expected = words_of(~pattern)});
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
  const Buffer spoilt =
      bench.add({.type = program::BufferType{word_bytes}, .initial = words_of(pattern)});
  bench.commands().dispatch(inversion(spoilt, bench.output({words_of(~pattern)})));
  bench.commands().fill(spoilt, 0);
  bench.commands().copy(bench.state(words_of(pattern)), bench.output({words_of(pattern)}));
}

void with_slots_and_a_grid(Bench& bench) {
  const Buffer to = bench.output({words_of(~pattern)});
  const Buffer from = bench.input(words_of(pattern));
  Dispatch dispatch = inversion(from, to);
  dispatch.buffers.clear();
  dispatch.grid = Extent{std::exchange(dispatch.groups, 1), 1, 1};
  bench.commands().dispatch(
      dispatch, {.bindings = {{.number = 1, .descriptors = {to}}, {.descriptors = {from}}}});
}

void with_a_twin(Bench& bench) {
  const Buffer from = bench.input(words_of(pattern));
  bench.commands().dispatch(inversion(from, bench.scratch(word_bytes)));
  bench.twin().dispatch(inversion(from, bench.output({words_of(~pattern)})));
}

void within_a_tolerance(Bench& bench) {
  bench.commands().fill(bench.output({.expected = words_of(pattern),
                                      .poison = words_of(0),
                                      .tolerance = {.ulp = 1, .absolute = {}},
                                      .reals = {.repeated = {4, 0}}}),
                        pattern + 1);
}

void with_a_wrong_answer(Bench& bench) {
  const auto explain = [](auto /*expected*/, auto /*actual*/) {
    return Explanation{3, "In words"};
  };
  bench.commands().fill(bench.output({.expected = words_of(pattern), .explain = explain}), 0);
}

void with_too_large_a_workgroup(Bench& bench) {
  Dispatch dispatch = inversion(bench.scratch(4), bench.scratch(4));
  dispatch.workgroup_size = bench.device().fit_workgroup(1 << 20);
  EXPECT(has_features_for(bench.device(), dispatch.shader) && bench.suits(dispatch));
  dispatch.workgroup_size *= 2;
  if (!bench.suits(dispatch)) throw Unsupported("too large");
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
  bench.commands().fill(
      bench.add({program::BufferType{word_bytes}, program::Resource::Role::output}), pattern);
  bench.note("a note");
  bench.warn("a warning");
}

std::vector<Case> tour_cases(const Arguments& /*arguments*/, const DeviceInfo& /*device*/) {
  using enum CaseAxis::Kind;
  const CaseAxes every_kind{{"a", size, 1.0, "a"},
                            {"b", input, 1.0},
                            {"c", setting, 1.0},
                            {"d", threads, 1.0},
                            {"e", contention, true, "e"}};
  return {{.variant = "passes", .label = "1K", .bytes = word_bytes, .prepare = in_passes},
          {.variant = "slices", .prepare = in_slices},
          {.variant = "in-place", .timing = {Clock::host, Wait::fence}, .prepare = in_place},
          {.variant = "starting-values", .prepare = with_starting_values},
          {.variant = "slots", .prepare = with_slots_and_a_grid},
          {.variant = "twin", .prepare = with_a_twin},
          {.variant = "tolerance", .prepare = within_a_tolerance},
          {.variant = "beside", .prepare = in_slices, .beside = on_the_cpu},
          {.variant = "cpu", .on = Processor::cpu, .prepare = on_the_cpu},
          {.variant = "no-answer", .prepare = with_no_answer},
          {.variant = "wrong", .items = word_count, .prepare = with_a_wrong_answer},
          {.variant = "unsupported",
           .prepare = with_too_large_a_workgroup,
           .role = CaseRole::transfer,
           .axes = every_kind}};
}

std::vector<Verdict> check_tour(std::span<const Result> all) {
  EXPECT(all.size() == 12);
  const std::span<const Result> results = all.first(10);
  EXPECT(all[10].status == Status::mismatch && !all[10].time);
  EXPECT(all[10].check->exact_items == 3U && all[10].check->detail == "In words");
  EXPECT(all[11].status == Status::skipped && all[11].reason == "too large");
  EXPECT(all[11].name == "tour/a/e/unsupported" && all[11].role == CaseRole::transfer);
  for (const Result& result : results) {
    const Status status = result.variant == "no-answer" ? Status::unverified : Status::ok;
    expect(result.status == status && result.time, result.name + " is timed");
    EXPECT((result.on == Processor::cpu) == (result.variant == "cpu"));
  }
  const Result& passes = results.front();
  EXPECT(passes.name == "tour/1K/passes" && passes.throughput && passes.throughput->bytes_per_s);
  EXPECT(passes.time->passes.size() == 2 && passes.time->passes.back().name == "invert");
  EXPECT(passes.memory.size() == 1 && passes.memory.front().name == "first");
  EXPECT(results.back().note == "a note");
  EXPECT(std::ranges::count(results.back().warnings, "a warning") == 1);
  return {{"tour/checked", "tour", "Every row is as it should be.", {}}};
}

}  // namespace

Probe tour() { return {"tour", "Each way of using a Bench", {}, {}, tour_cases, check_tour}; }

}  // namespace vkbench::probes
