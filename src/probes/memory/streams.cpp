#include "probes/memory/streams.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "data/parallel.hpp"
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

void set_each_word(std::span<std::byte> bytes, auto value_at) {
  const Words words = edit_as<std::uint32_t>(bytes);
  for_each_chunk(
      words.size(),
      [&](std::uint64_t first, std::uint64_t count) {
        for (std::size_t at = first; at < first + count; ++at) words[at] = value_at(at);
      },
      MiB);
}

Case read_stream(const Sweep& sweep, std::uint64_t seed) {
  const Data a = Data::random(sweep.array_bytes(), seed);
  const Data sums = sweep.receipts().sums(a, [sweep](auto words, std::size_t row) {
    const std::size_t length = sweep.row_bytes() / sizeof(std::uint32_t);
    return std::reduce(&words[row * length], &words[row * length] + length);
  });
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
    const Data::Content xs = b.load();
    const Data::Content ys = c.load();
    set_each_word(bytes, [&](std::size_t at) {
      return view_as<std::uint32_t>(*xs)[at] + view_as<std::uint32_t>(*ys)[at] * stream_factor;
    });
  });
  return stream_case("triad", shaders::memory_triad, sweep, sweep.receipts().next_pieces(), a,
                     {b, c});
}

}  // namespace

Data hashed_indices(std::uint64_t bytes) {
  return {bytes, [](std::span<std::byte> all) {
            set_each_word(all, [](std::size_t at) {
              const std::uint32_t scaled = static_cast<std::uint32_t>(at) * stream_factor;
              return scaled ^ (scaled >> 15);
            });
          }};
}

Data Receipts::next_pieces() const {
  return Data::of<std::uint32_t>(groups, [*this](Words receipts) {
    for (std::uint64_t group = 0; group < groups; ++group)
      receipts[group] = static_cast<std::uint32_t>((group + 1) * run % pieces);
  });
}

Data Receipts::sums(const Data& data, SumOfPiece sum_of_piece) const {
  return Data::of<std::uint32_t>(
      groups, [*this, data, sum_of_piece = std::move(sum_of_piece)](Words receipts) {
        const Data::Content content = data.load();
        std::vector<std::uint32_t> piece_sums(pieces);
        for_each_chunk(
            pieces,
            [&](std::uint64_t first, std::uint64_t count) {
              for (std::size_t piece = first; piece < first + count; ++piece)
                piece_sums[piece] = sum_of_piece(view_as<std::uint32_t>(*content), piece);
            },
            512);
        std::size_t piece = 0;
        for (std::uint32_t& receipt : receipts)
          for (std::uint64_t taken = 0; taken < run; ++taken) {
            receipt += piece_sums[piece];
            if (++piece == pieces) piece = 0;
          }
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
