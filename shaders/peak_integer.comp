#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Four words, each of which in turn gains the product of two others. Every step can be undone, so
// the result depends on all of them, and it has no closed form.
#ifdef DOT
#extension GL_EXT_spirv_intrinsics : require
// OpSDot, on four signed bytes packed in a word.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
uint signed_dot(uint a, uint b, spirv_literal const int packing);
#define PRODUCT(x, y) signed_dot(x, y, 0)
#else
#define PRODUCT(x, y) x * y
#endif

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int STEPS_IN_ROUND = 128;
layout(binding = 0) writeonly buffer Results { uint results[]; };
layout(binding = 1) readonly buffer Starts { uvec4 starts[]; };
layout(push_constant) uniform Push { uint rounds; };

#include "group.glsl"

void main() {
  uvec4 v = starts[gl_LocalInvocationID.x];
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < STEPS_IN_ROUND; ++step) {
      v.x += PRODUCT(v.y, v.z);
      v.y += PRODUCT(v.z, v.w);
      v.z += PRODUCT(v.w, v.x);
      v.w += PRODUCT(v.x, v.y);
    }
  }
  results[invocation_index()] = v.x + v.y + v.z + v.w + group_index();
}
