#version 450
#extension GL_GOOGLE_include_directive : require
// One pass of the textbook sum: two elements for each invocation, then a tree in shared memory.

layout(local_size_x_id = 0) in;
layout(binding = 0) restrict readonly buffer Values { uint values[]; };
layout(binding = 1) restrict writeonly buffer Sums { uint sums[]; };
layout(push_constant) uniform Push { uint count; };

#include "group.glsl"

shared uint tree[gl_WorkGroupSize.x];

uint value_at(uint index) { return index < count ? values[index] : 0u; }

void main() {
  const uint size = gl_WorkGroupSize.x;
  uint lane = gl_LocalInvocationID.x;
  uint first = 2u * size * group_index() + lane;
  tree[lane] = value_at(first) + value_at(first + size);
  for (uint live = size; live > 1u;) {
    uint stride = (live + 1u) / 2u;
    barrier();
    if (lane + stride < live) tree[lane] += tree[lane + stride];
    live = stride;
  }
  if (lane == 0u) sums[group_index()] = tree[0];
}
