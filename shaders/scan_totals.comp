#version 450
#extension GL_GOOGLE_include_directive : require
// The first half of a reduce-then-scan: the total of each tile. That of a last, partial tile is
// not meaningful, and no tile needs it.

#define TOTALS_ONLY
#include "scan_tile.glsl"
#include "group.glsl"

layout(constant_id = 4) const uint FIRST_TILE = 0u;  // Of this dispatch, among all
layout(binding = 1) restrict writeonly buffer Totals { uint totals[]; };

void main() {
  load_tile(group_index());
  uint total;
  sum_of_earlier_subgroups(sum_of_my_values(), total);
  if (invocation() == 0u) totals[FIRST_TILE + group_index()] = total;
}
