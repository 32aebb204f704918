#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// A matrix and a colour for each instance. It follows geometry-inl.hpp operation for
// operation.

#include "exact_float.glsl"

layout(local_size_x_id = 0) in;
// Whether records pass through shared memory, so that neighbouring invocations store neighbouring
// quads.
layout(constant_id = 1) const bool STAGED = false;
layout(binding = 0) restrict readonly buffer Source { vec4 source[]; };
layout(binding = 1) restrict writeonly buffer Records { uvec4 records[]; };
layout(push_constant) uniform Push {
  uint first;  // The number of the first instance that is bound
  uint count;
  float time;
};

#include "group.glsl"

const uint QUADS = 6u;
const uint ONE = 0x3f800000u;

shared uvec4 tile[STAGED ? QUADS * gl_WorkGroupSize.x : 1u];

// `q`, normalised and then turned about +y.
vec4 spun(vec4 q, float angle) {
  precise float squared = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
  precise vec4 unit = q * inverse_sqrt(squared);
  precise float half_angle = angle * 0.5;
  vec2 spin = sin_cos(half_angle);
  precise vec4 result = vec4(unit.x * spin.y + unit.z * spin.x, unit.y * spin.y + unit.w * spin.x,
                             unit.z * spin.y - unit.x * spin.x, unit.w * spin.y - unit.y * spin.x);
  return result;
}

uvec4[QUADS] make_record(uint index) {
  vec4 low = source[2u * index];
  vec4 high = source[2u * index + 1u];
  uint number = first + index;
  precise float angle = hash01(number, 1u) * 6.2831853 + time;
  vec4 q = spun(vec4(low.w, high.xyz), angle);
  precise float phase = float(number) * 0.01 + time;
  precise float y = low.y + sin_cos(phase).x * 0.2;

  float s = high.w;
  precise float s2 = s + s;
  precise vec3 column0 = vec3(s - (q.y * q.y + q.z * q.z) * s2, (q.x * q.y + q.w * q.z) * s2,
                              (q.x * q.z - q.w * q.y) * s2);
  precise vec3 column1 = vec3((q.x * q.y - q.w * q.z) * s2, s - (q.x * q.x + q.z * q.z) * s2,
                              (q.y * q.z + q.w * q.x) * s2);
  precise vec3 column2 = vec3((q.x * q.z + q.w * q.y) * s2, (q.y * q.z - q.w * q.x) * s2,
                              s - (q.x * q.x + q.y * q.y) * s2);
  vec3 colour = vec3(hash01(number, 2u), hash01(number, 3u), hash01(number, 4u));
  return uvec4[](uvec4(stored(column0), 0u), uvec4(stored(column1), 0u), uvec4(stored(column2), 0u),
                 uvec4(stored(vec3(low.x, y, low.z)), ONE), uvec4(stored(colour), ONE), uvec4(0u));
}

void main() {
  uint index = invocation_index();
  uint local = gl_LocalInvocationID.x;
  if (index < count) {
    uvec4 record[QUADS] = make_record(index);
    [[unroll]] for (uint quad = 0u; quad < QUADS; ++quad) {
      if (STAGED)
        tile[QUADS * local + quad] = record[quad];
      else
        records[QUADS * index + quad] = record[quad];
    }
  }
  if (!STAGED) return;
  barrier();
  uint start = QUADS * (index - local);
  [[unroll]] for (uint part = 0u; part < QUADS; ++part) {
    uint quad = part * gl_WorkGroupSize.x + local;
    if (start + quad < QUADS * count) records[start + quad] = tile[quad];
  }
}
