#version 450
#extension GL_GOOGLE_include_directive : require
// y = W x. A workgroup makes BAND of y's values. Each invocation takes pieces of a row, and uses the
// same part of x for that piece of every row in the band. Rows are padded to multiples of 16 bytes.
//
// BITS      16 for fp16 weights. 8 and 4 are q8_0 and q4_0: blocks of an fp16 scale and 32 weights
// SUBGROUP  Add up with subgroup operations, in full subgroups of LANES. Without it, LANES is 1
// DOT       Round x to bytes, a piece at a time, and multiply with integer dot products
#extension GL_EXT_control_flow_attributes : require
#ifdef SUBGROUP
#extension GL_KHR_shader_subgroup_shuffle : require
#endif
#ifdef DOT
#extension GL_EXT_spirv_intrinsics : require
#include "signed_dot.glsl"
#endif

layout(local_size_x_id = 0) in;  // A multiple of 8
layout(constant_id = 1) const uint LANES = 1u;
layout(constant_id = 2) const uint ROWS = 1u;
layout(constant_id = 3) const uint COLUMNS = 32u;
layout(constant_id = 4) const uint BAND = 1u;  // At most 8
const uint SIZE = gl_WorkGroupSize.x;

layout(binding = 1) restrict readonly buffer X { vec4 x[]; };
layout(binding = 2) restrict writeonly buffer Y { float y[]; };

#include "group.glsl"
#include "unroll.glsl"

#define EACH_ROW(row, statement) { EACH_OF_8(row, if (row < BAND) { statement; }) }

float sums[8];

// Of the band. A row past the last repeats it, and gives a sum that is never stored.
uint row_at(uint row) { return ROWS % BAND == 0u ? row : min(row, ROWS - 1u - group_index() * BAND); }

#if BITS == 16
layout(binding = 0) restrict readonly buffer W { uvec4 quads[]; };

const uint PIECES = (COLUMNS + 7u) / 8u;

void add_up_pieces() {
  for (uint first = 0u; first < PIECES; first += SIZE) {
    uint piece = first + gl_LocalInvocationID.x;
    if (PIECES % SIZE != 0u && piece >= PIECES) break;
    vec4 low = x[2u * piece], high = x[2u * piece + 1u];
    EACH_ROW(row,
      uvec4 quad = quads[(group_index() * BAND + row_at(row)) * PIECES + piece];
      sums[row] += dot(vec4(unpackHalf2x16(quad.x), unpackHalf2x16(quad.y)), low) +
                   dot(vec4(unpackHalf2x16(quad.z), unpackHalf2x16(quad.w)), high))
  }
}
#else
layout(binding = 0) restrict readonly buffer W { uint words[]; };

#include "gemv_blocks.glsl"

const uint PIECES = COLUMNS / 32u * PARTS;
const uint PITCH = (COLUMNS / 32u * BLOCK_HALVES + 7u) / 8u * 4u;  // In words
const uint STRIDE = SIZE / PARTS * BLOCK_HALVES / 2u;              // Words from a piece to the next

void add_up_pieces() {
  uint me = gl_LocalInvocationID.x;
  if (me >= PIECES) return;
  // Only in odd blocks do the weights start at a word. An even block's piece lies in three words.
  uint start = me / PARTS * BLOCK_HALVES;
  bool odd = start % 2u == 1u;
  uint band_at = group_index() * BAND * PITCH;
  uint scale_at = band_at + start / 2u, first_at = band_at + (start + 1u) / 2u + me % PARTS * 2u;
  uint third_at = odd ? scale_at : first_at + 2u;

  // Loading each row's first word a step ahead also brings the others into the cache.
  uint ahead[8];
  EACH_ROW(row, ahead[row] = words[first_at + row_at(row) * PITCH])
  [[dont_unroll]] for (uint step = 0u; step * SIZE < PIECES; ++step) {
    uint piece = step * SIZE + me;
    if (PIECES % SIZE != 0u && piece >= PIECES) break;
    uvec4 held[8];
    EACH_ROW(row,
      uint at = row_at(row) * PITCH;
      held[row] = uvec4(ahead[row], words[first_at + at + 1u], words[third_at + at], words[scale_at + at]))
    first_at += STRIDE;
    third_at += STRIDE;
    scale_at += STRIDE;
    if ((PIECES % SIZE == 0u ? step * SIZE : piece) + SIZE < PIECES)
      EACH_ROW(row, ahead[row] = words[first_at + row_at(row) * PITCH])

    Factors factors = factors_of(piece);
    EACH_ROW(row,
      uvec2 weights = odd ? held[row].xy : held[row].xy >> 16 | held[row].yz << 16;
      float scale = unpackHalf2x16(odd ? held[row].z >> 16 : held[row].w).x;
      sums[row] += scaled_dot(weights, scale, factors))
  }
}
#endif

const uint SUBGROUPS = SIZE / LANES;
shared float partial_sums[BAND * SUBGROUPS];

void main() {
  if (group_index() * BAND >= ROWS) return;
  EACH_ROW(row, sums[row] = 0.0)
  add_up_pieces();

#ifdef SUBGROUP
  // Not subgroupAdd: for reals NVIDIA gives it a branch, so that several cannot overlap.
  [[unroll]] for (uint distance = 1u; distance < LANES; distance *= 2u)
    EACH_ROW(row, sums[row] += subgroupShuffleXor(sums[row], distance))
  if (gl_SubgroupInvocationID == 0u) EACH_ROW(row, partial_sums[row * SUBGROUPS + gl_SubgroupID] = sums[row])
#else
  EACH_ROW(row, partial_sums[row * SUBGROUPS + gl_LocalInvocationID.x] = sums[row])
#endif
  barrier();
  uint row = gl_LocalInvocationID.x;
  if (row >= BAND || group_index() * BAND + row >= ROWS) return;
  float sum = 0.0;
  for (uint other = 0u; other < SUBGROUPS; ++other) sum += partial_sums[row * SUBGROUPS + other];
  y[group_index() * BAND + row] = sum;
}
