#version 450
// C = A B for square matrices, through TILE x TILE tiles in shared memory.

layout(local_size_x = TILE, local_size_y = TILE) in;

#include "matrices.glsl"

shared float a_tile[TILE][TILE];
shared float b_tile[TILE][TILE];

void main() {
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
  uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
  float sum = 0;
  for (uint start = 0; start < n; start += TILE) {
    a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
    b_tile[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
    barrier();
    for (uint k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
    barrier();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}
