#version 450
layout(local_size_x = SIZE) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Y { uint y[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  y[i] = FORM == 0 ? 3 * x[i] : FORM == 1 ? (x[i] << 1) + x[i] : x[i] << 2;  // The last is wrong
}
