#include <fp16.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "base/names.hpp"
#include "instruction_sets.hpp"
#include "probes/matrix/cpu/factors.hpp"
#include "probes/matrix/cpu/products.hpp"
#include "probes/matrix/cpu/weights.hpp"
#include "vkbench/data.hpp"

namespace vkbench::cpu {
namespace {

constexpr std::array factor_types{Element::fp32, Element::fp16, Element::bf16, Element::int8};
constexpr std::array weight_types{Element::fp16, Element::q8_0, Element::q4_0};

Bytes written_by(const auto& write_row, std::size_t rows, std::size_t pitch) {
  Bytes bytes(rows * pitch);
  for (std::size_t row = 0; row < rows; ++row)
    write_row(row, std::span(bytes).subspan(row * pitch, pitch));
  return bytes;
}

Bytes factor_of(const Product& product, Factor::Side side) {
  const Matrix matrix = side == Factor::Side::a ? product.a() : product.b();
  return written_by(std::bind_front(&Factor::write_row, Factor(product, side, 1)), matrix.rows,
                    matrix.pitch());
}

Bytes known_sums(const Product& product) {
  return written_by(std::bind_front(&KnownProduct::write_row, KnownProduct(product, 1)), product.m,
                    product.c_pitch());
}

Bytes weights_of(const Matrix& matrix) {
  return written_by([&](std::size_t row, auto bytes) { write_weights(matrix, row, 1, bytes); },
                    matrix.rows, matrix.pitch());
}

/// A number of a matrix, read as its format's description has it.
double number_at(const Matrix& matrix, const Bytes& bytes, std::size_t row, std::size_t column) {
  const std::span line = std::span(bytes).subspan(row * matrix.pitch());
  const std::span block = line.subspan(bytes_of(matrix.element, column / 32 * 32));
  const auto half = [](auto from, std::size_t at) { return view_as<std::uint16_t>(from)[at]; };
  const double scale = fp16_ieee_to_fp32_value(half(block, 0));
  switch (matrix.element) {
    case Element::fp32: return view_as<float>(line)[column];
    case Element::fp16: return fp16_ieee_to_fp32_value(half(line, column));
    case Element::bf16: return std::bit_cast<float>(std::uint32_t{half(line, column)} << 16);
    case Element::int8: return view_as<std::int8_t>(line)[column];
    case Element::q8_0: return scale * view_as<std::int8_t>(block)[2 + column % 32];
    default:
      return scale *
             ((std::to_integer<int>(block[2 + column % 16]) >> column % 32 / 16 * 4 & 15) - 8);
  }
}

std::vector<double> row_of(const Matrix& matrix, const Bytes& bytes, std::size_t row) {
  std::vector<double> numbers(matrix.columns);
  for (std::size_t column = 0; column < numbers.size(); ++column)
    numbers[column] = number_at(matrix, bytes, row, column);
  return numbers;
}

double dot(const std::vector<double>& left, const auto& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

/// No partial sum, in any order, can be greater. It fails the test if a term is zero.
double sum_of_sizes(const std::vector<double>& left, const auto& right) {
  EXPECT_EQ(std::ranges::count(left, 0) + std::ranges::count(right, 0), 0);
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0, std::plus(),
                            [](double a, double b) { return std::abs(a * b); });
}

TEST(KnownProduct, EqualsThePlainProductOfItsFactors) {
  for (const Element element : factor_types) {
    for (const Product product : {Product{element, 1, 1, 1}, Product{element, 130, 257, 5}}) {
      const Bytes a = factor_of(product, Factor::Side::a), b = factor_of(product, Factor::Side::b);
      const Bytes c = known_sums(product);
      std::vector<std::vector<double>> columns(product.n);
      for (std::size_t at = 0; at < product.n; ++at) columns[at] = row_of(product.b(), b, at);
      for (std::size_t row = 0, at = 0; row < product.m; ++row) {
        const std::vector<double> left = row_of(product.a(), a, row);
        for (const std::vector<double>& right : columns) {
          const double sum = element == Element::int8 ? view_as<std::int32_t>(c)[at]
                                                      : double{view_as<float>(c)[at]};
          ASSERT_EQ(sum, dot(left, right)) << "at " << at;
          ++at;
        }
      }
    }
  }
}

TEST(Factor, HasNoZeroTermAndNoRoundingAtTheGreatestDepth) {
  for (const Element element : factor_types) {
    const Product product{element, 1, 1, longest_product_side};
    EXPECT_LT(sum_of_sizes(row_of(product.a(), factor_of(product, Factor::Side::a), 0),
                           row_of(product.b(), factor_of(product, Factor::Side::b), 0)),
              element == Element::int8 ? 0x1p31 : 0x1p24);
  }
}

TEST(Factor, GivesEveryRowItsOwnSumsSoThatAWrongIndexShows) {
  const Product product{Element::fp16, 600, 16, 64};
  const Bytes c = known_sums(product);
  std::set<Bytes> rows;
  for (auto row = c.begin(); row != c.end(); row += 16 * sizeof(float))
    rows.emplace(row, row + 16 * sizeof(float));
  EXPECT_EQ(rows.size(), product.m);
}

TEST(Factor, OfFp32HasANumberInEachRowThatTf32WouldRound) {
  const Product product{Element::fp32, 200, 200, 3};
  const auto needs_more_than_11_bits = [](double number) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(number)) % (1U << 13) != 0;
  };
  for (const Factor::Side side : {Factor::Side::a, Factor::Side::b}) {
    const Bytes bytes = factor_of(product, side);
    for (std::size_t row = 0; row < 200; ++row)
      ASSERT_TRUE(std::ranges::any_of(row_of(product.a(), bytes, row), needs_more_than_11_bits));
  }
}

