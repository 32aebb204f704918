#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                 \
  if (const cudaError_t e = (call); e != cudaSuccess) {             \
    std::fprintf(stderr, "%s: %s\n", #call, cudaGetErrorString(e)); \
    std::exit(1);                                                   \
  }

// Keeps the card busy while the host queues the timed work, so launch gaps stay out of device time.
__global__ void hold(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

template <class Sample>
double median(int count, Sample sample) {
  for (int i = 0; i < 8; ++i) sample();
  std::vector<double> ns(count);
  for (double& value : ns) value = sample();
  std::sort(ns.begin(), ns.end());
  return ns[count / 2];
}

template <class Work>
double round_trip_ns(cudaStream_t stream, int count, Work work) {
  return median(count, [&] {
    const auto start = std::chrono::steady_clock::now();
    work();
    CHECK(cudaStreamSynchronize(stream));
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
        .count();
  });
}

/// `restore` is queued before each sample, outside its span.
template <class Work, class Restore = void (*)()>
double device_ns(cudaStream_t stream, int count, Work work, Restore restore = [] {}) {
  cudaEvent_t begin, end;
  CHECK(cudaEventCreate(&begin));
  CHECK(cudaEventCreate(&end));
  const double ns = median(count, [&] {
    restore();
    hold<<<1, 1, 0, stream>>>(400000);
    CHECK(cudaEventRecord(begin, stream));
    work();
    CHECK(cudaEventRecord(end, stream));
    CHECK(cudaEventSynchronize(end));
    float ms;
    CHECK(cudaEventElapsedTime(&ms, begin, end));
    return ms * 1e6;
  });
  CHECK(cudaEventDestroy(begin));
  CHECK(cudaEventDestroy(end));
  return ns;
}
