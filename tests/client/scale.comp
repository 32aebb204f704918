#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint FACTOR = 3;
layout(constant_id = 1) const uint ROUNDS = 1;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) writeonly buffer Y { uint y[]; };
layout(push_constant) uniform Push {
  uint count;
  float offset;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= count) return;
  uint value = x[i];
  for (uint round = 0; round < ROUNDS; ++round) value = value * FACTOR + uint(10 * offset);
  y[i] = value;
}
