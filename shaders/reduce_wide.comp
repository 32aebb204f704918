#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// A sum in one dispatch. Each invocation has many 16-byte loads in flight, and each workgroup makes
// one contribution to the total.
//
// SUBGROUP   Use subgroup arithmetic within the workgroup.
// TICKET=32  The workgroups count themselves, and the last stores the total and clears the tally,
// TICKET=64  so nothing has to clear it first. With 64 bits, one atomic both adds and counts.
#ifdef SUBGROUP
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#if TICKET == 64
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LOADS = 8u;
// Not push constants, whose first read misses the cache and holds up every load.
layout(constant_id = 2) const uint COUNT = 1u;
layout(constant_id = 3) const uint ALL_GROUPS = 1u;  // Of every dispatch that takes part
layout(binding = 0) readonly buffer Quads { uvec4 quads[]; };
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Total { uint total; };

#include "group.glsl"

#if TICKET == 64
layout(binding = 2) buffer Tally { uint64_t tally; };

void contribute(uint sum) {
  uint64_t mine = packUint2x32(uvec2(1u, sum));
  uvec2 so_far = unpackUint2x32(atomicAdd(tally, mine) + mine);
  if (so_far.x != ALL_GROUPS) return;
  total = so_far.y;
  tally = 0;
}
#elif TICKET == 32
layout(binding = 2) coherent buffer Tally {
  uint arrived;
  uint running_sum;
};

void contribute(uint sum) {
  atomicAdd(running_sum, sum);
  memoryBarrierBuffer();
  if (atomicAdd(arrived, 1u) + 1u != ALL_GROUPS) return;
  memoryBarrierBuffer();
  total = atomicExchange(running_sum, 0u);
  arrived = 0u;
}
#else
void contribute(uint sum) { atomicAdd(total, sum); }
#endif

uint invocation_sum() {
  const uint size = gl_WorkGroupSize.x;
  uint tile = group_index() * size * LOADS;
  // With whole tiles the loop below is left out, and fetching less code saves a small sum 4%.
  if (COUNT % (4u * size * LOADS) == 0u || tile + size * LOADS <= COUNT / 4u) {
    uvec4 sums = uvec4(0u);
    [[unroll]] for (uint load = 0u; load < LOADS; ++load)
      sums += quads[tile + gl_LocalInvocationID.x + load * size];
    return sums.x + sums.y + sums.z + sums.w;
  }
  uint sum = 0u;
  for (uint index = 4u * tile + gl_LocalInvocationID.x; index < COUNT; index += size)
    sum += values[index];
  return sum;
}

shared uint group_sum;

void main() {
  if (gl_LocalInvocationID.x == 0u) group_sum = 0u;
  uint sum = invocation_sum();
  barrier();
#ifdef SUBGROUP
  sum = subgroupAdd(sum);
  if (subgroupElect()) atomicAdd(group_sum, sum);
#else
  atomicAdd(group_sum, sum);
#endif
  barrier();
  if (gl_LocalInvocationID.x == 0u) contribute(group_sum);
}
