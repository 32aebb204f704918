#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// A workgroup counts the digits of one band. See sort.glsl.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint QUADS = 4u;  // For each invocation, in each tile
layout(constant_id = 2) const uint COUNT = 1u;
layout(constant_id = 3) const uint BAND_TILES = 1u;
layout(push_constant) uniform Push { uint shift; };
layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 0) readonly buffer Keys { uint keys[]; };
layout(binding = 1) restrict writeonly buffer EarlierInBand { uint earlier_in_band[]; };
layout(binding = 2) restrict writeonly buffer InBand { uint in_band[]; };

#include "group.glsl"
#include "sort.glsl"
#include "unroll.glsl"

const uint SIZE = gl_WorkGroupSize.x;
const uint TILE = 4u * QUADS * SIZE;
const uint TILES = (COUNT + TILE - 1u) / TILE;

#define EACH_DIGIT(digit) for (uint digit = gl_LocalInvocationID.x; digit < RADIX; digit += SIZE)

shared uint counts[RADIX];

void count(uint key) { atomicAdd(counts[digit_of(key, shift)], 1u); }

void count_tile(uint tile) {
  if (COUNT % TILE == 0u || tile < COUNT / TILE) {
    uint first = tile * TILE / 4u + gl_LocalInvocationID.x;
    uvec4 loaded[16];
    EACH_OF_16(i, if (i < QUADS) loaded[i] = quads[first + i * SIZE])
    EACH_OF_16(i, if (i < QUADS) { EACH_OF_4(j, count(loaded[i][j])) })
  } else {
    for (uint at = tile * TILE + gl_LocalInvocationID.x; at < COUNT; at += SIZE) count(keys[at]);
  }
}

void main() {
  // From the last, so that the cache is left with the keys that sort_scatter reads first.
  uint band = (TILES - 1u) / BAND_TILES - group_index();
  EACH_DIGIT(digit) counts[digit] = 0u;
  uint end = min((band + 1u) * BAND_TILES, TILES);
  [[dont_unroll]] for (uint tile = band * BAND_TILES; tile < end; ++tile) {
    EACH_DIGIT(digit) earlier_in_band[tile * RADIX + digit] = counts[digit];
    barrier();
    count_tile(tile);
    barrier();
  }
  EACH_DIGIT(digit) in_band[band * RADIX + digit] = counts[digit];
}
