#version 450
// The reference: one atomic addition for each value.

layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Values { uint values[]; };
layout(binding = 1) buffer Total { uint total; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < values.length()) atomicAdd(total, values[i]);
}
