// Sums across subgroups and workgroups. This file declares specialisation constants 0 and 1.
//
// SUBGROUP  Use subgroup operations, for which the pipeline must have full subgroups of LANES.
//           Without it, LANES must be 1: each invocation is a subgroup by itself.
#extension GL_EXT_control_flow_attributes : require
#ifdef SUBGROUP
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint LANES = 1u;
const uint SIZE = gl_WorkGroupSize.x;
const uint SUBGROUPS = (SIZE + LANES - 1u) / LANES;

shared uint subgroup_sums[SUBGROUPS];

#ifdef SUBGROUP
uint subgroup() { return gl_SubgroupID; }
uint lane() { return gl_SubgroupInvocationID; }
uint sum_of_lanes(uint value) { return subgroupAdd(value); }
uint least_of_lanes(uint value) { return subgroupMin(value); }
uint from_last_lane(uint value) { return subgroupShuffle(value, LANES - 1u); }

// Not subgroupInclusiveAdd: NVIDIA makes it a call, so that several cannot overlap.
uint running_sum_of_lanes(uint value) {
  [[unroll]] for (uint distance = 1u; distance < LANES; distance *= 2u) {
    uint earlier = subgroupShuffleUp(value, distance);
    if (lane() >= distance) value += earlier;
  }
  return value;
}

uvec2 add_up_subgroups() {
  uvec2 sums = uvec2(0u);
  [[unroll]] for (uint other = 0u; other < SUBGROUPS; ++other) {
    if (other == subgroup()) sums.x = sums.y;
    sums.y += subgroup_sums[other];
  }
  return sums;
}
#else
uint subgroup() { return gl_LocalInvocationID.x; }
uint lane() { return 0u; }
uint sum_of_lanes(uint value) { return value; }
uint least_of_lanes(uint value) { return value; }
uint from_last_lane(uint value) { return value; }
uint running_sum_of_lanes(uint value) { return value; }

const uint ROW = 16u;  // The workgroup is a whole number of rows
shared uint row_sums[(SIZE + ROW - 1u) / ROW];

uvec2 add_up_subgroups() {
  uint me = subgroup();
  uvec2 sums = uvec2(0u);
  for (uint other = me - me % ROW; other < me; ++other) sums.x += subgroup_sums[other];
  if (me % ROW == ROW - 1u) row_sums[me / ROW] = sums.x + subgroup_sums[me];
  barrier();
  for (uint row = 0u; row < SIZE / ROW; ++row)
    sums += uvec2(row < me / ROW ? row_sums[row] : 0u, row_sums[row]);
  return sums;
}
#endif

// This invocation's number. Vulkan does not promise that gl_LocalInvocationID follows subgroups.
uint invocation() { return subgroup() * LANES + lane(); }

// The sum of the values in all earlier subgroups. Put a barrier between one call and the next.
uint sum_of_earlier_subgroups(uint value, out uint workgroup_sum) {
  uint sum = sum_of_lanes(value);
  if (lane() == 0u) subgroup_sums[subgroup()] = sum;
  barrier();
  uvec2 earlier_and_all = add_up_subgroups();
  workgroup_sum = earlier_and_all.y;
  return earlier_and_all.x;
}
