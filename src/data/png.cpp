#include "data/png.hpp"

#include <fmt/core.h>
#include <spng.h>

#include <fstream>
#include <memory>
#include <vector>

#include "vkbench/data.hpp"
#include "vkbench/error.hpp"

namespace vkbench {
namespace {

using Codec = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

class PngDecoder {
 public:
  explicit PngDecoder(const std::filesystem::path& path)
      : path_(&path), file_(path, std::ios::binary) {
    const auto read = [](spng_ctx* /*codec*/, void* file, void* bytes, std::size_t count) -> int {
      return static_cast<std::ifstream*>(file)->read(static_cast<char*>(bytes),
                                                     static_cast<std::streamsize>(count))
                 ? SPNG_OK
                 : SPNG_IO_EOF;
    };
    require(spng_set_png_stream(codec(), read, &file_));
    require(spng_get_ihdr(codec(), &header_));
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  spng_ctx* codec() const { return codec_.get(); }
  const spng_ihdr& header() const { return header_; }

  void require(int status) const {
    if (status == SPNG_OK) return;
    const std::string fault = status == SPNG_ESIGNATURE ? "is not a PNG file"
                              : status == SPNG_IO_EOF
                                  ? "is truncated"
                                  : fmt::format("is damaged ({})", spng_strerror(status));
    throw UsageError(fmt::format("'{}' {}; save it again as a PNG", path_->string(), fault));
  }

 private:
  const std::filesystem::path* path_;
  std::ifstream file_;
  Codec codec_{spng_ctx_new(0), spng_ctx_free};
  spng_ihdr header_{};
};

}  // namespace

PngFile::PngFile(std::filesystem::path path) : path_(std::move(path)) {
  Data::file(path_);  // Throws, with the reason, if the file cannot be read
  const spng_ihdr header = PngDecoder(path_).header();
  width_ = header.width;
  height_ = header.height;
  has_16_bits_ = header.bit_depth == 16;
  if (std::max(width_, height_) > longest_side)
    throw UsageError(fmt::format("'{}' is {}x{}, and the limit is {} a side; use a smaller picture",
                                 path_.string(), width_, height_, longest_side));
}

void PngFile::read(const std::function<void(std::uint64_t, const Pixel&)>& visit) const {
  // Where each pass of an interlaced file starts in a row, and its step.
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 7> passes{
      {{0, 8}, {4, 8}, {0, 4}, {2, 4}, {0, 2}, {1, 2}, {0, 1}}};
  const PngDecoder decoder(path_);
  if (decoder.header().width != width_ || decoder.header().height != height_)
    throw UsageError(fmt::format("'{}' changed while vkbench ran; run it again", path_.string()));
  decoder.require(spng_decode_image(decoder.codec(), nullptr, 0, SPNG_FMT_RGBA16,
                                    SPNG_DECODE_TRNS | SPNG_DECODE_PROGRESSIVE));
  std::vector<Pixel> row(width_);
  for (int status = SPNG_OK; status != SPNG_EOI;) {
    spng_row_info place{};
    status = spng_get_row_info(decoder.codec(), &place);
    if (status == SPNG_EOI) break;  // If the last passes of an interlaced file are empty
    decoder.require(status);
    status = spng_decode_row(decoder.codec(), row.data(), std::span(row).size_bytes());
    if (status != SPNG_EOI) decoder.require(status);
    const auto [first, step] =
        decoder.header().interlace_method != 0 ? passes.at(place.pass) : passes.back();
    for (std::uint32_t x = first; x < width_; x += step)
      visit(std::uint64_t{place.row_num} * width_ + x, row[x]);
  }
}

std::string encode_png(std::span<const std::array<std::uint8_t, 4>> pixels, std::uint32_t width) {
  const Codec codec(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  std::string bytes;
  const auto write = [](spng_ctx* /*codec*/, void* sink, void* more, std::size_t count) -> int {
    static_cast<std::string*>(sink)->append(static_cast<const char*>(more), count);
    return SPNG_OK;
  };
  spng_ihdr header{};
  header.width = width;
  header.height = static_cast<std::uint32_t>(pixels.size() / width);
  header.bit_depth = 8;
  header.color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  spng_set_png_stream(codec.get(), write, &bytes);
  spng_set_ihdr(codec.get(), &header);
  if (const int status = spng_encode_image(codec.get(), pixels.data(), pixels.size_bytes(),
                                           SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE))
    throw UsageError(
        fmt::format("cannot make a PNG: {}; use a smaller size", spng_strerror(status)));
  return bytes;
}

}  // namespace vkbench
