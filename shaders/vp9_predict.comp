#version 450
#extension GL_GOOGLE_include_directive : require
// Predicts blocks from their windows. Blocks of one height lie side by side on shelves, and their
// windows likewise. A workgroup takes a shelf, and an invocation goes down a column four pixels wide.
//
// ACROSS, DOWN  Whether the motion has a fraction of a pixel in that direction.

layout(local_size_x = 64) in;  // A shelf's pixels are as many words wide
layout(binding = 0) restrict readonly buffer Windows { uint windows[]; };
struct Shelf {
  uint windows_at;  // In words, like the next two
  uint windows_pitch;
  uint pixels_at;
  uint height;
};
layout(binding = 1, std430) restrict readonly buffer Shelves { Shelf shelves[]; };
// Bits 0 to 7 give its first word in a row of windows, 8 to 13 its taps across, and 14 to 19 its taps
// down. Bit 20 says that it averages, and bit 21 that it is in use.
layout(binding = 2) restrict readonly buffer Columns { uint columns[]; };
layout(binding = 3) restrict readonly buffer Taps { uvec4 taps[][2]; };
layout(binding = 4) restrict buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Push { uint first; };

#include "group.glsl"
#include "unroll.glsl"
#include "vp9_pairs.glsl"

#if ROWS == 8
#define EACH_ROW(index, statement) EACH_OF_8(index, statement)
#else
#define EACH_ROW(index, statement) EACH_OF_4(index, statement)
#endif
#define IS_IN_BLOCK(row) (row < 4 || top + 4 < height)
const int LEAD = DOWN != 0 ? 8 : 0;

uvec4 taps_across[2], taps_down[2];

// With this added, a half's sum is never negative and never overflows, for any of VP9's filters.
const uint RAISED_ROUNDING = (128u * 128u + 64u) * ONES;
uint scaled(uint sum) { return clipped((sum >> 7 & 511u * ONES) + 128u * ONES); }

uvec3 load(uint at) {
  return ACROSS != 0 ? uvec3(windows[at], windows[at + 1u], windows[at + 2u]) : uvec3(windows[at]);
}

uvec2 filter_across(uvec3 words) {
  if (ACROSS == 0) return split(words.x);
  // Pair i is pixels i and i + 2.
  uvec2 between = words.xy >> 16 | words.yz << 16;
  uvec2 pairs[5] = {split(words.x), split(between.x), split(words.y), split(between.y), split(words.z)};
  uvec2 sums = uvec2(RAISED_ROUNDING);
  EACH_OF_8(i, sums += taps_across[i / 4][i % 4] * uvec2(pairs[i / 2][i % 2], pairs[(i + 1) / 2][(i + 1) % 2]))
  return uvec2(scaled(sums.x), scaled(sums.y));
}

uint mean(uint a, uint b) { return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fu); }

void main() {
  const uint pitch = gl_WorkGroupSize.x;
  uint index = first + group_index();
  Shelf shelf = shelves[index];
  uint column = columns[index * pitch + gl_LocalInvocationID.x];
  if ((column & 1u << 21) == 0u) return;
  bool averages = (column & 1u << 20) != 0u;
  if (ACROSS != 0) taps_across = taps[column >> 8 & 63u];
  if (DOWN != 0) taps_down = taps[column >> 14 & 63u];
  uint from = shelf.windows_at + (column & 255u);
  uint to = shelf.pixels_at + gl_LocalInvocationID.x;

  // Going down, eight rows are read before the first is written. The first of those is not needed.
  uvec2 lines[LEAD + ROWS];
  int height = int(shelf.height);
  for (int top = -LEAD; top < height; top += ROWS) {
    // Every load comes first, so that all are in flight together. Heights are multiples of 4.
    uvec3 loaded[ROWS];
    uint words[ROWS];
    EACH_ROW(row, if (IS_IN_BLOCK(row)) {
      loaded[row] = load(from);
      if (DOWN == 0 || row > 0 || top > -LEAD) from += shelf.windows_pitch;
      if (averages && top >= 0) words[row] = pixels[to + row * pitch];
    })
    EACH_ROW(row, if (IS_IN_BLOCK(row)) lines[LEAD + row] = filter_across(loaded[row]))
    if (top >= 0) {
      EACH_ROW(row, if (IS_IN_BLOCK(row)) {
        uint word = ACROSS != 0 ? joined(lines[LEAD + row]) : loaded[row].x;
        if (DOWN != 0) {
          uvec2 sums = uvec2(RAISED_ROUNDING);
          EACH_OF_8(i, sums += taps_down[i / 4][i % 4] * lines[max(LEAD + row - 7 + i, 0)])
          word = joined(uvec2(scaled(sums.x), scaled(sums.y)));
        }
        pixels[to + row * pitch] = averages ? mean(word, words[row]) : word;
      })
      to += ROWS * pitch;
    }
    EACH_OF_8(i, if (i < LEAD) lines[min(i, LEAD)] = lines[min(i, LEAD - 1) + ROWS])
  }
}
