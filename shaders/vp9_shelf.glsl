// How blocks to predict are laid out. Those of one height lie side by side on shelves, and their
// windows likewise. A workgroup takes a shelf, and an invocation goes down a column four pixels wide.
//
// ACROSS, DOWN  Whether the motion has a fraction of a pixel in that direction.

layout(local_size_x = 64) in;
const uint PITCH = gl_WorkGroupSize.x;  // Of a shelf's pixels. Every place and pitch is in words

struct Shelf {
  uint windows_at;
  uint windows_pitch;
  uint pixels_at;
  uint height;  // A multiple of 4
  // Bits 0 to 7 give a column's first word in a row of windows, 8 to 13 its taps across, and 14 to 19
  // its taps down. Bit 20 says that it averages, and bit 21 that it is in use.
  uint columns[64];
};
layout(binding = 0) restrict readonly buffer Windows { uint windows[]; };
layout(binding = 1) restrict readonly buffer Shelves { Shelf shelves[]; };
layout(binding = 2) restrict readonly buffer Taps { ivec2 taps[]; };  // Eight signed bytes each
layout(binding = 3) restrict buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push { uint first; };

#include "group.glsl"

struct Column {
  bool is_used;
  bool averages;
  uint from;
  uint from_pitch;
  uint to;
  int height;
  ivec2 taps_across;
  ivec2 taps_down;
};

Column own_column() {
  uint shelf = first + group_index();
  uint bits = shelves[shelf].columns[gl_LocalInvocationID.x];
  return Column((bits & 1u << 21) != 0u, (bits & 1u << 20) != 0u,
                shelves[shelf].windows_at + (bits & 255u), shelves[shelf].windows_pitch,
                shelves[shelf].pixels_at + gl_LocalInvocationID.x, int(shelves[shelf].height),
                ACROSS != 0 ? taps[bits >> 8 & 63u] : ivec2(0), DOWN != 0 ? taps[bits >> 14 & 63u] : ivec2(0));
}

// The next row of its window: as many pixels as its four are filtered from.
uvec3 next_row(inout Column column) {
  uint at = column.from;
  column.from += column.from_pitch;
  return ACROSS != 0 ? uvec3(windows[at], windows[at + 1u], windows[at + 2u]) : uvec3(windows[at]);
}

// Of each byte, rounded up.
uint mean(uint a, uint b) { return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fu); }
