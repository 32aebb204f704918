#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

namespace vkbench {

/// A PNG file whose header has been read. Whatever is wrong with it is a UsageError that names it.
class PngFile {
 public:
  /// Red, green, blue and alpha, from 0 to 65535 whatever the file's depth.
  using Pixel = std::array<std::uint16_t, 4>;
  static constexpr std::uint32_t longest_side = 16384;

  explicit PngFile(std::filesystem::path path);

  std::uint32_t width() const { return width_; }
  std::uint32_t height() const { return height_; }
  bool has_16_bits() const { return has_16_bits_; }

  /// Decodes the file a row at a time, which takes little memory. Pixels come in no fixed order.
  void read(const std::function<void(std::uint64_t index, const Pixel&)>& visit) const;

 private:
  std::filesystem::path path_;
  std::uint32_t width_ = 0;
  std::uint32_t height_ = 0;
  bool has_16_bits_ = false;
};

/// The bytes of a PNG file. Each pixel is red, green, blue and alpha.
std::string encode_png(std::span<const std::array<std::uint8_t, 4>> pixels, std::uint32_t width);

}  // namespace vkbench
