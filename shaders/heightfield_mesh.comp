#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Positions and normals. They pass through shared memory, so that neighbouring invocations store
// neighbouring words.

#include "exact_float.glsl"
#include "terrain.glsl"
#include "group.glsl"

// Whether the source holds finished heights, or the base to evaluate them from.
layout(constant_id = 2) const bool SECOND_PASS = false;
layout(binding = 0) restrict readonly buffer Source { float source[]; };
layout(binding = 1) restrict writeonly buffer Positions { uint positions[]; };
layout(binding = 2) restrict writeonly buffer Normals { uint normals[]; };

shared uint tile_positions[3u * gl_WorkGroupSize.x];
shared uint tile_normals[3u * gl_WorkGroupSize.x];

float height_at(uint column, uint row) {
  float value = source[row * SIDE + column];
  if (SECOND_PASS) return value;
  return terrain_height(value, column, row);
}

void main() {
  uint vertex = min(invocation_index(), SIDE * SIDE - 1u);
  uint column = vertex % SIDE;
  uint row = vertex / SIDE;
  float height = height_at(column, row);
  precise float x = height - height_at(min(column + 1u, SIDE - 1u), row);
  precise float z = height - height_at(column, min(row + 1u, SIDE - 1u));
  precise float squared = x * x + z * z + 1.0;
  precise vec3 normal = vec3(x, 1.0, z) * inverse_sqrt(squared);

  uint local = gl_LocalInvocationID.x;
  [[unroll]] for (uint axis = 0u; axis < 3u; ++axis) {
    tile_positions[3u * local + axis] = stored(vec3(column, height, row)[axis]);
    tile_normals[3u * local + axis] = stored(normal[axis]);
  }
  barrier();
  uint tile = group_index() * 3u * gl_WorkGroupSize.x;
  [[unroll]] for (uint part = 0u; part < 3u; ++part) {
    uint word = part * gl_WorkGroupSize.x + local;
    if (tile + word >= 3u * SIDE * SIDE) break;
    positions[tile + word] = tile_positions[word];
    normals[tile + word] = tile_normals[word];
  }
}
