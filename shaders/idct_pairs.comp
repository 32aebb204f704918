#version 450
#extension GL_GOOGLE_include_directive : require
// Two invocations for each block. Each transforms four rows into shared memory, and then the four
// columns that make one word of pixels, so there is one transpose and no 64 values in registers.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;
layout(constant_id = 2) const uint BLOCKS = 1u;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push { uint block_count; };

#include "group.glsl"
#include "idct.glsl"

shared ivec2 rows[8][2][gl_WorkGroupSize.x];  // Last, the invocation that takes those columns

void transform_row(uint block, uint row, uint first_lane) {
  int x[8];
  idct_row(coefficients[8u * block + row], x);
  EACH_OF_4(pair, rows[row][pair % 2][first_lane + pair / 2] = ivec2(x[2 * pair], x[2 * pair + 1]))
}

// Each word's lowest pixel gets its residual and goes to the top, so four of these go full circle.
void add_column(inout uint words[8], int column, uint lane) {
  int x[8];
  EACH_OF_8(row, x[row] = rows[row][column / 2][lane][column % 2])
  idct_column(x);
  EACH_OF_8(row, x[row] = clamp(int(words[row] & 255u) + x[row], 0, 255))
  EACH_OF_8(row, words[row] = (words[row] >> 8) + (uint(x[row]) << 24))
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint side = lane % 2u;
  // Invocations past the end repeat the last block, so that none diverges before the barrier.
  uint block = min(invocation_index() / 2u, block_count - 1u);
  EACH_OF_4(row, transform_row(block, 4u * side + row, lane - side))
  barrier();
  if (2u * BLOCKS % gl_WorkGroupSize.x != 0u && invocation_index() / 2u >= block_count) return;

  const uint stride = 2u * BLOCKS_PER_ROW;
  uint top = 2u * block + side + 7u * stride * (block / BLOCKS_PER_ROW);
  uint words[8];
  EACH_OF_8(row, words[row] = pixels[top + row * stride])
  EACH_OF_4(column, add_column(words, column, lane))
  EACH_OF_8(row, pixels[top + row * stride] = words[row])
}
