#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Streams through arrays in rows of one 16-byte quad for each invocation. The workgroups take
// consecutive runs of rows and wrap round, so a small array is covered many times, and a quad that
// is stored again gets the same value. Each workgroup leaves a receipt.
//
// READ   The receipt is the sum of what was read.
// WRITE  a = a hash of the index
// COPY   a = b
// TRIAD  a = b + factor c

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint ROWS_IN_FLIGHT = 1u;
layout(binding = 0) restrict writeonly buffer Receipts { uint receipts[]; };
#ifdef READ
layout(binding = 1) restrict readonly buffer A { uvec4 a[]; };
#else
layout(binding = 1) restrict writeonly buffer A { uvec4 a[]; };
#endif
#if defined(COPY) || defined(TRIAD)
layout(binding = 2) restrict readonly buffer B { uvec4 b[]; };
#endif
#ifdef TRIAD
layout(binding = 3) restrict readonly buffer C { uvec4 c[]; };
#endif
layout(push_constant) uniform Push {
  uint rows;
  uint rounds;
  uint factor;
};

#include "group.glsl"

uvec4 fetch(uint quad) {
#if defined(READ)
  return a[quad];
#elif defined(WRITE)
  uvec4 scaled = (4u * quad + uvec4(0u, 1u, 2u, 3u)) * factor;
  return scaled ^ (scaled >> 15);
#elif defined(COPY)
  return b[quad];
#else
  return b[quad] + c[quad] * factor;
#endif
}

#ifdef READ
shared uint group_sum;
#endif

void main() {
  const uint width = gl_WorkGroupSize.x;
  uint local = gl_LocalInvocationID.x;
  uint row = group_index() * rounds * ROWS_IN_FLIGHT % rows;  // `rows` is a multiple of those in flight
  uvec4 sums = uvec4(0u);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    uint first = row * width + local;
    uvec4 quads[ROWS_IN_FLIGHT];
    [[unroll]] for (uint i = 0u; i < ROWS_IN_FLIGHT; ++i) quads[i] = fetch(first + i * width);
    [[unroll]] for (uint i = 0u; i < ROWS_IN_FLIGHT; ++i) {
#ifdef READ
      sums += quads[i];
#else
      a[first + i * width] = quads[i];
#endif
    }
    row += ROWS_IN_FLIGHT;
    if (row == rows) row = 0u;
  }

#ifdef READ
  if (local == 0u) group_sum = 0u;
  barrier();
  atomicAdd(group_sum, sums.x + sums.y + sums.z + sums.w);
  barrier();
  if (local == 0u) receipts[group_index()] = group_sum;
#else
  if (local == 0u) receipts[group_index()] = row;
#endif
}
