#version 450
// Its host gives both buffers the same memory, which no descriptor shows.

layout(local_size_x = 64) in;
layout(binding = 0) volatile coherent buffer X { uint x[]; };
layout(binding = 1) volatile coherent buffer Y { uint y[]; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  x[i] = i;
  memoryBarrierBuffer();
  y[i] += 1;
}
