// Float functions that give the same bits on every device, and the same as exact_float-inl.hpp.
// docs/reference/probes.md has the rules. Include this before any other declaration, and define
// ROUND_TO_EVEN where the device has shaderRoundingModeRTEFloat32.
#ifdef ROUND_TO_EVEN
#extension GL_EXT_spirv_intrinsics : require
// The capability and the execution mode RoundingModeRTE, for 32 bits.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4467], 4462, 32);
#endif

// The bits to store. A driver may give a zero either sign, and may drop a "+ 0.0" meant to clear it.
uint stored(float x) {
  uint bits = floatBitsToUint(x);
  return bits == 0x80000000u ? 0u : bits;
}

uvec3 stored(vec3 v) { return uvec3(stored(v.x), stored(v.y), stored(v.z)); }

uint hash(uint x) {
  uint state = x * 747796405u + 2891336453u;
  uint word = (state ^ (state >> ((state >> 28) + 4u))) * 277803737u;
  return word ^ (word >> 22);
}

uint hash2(uint a, uint b) { return hash(a ^ hash(b + 0x9e3779b9u)); }

float hash01(uint index, uint stream) {
  precise float fraction = float(hash2(index, stream) >> 8) * (1.0 / 16777216.0);
  return fraction;
}

// Finite at 0, so that a zero vector normalises to zero.
float inverse_sqrt(float x) {
  precise float y = uintBitsToFloat(0x5f375a86u - (floatBitsToUint(x) >> 1));
  precise float half_x = x * 0.5;
  y = y * (1.5 - half_x * y * y);
  y = y * (1.5 - half_x * y * y);
  y = y * (1.5 - half_x * y * y);
  return y;
}

// The sine in x and the cosine in y.
vec2 sin_cos(float angle) {
  precise float quarters = floor(angle * 0.63661977 + 0.5);
  // A quarter turn in three parts, the first two short enough for their products to be exact.
  precise float r = angle - quarters * 1.5703125 - quarters * 4.837512969970703125e-4 -
                    quarters * 7.54979e-8;
  precise float r2 = r * r;
  precise float sine = ((r2 * -1.9515296e-4 + 8.3321609e-3) * r2 - 0.16666655) * r2 * r + r;
  precise float cosine =
      (((r2 * 2.4433157e-5 - 1.3887316e-3) * r2 + 4.1666646e-2) * r2 - 0.5) * r2 + 1.0;

  uint quadrant = uint(int(quarters));
  vec2 swapped = (quadrant & 1u) != 0u ? vec2(cosine, sine) : vec2(sine, cosine);
  uvec2 signs = (uvec2(quadrant, quadrant + 1u) & 2u) << 30;
  return uintBitsToFloat(floatBitsToUint(swapped) ^ signs);
}
