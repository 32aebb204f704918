#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_8bit_storage : require
// Eight invocations for each block, each of which takes a row in and puts a column out. It is the
// shortest program, and a small frame's time goes on fetching and running the program once.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;
layout(constant_id = 2) const uint BLOCKS = 1u;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uint8_t pixels[]; };

#include "group.glsl"
#include "idct.glsl"

shared int tiles[9u * gl_WorkGroupSize.x];  // The ninth row keeps tiles out of each other's banks

void main() {
  const uint stride = 8u * BLOCKS_PER_ROW;
  const bool ragged = 8u * BLOCKS % gl_WorkGroupSize.x != 0u;
  uint index = ragged ? min(invocation_index(), 8u * BLOCKS - 1u) : invocation_index();
  uint top = index + 7u * stride * (index / stride);
  uint lane = gl_LocalInvocationID.x % 8u;
  uint tile = gl_LocalInvocationID.x / 8u * 72u;

  ivec4 loaded = coefficients[index];
  int prediction[8];
  EACH_OF_8(row, prediction[row] = int(uint(pixels[top + row * stride])))

  int x[8];
  idct_row(loaded, x);
  EACH_OF_8(column, tiles[tile + 8u * lane + column] = x[column])
  barrier();
  if (ragged && invocation_index() >= 8u * BLOCKS) return;
  EACH_OF_8(row, x[row] = tiles[tile + 8u * row + lane])
  idct_column(x);
  EACH_OF_8(row, pixels[top + row * stride] = uint8_t(uint(clamp(prediction[row] + x[row], 0, 255))))
}
