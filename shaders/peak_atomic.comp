#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Atomic adds, each of a number of its own, so a lost one shows in the sums. `mask` is all ones to
// give each invocation a word, or 0 to have them share one. A compiler that could see that they
// share it would merge a subgroup's adds into one.

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Sums { uint sums[]; };
layout(push_constant) uniform Push {
  uint rounds;
  uint mask;
};

#include "group.glsl"

const uint ADDS_IN_ROUND = 16u;

#ifdef SHARED
shared uint group_sums[gl_WorkGroupSize.x];
#define WORD group_sums[lane & mask]
#else
#define WORD sums[invocation_index() & mask]
#endif

void main() {
  uint lane = gl_LocalInvocationID.x;
#ifdef SHARED
  group_sums[lane] = 0u;
  barrier();
#endif
  uint addend = lane;
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round)
    [[unroll]] for (uint add = 0u; add < ADDS_IN_ROUND; ++add) atomicAdd(WORD, ++addend);
#ifdef SHARED
  barrier();
  sums[invocation_index()] = group_sums[lane] + group_index();
#endif
}
