#version 450
#extension GL_GOOGLE_include_directive : require
// Eight invocations for each block, which transpose it through shared memory. Its interface is the
// one that `idct --spv` gives a user's shader.

layout(local_size_x = 256) in;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uvec2 pixels[]; };
layout(binding = 2) restrict readonly buffer Positions { uvec2 positions[]; };
layout(push_constant) uniform Push {
  uint block_count;
  uint blocks_per_row;
  uint stride;
  uint padding;
};

#include "group.glsl"
#include "idct.glsl"

shared int tiles[32][8][9];  // The ninth column keeps rows and columns out of each other's banks

void main() {
  uint lane = gl_LocalInvocationID.x % 8u;
  uint tile = gl_LocalInvocationID.x / 8u;
  uint block = invocation_index() / 8u;
  bool live = block < block_count;
  int x[8];

  idct_row(live ? coefficients[8u * block + lane] : ivec4(0), x);
  EACH_OF_8(column, tiles[tile][lane][column] = x[column])
  barrier();

  EACH_OF_8(row, x[row] = tiles[tile][row][lane])
  idct_column(x);
  EACH_OF_8(row, tiles[tile][row][lane] = x[row])
  barrier();

  if (!live) return;
  EACH_OF_8(column, x[column] = tiles[tile][lane][column])
  uvec2 position = positions[block];
  uint at = (8u * position.y + lane) * (stride / 8u) + position.x;
  pixels[at] = add_residuals(pixels[at], x);
}
