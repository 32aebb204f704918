#version 450
#extension GL_GOOGLE_include_directive : require
// The plain tiled product. The block is square, and each invocation makes 4 x 4 of its sums, from
// slices of A and B in shared memory.

#include "gemm.glsl"
#include "unroll.glsl"

const uint SIDE = BLOCK_ROWS / 4u;     // The workgroup is a square of invocations
const uint DEPTH = SIZE / BLOCK_ROWS;  // Quads of each row in a slice: one for each invocation

shared uint a_slice[4u * DEPTH][BLOCK_ROWS + 1u];
shared uint b_slice[4u * DEPTH][BLOCK_ROWS + 1u];

void main() {
  if (is_spare_workgroup()) return;
  uvec2 corner = block_corner();
  uint line = gl_LocalInvocationID.x / DEPTH, place = gl_LocalInvocationID.x % DEPTH;
  uint x = gl_LocalInvocationID.x % SIDE, y = gl_LocalInvocationID.x / SIDE;

  Sum4 sums[4];
  EACH_OF_4(i, sums[i] = Sum4(0))
  for (uint first = 0u; first < QUADS; first += DEPTH) {
    uvec4 from_a = uvec4(0u), from_b = uvec4(0u);
    if (first + place < QUADS) {
      from_a = quad_of_a(corner.x + line, first + place);
      from_b = quad_of_b(corner.y + line, first + place);
    }
    EACH_OF_4(i, a_slice[4u * place + i][line] = from_a[i]; b_slice[4u * place + i][line] = from_b[i])
    barrier();
    // Unrolled, this loop would have V3D load more than its registers hold.
    [[dont_unroll]] for (uint step = 0u; step < 4u * DEPTH * NUMBERS; ++step) {
      uint word = step / NUMBERS, part = step % NUMBERS;
      Sum4 right;
      EACH_OF_4(j, right[j] = number_in(b_slice[word][j * SIDE + x], part))
      EACH_OF_4(i, sums[i] += number_in(a_slice[word][i * SIDE + y], part) * right)
    }
    barrier();
  }
  EACH_OF_4(i, EACH_OF_4(j, store_sum(corner.x + i * SIDE + y, corner.y + j * SIDE + x, sums[i][j])))
}
