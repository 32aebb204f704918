#include "probes/memory/streams.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using Words = std::span<std::uint32_t>;

constexpr std::uint64_t quad_bytes = 16;

/// How the workgroups of memory_stream.comp cover its arrays.
struct Sweep {
  std::uint32_t arrays;
  std::uint32_t workgroup_size;
  std::uint32_t rows_in_flight;
  std::uint32_t rounds;
  std::uint32_t rows;
  std::uint64_t groups;

  std::uint64_t row_bytes() const { return workgroup_size * quad_bytes; }
  std::uint64_t array_bytes() const { return rows * row_bytes(); }
  std::uint64_t rows_of_group() const { return std::uint64_t{rounds} * rows_in_flight; }
  Receipts receipts() const { return {groups, rows_of_group(), rows}; }
};

Sweep plan_sweep(std::uint64_t size, std::uint32_t arrays, std::uint32_t most_in_flight,
                 const DeviceInfo& device) {
  const std::uint32_t workgroup_size = std::bit_floor(device.fit_workgroup(256));
  const std::uint64_t across = arrays * workgroup_size * quad_bytes;
  const auto rows = static_cast<std::uint32_t>(size / across);
  const std::uint32_t in_flight = std::min(most_in_flight, std::bit_floor(rows));
  const std::uint32_t rounds =
      size <= largest_set_for_long_runs ? 4 * most_in_flight / in_flight : 1;
  const std::uint64_t groups =
      ceil_div(std::max(size, least_traffic.on(device)), across * in_flight * rounds);
  return {arrays, workgroup_size, in_flight, rounds, rows / in_flight * in_flight, groups};
}

/// `written` is absent for `read`.
Case stream_case(const char* variant, const Shader& shader, const Sweep& sweep,
                 const Data& receipts, const std::optional<Data>& written,
                 const std::vector<Data>& inputs) {
  return {.variant = variant,
          .bytes = sweep.groups * sweep.rows_of_group() * sweep.row_bytes() * sweep.arrays,
          .prepare =
              [=](Bench& bench) {
                std::vector<Buffer> buffers{bench.output({.expected = receipts})};
                if (written) buffers.push_back(bench.output({.expected = *written}));
                for (const Data& input : inputs) buffers.push_back(bench.input(input));
                bench.commands().dispatch({.shader = shader,
                                           .groups = sweep.groups,
                                           .workgroup_size = sweep.workgroup_size,
                                           .constants = {sweep.rows_in_flight},
                                           .buffers = std::move(buffers),
                                           .push = {sweep.rows, sweep.rounds, stream_factor}});
              },
          .role = CaseRole::bandwidth_ceiling};
}

Case read_stream(const Sweep& sweep, std::uint64_t seed) {
  const Data a = Data::random(sweep.array_bytes(), seed);
  const Data sums = sweep.receipts().sums(a, [shift = std::countr_zero(sweep.workgroup_size)](
                                                 std::size_t quad) { return quad >> shift; });
  return stream_case("read", shaders::memory_read, sweep, sums, std::nullopt, {a});
}

Case write_stream(const Sweep& sweep) {
  return stream_case("write", shaders::memory_write, sweep, sweep.receipts().next_pieces(),
                     hashed_indices(sweep.array_bytes()), {});
}

Case copy_stream(const Sweep& sweep, std::uint64_t seed) {
  const Data b = Data::random(sweep.array_bytes(), seed);
  return stream_case("copy", shaders::memory_copy, sweep, sweep.receipts().next_pieces(), b, {b});
}

Case triad_stream(const Sweep& sweep, std::uint64_t seed) {
  const Data b = Data::random(sweep.array_bytes(), seed);
  const Data c = Data::random(sweep.array_bytes(), ~seed);
  const Data a(sweep.array_bytes(), [=](std::span<std::byte> bytes) {
    std::ranges::transform(view_as<std::uint32_t>(*b.load()), view_as<std::uint32_t>(*c.load()),
                           edit_as<std::uint32_t>(bytes).begin(),
                           [](std::uint32_t x, std::uint32_t y) { return x + y * stream_factor; });
  });
  return stream_case("triad", shaders::memory_triad, sweep, sweep.receipts().next_pieces(), a,
                     {b, c});
}

}  // namespace

Data hashed_indices(std::uint64_t bytes) {
  return Data::of<std::uint32_t>(bytes / sizeof(std::uint32_t), [](Words words) {
    std::uint32_t scaled = 0;
    for (std::uint32_t& value : words) {
      value = scaled ^ (scaled >> 15);
      scaled += stream_factor;
    }
  });
}

Data Receipts::next_pieces() const {
  return Data::of<std::uint32_t>(groups, [*this](Words receipts) {
    for (std::uint64_t group = 0; group < groups; ++group)
      receipts[group] = static_cast<std::uint32_t>((group + 1) * run % pieces);
  });
}

Data Receipts::sums(const Data& data, std::function<std::size_t(std::size_t)> piece_of) const {
  return Data::of<std::uint32_t>(
      groups, [*this, data, piece_of = std::move(piece_of)](Words receipts) {
        const Data::Content content = data.load();
        const auto quads = view_as<std::array<std::uint32_t, 4>>(*content);
        std::vector<std::uint32_t> piece_sums(pieces);
        for (std::size_t quad = 0; quad < quads.size(); ++quad)
          piece_sums[piece_of(quad)] += std::reduce(quads[quad].begin(), quads[quad].end());
        for (std::uint64_t group = 0; group < groups; ++group)
          for (std::uint64_t piece = group * run; piece < (group + 1) * run; ++piece)
            receipts[group] += piece_sums[piece % pieces];
      });
}

std::vector<Case> stream_cases(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device) {
  return {read_stream(plan_sweep(size, 1, 8, device), seed),
          write_stream(plan_sweep(size, 1, 4, device)),
          copy_stream(plan_sweep(size, 2, 2, device), seed),
          triad_stream(plan_sweep(size, 3, 2, device), seed)};
}

Case shared_memory_case(std::uint64_t seed, const DeviceInfo& device) {
  constexpr std::uint32_t quads = 512;
  constexpr std::uint32_t loads = 32;
  constexpr std::uint32_t rounds = 32;
  constexpr std::uint32_t stride = 8;
  constexpr Scaled invocations{1 << 11, 1 << 14, 1 << 21};
  const std::uint32_t workgroup_size = device.fit_workgroup(256);
  const std::uint64_t groups = ceil_div(invocations.on(device), workgroup_size);
  const Data tile = Data::random(quads * quad_bytes, seed);
  const Data results = results_of_groups(groups, workgroup_size, [=](std::uint32_t lane) {
    const Data::Content content = tile.load();
    std::uint32_t sum = 0;
    for (std::uint32_t load = 0; load < rounds * loads; ++load) {
      const std::size_t quad = (lane + load / loads * stride) % (quads / 2) + load % loads * 8;
      for (const std::uint32_t value : view_as<std::uint32_t>(*content).subspan(4 * quad, 4))
        sum += value;
    }
    return sum;
  });
  return {.variant = "shared",
          .bytes = groups * workgroup_size * rounds * loads * quad_bytes,
          .prepare =
              [=](Bench& bench) {
                bench.commands().dispatch(
                    {.shader = shaders::memory_shared,
                     .groups = groups,
                     .workgroup_size = workgroup_size,
                     .buffers = {bench.output({.expected = results}), bench.input(tile)},
                     .push = {rounds, stride}});
                bench.note("reads of shared memory");
              },
          .role = CaseRole::shared_memory_ceiling};
}

}  // namespace vkbench::probes
