#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Streams through an image of 16-byte texels in square tiles. The workgroups take consecutive runs
// of tiles and wrap round, so a small image is covered many times. Each leaves a receipt.
//
// SAMPLE  The receipt is the sum of what a sampler gave.
// LOAD    The same, by imageLoad.
// WRITE   Each channel gets a hash of its index.

layout(local_size_x_id = 0) in;  // A power of two
layout(binding = 0) restrict writeonly buffer Receipts { uint receipts[]; };
#if defined(SAMPLE)
layout(binding = 1) uniform usampler2D image;
#elif defined(LOAD)
layout(binding = 1, rgba32ui) restrict readonly uniform uimage2D image;
#else
layout(binding = 1, rgba32ui) restrict writeonly uniform uimage2D image;
#endif
layout(push_constant) uniform Push {
  uint tiles;
  uint log_across;  // Of the number of tiles in a row
  uint rounds;
  uint factor;
};

#include "group.glsl"

const uint TILE = 32u;
const uint TEXELS_IN_FLIGHT = TILE * TILE / gl_WorkGroupSize.x;

uint even_bits(uint n) {
  return n & 1u | n >> 1 & 2u | n >> 2 & 4u | n >> 3 & 8u | n >> 4 & 16u;
}

// GPUs keep an image in small blocks, whose shapes differ. In Z order a subgroup fills any of them.
uvec2 z_order(uint n) { return uvec2(even_bits(n), even_bits(n >> 1)); }

#ifndef WRITE
shared uint group_sum;
#endif

void main() {
  uint local = gl_LocalInvocationID.x;
  uint tile = group_index() * rounds % tiles;
  uvec4 sums = uvec4(0u);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    uvec2 first = uvec2(tile & (1u << log_across) - 1u, tile >> log_across) * TILE + z_order(local);
    [[unroll]] for (uint i = 0u; i < TEXELS_IN_FLIGHT; ++i) {
      uvec2 at = first + z_order(i * gl_WorkGroupSize.x);
#if defined(SAMPLE)
      sums += textureLod(image, vec2(at) + 0.5, 0.0);
#elif defined(LOAD)
      sums += imageLoad(image, ivec2(at));
#else
      uvec4 scaled = (4u * ((at.y * TILE << log_across) + at.x) + uvec4(0u, 1u, 2u, 3u)) * factor;
      imageStore(image, ivec2(at), scaled ^ (scaled >> 15));
#endif
    }
    if (++tile == tiles) tile = 0u;
  }

#ifdef WRITE
  if (local == 0u) receipts[group_index()] = tile;
#else
  if (local == 0u) group_sum = 0u;
  barrier();
  atomicAdd(group_sum, sums.x + sums.y + sums.z + sums.w);
  barrier();
  if (local == 0u) receipts[group_index()] = group_sum;
#endif
}
