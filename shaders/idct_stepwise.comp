#version 450
#extension GL_GOOGLE_include_directive : require
// idct_pairs.comp, arranged for V3D. Its steps are behind branches that are always taken. The compiler
// cannot interleave them then, and fits the 32 registers that let it run four threads, not two. Each
// access to shared memory takes several instructions there, so they are few and wide.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;
layout(constant_id = 2) const uint BLOCKS = 1u;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push {
  uint block_count;
  int four;
};

#define FEWER_MULTIPLICATIONS
#include "group.glsl"
#include "idct.glsl"

#define STEP(index) if (index < four)

// Half a column each: by its place in a word of pixels, its half, and the invocation that takes it.
shared ivec4 columns[4][2][gl_WorkGroupSize.x];

void transform_two_rows(uint block, uint first_lane, uint side, int pair) {
  int upper[8], lower[8];
  idct_row(coefficients[8u * block + 4u * side + 2 * pair], upper);
  idct_row(coefficients[8u * block + 4u * side + 2 * pair + 1], lower);
  EACH_OF_8(column,
    columns[column % 4][side][first_lane + column / 4][2 * pair] = upper[column];
    columns[column % 4][side][first_lane + column / 4][2 * pair + 1] = lower[column])
}

// It works on the pixel where it lies, to save shifts. `scaled` is 32 times the residual, and takes
// at most 21 bits.
uint add_to_pixel(uint word, int pixel, int scaled) {
  if (pixel == 3) {
    int before = int(word >> 24);
    return word + uint(clamp(before + (scaled >> 5), 0, 255) - before << 24);
  }
  int mask = 255 << 8 * pixel, before = int(word) & mask;
  int after = clamp(before + (pixel == 0 ? scaled >> 5 : scaled << 8 * pixel - 5), 0, mask);
  return word + uint((pixel == 0 ? after : after & mask) - before);
}

void add_column(inout uint words[8], int column, uint lane) {
  ivec4 top = columns[column][0][lane], bottom = columns[column][1][lane];
  int x[8] = {top.x, top.y, top.z, top.w, bottom.x, bottom.y, bottom.z, bottom.w};
  idct8(x, 16);
  EACH_OF_8(row, words[row] = add_to_pixel(words[row], column, x[row]))
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  uint side = lane % 2u;
  // Invocations past the end repeat the last block, so that none diverges before the barrier.
  uint block = min(invocation_index() / 2u, block_count - 1u);
  EACH_OF_2(pair, STEP(pair) transform_two_rows(block, lane - side, side, pair))
  barrier();
  if (2u * BLOCKS % gl_WorkGroupSize.x != 0u && invocation_index() / 2u >= block_count) return;

  const uint stride = 2u * BLOCKS_PER_ROW;
  uint top = 2u * block + side + 7u * stride * (block / BLOCKS_PER_ROW);
  uint words[8];
  EACH_OF_8(row, words[row] = pixels[top + row * stride])
  EACH_OF_4(column, STEP(column) add_column(words, column, lane))
  EACH_OF_8(row, pixels[afresh(top, block_count) + row * stride] = words[row])
}
