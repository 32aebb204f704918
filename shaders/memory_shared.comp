#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Reads shared memory 16 bytes at a time, with neighbouring invocations on neighbouring quads.

layout(local_size_x_id = 0) in;
layout(binding = 0) restrict writeonly buffer Results { uint results[]; };
layout(binding = 1) restrict readonly buffer Source { uvec4 source[]; };
layout(push_constant) uniform Push {
  uint rounds;
  uint stride;  // Unknown to the compiler, which therefore cannot reuse a load
};

#include "group.glsl"

const uint QUADS = 512u;

shared uvec4 tile[QUADS];

void main() {
  uint local = gl_LocalInvocationID.x;
  for (uint quad = local; quad < QUADS; quad += gl_WorkGroupSize.x) tile[quad] = source[quad];
  barrier();
  uvec4 sums = uvec4(0u);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    uint first = (local + round * stride) % (QUADS / 2u);
    [[unroll]] for (uint load = 0u; load < 32u; ++load) sums += tile[first + 8u * load];
  }
  results[invocation_index()] = sums.x + sums.y + sums.z + sums.w + group_index();
}
