#include "probes/idct/frame.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "data/parallel.hpp"
#include "probes/idct/cpu/idct.hpp"

namespace vkbench::probes {
namespace {

class Xorshift {
 public:
  explicit Xorshift(std::uint64_t seed) : state_(seed) {}
  /// Skips ahead by `draws` draws. A step is linear in the state's bits, so it can be squared.
  void skip(std::uint64_t draws) {
    std::array<std::uint64_t, 64> leap{};  // What the leap turns each bit of the state into
    for (std::size_t bit = 0; bit < leap.size(); ++bit) leap[bit] = step(std::uint64_t{1} << bit);
    for (; draws > 0; draws /= 2) {
      const auto apply = [by = leap](std::uint64_t state) {
        std::uint64_t result = 0;
        for (; state != 0; state &= state - 1) result ^= by[std::countr_zero(state)];
        return result;
      };
      if (draws % 2 == 1) state_ = apply(state_);
      std::ranges::transform(leap, leap.begin(), apply);
    }
  }
  /// Draws one of the `choices` values from `least` up.
  int draw(int least, std::uint32_t choices) {
    state_ = step(state_);
    return least + static_cast<int>(state_ % choices);
  }

 private:
  static std::uint64_t step(std::uint64_t state) {
    state ^= state << 13;
    state ^= state >> 7;
    return state ^ state << 17;
  }

