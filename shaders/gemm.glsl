// What the shaders for C = A times B transposed share. A is M x K and B is N x K, and their rows are
// padded with zeros to whole quads of 16 bytes. A workgroup makes one block of C.
// This file declares specialisation constants 0 to 6.
//
// FP16, BF16, INT8  The type in A and B, if it is not fp32
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint M = 1u;
layout(constant_id = 2) const uint N = 1u;
layout(constant_id = 3) const uint QUADS = 1u;  // In a row of A or B
layout(constant_id = 4) const uint BLOCK_ROWS = 64u;
layout(constant_id = 5) const uint BLOCK_COLUMNS = 64u;
layout(constant_id = 6) const uint BAND = 8u;  // See block_corner
const uint SIZE = gl_WorkGroupSize.x;

#ifdef INT8
#define Sum int
#define Sum4 ivec4
Sum sum_in(uint word) { return int(word); }
#else
#define Sum float
#define Sum4 vec4
Sum sum_in(uint word) { return uintBitsToFloat(word); }
#endif

layout(binding = 0) restrict readonly buffer A { uvec4 a[]; };
layout(binding = 1) restrict readonly buffer B { uvec4 b[]; };
layout(binding = 2) restrict writeonly buffer C { Sum c[]; };

#include "group.glsl"

#define FOR(index, count) [[unroll]] for (uint index = 0u; index < count; ++index)

const uint BLOCKS_DOWN = (M + BLOCK_ROWS - 1u) / BLOCK_ROWS;
const uint BLOCKS_ACROSS = (N + BLOCK_COLUMNS - 1u) / BLOCK_COLUMNS;
const bool WHOLE_BLOCKS = M % BLOCK_ROWS + N % BLOCK_COLUMNS == 0u;

// Only a grid that is folded into rows has more workgroups than blocks.
bool is_spare_workgroup() {
  const uint BLOCKS = BLOCKS_DOWN * BLOCKS_ACROSS;
  return BLOCKS > 65535u && group_index() >= BLOCKS;
}

// The first row and column of this workgroup's block. Blocks are taken column by column within a
// band of rows, so that the workgroups that run together share their rows of A and B in the cache.
uvec2 block_corner() {
  uint band = group_index() / (BAND * BLOCKS_ACROSS), within = group_index() % (BAND * BLOCKS_ACROSS);
  uint height = BLOCKS_DOWN % BAND == 0u ? BAND : min(BAND, BLOCKS_DOWN - band * BAND);
  return uvec2((band * BAND + within % height) * BLOCK_ROWS, within / height * BLOCK_COLUMNS);
}

// A row past the last gives sums that are never stored, so any quad will do for it.
uvec4 quad_of_a(uint index) { return a[M % BLOCK_ROWS == 0u ? index : min(index, M * QUADS - 1u)]; }
uvec4 quad_of_b(uint index) { return b[N % BLOCK_COLUMNS == 0u ? index : min(index, N * QUADS - 1u)]; }
uvec4 quad_of_a(uint row, uint quad) { return quad_of_a(row * QUADS + quad); }
uvec4 quad_of_b(uint row, uint quad) { return quad_of_b(row * QUADS + quad); }

void store_sum(uint row, uint column, Sum sum) {
  if (WHOLE_BLOCKS || (row < M && column < N)) c[row * N + column] = sum;
}

// How many numbers a word holds, and each of them.
#if defined(INT8)
const uint NUMBERS = 4u;
int number_in(uint word, uint part) { return int(word << 24u - 8u * part) >> 24; }
#elif defined(FP16)
const uint NUMBERS = 2u;
float number_in(uint word, uint part) { return unpackHalf2x16(word >> 16u * part).x; }
#elif defined(BF16)
const uint NUMBERS = 2u;
float number_in(uint word, uint part) { return uintBitsToFloat(word >> 16u * part << 16); }
#else
const uint NUMBERS = 1u;
float number_in(uint word, uint part) { return uintBitsToFloat(word); }
#endif
