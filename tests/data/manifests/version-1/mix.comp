#version 450
#include <push.glsl>

struct Tint {
  vec3 colour;
  uint weight;
};

layout(local_size_x = 2, local_size_y = 2, local_size_z = DEPTH) in;
layout(constant_id = 7) const float GAIN = 1;
layout(constant_id = 9) const bool NOISY = false;
layout(set = 0, binding = 5) readonly buffer Ramp { uint ramp[]; };
layout(set = 0, binding = 1) readonly buffer Noise { float noise[]; };
layout(set = 2, binding = 0) buffer Packed { uint words[]; } bytes;
layout(set = 2, binding = 3) uniform Settings {
  layout(row_major) mat2 turn;
  Tint tint;
} settings;
layout(set = 3, binding = 2) writeonly buffer Mixed { vec4 mixed[]; };

void main() {
  uvec3 cell = gl_GlobalInvocationID;
  if (any(greaterThanEqual(cell, uvec3(side)))) return;
  uint i = (cell.z * side + cell.y) * side + cell.x;
  mixed[i] = vec4(GAIN * ramp[i] + nudge.y, NOISY ? noise[i] : 0, bytes.words[i] >> 24,
                  settings.turn[0][1] + 10 * settings.tint.colour.z + 100 * settings.tint.weight);
}
