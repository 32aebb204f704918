#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
// Sums of products of M x K and K x N matrices, one subgroup to a workgroup. The factors hold only
// -1, 0 and 1, so every sum is exact.

#if defined(INT8)
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#define Factor int8_t
#define Total int
#elif defined(BF16)
#extension GL_EXT_bfloat16 : require
#define Factor bfloat16_t
#define Total float
#else
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Factor float16_t
#define Total float
#endif

#ifdef NVIDIA
#extension GL_NV_cooperative_matrix : require
const uint M = 16u, N = 16u, K = 16u;
#define Left fcoopmatNV<16, gl_ScopeSubgroup, M, K>
#define Right fcoopmatNV<16, gl_ScopeSubgroup, K, N>
#define Sum fcoopmatNV<32, gl_ScopeSubgroup, M, N>
#define BY_ROWS false
#define coopMatLoad coopMatLoadNV
#define coopMatMulAdd coopMatMulAddNV
#define coopMatStore coopMatStoreNV
#else
#extension GL_KHR_cooperative_matrix : require
layout(constant_id = 1) const uint M = 16u;
layout(constant_id = 2) const uint N = 16u;
layout(constant_id = 3) const uint K = 16u;
#define Left coopmat<Factor, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define Right coopmat<Factor, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define Sum coopmat<Total, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#endif

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Results { Total results[]; };
layout(binding = 1) readonly buffer Factors { Factor factors[]; };
layout(push_constant) uniform Push { uint rounds; };

#include "group.glsl"

void main() {
  Left a0, a1;
  Right b0, b1;
  coopMatLoad(a0, factors, 0u, K, BY_ROWS);
  coopMatLoad(a1, factors, M * K, K, BY_ROWS);
  coopMatLoad(b0, factors, 2u * M * K, N, BY_ROWS);
  coopMatLoad(b1, factors, 2u * M * K + K * N, N, BY_ROWS);
  Sum s0 = Sum(Total(0)), s1 = Sum(Total(0)), s2 = Sum(Total(0)), s3 = Sum(Total(0));
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < 16; ++step) {
      s0 = coopMatMulAdd(a0, b0, s0);
      s1 = coopMatMulAdd(a0, b1, s1);
      s2 = coopMatMulAdd(a1, b0, s2);
      s3 = coopMatMulAdd(a1, b1, s3);
    }
  }
  coopMatStore(s0 + s1 + s2 + s3, results, group_index() * (M * N), N, BY_ROWS);
}
