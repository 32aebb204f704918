#version 450
// The reference: one value at a time, rounded after each operation.

layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer X { float x[]; };
layout(binding = 1) buffer Y { float y[]; };
layout(push_constant) uniform Push {
  float a;
  uint n;
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= n) return;
  precise float sum = a * x[i] + y[i];
  y[i] = sum;
}
