#version 450
#extension GL_GOOGLE_include_directive : require

layout(local_size_x_id = 0) in;
layout(binding = 0) restrict readonly buffer Source { uint source[]; };
layout(binding = 1) restrict writeonly buffer Target { uint target[]; };
layout(push_constant) uniform Push { uint count; };

#include "group.glsl"

void main() {
  uint index = invocation_index();
  if (index < count) target[index] = ~source[index];
}
