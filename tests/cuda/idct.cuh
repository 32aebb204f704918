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

/// Takes 128 blocks to each thread block.
template <unsigned blocks_per_row>
__global__ void __launch_bounds__(128)
    idct_add(const int4* __restrict__ coefficients, uint2* __restrict__ pixels) {
  // A warp loads its 32 blocks in whole cache lines, and deals them out through shared memory.
  __shared__ int4 tiles[4][32][9];
  auto& tile = tiles[threadIdx.x / 32];
  const unsigned lane = threadIdx.x % 32;
  const unsigned block = blockIdx.x * 128 + threadIdx.x;
  pixels += block + 7 * blocks_per_row * (block / blocks_per_row);
  uint2 prediction[8];
  unsigned x[8][8];
#pragma unroll
  for (int row = 0; row < 8; ++row) prediction[row] = pixels[row * blocks_per_row];
#pragma unroll
  for (int load = 0; load < 8; ++load)
    tile[4 * load + lane / 8][lane % 8] = coefficients[8 * (block - lane) + 32 * load + lane];
  __syncwarp();
#pragma unroll
  for (int row = 0; row < 8; ++row) {
    const int4 loaded = tile[lane][row];
    const int pairs[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
    for (int i = 0; i < 4; ++i)
      x[row][2 * i] = static_cast<std::int16_t>(pairs[i]), x[row][2 * i + 1] = pairs[i] >> 16;
    idct8(x[row], 0);
  }
#pragma unroll
  for (int column = 0; column < 8; ++column) {
    unsigned line[8];
#pragma unroll
    for (int row = 0; row < 8; ++row) line[row] = x[row][column];
    idct8(line, 16);
#pragma unroll
    for (int row = 0; row < 8; ++row) x[row][column] = line[row];
  }
#pragma unroll
  for (int row = 0; row < 8; ++row)
    pixels[row * blocks_per_row] = {add_residuals(prediction[row].x, x[row]),
                                    add_residuals(prediction[row].y, x[row] + 4)};
}
