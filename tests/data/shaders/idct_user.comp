#version 450
#extension GL_GOOGLE_include_directive : require
// A shader for `idct --spv`, with one invocation for each block. Defines vary it, or break it.

#ifndef BLOCKS
#define BLOCKS 32
#endif
#ifndef BROKEN
#define BROKEN false  // A condition on `block`, for those that get one wrong pixel
#endif

#ifdef NARROW
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) readonly buffer Coefficients { int16_t coefficients[]; };
layout(binding = 1) buffer Pixels { uint8_t pixels[]; };
int coefficient(uint at) { return int(coefficients[at]); }
int pixel(uint at) { return int(uint(pixels[at])); }
void set_pixel(uint at, int value) { pixels[at] = uint8_t(uint(value)); }
#else
layout(binding = 0) readonly buffer Coefficients { int coefficients[]; };
layout(binding = 1) buffer Pixels { uint pixels[]; };
int coefficient(uint at) { return bitfieldExtract(coefficients[at / 2], int(at % 2) * 16, 16); }
int pixel(uint at) { return int(bitfieldExtract(pixels[at / 4], int(at % 4) * 8, 8)); }
void set_pixel(uint at, int value) {
  pixels[at / 4] = bitfieldInsert(pixels[at / 4], uint(value), int(at % 4) * 8, 8);
}
#endif

layout(local_size_x = BLOCKS) in;
layout(binding = 2) readonly buffer Positions { uvec2 positions[]; };
layout(push_constant) uniform Push { uint block_count, blocks_per_row, stride, padding; };

#include "../../../shaders/idct.glsl"

void main() {
  uint block = gl_GlobalInvocationID.x;
#ifdef BACKWARDS
  block = gl_NumWorkGroups.x * BLOCKS - 1 - block;
#endif
  if (block >= block_count) return;

  int rows[8][8];
  for (uint r = 0; r < 8; ++r) {
    for (uint c = 0; c < 8; ++c) {
#ifdef TRANSPOSED
      rows[r][c] = coefficient(64 * block + 8 * c + r);
#else
      rows[r][c] = coefficient(64 * block + 8 * r + c);
#endif
    }
    idct8(rows[r], 0);
  }
  uint corner = 8 * (positions[block].y * stride + positions[block].x);
  for (uint c = 0; c < 8; ++c) {
    int column[8];
    for (uint r = 0; r < 8; ++r) column[r] = rows[r][c];
    idct_column(column);
    for (uint r = 0; r < 8; ++r) {
      uint at = corner + r * stride + c;
      set_pixel(at, clamp(pixel(at) + column[r], 0, 255));
    }
  }
  if (BROKEN) set_pixel(corner, pixel(corner) ^ 1);
}
