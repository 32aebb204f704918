#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Atomic adds, each of a number of its own, so a lost one shows in the sums.
//
// Each invocation has a word to itself, or else all contend for two. Given just one, compilers merge
// a subgroup's adds, and leave little to contend.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const bool CONTENDED = false;
layout(binding = 0) buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint rounds; };

#include "group.glsl"

const uint ADDS_IN_ROUND = 16u;

#ifdef SHARED
shared uint group_sums[gl_WorkGroupSize.x];
#define WORD group_sums[CONTENDED ? lane % 2u : lane]
#else
#define WORD sums[CONTENDED ? lane % 2u : invocation_index()]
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
