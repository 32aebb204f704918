#pragma once

// CUB's sum, scan and sorts. Each function checks the answer and returns the time in nanoseconds.

#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/logical.h>
#include <thrust/sequence.h>

#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "timing.cuh"

using Words = DeviceArray<unsigned>;

template <class Holds>
void require_each(std::size_t count, const char* what, Holds holds) {
  const thrust::counting_iterator<unsigned> first(0);
  require(thrust::all_of(thrust::device, first, first + count, holds), what);
}

/// CUB picks its kernels by the count's type, and neither width is the faster for all work.
template <class Algorithm, class Check>
double best_cub_ns(std::size_t count, const Words& out, Algorithm algorithm, Check check) {
  const auto with = [&](auto typed_count) {
    std::size_t bytes = 0;
    CHECK(algorithm(nullptr, bytes, typed_count));
    const DeviceArray<std::byte> scratch(bytes);
    CHECK(cudaMemset(out.data(), 0, out.bytes()));
    const double ns = best_device_ns([&] { CHECK(algorithm(scratch.data(), bytes, typed_count)); });
    check();
    return ns;
  };
  return std::min(with(static_cast<std::int32_t>(count)), with(static_cast<std::int64_t>(count)));
}

inline double sum_ns(const Words& values, unsigned expected) {
  const Words total(1);
  const auto sum = [&](void* scratch, std::size_t& bytes, auto count) {
    return cub::DeviceReduce::Sum(scratch, bytes, values.data(), total.data(), count, stream());
  };
  return best_cub_ns(values.size(), total, sum, [&] {
    unsigned got = 0;
    CHECK(cudaMemcpy(&got, total.data(), sizeof(got), cudaMemcpyDefault));
    require(got == expected, "CUB's sum");
  });
}

struct IsRunningSum {
  const unsigned *values, *sums;
  __device__ bool operator()(unsigned i) const {
    return sums[i] == values[i] + (i > 0 ? sums[i - 1] : 0);
  }
};

inline double scan_ns(const Words& values) {
  const Words sums(values.size());
  const auto scan = [&](void* scratch, std::size_t& bytes, auto count) {
    return cub::DeviceScan::InclusiveSum(scratch, bytes, values.data(), sums.data(), count,
                                         stream());
  };
  return best_cub_ns(values.size(), sums, scan, [&] {
    require_each(values.size(), "CUB's scan", IsRunningSum{values.data(), sums.data()});
  });
}

/// Pairs that come from the input and rise strictly are the input, stably sorted.
struct IsNextPair {
  const unsigned *unsorted, *keys, *places;
  unsigned count;
  __device__ bool operator()(unsigned i) const {
    if (places[i] >= count || unsorted[places[i]] != keys[i]) return false;
    return i == 0 || keys[i - 1] < keys[i] || (keys[i - 1] == keys[i] && places[i - 1] < places[i]);
  }
};

inline double sort_pairs_ns(const Words& keys, const Words& sorted) {
  const Words places(keys.size()), sorted_places(keys.size());
  thrust::sequence(thrust::device, places.data(), places.data() + places.size());
  const auto sort = [&](void* scratch, std::size_t& bytes, auto count) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys.data(), sorted.data(),
                                           places.data(), sorted_places.data(), count, 0, 32,
                                           stream());
  };
  return best_cub_ns(keys.size(), sorted, sort, [&] {
    require_each(keys.size(), "CUB's sort of pairs",
                 IsNextPair{keys.data(), sorted.data(), sorted_places.data(),
                            static_cast<unsigned>(keys.size())});
  });
}

struct IsSame {
  const unsigned *got, *expected;
  __device__ bool operator()(unsigned i) const { return got[i] == expected[i]; }
};

inline double sort_keys_ns(const Words& keys, const Words& expected) {
  const Words sorted(keys.size());
  const auto sort = [&](void* scratch, std::size_t& bytes, auto count) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.data(), sorted.data(), count, 0, 32,
                                          stream());
  };
  return best_cub_ns(keys.size(), sorted, sort, [&] {
    require_each(keys.size(), "CUB's sort of keys", IsSame{sorted.data(), expected.data()});
  });
}
