#version 450
// C = A B for square matrices. A workgroup makes a BM x BN block of C, from slices of A and B that
// are BK deep. Each invocation keeps a TM x TN tile of that block in registers.
#extension GL_EXT_control_flow_attributes : require

const uint columns = BN / TN;  // Of invocations
const uint rows = BM / TM;
const uint invocations = rows * columns;
layout(local_size_x = invocations) in;

// Row-major, n x n, four values at a time.
layout(binding = 0) readonly buffer A { vec4 a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
layout(binding = 2) writeonly buffer C { vec4 c[]; };
layout(push_constant) uniform Shape { uint n; };

// A's slice is transposed, so that a tile's column is contiguous. PAD spreads those stores over the
// banks. With two STAGES, the next slices are stored while these are read.
shared vec4 a_slice[STAGES][BK][BM / 4 + PAD];
shared vec4 b_slice[STAGES][BK][BN / 4];

// An invocation's share of the next slices, on its way from memory.
const uint a_loads = BM * BK / 4 / invocations;
const uint b_loads = BN * BK / 4 / invocations;
vec4 a_next[a_loads];
vec4 b_next[b_loads];

void load(uint depth) {
  [[unroll]] for (uint i = 0; i < a_loads; ++i) {
    uint at = i * invocations + gl_LocalInvocationIndex;
    a_next[i] = a[(gl_WorkGroupID.y * BM + at / (BK / 4)) * (n / 4) + depth / 4 + at % (BK / 4)];
  }
  [[unroll]] for (uint i = 0; i < b_loads; ++i) {
    uint at = i * invocations + gl_LocalInvocationIndex;
    b_next[i] = b[(depth + at / (BN / 4)) * (n / 4) + gl_WorkGroupID.x * (BN / 4) + at % (BN / 4)];
  }
}

void store(uint stage) {
  [[unroll]] for (uint i = 0; i < a_loads; ++i) {
    uint at = i * invocations + gl_LocalInvocationIndex;
    uint row = at / (BK / 4);
    [[unroll]] for (uint k = 0; k < 4; ++k)
      a_slice[stage][at % (BK / 4) * 4 + k][row / 4][row % 4] = a_next[i][k];
  }
  [[unroll]] for (uint i = 0; i < b_loads; ++i) {
    uint at = i * invocations + gl_LocalInvocationIndex;
    b_slice[stage][at / (BN / 4)][at % (BN / 4)] = b_next[i];
  }
}

void main() {
  // Neighbouring invocations fill a strip that is STRIP tiles wide, row by row. A tile is made of
  // 4 x 4 pieces that lie apart, so that those neighbours read neighbouring words.
  uint x = gl_LocalInvocationIndex / (STRIP * rows) * STRIP + gl_LocalInvocationIndex % STRIP;
  uint y = gl_LocalInvocationIndex / STRIP % rows;

  vec4 sums[TM][TN / 4];
  [[unroll]] for (uint i = 0; i < TM; ++i)
    [[unroll]] for (uint j = 0; j < TN / 4; ++j) sums[i][j] = vec4(0);

  load(0);
  for (uint depth = 0; depth < n; depth += BK) {
    uint stage = depth / BK % STAGES;
    if (STAGES == 1) barrier();
    store(stage);
    barrier();
    if (depth + BK < n) load(depth + BK);
    [[unroll]] for (uint k = 0; k < BK; ++k) {
      vec4 from_b[TN / 4];
      [[unroll]] for (uint j = 0; j < TN / 4; ++j) from_b[j] = b_slice[stage][k][j * columns + x];
      [[unroll]] for (uint i = 0; i < TM; ++i) {
        float from_a = a_slice[stage][k][i / 4 * rows + y][i % 4];
        [[unroll]] for (uint j = 0; j < TN / 4; ++j) sums[i][j] += from_a * from_b[j];
      }
    }
  }

  [[unroll]] for (uint i = 0; i < TM; ++i) {
    uint row = gl_WorkGroupID.y * BM + (i / 4 * rows + y) * 4 + i % 4;
    [[unroll]] for (uint j = 0; j < TN / 4; ++j)
      c[row * (n / 4) + gl_WorkGroupID.x * (BN / 4) + j * columns + x] = sums[i][j];
  }
}
