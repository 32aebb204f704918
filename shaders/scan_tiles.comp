#version 450
#extension GL_GOOGLE_include_directive : require
// The second half of a reduce-then-scan: each tile is scanned, on top of the totals before it.

#include "scan_tile.glsl"
#include "group.glsl"

layout(constant_id = 4) const uint FIRST_TILE = 0u;  // Of this dispatch, among all
layout(binding = 2) restrict readonly buffer RunningTotals { uint running_totals[]; };

void main() {
  uint tile = FIRST_TILE + group_index();
  uint earlier_tiles = tile == 0u ? 0u : running_totals[tile - 1u];
  load_tile(group_index());
  uint total;
  scan_tile(sum_of_earlier_subgroups(sum_of_my_values(), total));
  store_tile(group_index(), earlier_tiles);
}
