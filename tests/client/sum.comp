#version 450
// Adds floats by compare-and-swap, so the rounding depends on the order.

layout(local_size_x = 1) in;
layout(binding = 0) readonly buffer X { uint x[]; };
layout(binding = 1) buffer Sums { uint sums[]; };

void main() {
  uint i = gl_GlobalInvocationID.x, place = i % 16;
  float term = float(x[i] >> 8) * (place + 1);
  for (uint seen = 0, old = 1; seen != old;) {
    old = seen;
    seen = atomicCompSwap(sums[place], old, floatBitsToUint(uintBitsToFloat(old) + term));
  }
}
