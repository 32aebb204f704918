#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// The first of two passes: each vertex's height.

#include "exact_float.glsl"
#include "terrain.glsl"
#include "group.glsl"

layout(binding = 0) restrict readonly buffer Base { float base[]; };
layout(binding = 1) restrict writeonly buffer Heights { float heights[]; };

void main() {
  uint vertex = invocation_index();
  if (vertex < SIDE * SIDE)
    heights[vertex] = terrain_height(base[vertex], vertex % SIDE, vertex / SIDE);
}
