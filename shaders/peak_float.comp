#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Four chains of multiply-adds on whole numbers, which even fp16 holds exactly. The factor is -1,
// though the compiler cannot know it, so two steps take x to x + second - first.
#if BITS == 16
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Given float
#define Real f16vec2  // GPUs do these in pairs
#define START(n) Real(ivec2(n, (n) + 8))
#define WHOLE(v) (int(v.x) + int(v.y))
#else
#if BITS == 32
#define Given float
#else
#define Given double
#endif
#define Real Given
#define START(n) Real(n)
#define WHOLE(v) int(v)
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int STEPS_IN_ROUND = 128;
layout(binding = 0) writeonly buffer Results { uint results[]; };
layout(push_constant) uniform Push {
  Given factor;
  Given first;
  Given second;
  uint rounds;
};

#include "group.glsl"

void main() {
  int lane = int(gl_LocalInvocationID.x);
  precise Real a = START(lane), b = START(lane + 1), c = START(lane + 2), d = START(lane + 3);
  Real m = Real(factor), p = Real(first), q = Real(second);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int pair = 0; pair < STEPS_IN_ROUND / 2; ++pair) {
      a = fma(a, m, p), b = fma(b, m, p), c = fma(c, m, p), d = fma(d, m, p);
      a = fma(a, m, q), b = fma(b, m, q), c = fma(c, m, q), d = fma(d, m, q);
    }
  }
  results[invocation_index()] = uint(WHOLE(a) + WHOLE(b) + WHOLE(c) + WHOLE(d)) + group_index();
}
