#include "probes/matrix/cpu/weights.hpp"

#include <fp16.h>

#include <algorithm>
#include <cstring>

#include "base/splitmix.hpp"
#include "vkbench/data.hpp"

namespace vkbench::cpu {
namespace {

constexpr std::size_t greatest_value = 3;
constexpr std::size_t greatest_scale = 3;  // In 64ths

/// Random bytes, taken one at a time.
class RandomBytes {
 public:
  explicit RandomBytes(std::uint64_t seed) : seed_(seed) {}

  unsigned next() {
    word_ = taken_ % 8 == 0 ? splitmix64(seed_, taken_ / 8) : word_ >> 8;
    ++taken_;
    return word_ & 0xff;
  }
  /// A number from -greatest to greatest, but not zero. `greatest` is under 128.
  int next_within(std::size_t greatest) {
    const unsigned byte = next();
    const int size = 1 + static_cast<int>(byte / 2 * greatest / 128);
    return byte % 2 == 0 ? size : -size;
  }

 private:
  std::uint64_t seed_;
  std::uint64_t word_ = 0;
  std::uint64_t taken_ = 0;
};

std::uint16_t in_64ths(int count) {
  return fp16_ieee_from_fp32_value(static_cast<float>(count) / 64);
}

void write_block(const Matrix& weights, RandomBytes& random, std::span<std::byte> block) {
  const std::uint16_t scale = in_64ths(random.next_within(greatest_scale));
  std::memcpy(block.data(), &scale, scale_bytes);
  // An fp32 counts exactly up to 2^24, so a long row gets smaller weights.
  const std::size_t greatest_weight = std::min<std::size_t>(
      127, (std::size_t{1} << 24) / (greatest_value * greatest_scale * weights.columns));
  const auto nonzero = [](unsigned half) { return half == 8 ? 0 : half; };
  for (std::byte& byte : block.subspan(scale_bytes)) {
    if (weights.element == Element::q8_0) {
      byte = static_cast<std::byte>(random.next_within(greatest_weight));
    } else {
      const unsigned halves = random.next();
      byte = static_cast<std::byte>(nonzero(halves % 16) + 16 * nonzero(halves / 16));
    }
  }
}

float dot_of_block(Element element, std::span<const std::byte> block,
                   std::span<const float> values) {
  const std::span<const std::byte> bytes = block.subspan(scale_bytes);
  float sum = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const int byte = std::to_integer<int>(bytes[at]);
    if (element == Element::q8_0) {
      sum += static_cast<float>(static_cast<std::int8_t>(byte)) * values[at];
    } else {
      sum += static_cast<float>((byte & 15) - 8) * values[at];
      sum += static_cast<float>((byte >> 4) - 8) * values[at + 16];
    }
  }
  return sum * fp16_ieee_to_fp32_value(view_as<std::uint16_t>(block)[0]);
}

}  // namespace

void write_weights(const Matrix& weights, std::size_t row, std::uint64_t seed,
                   std::span<std::byte> bytes) {
  RandomBytes random(splitmix64(seed, row + 1));
  if (!is_quantised(weights.element)) {
    for (std::uint16_t& weight : edit_as<std::uint16_t>(bytes).first(weights.columns))
      weight = in_64ths(random.next_within(63));
    return;
  }
  const std::size_t size = bytes_of(weights.element, block_weights);
  for (std::size_t block = 0; block < weights.columns / block_weights; ++block)
    write_block(weights, random, bytes.subspan(block * size, size));
}

void write_vector(std::uint64_t seed, std::span<float> values) {
  RandomBytes random(splitmix64(seed, 0));
  for (float& value : values) value = static_cast<float>(random.next_within(greatest_value));
}

float dot_of_row(Element element, std::span<const std::byte> row, std::span<const float> values) {
  float sum = 0;
  if (!is_quantised(element)) {
    for (std::size_t at = 0; at < values.size(); ++at)
      sum += fp16_ieee_to_fp32_value(view_as<std::uint16_t>(row)[at]) * values[at];
    return sum;
  }
  const std::size_t size = bytes_of(element, block_weights);
  for (std::size_t block = 0; block < values.size() / block_weights; ++block)
    sum += dot_of_block(element, row.subspan(block * size, size),
                        values.subspan(block * block_weights));
  return sum;
}

}  // namespace vkbench::cpu
