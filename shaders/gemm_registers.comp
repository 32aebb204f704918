#version 450
#extension GL_GOOGLE_include_directive : require
// The product with no cooperative matrices. Each invocation keeps TILE x TILE sums in registers.
// Shared memory holds two slices of A and B, so that the next arrives while this one is used.
//
// DOT  With INT8: the device has integer dot products
#ifdef DOT
#extension GL_EXT_spirv_intrinsics : require
#include "signed_dot.glsl"
#endif

#include "gemm.glsl"

layout(constant_id = 7) const uint TILE = 8u;   // A multiple of 4
layout(constant_id = 8) const uint DEPTH = 2u;  // Quads of each row in a slice

const uint WORDS = 4u * DEPTH;
const uint SLICES = (QUADS + DEPTH - 1u) / DEPTH;
const uint LINES = SIZE / DEPTH;  // Rows that the workgroup loads at once; a multiple of 32
const uint A_LOADS = BLOCK_ROWS / LINES, LOADS = A_LOADS + BLOCK_COLUMNS / LINES;
const uint DOWN = BLOCK_ROWS / TILE, ACROSS = BLOCK_COLUMNS / TILE;  // Invocations
const uint FOURS = TILE / 4u;

// Transposed, so that one load gives the same word of four rows. A's rows come first, and then B's.
// The padding spreads the transposing stores over the banks.
const uint PITCH = (BLOCK_ROWS + BLOCK_COLUMNS) / 4u + 1u;
shared uvec4 slices[2u * WORDS * PITCH];

uvec2 corner;
uint line, place;  // What this invocation loads
uint x, y;         // Which sums it makes
uvec4 fetched[LOADS];
uvec4 left[2u * FOURS], right[2u * FOURS];  // The words in use, and the next ones
Sum sums[TILE * TILE];

// The column of the block that a position among B's rows stands for. An invocation's four columns
// lie apart, since NVIDIA would store neighbours from registers whose banks clash with B's.
uint column_at(uint position) { return position / 32u * 32u + position % 32u / 4u + position % 4u * 8u; }

void fetch(uint slice) {
  uint quad = slice * DEPTH + place;
  FOR(i, LOADS) {
    if (QUADS % DEPTH != 0u && quad >= QUADS) fetched[i] = uvec4(0u);
    else if (i < A_LOADS) fetched[i] = quad_of_a(corner.x + line + i * LINES, quad);
    else fetched[i] = quad_of_b(corner.y + column_at(line) + (i - A_LOADS) * LINES, quad);
  }
}

void share(uint stage) {
  FOR(i, LOADS) FOR(word, 4u)
    slices[(stage * WORDS + 4u * place + word) * PITCH + line / 4u + i * (LINES / 4u)][line % 4u] =
        fetched[i][word];
}

void read_words(uint stage, uint word) {
  uint start = (stage * WORDS + word) * PITCH, set = word % 2u * FOURS;
  FOR(i, FOURS) left[set + i] = slices[start + i * DOWN + y];
  FOR(j, FOURS) right[set + j] = slices[start + BLOCK_ROWS / 4u + j * ACROSS + x];
}

Sum multiply_add(uint from_a, uint from_b, Sum sum) {
#if defined(DOT)
  sum += signed_dot(from_a, from_b);
#elif defined(INT8)
  FOR(part, NUMBERS) sum += number_in(from_a, part) * number_in(from_b, part);
#else
  FOR(part, NUMBERS) sum = fma(number_in(from_a, part), number_in(from_b, part), sum);
#endif
  return sum;
}

// Rows go to and fro, so that each product has an operand in common with the one before.
void multiply_words(uint word) {
  uint set = word % 2u * FOURS;
  FOR(i, TILE) FOR(step, TILE) {
    uint j = i % 2u == 0u ? step : TILE - 1u - step;
    sums[i * TILE + j] =
        multiply_add(left[set + i / 4u][i % 4u], right[set + j / 4u][j % 4u], sums[i * TILE + j]);
  }
}

void multiply_slice(uint slice, uint stage) {
  fetch(min(slice + 1u, SLICES - 1u));
  FOR(word, WORDS - 1u) {
    read_words(stage, word + 1u);
    multiply_words(word);
  }
  share(1u - stage);
  barrier();
  read_words(1u - stage, 0u);
  multiply_words(WORDS - 1u);
}

void main() {
  if (is_spare_workgroup()) return;
  corner = block_corner();
  uint me = gl_LocalInvocationID.x;
  line = me / DEPTH;
  place = me % DEPTH;
  // Each 32 invocations make 4 x 8 tiles, and neighbours read the same words of B.
  x = me / 32u % (ACROSS / 8u) * 8u + me / 2u % 8u;
  y = me / 32u / (ACROSS / 8u) * 4u + me % 32u / 16u * 2u + me % 2u;

  FOR(i, TILE * TILE) sums[i] = Sum(0);
  fetch(0u);
  share(0u);
  barrier();
  read_words(0u, 0u);
  [[dont_unroll]] for (uint slice = 0u; slice < SLICES; slice += 2u) {
    multiply_slice(slice, 0u);
    if (SLICES % 2u == 0u || slice + 1u < SLICES) multiply_slice(slice + 1u, 1u);
  }

  FOR(i, TILE) FOR(j, TILE)
    store_sum(corner.x + (i / 4u * DOWN + y) * 4u + i % 4u,
              corner.y + j / 4u * ACROSS * 4u + column_at(4u * x) + column_at(j % 4u), sums[i * TILE + j]);
}
