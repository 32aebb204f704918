#version 450
// The reference: the definition of the product.

layout(local_size_x = 8, local_size_y = 8) in;

#include "matrices.glsl"

void main() {
  uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
  if (row >= n || column >= n) return;
  float sum = 0;
  for (uint k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}
