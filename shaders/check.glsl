// What the shaders that check a run share. Most give each invocation 16 bytes of a window.

layout(local_size_x_id = 0) in;

// As in device_checker.cpp.
layout(binding = 3) buffer Mailbox {
  uint comparisons_done;
  uint any_differed;
  uint seed;
  uint kinds[2];
  uint words[2];
  uint digest[2];
};

#include "group.glsl"

// Ones for those of a quad's bytes that are among the window's `size`. The others are guard bytes.
uvec4 bytes_within(uint size, uint quad) {
  ivec4 bytes = clamp(int(min(size - 16u * quad, 16u)) - ivec4(0, 4, 8, 12), 0, 4);
  return mix((uvec4(1u) << (8 * (bytes & 3))) - 1u, uvec4(~0u), equal(bytes, ivec4(4)));
}
