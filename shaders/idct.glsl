// VP9's 8-point inverse DCT, in wrapping 32-bit arithmetic. docs/reference/probes.md has the definition.
#include "unroll.glsl"

int round_shift(int value) { return (value + 8192) >> 14; }

// a cosine - b sine, and a sine + b cosine.
ivec2 rotate(int a, int b, int cosine, int sine) {
#ifdef FEWER_MULTIPLICATIONS
  int both = (a + b) * cosine + 8192;
  return ivec2(both - b * (cosine + sine), both + a * (sine - cosine)) >> 14;
#else
  return ivec2(round_shift(cosine * a - sine * b), round_shift(sine * a + cosine * b));
#endif
}

// The sum and the difference, each over the root of 2.
ivec2 butterfly(int a, int b) {
  int sum = 11585 * (a + b) + 8192;
  return ivec2(sum, sum - 2 * 11585 * b) >> 14;
}

// `bias` is added to every output, at the cost of two additions.
void idct8(inout int x[8], int bias) {
  ivec2 first = butterfly(x[0], x[4]) + bias;
  ivec2 inner = rotate(x[2], x[6], 6270, 15137);
  ivec2 outer = rotate(x[1], x[7], 3196, 16069);
  ivec2 middle = rotate(x[5], x[3], 13623, 9102);
  int a0 = first.x, a1 = first.y, a2 = inner.x, a3 = inner.y;
  int a4 = outer.x, a7 = outer.y, a5 = middle.x, a6 = middle.y;
  ivec4 even = ivec4(a0 + a3, a1 + a2, a1 - a2, a0 - a3);
  ivec4 odd = ivec4(a7 + a6, butterfly(a7 - a6, a4 - a5), a4 + a5);
  ivec4 low = even + odd;
  ivec4 high = even - odd;
  x = int[8](low.x, low.y, low.z, low.w, high.w, high.z, high.y, high.x);
}

// One row of coefficients, transformed.
void idct_row(ivec4 pairs, out int x[8]) {
  ivec4 low = bitfieldExtract(pairs, 0, 16);
  ivec4 high = pairs >> 16;
  x = int[8](low.x, high.x, low.y, high.y, low.z, high.z, low.w, high.w);
  idct8(x, 0);
}

// One column, transformed and scaled to a residual.
void idct_column(inout int x[8]) {
  idct8(x, 16);
  x = int[8](x[0] >> 5, x[1] >> 5, x[2] >> 5, x[3] >> 5, x[4] >> 5, x[5] >> 5, x[6] >> 5, x[7] >> 5);
}

#include "residuals.glsl"

uvec2 add_residuals(uvec2 pixels, int x[8]) {
  return uvec2(add_residuals(pixels.x, ivec4(x[0], x[1], x[2], x[3])),
               add_residuals(pixels.y, ivec4(x[4], x[5], x[6], x[7])));
}

#ifdef DOT
#extension GL_EXT_spirv_intrinsics : require
// OpUDot, on four unsigned bytes packed in a word.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451)
uint unsigned_dot(uint a, uint b, spirv_literal const int packing);
#endif
