#pragma once

// cuBLAS's products. Each is checked and timed with every algorithm that cuBLAS suggests for it.

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp16.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>

#include <array>
#include <span>

#include "matrices.hpp"
#include "timing.cuh"

#define CHECK_BLAS(call) require((call) == CUBLAS_STATUS_SUCCESS, #call)

using DeviceBytes = DeviceArray<std::byte>;

template <class Handle, auto destroy>
Owned<Handle, destroy> blas_object(auto create, auto... arguments) {
  Handle handle{};
  CHECK_BLAS(create(&handle, arguments...));
  return Owned<Handle, destroy>(handle);
}

inline DeviceBytes on_device(std::span<const std::byte> bytes) {
  DeviceBytes copy(bytes.size());
  CHECK(cudaMemcpy(copy.data(), bytes.data(), bytes.size(), cudaMemcpyDefault));
  return copy;
}

/// `rows` by `depth` numbers, times `vectors` of that depth, with 32-bit sums and no TF32.
class BlasProduct {
 public:
  /// Queues one product, and says whether cuBLAS took it.
  using Algorithm = std::function<bool(const void* matrix, const void* vectors, void* sums)>;

  BlasProduct(yardstick::Element element, int rows, int vectors, int depth)
      : is_whole_(element == yardstick::Element::int8),
        factor_(is_whole_                             ? CUDA_R_8I
                : element == yardstick::Element::fp16 ? CUDA_R_16F
                                                      : CUDA_R_32F),
        rows_(rows),
        vectors_(vectors),
        depth_(depth) {
    CHECK_BLAS(cublasSetStream(handle_.get(), stream()));
    CHECK_BLAS(cublasSetWorkspace(handle_.get(), workspace_.data(), workspace_.bytes()));
    const cublasOperation_t transpose = CUBLAS_OP_T;
    CHECK_BLAS(cublasLtMatmulDescSetAttribute(operation_.get(), CUBLASLT_MATMUL_DESC_TRANSA,
                                              &transpose, sizeof transpose));
  }

  /// cublasGemmEx's own choice, and then cuBLASLt's suggestions.
  std::vector<Algorithm> algorithms() const {
    std::vector<Algorithm> all{[this](const void* matrix, const void* vectors, void* sums) {
      return cublasGemmEx(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows_, vectors_, depth_, one(),
                          matrix, factor_, depth_, vectors, factor_, depth_, &zero_, sums, sum_,
                          rows_, compute_, CUBLAS_GEMM_DEFAULT) == CUBLAS_STATUS_SUCCESS;
    }};
    std::array<Suggestion, 8> room{};
    for (const Suggestion& each : suggest(room))
      all.emplace_back([this, each](const void* matrix, const void* vectors, void* sums) {
        return cublasLtMatmul(light_.get(), operation_.get(), one(), matrix, left_.get(), vectors,
                              right_.get(), &zero_, sums, out_.get(), sums, out_.get(), &each.algo,
                              workspace_.data(), workspace_.bytes(),
                              stream()) == CUBLAS_STATUS_SUCCESS;
      });
    return all;
  }

 private:
  using Suggestion = cublasLtMatmulHeuristicResult_t;
  using Layout = Owned<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>;

  static Layout layout(cudaDataType type, int rows, int columns) {
    return blas_object<cublasLtMatrixLayout_t, cublasLtMatrixLayoutDestroy>(
        cublasLtMatrixLayoutCreate, type, rows, columns, rows);
  }
  const void* one() const { return is_whole_ ? static_cast<const void*>(&whole_one_) : &real_one_; }

  std::span<Suggestion> suggest(std::span<Suggestion> found) const {
    const auto wishes = blas_object<cublasLtMatmulPreference_t, cublasLtMatmulPreferenceDestroy>(
        cublasLtMatmulPreferenceCreate);
    const std::uint64_t room = workspace_.bytes();
    CHECK_BLAS(cublasLtMatmulPreferenceSetAttribute(
        wishes.get(), CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &room, sizeof room));
    int count = 0;
    CHECK_BLAS(cublasLtMatmulAlgoGetHeuristic(light_.get(), operation_.get(), left_.get(),
                                              right_.get(), out_.get(), out_.get(), wishes.get(),
                                              found.size(), found.data(), &count));
    return found.first(count);
  }

  bool is_whole_;
  cudaDataType factor_;
  int rows_, vectors_, depth_;
  cudaDataType sum_ = is_whole_ ? CUDA_R_32I : CUDA_R_32F;
  cublasComputeType_t compute_ = is_whole_ ? CUBLAS_COMPUTE_32I : CUBLAS_COMPUTE_32F;
  int whole_one_ = 1, zero_ = 0;  // Zero has the same bits as a float
  float real_one_ = 1;
  DeviceBytes workspace_{64 * vkbench::MiB};
  Owned<cublasHandle_t, cublasDestroy> handle_ =
      blas_object<cublasHandle_t, cublasDestroy>(cublasCreate);
  Owned<cublasLtHandle_t, cublasLtDestroy> light_ =
      blas_object<cublasLtHandle_t, cublasLtDestroy>(cublasLtCreate);
  Owned<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy> operation_ =
      blas_object<cublasLtMatmulDesc_t, cublasLtMatmulDescDestroy>(cublasLtMatmulDescCreate,
                                                                   compute_, sum_);
  Layout left_ = layout(factor_, depth_, rows_), right_ = layout(factor_, depth_, vectors_),
         out_ = layout(sum_, rows_, vectors_);
};

/// The time for one of `count` products, which take `matrices` in turn, with the fastest algorithm
/// that gives `expected`.
inline double best_blas_ns(const BlasProduct& product, const std::vector<DeviceBytes>& matrices,
                           std::size_t count, std::span<const std::byte> vectors,
                           std::span<const std::byte> expected) {
  const DeviceBytes right = on_device(vectors), known = on_device(expected), sums(expected.size());
  double best = INFINITY;
  for (const BlasProduct::Algorithm& algorithm : product.algorithms()) {
    CHECK(cudaMemset(sums.data(), 0xff, sums.bytes()));
    if (!algorithm(matrices.front().data(), right.data(), sums.data())) continue;
    CHECK(cudaStreamSynchronize(stream()));
    if (!thrust::equal(thrust::device, sums.data(), sums.data() + sums.size(), known.data()))
      continue;
    const Work all = [&] {
      for (std::size_t at = 0; at < count; ++at)
        require(algorithm(matrices[at % matrices.size()].data(), right.data(), sums.data()),
                "A launch");
    };
    best = std::min(best, best_device_ns(all));
  }
  require(best < INFINITY, "Each of cuBLAS's products");
  return best / count;
}

inline double gemm_ns(const yardstick::Gemm& job) {
  const int side = job.side;
  std::vector<DeviceBytes> matrix;
  matrix.push_back(on_device(job.b));  // cuBLAS stores by columns, so it makes B times A transposed
  return best_blas_ns({job.element, side, side, side}, matrix, 1, job.a, job.c);
}

/// cuBLAS needs the vector in fp16, and is given it so.
inline double gemv_ns(const yardstick::Gemv& job) {
  std::vector<DeviceBytes> copies;
  while (copies.size() < job.copies) copies.push_back(on_device(job.weights));
  const std::vector<__half> x(job.x.begin(), job.x.end());
  const int rows = job.matrix.rows, columns = job.matrix.columns;
  return best_blas_ns({job.matrix.element, rows, 1, columns}, copies, 16 * job.copies,
                      std::as_bytes(std::span(x)), std::as_bytes(std::span(job.y)));
}
