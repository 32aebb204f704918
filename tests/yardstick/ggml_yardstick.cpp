// What ggml's Vulkan back end does with vkbench's matrices: more denominators for
// scripts/yardstick. It takes the names of probes, and prints a name and a time in nanoseconds on
// each line.
#include <fp16.h>
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpp.h>
#include <ggml-vulkan.h>
#include <ggml.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <limits>
#include <set>
#include <stdexcept>

#include "matrices.hpp"

namespace {

using namespace yardstick;

/// A matrix by rows, as ggml is given it.
struct Operand {
  ggml_type type;
  std::size_t rows;
  std::size_t columns;
  std::span<const std::byte> bytes;
};

/// The product of each of `copies` of the weights with the same values.
class Products {
 public:
  Products(ggml_backend_t gpu, const Operand& weights, std::size_t copies, const Operand& values)
      : gpu_(gpu), weights_(copies), values_(declare(values)) {
    std::ranges::generate(weights_, [&] { return declare(weights); });
    sums_ = declare({GGML_TYPE_F32, values.rows, weights.rows, {}});
    memory_.reset(ggml_backend_alloc_ctx_tensors(context_.get(), gpu));
    for (ggml_tensor* copy : weights_)
      ggml_backend_tensor_set(copy, weights.bytes.data(), 0, weights.bytes.size());
    ggml_backend_tensor_set(values_, values.bytes.data(), 0, values.bytes.size());
  }

  /// The least time for `count` of them, since the host wakes erratically. All write the same
  /// memory, which makes each wait for the one before.
  double least_ns(std::size_t count) const {
    ggml_cgraph* const graph = ggml_new_graph(context_.get());
    for (std::size_t at = 0; at < count; ++at) {
      ggml_tensor* const sums =
          ggml_mul_mat(context_.get(), weights_[at % weights_.size()], values_);
      ggml_mul_mat_set_prec(sums, GGML_PREC_F32);
      ggml_backend_tensor_alloc(sums_->buffer, sums, sums_->data);
      ggml_build_forward_expand(graph, sums);
    }
    using Clock = std::chrono::steady_clock;
    ggml_backend_graph_compute(gpu_, graph);  // The first run compiles
    vkbench::Nanoseconds least = std::chrono::hours(1);
    for (const auto end = Clock::now() + std::chrono::milliseconds(300); Clock::now() < end;) {
      const auto start = Clock::now();
      ggml_backend_graph_compute(gpu_, graph);
      least = std::min<vkbench::Nanoseconds>(least, Clock::now() - start);
    }
    return least.count();
  }

  /// Throws if a sum is further from `expected` than `tolerance` times the largest of them.
  void check(std::span<const float> expected, float tolerance) const {
    std::vector<float> found(expected.size());
    ggml_backend_tensor_get(sums_, found.data(), 0, expected.size_bytes());
    const float allowed = tolerance * std::ranges::max(expected);
    const auto is_near = [&](float a, float b) { return std::abs(a - b) <= allowed; };
    if (!std::ranges::equal(found, expected, is_near))
      throw std::runtime_error("ggml's product is wrong");
  }

 private:
  ggml_tensor* declare(const Operand& matrix) const {
    return ggml_new_tensor_2d(context_.get(), matrix.type,
                              static_cast<std::int64_t>(matrix.columns),
                              static_cast<std::int64_t>(matrix.rows));
  }

  ggml_backend_t gpu_;
  ggml_context_ptr context_{ggml_init({16 * vkbench::MiB, nullptr, true})};
  ggml_backend_buffer_ptr memory_;
  std::vector<ggml_tensor*> weights_;
  ggml_tensor* values_;
  ggml_tensor* sums_ = nullptr;
};

class Timer {
 public:
  Timer() {
    const std::array<float, 32> zeros{};
    const Operand row{GGML_TYPE_F32, 1, zeros.size(), std::as_bytes(std::span(zeros))};
    round_trip_ns_ = Products(gpu_.get(), row, 1, row).least_ns(1);
  }

  /// The time for one product. ggml is timed by the host, so a round trip is taken off each run.
  /// A long run hides more of the host's work, and a short one leaves the card a higher clock.
  double best_ns(const Operand& weights, std::size_t copies, const Operand& values,
                 std::span<const float> expected, float tolerance,
                 std::initializer_list<std::size_t> counts) const {
    const Products products(gpu_.get(), weights, copies, values);
    double best = std::numeric_limits<double>::infinity();
    for (const std::size_t count : counts)
      best =
          std::min(best, (products.least_ns(count) - round_trip_ns_) / static_cast<double>(count));
    products.check(expected, tolerance);
    return best;
  }

 private:
  ggml_backend_ptr gpu_{ggml_backend_vk_init(0)};
  double round_trip_ns_ = 0;
};

/// A model's right side is in fp32, which ggml converts, so that is tried as well as fp16.
void time_gemm(const Timer& timer, std::size_t side, std::size_t count) {
  const Gemm job = make_gemm(Element::fp16, side);
  std::vector<float> wide(side * side);
  std::ranges::transform(vkbench::view_as<std::uint16_t>(job.a), wide.begin(),
                         [](std::uint16_t bits) { return fp16_ieee_to_fp32_value(bits); });
  const auto with = [&](ggml_type type, std::span<const std::byte> values) {
    return timer.best_ns({GGML_TYPE_F16, side, side, job.b}, 1, {type, side, side, values},
                         vkbench::view_as<float>(job.c), 0, {count, 4 * count});
  };
  const double ns =
      std::min(with(GGML_TYPE_F16, job.a), with(GGML_TYPE_F32, std::as_bytes(std::span(wide))));
  std::cout << "ggml/" << job.name << ' ' << std::llround(ns) << '\n';
}

void time_gemv(const Timer& timer, Element element, ggml_type type) {
  const Gemv job = make_gemv(element, 14336, 4096);
  const float tolerance = is_quantised(element) ? 0.02F : 0;  // ggml rounds x to 127ths
  const double ns =
      timer.best_ns({type, job.matrix.rows, job.matrix.columns, job.weights}, job.copies,
                    {GGML_TYPE_F32, 1, job.x.size(), std::as_bytes(std::span(job.x))}, job.y,
                    tolerance, {240, 960});
  std::cout << "ggml/" << job.name << ' ' << std::llround(ns) << '\n';
}

}  // namespace

int main(int count, char** arguments) try {
  const std::span words(arguments, static_cast<std::size_t>(count));
  const std::set<std::string> probes(words.begin() + 1, words.end());
  const Timer timer;
  if (probes.contains("gemm")) {
    time_gemm(timer, 1024, 128);
    time_gemm(timer, 4096, 8);
    time_gemm(timer, 8192, 2);
  }
  if (probes.contains("gemv")) {
    time_gemv(timer, Element::fp16, GGML_TYPE_F16);
    time_gemv(timer, Element::q8_0, GGML_TYPE_Q8_0);
    time_gemv(timer, Element::q4_0, GGML_TYPE_Q4_0);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
