#version 450
// y = a x + y, four values at a time.

layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer X { vec4 x[]; };
layout(binding = 1) buffer Y { vec4 y[]; };
layout(push_constant) uniform Push {
  float a;
  uint n;  // A multiple of 4
};

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < n / 4) y[i] = fma(vec4(a), x[i], y[i]);
}
