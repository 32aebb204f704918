#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Four words, each of which in turn gains the product of two others. Every step can be undone, so
// the result depends on all of them, and it has no closed form.
#if BITS == 16
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#define Stored uint
#define Word u16vec2  // GPUs do these in pairs
#define UNPACK(stored) unpackUint2x16(stored)
#define FOLD(word) packUint2x16(word)
#elif BITS == 32
#define Stored uint
#define Word uint
#define UNPACK(stored) stored
#define FOLD(word) word
#else
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#define Stored uint64_t
#define Word uint64_t
#define UNPACK(stored) stored
#define FOLD(word) (uint(word) + uint(word >> 32))
#endif

#ifdef DOT
#extension GL_EXT_spirv_intrinsics : require
#include "signed_dot.glsl"
#define PRODUCT(x, y) uint(signed_dot(x, y))
#else
#define PRODUCT(x, y) x * y
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int STEPS_IN_ROUND = 128;
layout(binding = 0) writeonly buffer Results { uint results[]; };
layout(binding = 1) readonly buffer Starts { Stored starts[][4]; };
layout(push_constant) uniform Push { uint rounds; };

#include "group.glsl"

void main() {
  uint lane = gl_LocalInvocationID.x;
  Word a = UNPACK(starts[lane][0]), b = UNPACK(starts[lane][1]);
  Word c = UNPACK(starts[lane][2]), d = UNPACK(starts[lane][3]);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < STEPS_IN_ROUND; ++step) {
      a += PRODUCT(b, c);
      b += PRODUCT(c, d);
      c += PRODUCT(d, a);
      d += PRODUCT(a, b);
    }
  }
  results[invocation_index()] = FOLD(a) + FOLD(b) + FOLD(c) + FOLD(d) + group_index();
}