  std::uint64_t state_;
};

enum class Pattern : std::uint8_t { sparse, dense, stress };

/// `block` starts as zeros.
void draw_block(Pattern pattern, Xorshift& random, std::span<std::int16_t> block) {
  if (pattern == Pattern::sparse) {
    for (int left = random.draw(1, 16); left > 0; --left) {
      const int position = random.draw(0, 64);
      block[position] = static_cast<std::int16_t>(random.draw(-4096, 8192));
    }
    return;
  }
  for (std::int16_t& value : block)
    value = static_cast<std::int16_t>(pattern == Pattern::dense ? random.draw(-256, 512)
                                                                : random.draw(-32768, 65536));
}

Frame with_reference(std::uint32_t width, std::uint32_t height, std::string source,
                     const Data& coefficients, const Data& prediction) {
  const Data expected(prediction.size(), [=](std::span<std::byte> pixels) {
    const Data::Content blocks = coefficients.load();
    const Data::Content predicted = prediction.load();
    const auto band = [&](std::uint64_t start, std::uint64_t length) {
      std::copy_n(&(*predicted)[start], length, &pixels[start]);
      cpu::idct_add_scalar(view_as<std::int16_t>(*blocks).subspan(start, length),
                           edit_as<std::uint8_t>(pixels.subspan(start, length)), width);
    };
    for_each_chunk(pixels.size(), band, round_up(MiB, 8 * width));
  });
  return {width, height, std::move(source), coefficients, prediction, expected};
}

std::string block_row(std::span<const std::byte> plane, std::size_t start) {
  std::string text;
  for (const std::byte pixel : plane.subspan(start, 8))
    text += fmt::format("{:4}", std::to_integer<int>(pixel));
  return text;
}

Explanation explain_blocks(std::span<const std::byte> expected, std::span<const std::byte> actual,
                           std::size_t width) {
  constexpr std::size_t blocks_shown = 4;
  Explanation explanation;
  std::size_t bad = 0;
  for (std::size_t block = 0; block < expected.size() / 64; ++block) {
    const std::size_t column = block % (width / 8);
    const std::size_t row = block / (width / 8);
    const auto start = [&](std::size_t line) { return (8 * row + line) * width + 8 * column; };
    const auto differs = [&](std::size_t line) {
      return std::memcmp(&expected[start(line)], &actual[start(line)], 8) != 0;
    };
    if (std::ranges::none_of(std::array{0, 1, 2, 3, 4, 5, 6, 7}, differs)) {
      ++explanation.exact_items;
    } else if (bad++ < blocks_shown) {
      explanation.detail += fmt::format("block {} (column {}, row {})\n {:<35}{}\n", block, column,
                                        row, "expected", "actual");
      for (std::size_t line = 0; line < 8; ++line)
        explanation.detail +=
            fmt::format("{}   {}{}\n", block_row(expected, start(line)),
                        block_row(actual, start(line)), differs(line) ? "  <" : "");
    }
  }
  return explanation;
}

/// Throws UsageError if the reference cannot give the expected file, since no kernel is to blame.
void require_agreement(const Frame& frame, const Data& expected, const std::string& path) {
  const std::uint64_t exact =
      explain_blocks(*expected.load(), *frame.expected.load(), frame.width).exact_items;
  if (exact < frame.blocks())
    throw UsageError(fmt::format(
        "the reference itself disagrees with '{}' in {} of {} blocks, so no kernel could pass; "
        "check "
        "that --width {} and --height {} are not swapped, and that the files belong together",
        path, frame.blocks() - exact, frame.blocks(), frame.width, frame.height));
}

}  // namespace

Output Frame::pixels() const {
  return {.expected = expected,
          .in_place = prediction,
          .explain = [stride = width](auto right, auto actual) {
            return explain_blocks(right, actual, stride);
          }};
}

Case Frame::make_case(std::string variant, Processor on, Prepare prepare) const {
  constexpr std::uint64_t block_bytes = 128 + 64 + 64;  // Coefficients, pixels in, pixels out
  return {.variant = std::move(variant),
          .params = {{"width", std::uint64_t{width}},
                     {"height", std::uint64_t{height}},
                     {"pattern", source}},
          .on = on,
          .bytes = block_bytes * blocks(),
          .items = blocks(),
          .item = "block",
          .prepare = std::move(prepare),
          .axes = {{"blocks", CaseAxis::Kind::size, std::uint64_t{blocks()},
                    fmt::format("{}x{}", width, height)},
                   {"pattern", CaseAxis::Kind::input, source, source}}};
}

Frame generate_frame(std::uint32_t width, std::uint32_t height, const std::string& pattern,
                     std::uint64_t seed) {
  const Pattern kind = pattern == "sparse"  ? Pattern::sparse
                       : pattern == "dense" ? Pattern::dense
                                            : Pattern::stress;
  const std::size_t pixels = std::size_t{width} * height;
  const auto after_blocks =
      std::make_shared<std::optional<Xorshift>>();  // Where the pixels' draws begin
  const Data coefficients = Data::of<std::int16_t>(pixels, [=](std::span<std::int16_t> values) {
    Xorshift random(seed);
    for (std::size_t at = 0; at < pixels; at += 64)
      draw_block(kind, random, values.subspan(at, 64));
    *after_blocks = random;
  });
  const Data prediction = Data::of<std::uint8_t>(pixels, [=](std::span<std::uint8_t> plane) {
    if (!*after_blocks) coefficients.load();
    for_each_chunk(pixels, [&](std::uint64_t start, std::uint64_t length) {
      Xorshift random = **after_blocks;
      random.skip(start);
      for (std::uint8_t& pixel : plane.subspan(start, length))
        pixel = static_cast<std::uint8_t>(kind == Pattern::dense ? random.draw(64, 128)
                                                                 : random.draw(0, 256));
    });
  });
  return with_reference(width, height, pattern, coefficients, prediction);
}

Frame read_frame(std::uint32_t width, std::uint32_t height, const std::string& stem) {
  // Shell completion leaves a dot or a whole extension on the stem.
  std::filesystem::path base = stem;
  if (const auto end = base.extension();
      end == "." || end == ".coeffs" || end == ".pred" || end == ".expected")
    base.replace_extension();
  const auto read = [&](const char* extension, std::uint64_t pixel_bytes) {
    const std::string path = base.string() + extension;
    Data data = Data::file(path);
    if (const std::uint64_t size = pixel_bytes * width * height; data.size() != size)
      throw UsageError(fmt::format(
          "'{}' has {} bytes, but a {}x{} frame needs {}; give the set's --width and --height, or "
          "check that the file is whole",
          path, data.size(), width, height, size));
    return data;
  };
  const Data coefficients = read(".coeffs", 2);
  const std::string name = base.filename().string();
  Frame frame = with_reference(width, height, name, coefficients, read(".pred", 1));
  if (const std::string path = base.string() + ".expected"; std::filesystem::exists(path))
    require_agreement(frame, read(".expected", 1), path);
  return frame;
}

}  // namespace vkbench::probes
