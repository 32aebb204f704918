#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Counts the values of every digit. See sort.glsl.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint COUNT = 1u;
layout(constant_id = 2) const uint GROUPS = 1u;
layout(constant_id = 3) const uint COPIES = 8u;  // Of each counter
layout(binding = 1) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 1) readonly buffer Keys { uint keys[]; };

#include "group.glsl"
#include "sort.glsl"
#include "unroll.glsl"

const uint SIZE = gl_WorkGroupSize.x;
const uint TILE = 16u * SIZE;
const uint TILES = COUNT / TILE;

shared uint copies[RADIX * DIGITS * COPIES];

// Neighbours take the digits in different orders, so 8 copies give 32 invocations a bank each.
void count(uint key) {
  uint me = gl_LocalInvocationID.x;
  EACH_OF_4(turn,
    uint digit = (me + turn) % DIGITS;
    atomicAdd(copies[(digit_of(key, 8u * digit) * DIGITS + digit) * COPIES + me / DIGITS % COPIES], 1u))
}

void main() {
  uint me = gl_LocalInvocationID.x;
  for (uint at = me; at < RADIX * DIGITS * COPIES; at += SIZE) copies[at] = 0u;
  barrier();
  if (COUNT % TILE != 0u && group_index() == GROUPS - 1u)
    for (uint at = TILES * TILE + me; at < COUNT; at += SIZE) count(keys[at]);
  [[dont_unroll]] for (uint turn = group_index(); turn < TILES; turn += GROUPS) {
    // From the last, so that the cache is left with the keys that sort_scatter reads first.
    uint first = (TILES - 1u - turn) * (TILE / 4u) + me;
    uvec4 loaded[4];
    EACH_OF_4(i, loaded[i] = quads[first + i * SIZE])
    EACH_OF_4(i, EACH_OF_4(j, count(loaded[i][j])))
  }
  barrier();
  for (uint at = me; at < RADIX * DIGITS; at += SIZE) {
    uint sum = 0u;
    for (uint copy = 0u; copy < COPIES; ++copy) sum += copies[at * COPIES + (copy + me / DIGITS) % COPIES];
    atomicAdd(counts[at], sum);
  }
}
