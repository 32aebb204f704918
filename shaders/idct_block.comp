#version 450
#extension GL_GOOGLE_include_directive : require
// A whole block in one invocation's registers.
//
// STAGED  The workgroup loads its coefficients in whole cache lines, and deals them out through
//         shared memory. That goes a word at a time, since more shared memory would cost occupancy.
// DOT     Integer dot products pick out the pixels, which saves a tenth of the instructions.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;  // Dividing by a variable is slow
layout(constant_id = 2) const uint BLOCKS = 1u;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uvec2 pixels[]; };

#include "group.glsl"
#include "idct.glsl"

#ifdef STAGED
const uint SIZE = gl_WorkGroupSize.x;
shared int words[9u * SIZE];  // The ninth keeps blocks out of each other's banks

void load_rows(out ivec4 rows[8]) {
  uint first = 8u * SIZE * group_index() + gl_LocalInvocationID.x;
  const uint last = BLOCKS % SIZE == 0u ? ~0u : 8u * BLOCKS - 1u;
  EACH_OF_8(load, rows[load] = coefficients[min(first + load * SIZE, last)])
}

void deal_word(inout ivec4 rows[8], int word) {
  uint lane = gl_LocalInvocationID.x;
  barrier();  // For the first word, it only keeps the loads of the pixels ahead of any wait
  EACH_OF_8(load, words[9u * (load * SIZE / 8u + lane / 8u) + lane % 8u] = rows[load][word])
  barrier();
  EACH_OF_8(row, rows[row][word] = words[9u * lane + row])
}
#endif

#ifdef DOT
// The residuals stay 32 times too large until they are packed, so one shift serves two of them.
void finish_column(inout int line[8]) { idct8(line, 16); }

uint finish_pixels(uint pixels, ivec4 scaled) {
  EACH_OF_4(i, scaled[i] += int(unsigned_dot(pixels, 32u << 8 * i, 0)))
  uvec4 sums = uvec4(max(min(scaled, 8191), 0));  // NVIDIA makes this order one instruction
  return (sums.x + (sums.z << 16) >> 5 & 0x00ff00ffu) | (sums.y + (sums.w << 16) << 3 & 0xff00ff00u);
}

uvec2 finish_row(uvec2 pixels, int x[8]) {
  return uvec2(finish_pixels(pixels.x, ivec4(x[0], x[1], x[2], x[3])),
               finish_pixels(pixels.y, ivec4(x[4], x[5], x[6], x[7])));
}
#else
#define finish_column idct_column
#define finish_row add_residuals
#endif

void transform_column(inout int x[8][8], int column) {
  int line[8];
  EACH_OF_8(row, line[row] = x[row][column])
  finish_column(line);
  EACH_OF_8(row, x[row][column] = line[row])
}

void main() {
  uint block = min(invocation_index(), BLOCKS - 1u);
  bool is_spare = BLOCKS % gl_WorkGroupSize.x != 0u && invocation_index() >= BLOCKS;
  uint top = block + 7u * BLOCKS_PER_ROW * (block / BLOCKS_PER_ROW);

  // Every load comes first, so that all are in flight together.
  ivec4 rows[8];
#ifdef STAGED
  load_rows(rows);
#else
  if (is_spare) return;  // No barrier would keep its loads ahead of the last block's stores
  EACH_OF_8(row, rows[row] = coefficients[8u * block + row])
#endif
  uvec2 prediction[8];
  EACH_OF_8(row, prediction[row] = pixels[top + row * BLOCKS_PER_ROW])
#ifdef STAGED
  EACH_OF_4(word, deal_word(rows, word))
  if (is_spare) return;
#endif

  int x[8][8];
  EACH_OF_8(row, idct_row(rows[row], x[row]))
  EACH_OF_8(column, transform_column(x, column))
  EACH_OF_8(row, pixels[top + row * BLOCKS_PER_ROW] = finish_row(prediction[row], x[row]))
}
