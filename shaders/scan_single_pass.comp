#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_memory_scope_semantics : require
// A scan that reads each value once. Each workgroup posts its tile's total, then looks back over
// the posts of earlier tiles until it meets a running total, and posts its own.

#include "scan_tile.glsl"
#include "group.glsl"

layout(constant_id = 4) const uint FIRST_TILE = 0u;  // Of this dispatch, among all

// A word has a kind of post over half of its sum, so that no fence need order the two. Each post
// has 32 bytes to itself, since neighbours would queue for the same part of the cache.
struct Post {
  uint halves[2];
  uint padding[6];
};
layout(binding = 2) coherent buffer Board {
  uint tickets;
  layout(offset = 128) Post posts[];
};

#include "look_back.glsl"

// Nothing clears the board. Every other run inverts its words, and so reads the last run's RUNNING
// as NOTHING.
const uint NOTHING = 0u;
const uint OWN = 1u;
const uint RUNNING = 0xffffu;
uint inversion;

void post(uint tile, uint kind, uint sum) {
  atomicStore(posts[tile].halves[0], (kind << 16 | sum & 0xffffu) ^ inversion, RELAXED);
  atomicStore(posts[tile].halves[1], (kind << 16 | sum >> 16) ^ inversion, RELAXED);
}

// Returns the kind. The sum is 0 if that is NOTHING.
uint await_post(uint tile, out uint sum) {
  sum = 0u;
  if (is_made_to_stall(tile)) return NOTHING;
  [[dont_unroll]] for (uint reads = 0u; reads < PATIENCE; ++reads) {
    uint low = atomicLoad(posts[tile].halves[0], RELAXED) ^ inversion;
    uint high = atomicLoad(posts[tile].halves[1], RELAXED) ^ inversion;
    if (low >> 16 == NOTHING || low >> 16 != high >> 16) continue;
    sum = high << 16 | low & 0xffffu;
    return low >> 16;
  }
  return NOTHING;
}

// This lane's share of a tile's total. Only tiles of this dispatch can have failed to post.
uint add_up_again(uint tile) {
  uint sum = 0u;
  // NVIDIA unrolls the loop if it knows the step, whatever it is told, at a cost in registers.
  [[dont_unroll]] for (uint index = lane(); index < TILE_QUADS; index += afresh(LANES, tile))
    sum += sum_of(values[(tile - FIRST_TILE) * TILE_QUADS + index]);
  return sum;
}

// The total of the first `tiles` tiles. One subgroup calls it, and each lane reads a post.
uint look_back(uint tiles) {
  uint sum = 0u;
  while (tiles > 0u) {
    uint posted = 0u;
    uint kind = lane() < tiles ? await_post(tiles - 1u - lane(), posted) : RUNNING;
    // The nearest post that is not a tile's own total, doubled, and odd if it is a running total.
    uint nearest = least_of_lanes(kind == OWN ? 2u * LANES : 2u * lane() + uint(kind == RUNNING));
    if (lane() <= nearest / 2u) sum += posted;
    if (nearest % 2u == 1u) break;
    tiles -= nearest / 2u;
    if (nearest < 2u * LANES) sum += add_up_again(--tiles);
  }
  return sum_of_lanes(sum);
}

shared uint earlier_tiles;

void main() {
  uint tile = choose_tile();
  load_tile(tile - FIRST_TILE);
  uint last_runs_post = atomicLoad(posts[tile].halves[0], RELAXED);

  uint total;
  uint earlier = sum_of_earlier_subgroups(sum_of_my_values(), total);
  inversion = last_runs_post >> 16 == RUNNING ? ~0u : 0u;
  if (invocation() == 0u) post(tile, OWN, total);
  scan_tile(earlier);
  if (subgroup() == 0u) {
    uint sum = look_back(tile);
    if (lane() == 0u) {
      post(tile, RUNNING, sum + total);
      earlier_tiles = sum;
    }
  }
  barrier();
  store_tile(tile - FIRST_TILE, earlier_tiles);
}
