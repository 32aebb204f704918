#pragma once

// The matrices that vkbench makes at its default seed, and their right products.

#include <functional>
#include <string>
#include <utility>

#include "base/splitmix.hpp"
#include "probes/matrix/cpu/factors.hpp"
#include "probes/matrix/cpu/weights.hpp"
#include "vkbench/data.hpp"

namespace yardstick {

using vkbench::Bytes;
using vkbench::cpu::Element;

/// As vkbench has it, such as gemv/64x32/q4_0.
inline std::string job_name(std::string name, std::initializer_list<std::size_t> shape,
                            Element element) {
  for (char before = '/'; const std::size_t side : shape)
    name += std::exchange(before, 'x') + std::to_string(side);
  return name + '/' + names_of(element).at(static_cast<std::size_t>(element));
}

inline Bytes from_rows(std::size_t rows, std::size_t pitch,
                       const std::function<void(std::size_t, std::span<std::byte>)>& write) {
  Bytes bytes(rows * pitch);
#pragma omp parallel for
  for (std::size_t row = 0; row < rows; ++row)
    write(row, std::span(bytes).subspan(row * pitch, pitch));
  return bytes;
}

/// C = A times B transposed, for square matrices.
struct Gemm {
  std::string name;
  Element element;
  std::size_t side;
  Bytes a, b, c;
};

inline Gemm make_gemm(Element element, std::size_t side) {
  using namespace vkbench::cpu;
  const Product product{element, side, side, side};
  const auto factor = [&](Factor::Side which) {
    return from_rows(
        side, product.a().pitch(),
        std::bind_front(&Factor::write_row, Factor(product, which, vkbench::default_seed)));
  };
  const KnownProduct known(product, vkbench::default_seed);
  return {job_name("gemm", {side, side, side}, element),
          element,
          side,
          factor(Factor::Side::a),
          factor(Factor::Side::b),
          from_rows(side, product.c_pitch(), std::bind_front(&KnownProduct::write_row, known))};
}

/// y = W x. Products take `copies` of W in turn, as vkbench's do, so that none is in a cache.
struct Gemv {
  std::string name;
  vkbench::cpu::Matrix matrix;
  std::size_t copies;
  Bytes weights;
  std::vector<float> x, y;
};

inline Gemv make_gemv(Element element, std::size_t rows, std::size_t columns) {
  using namespace vkbench;
  const cpu::Matrix matrix{element, rows, columns};
  const auto write = [&](std::size_t row, std::span<std::byte> bytes) {
    cpu::write_weights(matrix, row, default_seed, bytes);
  };
  Gemv job{job_name("gemv", {rows, columns}, element),
           matrix,
           ceil_div(256 * MiB, matrix.bytes()),
           from_rows(rows, matrix.pitch(), write),
           std::vector<float>(columns),
           std::vector<float>(rows)};
  cpu::write_vector(default_seed, job.x);
  for (std::size_t row = 0; row < rows; ++row)
    job.y[row] =
        cpu::dot_of_row(element, std::span(job.weights).subspan(row * matrix.pitch()), job.x);
  return job;
}

}  // namespace yardstick
