#pragma once

#include <cstdint>
#include <span>

// The heightfield and the instances. Every width and thread count gives the same bits.
namespace vkbench::cpu {

/// The default is the reference: plain scalar code on one thread.
struct Parallelism {
  std::uint32_t lanes = 1;  ///< 1, 4, 8 or 16, and at most widest_lanes()
  std::uint32_t threads = 1;
};

/// Floats in this CPU's widest vector; 1 if it has none.
std::uint32_t widest_lanes();

struct Terrain {
  std::uint32_t side;
  float amplitude;
  std::span<const float> base;
};

struct Mesh {
  std::uint32_t side;
  std::span<const float> heights;
  std::span<float> positions;  ///< Three floats for each vertex
  std::span<float> normals;
};

void compute_heights(const Terrain& terrain, std::span<float> heights, Parallelism how = {});
void build_mesh(const Mesh& mesh, Parallelism how = {});

inline constexpr std::size_t instance_source_floats = 8;
inline constexpr std::size_t instance_record_floats = 24;

void place_instances(std::span<const float> source, float time, std::span<float> records,
                     Parallelism how = {});

}  // namespace vkbench::cpu
