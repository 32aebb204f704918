#version 450

layout(local_size_x_id = 3) in;
layout(binding = 0) readonly buffer Source { uint source[]; };
layout(binding = 1) buffer Cursor { uint cursor; };
layout(binding = 2) writeonly buffer Tally { uint tally[]; };
layout(push_constant) uniform Push { uint limit; };

void main() {
  if (gl_GlobalInvocationID.x >= limit) return;
  uint slot = atomicAdd(cursor, 1);
  if (slot < limit) tally[slot] = STEP * source[slot];
}
