// One workgroup's share of a scan, held in registers. Each subgroup has a run of quads, of which
// its lanes take turns, so that every load and store covers whole cache lines.
#include "subgroup.glsl"
#include "unroll.glsl"

layout(constant_id = 2) const uint QUADS = 4u;  // For each invocation; at most 8
layout(constant_id = 3) const uint COUNT = 1u;
const uint TILE_QUADS = SIZE * QUADS;
const bool WHOLE_TILES = COUNT % (4u * TILE_QUADS) == 0u;

layout(binding = 0) restrict readonly buffer Values { uvec4 values[]; };

#define EACH_QUAD(index, statement) EACH_OF_8(index, if (index < QUADS) { statement; })

uvec4 quads[8];

uint quad_index(uint tile, uint quad) {
  return tile * TILE_QUADS + (subgroup() * QUADS + quad) * LANES + lane();
}

uint sum_of(uvec4 quad) { return quad.x + quad.y + quad.z + quad.w; }

// What it loads past the end changes no sum before it.
void load_tile(uint tile) {
  const uint last = (COUNT - 1u) / 4u;
  EACH_QUAD(i, quads[i] = values[WHOLE_TILES ? quad_index(tile, i) : min(quad_index(tile, i), last)])
}

uint sum_of_my_values() {
  uint sum = 0u;
  EACH_QUAD(i, sum += sum_of(quads[i]))
  return sum;
}

#ifndef TOTALS_ONLY
layout(binding = 1) restrict writeonly buffer Sums { uvec4 sums[]; };

// `earlier` is the sum of the tile's values before this subgroup's.
void scan_tile(uint earlier) {
  EACH_QUAD(i,
    uvec4 quad = quads[i];
    quad.y += quad.x;
    quad.z += quad.y;
    quad.w += quad.z;
    uint running_sum = running_sum_of_lanes(quad.w);
    quads[i] = earlier + running_sum - quad.w + quad;
    earlier += from_last_lane(running_sum))
}

void store_quad(uint index, uvec4 quad) {
  if (WHOLE_TILES || index < COUNT / 4u) {
    sums[index] = quad;
  } else if (index == COUNT / 4u) {
    EACH_OF_4(i, if (i < COUNT % 4u) sums[index][i] = quad[i])
  }
}

void store_tile(uint tile, uint earlier_tiles) {
  EACH_QUAD(i, store_quad(quad_index(tile, i), earlier_tiles + quads[i]))
}
#endif
