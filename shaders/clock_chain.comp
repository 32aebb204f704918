#version 450
// A fixed chain of dependent integer steps. One subgroup of it is the clock canary, whose time
// follows the shader clock and nothing else. A device full of it is the heater.

layout(local_size_x_id = 0) in;
layout(binding = 0) writeonly buffer Sink { uint sink; };

void main() {
  uint x = gl_GlobalInvocationID.x + 1u;
  for (int step = 0; step < 5000; ++step) x = (x ^ (x >> 15)) * 747796405u + 2891336453u;
  if (x == 0u) sink = 1u;  // Keeps the chain from being optimised away
}
