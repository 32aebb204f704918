#version 450
#extension GL_GOOGLE_include_directive : require
// Reads a large buffer, which leaves the caches full of clean lines that no case wants.

layout(local_size_x_id = 0) in;
layout(binding = 0) buffer Filler { uvec4 filler[]; };

#include "group.glsl"

void main() {
  uint index = invocation_index();
  if (filler[index] == uvec4(1u, 2u, 3u, 4u)) filler[index].x = 0u;  // Keeps the load
}
