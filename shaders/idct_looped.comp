#version 450
#extension GL_GOOGLE_include_directive : require
// Two invocations for each block, in little code: a GPU fetches a shader's code as it first runs it,
// and 20 KB of that costs an H200 8 µs. The workgroup loads whole cache lines, and each invocation
// transforms the four rows that fell to it. It then takes the four columns of one word of pixels,
// two at a time. Only those two pass through shared memory, since more would cost occupancy.
//
// DOT  Integer dot products pick out the pixels, in fewer instructions.

layout(local_size_x_id = 0) in;  // A multiple of 8
layout(constant_id = 1) const uint BLOCKS_PER_ROW = 1u;
layout(constant_id = 2) const uint BLOCKS = 1u;
layout(binding = 0) restrict readonly buffer Coefficients { ivec4 coefficients[]; };
layout(binding = 1) restrict buffer Pixels { uint pixels[]; };

#include "group.glsl"
#include "idct.glsl"

const uint SIZE = gl_WorkGroupSize.x;
const uint STRIDE = 2u * BLOCKS_PER_ROW;
const bool WHOLE_GROUPS = 2u * BLOCKS % SIZE == 0u;

// By row, and the invocation that takes the two columns. The padding spreads rows over the banks.
shared ivec2 columns[8][SIZE + 2u];

// Masks that change no index, even in the largest frame. They show the compiler that adding to one
// cannot wrap, so that several loads can share its address.
const uint ANY_ROW = (1u << 27) - 1u;
const uint ANY_WORD = (1u << 28) - 1u;

ivec4 load_row(uint load) {
  uint index = (4u * SIZE * group_index() + gl_LocalInvocationID.x & ANY_ROW) + load * SIZE;
  return coefficients[WHOLE_GROUPS ? index : min(index, 8u * BLOCKS - 1u)];
}

void hand_over(ivec4 every_other_column, uint load) {
  uint row = gl_LocalInvocationID.x % 8u;
  uint block = gl_LocalInvocationID.x / 8u + load * SIZE / 8u;
  columns[row][2u * block] = every_other_column.xy;
  columns[row][2u * block + 1u] = every_other_column.zw;
}

// Hands over the even columns, and returns the odd ones.
ivec4 transform_row(ivec4 pairs, uint load) {
  int x[8];
  idct_row(pairs, x);
  hand_over(ivec4(x[0], x[2], x[4], x[6]), load);
  return ivec4(x[1], x[3], x[5], x[7]);
}

// Adds to pixels 0 and 2, and swaps them with 1 and 3, so two calls go full circle. The residuals
// are still 32 times too large, which lets one shift serve both.
uint add_to_even_pixels(uint word, ivec2 scaled) {
#ifdef DOT
  scaled += ivec2(unsigned_dot(word, 32u, 0), unsigned_dot(word, 32u << 16, 0));
#else
  scaled += 32 * ivec2(word & 255u, word >> 16 & 255u);
#endif
  uvec2 sums = uvec2(max(min(scaled, 8191), 0));  // NVIDIA makes this order one instruction
  return (word >> 8 & 0x00ff00ffu) | (sums.x + (sums.y << 16) << 3 & 0xff00ff00u);
}

void main() {
  // Invocations past the end repeat the last word and store nothing, so that none diverges.
  uint place = WHOLE_GROUPS ? invocation_index() : min(invocation_index(), 2u * BLOCKS - 1u);
  uint top = place + 7u * STRIDE * (place / STRIDE) & ANY_WORD;
  ivec4 rows[4];
  uint words[8];
  EACH_OF_4(load, rows[load] = load_row(load))
  EACH_OF_8(row, words[row] = pixels[top + row * STRIDE])
  barrier();  // Only keeps every load ahead of any wait
  EACH_OF_4(load, rows[load] = transform_row(rows[load], load))

  // The last term is 0. Without it NVIDIA unrolls the loop, even when asked not to.
  for (uint turn = 0u; turn < 2u + gl_WorkGroupID.z; ++turn) {
    int left[8], right[8];
    barrier();
    EACH_OF_8(row, left[row] = columns[row][gl_LocalInvocationID.x].x)
    EACH_OF_8(row, right[row] = columns[row][gl_LocalInvocationID.x].y)
    if (turn == 0u) {
      barrier();
      EACH_OF_4(load, hand_over(rows[load], load))
    }
    idct8(left, 16);
    idct8(right, 16);
    EACH_OF_8(row, words[row] = add_to_even_pixels(words[row], ivec2(left[row], right[row])))
  }
  if (!WHOLE_GROUPS && invocation_index() >= 2u * BLOCKS) return;
  EACH_OF_8(row, pixels[top + row * STRIDE] = words[row])
}
