#version 450
#extension GL_GOOGLE_include_directive : require
// Compares a buffer with what it must hold. It may doubt a value that is_close in reals.cpp would
// pass, since the host then looks for itself, but it must never pass one that the host would not.

layout(binding = 0) readonly buffer Actual { uvec4 actual[]; };
layout(binding = 1) readonly buffer Expected { uvec4 expected[]; };
layout(binding = 2) readonly buffer Rules {
  uvec2 ulp;
  float absolute;  // Below 0 for none
  uint leading;    // The lengths of a RealMap's two parts
  uint repeated;   // 0 if every byte must be exact
  uint unused;
  uint real_sizes[];  // Four to a word
};
layout(push_constant) uniform Push {
  uint size;
  uint first_quad;
};

#include "check.glsl"

uint real_size(uint pair) {
  uint place = pair < leading ? pair : leading + (pair - leading) % repeated;
  return bitfieldExtract(real_sizes[place / 4u], 8 * int(place % 4u), 8);
}

// unpackHalf2x16 may flush small numbers to zero.
float from_half(uint bits) {
  uint exponent = bits >> 10 & 31u;
  uint digits = bits & 1023u | (exponent > 0u ? 1024u : 0u);
  float magnitude = ldexp(float(digits), int(max(exponent, 1u)) - 25);
  return bits >= 0x8000u ? -magnitude : magnitude;
}

// For floats and halves, whose bits differ.
bool is_close(uint right, uint given, uint sign, uint infinity, float gap) {
  uint from = right & ~sign, to = given & ~sign;
  if (from >= infinity || to >= infinity) return from > infinity && to > infinity;
  uint steps = ((right ^ given) & sign) != 0u ? from + to : max(from, to) - min(from, to);
  return ulp.y > 0u || steps <= ulp.x || abs(gap) <= absolute;
}

bool is_close_half(uint right, uint given) {
  return right == given ||
         is_close(right, given, 0x8000u, 0x7c00u, from_half(right) - from_half(given));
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
  uint low_size = real_size(pair);
  if (low_size == 4u)
    return is_close(right, given, 0x80000000u, 0x7f800000u,
                    uintBitsToFloat(right) - uintBitsToFloat(given));
  uvec2 lows = uvec2(right, given) & 0xffffu, highs = uvec2(right, given) >> 16;
  return (lows.x == lows.y || low_size == 2u && is_close_half(lows.x, lows.y)) &&
         (highs.x == highs.y || real_size(pair + 1u) == 2u && is_close_half(highs.x, highs.y));
}

bool is_close_pair(uvec2 right, uvec2 given, uint pair) {
  if (right == given) return true;
  if (real_size(pair) == 8u) return is_close_double(right, given);
  return is_close_word(right.x, given.x, pair) && is_close_word(right.y, given.y, pair + 2u);
}

void main() {
  uint quad = invocation_index();
  if (quad == 0u) comparisons_done += 1u;
  if (quad > (size - 1u) / 16u) return;
  uvec4 within = bytes_within(size, quad);
  uvec4 right = expected[quad] & within, given = actual[quad] & within;
  if (right == given) return;
  uint pair = 8u * (first_quad + quad);
  if (repeated == 0u || !is_close_pair(right.xy, given.xy, pair) ||
      !is_close_pair(right.zw, given.zw, pair + 4u))
    any_differed = 1u;
}
