#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
// Predicts blocks from their windows. Blocks of one height lie side by side on shelves, and their
// windows likewise. A workgroup takes a shelf, and an invocation goes down a column four pixels wide.
//
// ACROSS, DOWN  Whether the motion has a fraction of a pixel in that direction.

layout(local_size_x = 64) in;  // A shelf's pixels are as many words wide
// For a GPU with few registers, such as V3D. It takes fewer rows at a time, and fewer branches.
layout(constant_id = 1) const bool FRUGAL = false;
layout(binding = 0) restrict readonly buffer Windows { uint windows[]; };
struct Shelf {
  uint windows_at;  // In words, like the next two
  uint windows_pitch;
  uint pixels_at;
  uint height;
  // Bits 0 to 7 give a column's first word in a row of windows, 8 to 13 its taps across, and 14 to 19
  // its taps down. Bit 20 says that it averages, and bit 21 that it is in use.
  uint columns[64];
};
layout(binding = 1) restrict readonly buffer Shelves { Shelf shelves[]; };
layout(binding = 2) restrict readonly buffer Taps { uvec4 taps[][2]; };
layout(binding = 3) restrict buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push { uint first; };

#include "group.glsl"
#include "unroll.glsl"
#include "vp9_pairs.glsl"

// In each round. Every height is a multiple of it.
const int ROWS = !FRUGAL ? 4 : ACROSS != 0 && DOWN != 0 ? 1 : 2;
#define EACH_ROW(index, statement) EACH_OF_4(index, if (index < ROWS) { statement; })

uvec4 taps_across[2], taps_down[2];

// From two pairs of sums, with their rounding added.
uvec2 scaled(uvec2 sums) {
  // Few pictures need clipping. A sum that does, at either end, has bit 15 set.
  [[dont_flatten]] if (FRUGAL || ((sums.x | sums.y) & 0x8000u * ONES) != 0u) {
    // No filter of VP9's gives a sum below -128 * 128, or one that overflows when raised by that.
    uvec2 raised = (sums + 128u * 128u * ONES >> 7 & 511u * ONES) + 128u * ONES;
    sums = uvec2(clipped(raised.x), clipped(raised.y)) << 7;
  }
  return sums >> 7 & BYTES;
}

uvec3 load(uint at) {
  return ACROSS != 0 ? uvec3(windows[at], windows[at + 1u], windows[at + 2u]) : uvec3(windows[at]);
}

uvec2 filter_across(uvec3 words) {
  if (ACROSS == 0) return split(words.x);
  // Pair i is pixels i and i + 2.
  uvec2 between = words.xy >> 16 | words.yz << 16;
  uvec2 pairs[5] = {split(words.x), split(between.x), split(words.y), split(between.y), split(words.z)};
  uvec2 sums = uvec2(64u * ONES);
  EACH_OF_8(i, sums += taps_across[i / 4][i % 4] * uvec2(pairs[i / 2][i % 2], pairs[(i + 1) / 2][(i + 1) % 2]))
  return scaled(sums);
}

uint mean(uint a, uint b) { return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fu); }

void main() {
  const uint pitch = gl_WorkGroupSize.x;
  uint index = first + group_index();
  uint column = shelves[index].columns[gl_LocalInvocationID.x];
  uint from = shelves[index].windows_at + (column & 255u);
  uint windows_pitch = shelves[index].windows_pitch;
  uint to = shelves[index].pixels_at + gl_LocalInvocationID.x;
  int height = int(shelves[index].height);
  if ((column & 1u << 21) == 0u) return;
  bool averages = (column & 1u << 20) != 0u;
  if (ACROSS != 0) taps_across = taps[column >> 8 & 63u];
  if (DOWN != 0) taps_down = taps[column >> 14 & 63u];

  // Going down, eight rows are read before any is written. The first is not needed.
  const int lead = DOWN != 0 ? 8 : 0;
  uvec2 lines[12];
  for (int top = -lead; top < height; top += ROWS) {
    // Every load comes first, so that all are in flight together.
    uvec3 loaded[4];
    EACH_ROW(row,
      loaded[row] = load(from);
      if (DOWN == 0 || row > 0 || top > -lead) from += windows_pitch)
    EACH_OF_8(i, lines[i] = lines[i + ROWS])
    EACH_ROW(row, lines[8 + row] = filter_across(loaded[row]))
    if (top < 0) continue;

    uint others[4];
    if (averages) { EACH_ROW(row, others[row] = pixels[afresh(to, index) + row * pitch]) }
    EACH_ROW(row,
      uint word = ACROSS != 0 ? joined(lines[8 + row]) : loaded[row].x;
      if (DOWN != 0) {
        uvec2 sums = uvec2(64u * ONES);
        EACH_OF_8(i, sums += taps_down[i / 4][i % 4] * lines[row + 1 + i])
        word = joined(scaled(sums));
      }
      pixels[to + row * pitch] = averages ? mean(word, others[row]) : word)
    to += ROWS * pitch;
  }
}
