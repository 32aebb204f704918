#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// A whole block in one invocation's registers: no shared memory and no barrier.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;  // Dividing by a variable is slow
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uvec2 pixels[]; };
layout(push_constant) uniform Push { uint block_count; };

#include "group.glsl"
#include "idct.glsl"

void main() {
  uint block = invocation_index();
  if (block >= block_count) return;
  uint top = block + 7u * BLOCKS_PER_ROW * (block / BLOCKS_PER_ROW);

  // Every load comes first, so that all are in flight together.
  uvec2 prediction[8];
  [[unroll]] for (uint row = 0u; row < 8u; ++row)
    prediction[row] = pixels[top + row * BLOCKS_PER_ROW];

  int x[8][8];
  [[unroll]] for (uint row = 0u; row < 8u; ++row) idct_row(coefficients[8u * block + row], x[row]);
  [[unroll]] for (int column = 0; column < 8; ++column) {
    int line[8];
    [[unroll]] for (int row = 0; row < 8; ++row) line[row] = x[row][column];
    idct_column(line);
    [[unroll]] for (int row = 0; row < 8; ++row) x[row][column] = line[row];
  }
  [[unroll]] for (uint row = 0u; row < 8u; ++row)
    pixels[top + row * BLOCKS_PER_ROW] = add_residuals(prediction[row], x[row]);
}
