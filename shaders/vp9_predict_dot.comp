#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_spirv_intrinsics : require
// Predicts blocks from their windows by dot products of bytes, a square of 4x4 pixels in each round.

#include "unroll.glsl"
#include "vp9_shelf.glsl"

// OpSUDot, on four signed and four unsigned bytes.
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4452)
int mixed_dot(int a, int b, spirv_literal const int packing);

// Four pixels of a line, from the first eleven in `words`.
uvec4 filtered(uvec3 words, ivec2 taps) {
  ivec4 sums;
  EACH_OF_4(i,
    ivec2 eight = ivec2(i == 0 ? words.xy : words.xy >> 8 * i | words.yz << (32 - 8 * i) % 32);
    sums[i] = mixed_dot(taps.y, eight.y, 0) + (mixed_dot(taps.x, eight.x, 0) + 64))
  return uvec4(clamp(sums >> 7, 0, 255));
}

uvec4 bytes_of(uint word) { return uvec4(word, word >> 8, word >> 16, word >> 24) & 255u; }
uint word_of(uvec4 bytes) { return bytes.x + (bytes.y << 8) + (bytes.z << 16) + (bytes.w << 24); }

// A word for each column of the rows, or for each row of the columns.
uvec4 turned(uvec4 lines[4]) { return lines[0] + (lines[1] << 8) + (lines[2] << 16) + (lines[3] << 24); }

void main() {
  Column column = own_column();
  if (!column.is_used) return;

  // Going down, two rounds come before any row is written. The very last row read is not needed.
  uvec4 older, old;
  uvec3 next[4];
  EACH_OF_4(row, next[row] = next_row(column))
  for (int top = -8 * DOWN; top < column.height; top += 4) {
    // The next round's loads are in flight during this one's arithmetic.
    uvec3 loaded[4] = next;
    if (top + 4 < column.height) { EACH_OF_4(row, next[row] = next_row(column)) }
    uvec4 others;
    if (column.averages && top >= 0) { EACH_OF_4(row, others[row] = pixels[column.to + row * PITCH]) }

    uvec4 lines[4], words;
    EACH_OF_4(row, lines[row] = ACROSS != 0 ? filtered(loaded[row], column.taps_across) : bytes_of(loaded[row].x))
#if DOWN
    uvec4 latest = turned(lines);
    if (top >= 0) {
      EACH_OF_4(x, lines[x] = filtered(uvec3(older[x], old[x], latest[x]), column.taps_down))
      words = turned(lines);
    }
    older = old;
    old = latest;
    if (top < 0) continue;
#else
    EACH_OF_4(row, words[row] = ACROSS != 0 ? word_of(lines[row]) : loaded[row].x)
#endif
    if (column.averages) { EACH_OF_4(row, words[row] = mean(words[row], others[row])) }
    EACH_OF_4(row, pixels[column.to + row * PITCH] = words[row])
    column.to += 4u * PITCH;
  }
}
