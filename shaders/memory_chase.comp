#version 450
#extension GL_EXT_control_flow_attributes : require
// One invocation in each workgroup follows a chain of links: no load can start before the last one
// ends. The others only take up room, since V3D would run up to 16 smaller workgroups in lockstep.

layout(local_size_x = 16) in;
layout(binding = 0) restrict writeonly buffer Sums { uint sums[]; };
layout(binding = 1) restrict buffer Links { uint links[]; };  // Writable, to stay out of constant caches
layout(binding = 2) restrict readonly buffer Starts { uint starts[]; };
layout(push_constant) uniform Push {
  uint rounds;
  // Always 1. If AMD's compiler knew that every invocation used one address, it would load through
  // the scalar cache, which a kernel's data does not pass through.
  uint chasers_in_group;
};

void main() {
  if (gl_LocalInvocationID.x >= chasers_in_group) return;
  uint chaser = gl_WorkGroupID.x * chasers_in_group + gl_LocalInvocationID.x;
  uint at = starts[chaser];
  uint sum = 0u;
  [[dont_unroll]] for (uint round = 0u; round < rounds; ++round) {
    [[unroll]] for (int step = 0; step < 16; ++step) {
      sum += at;
      at = links[at];
    }
  }
  sums[chaser] = sum + at;
}
