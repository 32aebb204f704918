#version 450
#extension GL_EXT_control_flow_attributes : require
// Each workgroup, of one invocation, follows a chain of links: no load can start before the last
// one ends.

layout(local_size_x = 1) in;
layout(binding = 0) restrict writeonly buffer Sums { uint sums[]; };
layout(binding = 1) restrict buffer Links { uint links[]; };  // Writable, to stay out of constant caches
layout(binding = 2) restrict readonly buffer Starts { uint starts[]; };
layout(push_constant) uniform Push { uint rounds; };

void main() {
  uint at = starts[gl_GlobalInvocationID.x];
  uint sum = 0u;
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < 16; ++step) {
      sum += at;
      at = links[at];
    }
  }
  sums[gl_GlobalInvocationID.x] = sum + at;
}
