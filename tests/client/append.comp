#version 450
// Keeps the odd values, in whatever order they arrive.

layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Kept {
  uint count;
  uint values[];
} kept;

void main() {
  uint value = x[gl_GlobalInvocationID.x];
  if ((value >> 9) % 2 == 1) kept.values[atomicAdd(kept.count, 1)] = value;
}
