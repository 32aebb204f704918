#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#pragma use_vulkan_memory_model
// The product with cooperative matrices. Each subgroup keeps DOWN x ACROSS of them as its sums.
//
// Memory is fast only for whole cache lines, so a fetch takes 2 * DEPTH quads of each row. Shared
// memory holds half of that, so that two workgroups fit on a core: first the low half of every quad,
// and then the high half. That reorders the terms, in the same way for A and B.

#if defined(INT8)
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#define Factor int8_t
const uint FACTOR_BYTES = 1u;
#elif defined(BF16)
#extension GL_EXT_bfloat16 : require
#define Factor bfloat16_t
const uint FACTOR_BYTES = 2u;
#else
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Factor float16_t
const uint FACTOR_BYTES = 2u;
#endif

#include "gemm.glsl"

layout(constant_id = 7) const uint DOWN = 2u;
layout(constant_id = 8) const uint ACROSS = 2u;
layout(constant_id = 9) const uint DEPTH = 4u;  // Quads of each row in shared memory
layout(constant_id = 10) const uint LANES = 32u;
// The sides of the device's product
layout(constant_id = 11) const uint PM = 16u;
layout(constant_id = 12) const uint PN = 16u;
layout(constant_id = 13) const uint PK = 16u;

#define Left coopmat<Factor, gl_ScopeSubgroup, PM, PK, gl_MatrixUseA>
#define Right coopmat<Factor, gl_ScopeSubgroup, PK, PN, gl_MatrixUseB>
#define Sums coopmat<Sum, gl_ScopeSubgroup, PM, PN, gl_MatrixUseAccumulator>
#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLUMNS gl_CooperativeMatrixLayoutColumnMajor

const uint WIDTH = 2u * DEPTH;  // Quads of a row in a fetch, and half quads in a slice
const uint FETCHES = (QUADS + WIDTH - 1u) / WIDTH;
const uint LINES = SIZE / WIDTH;  // Rows that the workgroup loads at once
const uint A_LOADS = BLOCK_ROWS / LINES, LOADS = A_LOADS + BLOCK_COLUMNS / LINES;
const uint STEP = PK * FACTOR_BYTES / 8u;  // Half quads in a row of a Left
const uint STEPS = WIDTH / STEP;           // An even number

// A's rows and then B's. An odd number of quads to a row puts a matrix's rows in different banks.
const uint PITCH = WIDTH + 2u;
const uint SLICE = (BLOCK_ROWS + BLOCK_COLUMNS) * PITCH;
// At the end each subgroup's sums go through it too, a strip of matrices at a time.
const uint STRIP_WIDTH = ACROSS * PN, STRIP_PITCH = STRIP_WIDTH / 2u + 4u, STRIP = PM * STRIP_PITCH;
// There must be no other shared variable: NVIDIA would put it first, and it loads wrong matrices
// from an array that does not start at a multiple of 16 bytes.
shared uvec2 slice[SLICE > SIZE / LANES * STRIP ? SLICE : SIZE / LANES * STRIP];

uvec2 corner;
uvec2 tile;        // Where this subgroup's sums start, in the block
uint line, place;  // What this invocation loads
uvec2 next;        // Its next quads of A and of B
uvec4 fetched[LOADS];
Left left[2u * DOWN];  // Those in use, and the next ones
Right right[2u * ACROSS];
Sums sums[DOWN * ACROSS];

// An index that runs from fetch to fetch leaves one addition for each load.
void fetch(uint number) {
  bool is_past_end = QUADS % WIDTH != 0u && number * WIDTH + place >= QUADS;
  FOR(i, LOADS) {
    if (is_past_end) fetched[i] = uvec4(0u);
    else if (i < A_LOADS) fetched[i] = quad_of_a(next.x + i * LINES * QUADS);
    else fetched[i] = quad_of_b(next.y + (i - A_LOADS) * LINES * QUADS);
  }
  if (number + 1u < FETCHES) next += WIDTH;
}

void share(bool high) {
  FOR(i, LOADS) slice[(line + i * LINES) * PITCH + place] = high ? fetched[i].zw : fetched[i].xy;
}

void read_factors(uint step) {
  FOR(i, DOWN)
    coopMatLoad(left[step % 2u * DOWN + i], slice, (tile.x + i * PM) * PITCH + step * STEP, PITCH, BY_ROWS);
  FOR(j, ACROSS)
    coopMatLoad(right[step % 2u * ACROSS + j], slice, (BLOCK_ROWS + tile.y + j * PN) * PITCH + step * STEP,
                PITCH, BY_COLUMNS);
}

void multiply_factors(uint step) {
  FOR(j, ACROSS) FOR(i, DOWN)
    sums[i * ACROSS + j] =
        coopMatMulAdd(left[step % 2u * DOWN + i], right[step % 2u * ACROSS + j], sums[i * ACROSS + j]);
}

// The last step's factors are in registers, so the next slice takes this one's place before it.
void multiply_slice(uint number, bool high) {
  FOR(step, STEPS - 1u) {
    read_factors(step + 1u);
    multiply_factors(step);
  }
  barrier();
  share(!high);
  if (!high) fetch(number + 1u);
  barrier();
  read_factors(0u);
  multiply_factors(STEPS - 1u);
}

// A matrix's own store would write only part of each cache line, and could not stop at C's edge.
void store_strip(uint strip) {
  uint start = gl_SubgroupID * STRIP;
  FOR(j, ACROSS) coopMatStore(sums[strip * ACROSS + j], slice, start + j * PN / 2u, STRIP_PITCH, BY_ROWS);
  subgroupBarrier();
  FOR(turn, PM * STRIP_WIDTH / LANES) {
    uint cell = turn * LANES + gl_SubgroupInvocationID % LANES;  // The remainder tells compilers its range
    uint row = cell / STRIP_WIDTH, column = cell % STRIP_WIDTH;
    store_sum(corner.x + tile.x + strip * PM + row, corner.y + tile.y + column,
              sum_in(slice[start + row * STRIP_PITCH + column / 2u][column % 2u]));
  }
  subgroupBarrier();
}

void main() {
  if (is_spare_workgroup()) return;
  corner = block_corner();
  const uint TILES_ACROSS = BLOCK_COLUMNS / (ACROSS * PN);
  tile = uvec2(gl_SubgroupID / TILES_ACROSS * DOWN * PM, gl_SubgroupID % TILES_ACROSS * ACROSS * PN);
  line = gl_LocalInvocationID.x / WIDTH;
  place = gl_LocalInvocationID.x % WIDTH;
  // Rows four apart share no bank, so they are stored together.
  if (DEPTH == 4u && LINES % 8u == 0u) line = line / 8u * 8u + line % 8u / 2u + line % 2u * 4u;

  FOR(i, DOWN * ACROSS) sums[i] = Sums(Sum(0));
  next = (corner + line) * QUADS + place;
  fetch(0u);
  share(false);
  barrier();
  read_factors(0u);
  [[dont_unroll]] for (uint number = 0u; number < FETCHES; ++number) {
    multiply_slice(number, false);
    multiply_slice(number, true);
  }
  barrier();
  FOR(strip, DOWN) store_strip(strip);
}
