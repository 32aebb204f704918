#pragma once

// Times work in every way that CUDA might prefer, and keeps the shortest median.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <vector>

#include "resources.cuh"

/// Queues work on `stream()`.
using Work = std::function<void()>;

// Keeps the card busy while the host queues the timed work, so launch gaps stay out of device time.
__global__ void hold(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

inline double host_ns_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

inline double median(int count, const std::function<double()>& sample) {
  // Long enough for an idle card's clock to rise.
  for (double warm_ns = 0; warm_ns < 50e6;) warm_ns += host_ns_of([&] { sample(); });
  std::vector<double> ns(count);
  std::ranges::generate(ns, sample);
  std::ranges::sort(ns);
  return ns[count / 2];
}

/// By the host's clock, from launch to completion.
inline double best_round_trip_ns(int count, const Work& work) {
  const Graph graph(work);
  const Work replay = [&] { graph.launch(); };
  const Work wait = [] { CHECK(cudaStreamSynchronize(stream())); };
  const Work poll = [] {
    while (cudaStreamQuery(stream()) == cudaErrorNotReady) {
    }
  };
  double best = INFINITY;
  for (const Work& launch : {work, replay})
    for (const Work& finish : {wait, poll})
      best = std::min(best, median(count, [&] { return host_ns_of([&] { launch(), finish(); }); }));
  return best;
}

/// By the device's clock. `restore` is queued before each sample, outside its span. As in vkbench,
/// the caches hold whatever that and the sample before left in them.
inline double best_device_ns(const Work& work, const Work& restore = [] {}) {
  const Event begin, end;
  const Graph graph(work);
  const Work replay = [&] { graph.launch(); };
  double best = INFINITY;
  for (const Work& launch : {work, replay}) {
    const double ns = median(31, [&] {
      restore();
      hold<<<1, 1, 0, stream()>>>(400000);
      CHECK(cudaEventRecord(begin.get(), stream()));
      launch();
      CHECK(cudaEventRecord(end.get(), stream()));
      CHECK(cudaEventSynchronize(end.get()));
      float ms;
      CHECK(cudaEventElapsedTime(&ms, begin.get(), end.get()));
      return ms * 1e6;
    });
    best = std::min(best, ns);
  }
  return best;
}
