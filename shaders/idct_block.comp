#version 450
#extension GL_GOOGLE_include_directive : require
// A whole block in one invocation's registers: no shared memory and no barrier.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;  // Dividing by a variable is slow
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uvec2 pixels[]; };
layout(push_constant) uniform Push { uint block_count; };

#include "group.glsl"
#include "idct.glsl"

void transform_column(inout int x[8][8], int column) {
  int line[8];
  EACH_OF_8(row, line[row] = x[row][column])
  idct_column(line);
  EACH_OF_8(row, x[row][column] = line[row])
}

void main() {
  uint block = invocation_index();
  if (block >= block_count) return;
  uint top = block + 7u * BLOCKS_PER_ROW * (block / BLOCKS_PER_ROW);

  // Every load comes first, so that all are in flight together.
  uvec2 prediction[8];
  EACH_OF_8(row, prediction[row] = pixels[top + row * BLOCKS_PER_ROW])

  int x[8][8];
  EACH_OF_8(row, idct_row(coefficients[8u * block + row], x[row]))
  EACH_OF_8(column, transform_column(x, column))
  EACH_OF_8(row, pixels[top + row * BLOCKS_PER_ROW] = add_residuals(prediction[row], x[row]))
}
