#version 450
// Leaves garbage in shared memory. A kernel that reads it too early would otherwise find what its own
// last run left there, which is often right.

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint WORDS = 1u;
layout(binding = 0) buffer Sink { uint sink; };

shared uint words[WORDS];

void main() {
  for (uint at = gl_LocalInvocationID.x; at < WORDS; at += gl_WorkGroupSize.x)
    words[at] = 0x9e3779b9u * (at + 1u) | 1u;
  barrier();
  // Never so, but the compiler cannot tell, and must keep the stores.
  if (words[(gl_LocalInvocationID.x + gl_WorkGroupID.x) % WORDS] == 0u) sink = 0u;
}
