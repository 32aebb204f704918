#version 450
#extension GL_GOOGLE_include_directive : require
// Predicts blocks from their windows, on any device, and in few enough registers for V3D.

#include "unroll.glsl"
#include "vp9_pairs.glsl"
#include "vp9_shelf.glsl"

#if ACROSS && DOWN
const int ROWS = 1;  // In each round
#define EACH_ROW(index, statement) EACH_OF_1(index, statement)
#else
const int ROWS = 2;
#define EACH_ROW(index, statement) EACH_OF_2(index, statement)
#endif

uint taps_across[8], taps_down[8];

// With this added, no filter of VP9's gives a sum that is negative or overflows its half.
const uint RAISED_ROUNDING = (128u * 128u + 64u) * ONES;

uvec2 scaled(uvec2 sums) {
  uvec2 raised = (sums >> 7 & 511u * ONES) + 128u * ONES;
  return uvec2(clipped(raised.x), clipped(raised.y));
}

uvec2 filter_across(uvec3 words) {
  if (ACROSS == 0) return split(words.x);
  // Pair i is pixels i and i + 2.
  uvec2 between = words.xy >> 16 | words.yz << 16;
  uvec2 pairs[5] = {split(words.x), split(between.x), split(words.y), split(between.y), split(words.z)};
  uvec2 sums = uvec2(RAISED_ROUNDING);
  EACH_OF_8(i, sums += taps_across[i] * uvec2(pairs[i / 2][i % 2], pairs[(i + 1) / 2][(i + 1) % 2]))
  return scaled(sums);
}

void main() {
  Column column = own_column();
  if (!column.is_used) return;
  EACH_OF_8(i,
    taps_across[i] = uint(bitfieldExtract(column.taps_across[i / 4], i % 4 * 8, 8));
    taps_down[i] = uint(bitfieldExtract(column.taps_down[i / 4], i % 4 * 8, 8)))

  // Going down, seven rows are read before any is written. To make whole rounds, one more may be.
  const int lead = DOWN * (6 + ROWS);
  uvec2 lines[8 + ROWS];
  for (int top = -lead; top < column.height; top += ROWS) {
    uvec3 loaded[ROWS];
    EACH_ROW(row, loaded[row] = next_row(column))
    EACH_OF_8(i, lines[i] = lines[i + ROWS])
    EACH_ROW(row, lines[8 + row] = filter_across(loaded[row]))
    if (top < 0) continue;

    EACH_ROW(row,
      uint word = ACROSS != 0 ? joined(lines[8 + row]) : loaded[row].x;
      if (DOWN != 0) {
        uvec2 sums = uvec2(RAISED_ROUNDING);
        EACH_OF_8(i, sums += taps_down[i] * lines[2 - ROWS + row + i])
        word = joined(scaled(sums));
      }
      if (column.averages) word = mean(word, pixels[column.to]);
      pixels[column.to] = word;
      column.to += PITCH)
  }
}
