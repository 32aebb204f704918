#version 450
#extension GL_GOOGLE_include_directive : require
// A workgroup scans the counts of one digit, and clears them for the next run. See sort.glsl.

#include "subgroup.glsl"
#include "group.glsl"
#include "sort.glsl"

void main() {  // There are RADIX / 2 invocations
  uint digit = group_index(), value = 2u * invocation();
  uint even = value * DIGITS + digit, odd = even + DIGITS;
  uint first = counts[even], both = first + counts[odd], total;
  uint start = sum_of_earlier_subgroups(both, total) + running_sum_of_lanes(both) - both;
  starts[digit * RADIX + value] = start;
  starts[digit * RADIX + value + 1u] = start + first;
  counts[even] = counts[odd] = 0u;
}
