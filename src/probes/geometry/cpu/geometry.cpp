#include "probes/geometry/cpu/geometry.hpp"

#include <algorithm>
#include <atomic>

#include "probes/common/cpu/threads.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/geometry/cpu/geometry.cpp"
#include <hwy/foreach_target.h>

#include "probes/geometry/cpu/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {

constexpr std::uint32_t most_lanes = HWY_TARGET == HWY_SCALAR ? 1 : HWY_MAX_BYTES / sizeof(float);

std::uint32_t lanes_of_target() { return most_lanes; }

/// Calls `kernel(geometry, begin, end)` for as many whole vectors as there are, and then for the
/// single lanes that are left.
template <std::uint32_t N = most_lanes, class Kernel>
void sweep(std::uint32_t lanes, std::uint32_t begin, std::uint32_t end, const Kernel& kernel) {
  if constexpr (N < 4) {
    kernel(Geometry<OneLane>(), begin, end);
  } else {
    const std::uint32_t rest = lanes == N ? end - (end - begin) % N : begin;
    if (rest > begin) kernel(Geometry<Lanes<N>>(), begin, rest);
    if (rest < end) sweep<N / 2>(lanes, rest, end, kernel);
  }
}

void height_row(std::uint32_t lanes, const Terrain& terrain, float* heights, std::uint32_t row) {
  sweep(lanes, 0, terrain.side, [&](auto geometry, std::uint32_t from, std::uint32_t to) {
    geometry.heights(from, to, terrain, heights, row);
  });
}

void mesh_row(std::uint32_t lanes, const Mesh& mesh, std::uint32_t row) {
  sweep(lanes, 0, mesh.side - 1, [&](auto geometry, std::uint32_t from, std::uint32_t to) {
    geometry.vertices(from, to, mesh, row);
  });
  Geometry<OneLane>::vertices(mesh.side - 1, mesh.side, mesh, row);
}

void instance_range(std::uint32_t lanes, std::uint32_t begin, std::uint32_t end,
                    const float* source, float time, float* records) {
  sweep(lanes, begin, end, [&](auto geometry, std::uint32_t from, std::uint32_t to) {
    geometry.instances(from, to, source, time, records);
  });
}

}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {

HWY_EXPORT(lanes_of_target);
HWY_EXPORT(height_row);
HWY_EXPORT(mesh_row);
HWY_EXPORT(instance_range);

namespace {

/// Hands out `piece` items at a time, so that a thread on a slow or shared core takes fewer.
void share_out(std::size_t count, std::uint32_t piece, std::uint32_t threads, auto body) {
  std::atomic<std::uint32_t> next = 0;
  parallel_for(threads, threads, [&](std::size_t /*begin*/, std::size_t /*end*/) {
    for (std::uint32_t first = 0; (first = next.fetch_add(piece)) < count;)
      body(first, std::min(first + piece, static_cast<std::uint32_t>(count)));
  });
}

constexpr std::uint32_t rows_in_piece = 4;
constexpr std::uint32_t instances_in_piece = 1024;

}  // namespace

std::uint32_t widest_lanes() { return HWY_DYNAMIC_DISPATCH(lanes_of_target)(); }

void compute_heights(const Terrain& terrain, std::span<float> heights, Parallelism how) {
  const auto compute = HWY_DYNAMIC_DISPATCH(height_row);
  share_out(terrain.side, rows_in_piece, how.threads, [&](std::uint32_t row, std::uint32_t end) {
    for (; row < end; ++row) compute(how.lanes, terrain, heights.data(), row);
  });
}

void build_mesh(const Mesh& mesh, Parallelism how) {
  const auto build = HWY_DYNAMIC_DISPATCH(mesh_row);
  share_out(mesh.side, rows_in_piece, how.threads, [&](std::uint32_t row, std::uint32_t end) {
    for (; row < end; ++row) build(how.lanes, mesh, row);
  });
}

void place_instances(std::span<const float> source, float time, std::span<float> records,
                     Parallelism how) {
  const auto place = HWY_DYNAMIC_DISPATCH(instance_range);
  share_out(source.size() / instance_source_floats, instances_in_piece, how.threads,
            [&](std::uint32_t begin, std::uint32_t end) {
              place(how.lanes, begin, end, source.data(), time, records.data());
            });
}

}  // namespace vkbench::cpu
#endif