TEST(GemmVector, EqualsTheReferenceAtEveryEdgeOfItsBlocks) {
  for (const Element element : factor_types) {
    for (const Product product :
         {Product{element, 1, 1, 1}, Product{element, 13, 70, 531}, Product{element, 7, 261, 9}}) {
      const Bytes a = factor_of(product, Factor::Side::a), b = factor_of(product, Factor::Side::b);
      const Bytes expected = known_sums(product);
      on_every_instruction_set([&] {
        for (const std::uint32_t threads : {1U, 6U}) {
          Bytes c(expected.size(), std::byte{0x55});
          gemm_vector(product, a, b, c, threads);
          EXPECT_TRUE(c == expected)
              << name_of(element) << ", " << product.n << " columns, " << threads << " threads";
        }
      });
    }
  }
}

TEST(Weights, HaveNoZeroTermAndNoRoundingInTheLongestRow) {
  std::vector<float> x(most_weight_columns);
  write_vector(1, x);
  for (const Element element : weight_types) {
    const Matrix matrix{element, 1, x.size()};
    EXPECT_LT(64 * sum_of_sizes(row_of(matrix, weights_of(matrix), 0), x), 0x1p24);  // In 64ths
  }
}

TEST(Weights, HaveScalesThatDifferAndAreNeverOne) {
  const Matrix matrix{Element::q4_0, 1, 4096};
  const Bytes bytes = weights_of(matrix);
  std::set<float> scales;
  for (std::size_t at = 0; at < bytes.size() / 2; at += 9)
    scales.insert(fp16_ieee_to_fp32_value(view_as<std::uint16_t>(bytes)[at]));
  EXPECT_EQ(scales.size(), 6);
  EXPECT_FALSE(scales.contains(1));
}

TEST(GemvVector, AndTheReferenceEqualThePlainProduct) {
  for (const Matrix matrix : {Matrix{Element::fp16, 5, 1}, Matrix{Element::fp16, 5, 109},
                              Matrix{Element::q8_0, 5, 96}, Matrix{Element::q4_0, 5, 96}}) {
    const Bytes weights = weights_of(matrix);
    std::vector<float> x(matrix.columns), expected(matrix.rows);
    write_vector(1, x);
    for (std::size_t row = 0; row < matrix.rows; ++row) {
      expected[row] =
          dot_of_row(matrix.element, std::span(weights).subspan(row * matrix.pitch()), x);
      EXPECT_EQ(expected[row], dot(row_of(matrix, weights, row), x));
    }
    on_every_instruction_set([&] {
      for (const std::uint32_t threads : {1U, 3U}) {
        std::vector<float> y(matrix.rows);
        gemv_vector(matrix, weights, x, y, threads);
        EXPECT_EQ(y, expected);
      }
    });
  }
}

}  // namespace
}  // namespace vkbench::cpu
