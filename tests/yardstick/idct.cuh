#pragma once

#include <cstdint>

// VP9's inverse DCT, as fast as we can make it in CUDA.

__device__ inline int round_shift(unsigned value) { return static_cast<int>(value + 8192) >> 14; }

__device__ inline void idct8(unsigned (&x)[8], int bias) {
  const int a0 = round_shift(11585 * (x[0] + x[4])) + bias;
  const int a1 = round_shift(11585 * (x[0] - x[4])) + bias;
  const int a2 = round_shift(6270 * x[2] - 15137 * x[6]);
  const int a3 = round_shift(15137 * x[2] + 6270 * x[6]);
  const int a4 = round_shift(3196 * x[1] - 16069 * x[7]);
  const int a7 = round_shift(16069 * x[1] + 3196 * x[7]);
  const int a5 = round_shift(13623 * x[5] - 9102 * x[3]);
  const int a6 = round_shift(9102 * x[5] + 13623 * x[3]);
  const unsigned p = a7 - a6, q = a4 - a5;
  const int even[] = {a0 + a3, a1 + a2, a1 - a2, a0 - a3};
  const int odd[] = {a7 + a6, round_shift(11585 * (p + q)), round_shift(11585 * (p - q)), a4 + a5};
#pragma unroll
  for (int i = 0; i < 4; ++i) x[i] = even[i] + odd[i], x[7 - i] = even[i] - odd[i];
}

/// Four pixels, clamped and packed by an instruction that SPIR-V cannot name.
__device__ inline unsigned add_residuals(unsigned pixels, const unsigned* scaled) {
  int sum[4];
#pragma unroll
  for (int i = 0; i < 4; ++i)
    sum[i] = static_cast<int>(__dp4a(pixels, 32u << 8 * i, scaled[i])) >> 5;
  unsigned high, all;
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(sum[3]), "r"(sum[2]));
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(all) : "r"(sum[1]), "r"(sum[0]), "r"(high));
  return all;
}

constexpr unsigned idct_threads = 128;

/// Two threads for each block. Each transforms four rows, and then the columns of a word of pixels.
template <unsigned blocks_per_row>
__global__ void __launch_bounds__(idct_threads)
    idct_add(const int4* __restrict__ coefficients, unsigned* __restrict__ pixels) {
  __shared__ uint4 tile[8][idct_threads + 1];
  constexpr unsigned stride = 2 * blocks_per_row;
  const unsigned lane = threadIdx.x, place = blockIdx.x * idct_threads + lane;
  coefficients += 4 * idct_threads * blockIdx.x + lane;
  pixels += place + 7 * stride * (place / stride);
  int4 rows[4];
  unsigned prediction[8];
#pragma unroll
  for (int load = 0; load < 4; ++load) rows[load] = coefficients[load * idct_threads];
#pragma unroll
  for (int row = 0; row < 8; ++row) prediction[row] = pixels[row * stride];
#pragma unroll
  for (int load = 0; load < 4; ++load) {
    const int pairs[] = {rows[load].x, rows[load].y, rows[load].z, rows[load].w};
    unsigned x[8];
#pragma unroll
    for (int i = 0; i < 4; ++i)
      x[2 * i] = static_cast<std::int16_t>(pairs[i]), x[2 * i + 1] = pairs[i] >> 16;
    idct8(x, 0);
    const unsigned block = lane / 8 + load * idct_threads / 8;
    tile[lane % 8][2 * block] = {x[0], x[1], x[2], x[3]};
    tile[lane % 8][2 * block + 1] = {x[4], x[5], x[6], x[7]};
  }
  __syncthreads();
  unsigned columns[4][8];
#pragma unroll
  for (int row = 0; row < 8; ++row) {
    const auto [a, b, c, d] = tile[row][lane];
    columns[0][row] = a, columns[1][row] = b, columns[2][row] = c, columns[3][row] = d;
  }
#pragma unroll
  for (auto& column : columns) idct8(column, 16);
#pragma unroll
  for (int row = 0; row < 8; ++row) {
    const unsigned scaled[] = {columns[0][row], columns[1][row], columns[2][row], columns[3][row]};
    pixels[row * stride] = add_residuals(prediction[row], scaled);
  }
}
