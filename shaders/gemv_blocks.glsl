// The arithmetic of gemv.comp on quantised weights. A piece is eight bytes of a block's weights.
// q8_0 has a signed byte for each weight. q4_0 has weights 0 to 15 in the low halves of its bytes
// and 16 to 31 in the high halves, each with 8 added.

const uint BLOCK_HALVES = 1u + 2u * BITS;  // Of 16 bits, with the scale
const uint PARTS = BITS / 2u;              // Pieces in a block

// A piece has two or four groups of four weights.
#if BITS == 8
const int GROUPS = 2;
#define EACH_GROUP EACH_OF_2
#else
const int GROUPS = 4;
#define EACH_GROUP EACH_OF_4
#endif

vec4 x_of(uint piece, int group) {
  return x[piece / PARTS * 8u + piece % PARTS * 2u + group % 2 + group / 2 * 4];
}

uint bytes_of(uvec2 weights, int group) {
  uint word = group % 2 == 0 ? weights.x : weights.y;
  return BITS == 8 ? word : word >> group / 2 * 4 & 0x0f0f0f0fu;
}

#ifdef DOT
// A piece of x, as signed bytes that count `unit`s.
struct Factors {
  uvec4 bytes;
  float unit;
  int offset;  // What takes the 8 off each weight of q4_0
};

Factors factors_of(uint piece) {
  vec4 values[GROUPS];
  float largest = 1e-30;
  EACH_GROUP(group,
    values[group] = x_of(piece, group);
    EACH_OF_4(i, largest = max(largest, abs(values[group][i]))))
  // The unit is the least power of two that leaves every value under 127 units.
  uint exponent = floatBitsToUint(largest * (128.0 / 127.0)) & 0x7f800000u;
  Factors factors = Factors(uvec4(0u), uintBitsToFloat(exponent - (6u << 23)), 0);
  float per_unit = uintBitsToFloat((260u << 23) - exponent);
  EACH_GROUP(group,
    // Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits.
    uvec4 whole = floatBitsToUint(fma(values[group], vec4(per_unit), vec4(12582912.0)));
    factors.bytes[group] = bitfieldInsert(bitfieldInsert(whole.x, whole.y, 8, 8),
                                          bitfieldInsert(whole.z, whole.w, 8, 8), 16, 16);
    if (BITS == 4) factors.offset += signed_dot(factors.bytes[group], 0xf8f8f8f8u))
  return factors;
}

float scaled_dot(uvec2 weights, float scale, Factors factors) {
  int sum = factors.offset;
  EACH_GROUP(group, sum += signed_dot(bytes_of(weights, group), factors.bytes[group]))
  return float(sum) * (scale * factors.unit);
}
#else
struct Factors {
  vec4 values[GROUPS];
};

Factors factors_of(uint piece) {
  Factors factors;
  EACH_GROUP(group, factors.values[group] = x_of(piece, group))
  return factors;
}

float scaled_dot(uvec2 weights, float scale, Factors factors) {
  float sum = 0.0;
  EACH_GROUP(group,
    ivec4 whole = ivec4(bytes_of(weights, group)) << ivec4(24, 16, 8, 0) >> 24;
    sum += dot(vec4(BITS == 8 ? whole : whole - 8), factors.values[group]))
  return sum * scale;
}
#endif
