#version 450
#extension GL_GOOGLE_include_directive : require
// Compares a buffer with what it must hold. It may doubt a value that data/closeness.cpp would
// pass, since the host then looks for itself, but it must never pass one that the host would not.

layout(binding = 0) readonly buffer Actual { uvec4 actual[]; };
layout(binding = 1) readonly buffer Expected { uvec4 expected[]; };
layout(push_constant) uniform Push {
  uint size;
  uint first_quad;
};

#include "check.glsl"
#include "check_rules.glsl"

// As RealFormat numbers them. Packed texels and 64-bit integers are left to the host.
const uint unorm8 = 1u, f16 = 2u, snorm8 = 3u, f32 = 4u, unorm16 = 5u, snorm16 = 6u, bf16 = 7u,
           f64 = 8u, u8 = 16u, i8 = 17u, u16 = 18u, i16 = 19u, u32 = 20u, i32 = 21u;

uint format_at(uint pair) {
  return byte_in_table(pair < leading ? pair : leading + (pair - leading) % repeated);
}

// unpackHalf2x16 may flush small numbers to zero.
float from_half(uint bits) {
  uint exponent = bits >> 10 & 31u;
  uint digits = bits & 1023u | (exponent > 0u ? 1024u : 0u);
  float magnitude = ldexp(float(digits), int(max(exponent, 1u)) - 25);
  return bits >= 0x8000u ? -magnitude : magnitude;
}

bool is_within(uint steps, float right, float gap) {
  float share = min(relative * abs(right), 1e38);
  return ulp.y > 0u || steps <= ulp.x || abs(gap) <= absolute || abs(gap) < share && share > 1e-30;
}

// For floating-point numbers whose bits differ.
bool is_close(uint right, uint given, uint sign, uint infinity, vec2 values) {
  uint from = right & ~sign, to = given & ~sign;
  if (from >= infinity || to >= infinity) return from > infinity && to > infinity;
  uint steps = ((right ^ given) & sign) != 0u ? from + to : max(from, to) - min(from, to);
  return is_within(steps, values.x, values.x - values.y);
}

// For the `bits` from `first` on, in the right word and in the given one.
bool is_close_normalised(uvec2 words, int first, int bits, bool has_sign) {
  int one = (1 << (has_sign ? bits - 1 : bits)) - 1;
  ivec2 ranks = has_sign ? max(bitfieldExtract(ivec2(words), first, bits), -one)
                         : ivec2(bitfieldExtract(words, first, bits));
  int steps = abs(ranks.x - ranks.y);
  return is_within(uint(steps), float(ranks.x) / float(one), float(steps) / float(one));
}

bool is_close_integer(uvec2 words, int first, int bits, bool has_sign) {
  uvec2 ranks = bitfieldExtract(words, first, bits) ^ (has_sign ? 1u << bits - 1 : 0u);
  return max(ranks.x, ranks.y) - min(ranks.x, ranks.y) <= integer_steps;
}

bool is_close_two_bytes(uvec2 both, uint format) {
  if (both.x == both.y) return true;
  if (format == f16)
    return is_close(both.x, both.y, 0x8000u, 0x7c00u, vec2(from_half(both.x), from_half(both.y)));
  if (format == bf16)
    return is_close(both.x, both.y, 0x8000u, 0x7f80u, uintBitsToFloat(both << 16));
  if (format == unorm16 || format == snorm16)
    return is_close_normalised(both, 0, 16, format == snorm16);
  if (format == u16 || format == i16) return is_close_integer(both, 0, 16, format == i16);
  if (format == u8 || format == i8)
    return is_close_integer(both, 0, 8, format == i8) && is_close_integer(both, 8, 8, format == i8);
  return (format == unorm8 || format == snorm8) &&
         is_close_normalised(both, 0, 8, format == snorm8) &&
         is_close_normalised(both, 8, 8, format == snorm8);
}

// Doubles are optional, so these go by steps alone, and only between numbers of one sign.
bool is_close_double(uvec2 right, uvec2 given) {
  if (((right.y ^ given.y) >> 31) != 0u || max(right.y, given.y) << 1 >= 0xffe00000u) return false;
  bool above = given.y > right.y || given.y == right.y && given.x > right.x;
  uvec2 high = above ? given : right, low = above ? right : given;
  uint borrow;
  uvec2 steps;
  steps.x = usubBorrow(high.x, low.x, borrow);
  steps.y = high.y - low.y - borrow;
  return steps.y < ulp.y || steps.y == ulp.y && steps.x <= ulp.x;
}

bool is_close_word(uint right, uint given, uint pair) {
  if (right == given) return true;
  uvec2 both = uvec2(right, given);
  uint format = format_at(pair);
  if (format == f32) return is_close(right, given, 0x80000000u, 0x7f800000u, uintBitsToFloat(both));
  if (format == u32 || format == i32) return is_close_integer(both, 0, 32, format == i32);
  return is_close_two_bytes(both & 0xffffu, format) &&
         is_close_two_bytes(both >> 16, format_at(pair + 1u));
}

bool is_close_pair(uvec2 right, uvec2 given, uint pair) {
  if (right == given) return true;
  if (format_at(pair) == f64) return is_close_double(right, given);
  return is_close_word(right.x, given.x, pair) && is_close_word(right.y, given.y, pair + 2u);
}

uint ignored_in_word(uint first) {
  uint bits = 0u;
  for (uint at = first; at - first < 4u; ++at)
    bits |= (at - first_skipped < skipped_bytes ? 0xffu : ignored_in_byte(at)) << 8u * (at - first);
  return bits;
}

void main() {
  uint quad = invocation_index();
  if (quad == 0u) comparisons_done += 1u;
  if (quad > (size - 1u) / 16u) return;
  uvec4 within = bytes_within(size, quad);
  uvec4 right = expected[quad] & within, given = actual[quad] & within;
  if (right == given) return;
  uint pair = 8u * (first_quad + quad);
  if (masked_bytes > 0u || skipped_bytes > 0u) {
    uint at = 2u * pair;
    given ^= (given ^ right) & uvec4(ignored_in_word(at), ignored_in_word(at + 4u),
                                     ignored_in_word(at + 8u), ignored_in_word(at + 12u));
    if (right == given) return;
  }
  if (repeated == 0u || !is_close_pair(right.xy, given.xy, pair) ||
      !is_close_pair(right.zw, given.zw, pair + 4u))
    any_differed = 1u;
}
