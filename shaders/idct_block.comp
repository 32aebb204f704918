#version 450
#extension GL_GOOGLE_include_directive : require
// A whole block in one invocation's registers.
//
// STAGED  The workgroup loads its coefficients in whole cache lines, and deals them out through
//         shared memory. That goes a word at a time, since more shared memory would cost occupancy.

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
  if (word > 0) barrier();
  EACH_OF_8(load, words[9u * (load * SIZE / 8u + lane / 8u) + lane % 8u] = rows[load][word])
  barrier();
  EACH_OF_8(row, rows[row][word] = words[9u * lane + row])
}
#endif

void transform_column(inout int x[8][8], int column) {
  int line[8];
  EACH_OF_8(row, line[row] = x[row][column])
  idct_column(line);
  EACH_OF_8(row, x[row][column] = line[row])
}

void main() {
  uint block = min(invocation_index(), BLOCKS - 1u);
  uint top = block + 7u * BLOCKS_PER_ROW * (block / BLOCKS_PER_ROW);

  // Every load comes first, so that all are in flight together.
  ivec4 rows[8];
#ifdef STAGED
  load_rows(rows);
#else
  EACH_OF_8(row, rows[row] = coefficients[8u * block + row])
#endif
  uvec2 prediction[8];
  EACH_OF_8(row, prediction[row] = pixels[top + row * BLOCKS_PER_ROW])
#ifdef STAGED
  EACH_OF_4(word, deal_word(rows, word))
#endif
  if (BLOCKS % gl_WorkGroupSize.x != 0u && invocation_index() >= BLOCKS) return;

  int x[8][8];
  EACH_OF_8(row, idct_row(rows[row], x[row]))
  EACH_OF_8(column, transform_column(x, column))
  EACH_OF_8(row, pixels[top + row * BLOCKS_PER_ROW] = add_residuals(prediction[row], x[row]))
}
