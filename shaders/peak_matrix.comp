#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix : require
#pragma use_vulkan_memory_model
// Sums of products of 16 x 16 matrices, one subgroup to a workgroup. The factors hold only -1, 0
// and 1, so every sum is exact.

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Results { float results[]; };
layout(binding = 1) readonly buffer Factors { float16_t factors[]; };
layout(push_constant) uniform Push { uint rounds; };

#include "group.glsl"

#define Factor fcoopmatNV<16, gl_ScopeSubgroup, 16, 16>
#define Sum fcoopmatNV<32, gl_ScopeSubgroup, 16, 16>

void main() {
  Factor a0, a1, b0, b1;
  coopMatLoadNV(a0, factors, 0, 16, false);
  coopMatLoadNV(a1, factors, 256, 16, false);
  coopMatLoadNV(b0, factors, 512, 16, false);
  coopMatLoadNV(b1, factors, 768, 16, false);
  Sum s0 = Sum(0.0), s1 = Sum(0.0), s2 = Sum(0.0), s3 = Sum(0.0);
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < 16; ++step) {
      s0 = coopMatMulAddNV(a0, b0, s0);
      s1 = coopMatMulAddNV(a0, b1, s1);
      s2 = coopMatMulAddNV(a1, b0, s2);
      s3 = coopMatMulAddNV(a1, b1, s3);
    }
  }
  coopMatStoreNV(s0 + s1 + s2 + s3, results, group_index() * 256u, 16, false);
}
