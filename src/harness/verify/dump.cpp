#include "harness/verify/dump.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/plain_text.hpp"
#include "data/closeness.hpp"
#include "data/png.hpp"
#include "harness/verify/inspection.hpp"
#include "os/files.hpp"

namespace vkbench::harness {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

/// Turns texels into colours, on one scale for all the pictures of an image.
class Painter {
 public:
  /// The scale is 0 to 1, or 0 to 255 for integers, widened to hold all that is finite in `model`.
  Painter(const shader::ImageShape& shape, const Bytes& model)
      : shape_(shape),
        format_(&shader::info_of(shape.format)),
        white_(format_->channel_type().is_real() ? 1 : 255) {
    for (const shader::Field& channel : format_->layout.fields) {
      for (std::uint64_t texel = 0; texel < shape.texels(); ++texel) {
        const double each = value(model, texel, channel);
        if (!std::isfinite(each)) continue;
        black_ = std::min(black_, each);
        white_ = std::max(white_, each);
      }
    }
  }

  std::string picture(const Bytes& texels) const {
    const std::vector<shader::Field>& channels = format_->layout.fields;
    return paint([&](std::uint64_t texel) {
      Rgba colour{0, 0, 0, 255};
      for (std::size_t index = 0; index < channels.size(); ++index)
        colour.at(index) = level(value(texels, texel, channels[index]) - black_);
      if (channels.size() == 1) colour[1] = colour[2] = colour[0];
      return colour;
    });
  }

  /// Black where a texel passes. A wrong one is red, and nearer to white the larger its error.
  std::string difference(const Bytes& expected, const Bytes& actual) const {
    return paint([&](std::uint64_t texel) {
      Rgba colour{0, 0, 0, 255};
      for (const shader::Field& channel : format_->layout.fields) {
        if (bits(expected, texel, channel) == bits(actual, texel, channel)) continue;
        const std::uint8_t error =
            level(std::abs(value(expected, texel, channel) - value(actual, texel, channel)));
        colour = std::max(colour, {255, error, error, 255});
      }
      return colour;
    });
  }

 private:
  std::uint64_t bits(const Bytes& texels, std::uint64_t texel, const shader::Field& channel) const {
    return channel.type.load(texels, texel * format_->bytes() + channel.offset);
  }
  double value(const Bytes& texels, std::uint64_t texel, const shader::Field& channel) const {
    return shader::as_real(channel.type.decode(bits(texels, texel, channel)));
  }
  /// NaN is the brightest.
  std::uint8_t level(double above_black) const {
    const double share = std::fmax(std::fmin(above_black / (white_ - black_), 1), 0);
    return static_cast<std::uint8_t>(std::lround(255 * share));
  }
  std::string paint(const std::function<Rgba(std::uint64_t texel)>& colour_of) const {
    std::vector<Rgba> pixels(shape_.texels());
    for (std::uint64_t texel = 0; texel < pixels.size(); ++texel) pixels[texel] = colour_of(texel);
    return encode_png(pixels, static_cast<std::uint32_t>(shape_.size[0]));
  }

  shader::ImageShape shape_;
  const shader::FormatInfo* format_;
  double black_ = 0;
  double white_;
};

/// An image as PNG files: "input", "expected", "actual" and "difference", as far as it has each,
/// and for each level. Layers and slices are stacked from top to bottom.
std::map<std::string, std::string> pictures_of(const HeldResource& image, const Bytes* conformed) {
  const program::Resource& resource = image.declared();
  const shader::ImageShape& shape = resource.image()->shape;
  const Data::Content input = resource.initial ? resource.initial->load() : nullptr;
  const Data::Content expected = resource.answer ? resource.answer->expected.load() : nullptr;
  const Bytes actual = resource.role == program::Resource::Role::output ? image.read() : Bytes();
  Bytes forgiven = conformed != nullptr ? *conformed : actual;
  if (expected) forgive(resource.answer->tolerance, resource.answer->reals, 0, *expected, forgiven);

  std::map<std::string, std::string> pictures;
  for (std::uint32_t number = 0; number < shape.levels; ++number) {
    const shader::ImageShape level = shape.level(number);
    const auto part = [&](const Bytes& all) {
      const std::span texels = std::span(all).subspan(shape.start_of(number), level.bytes());
      return Bytes(texels.begin(), texels.end());
    };
    const std::string prefix = number == 0 ? "" : fmt::format("level{}.", number);
    if (input) pictures[prefix + "input"] = Painter(level, part(*input)).picture(part(*input));
    if (actual.empty()) continue;
    const Painter painter(level, part(expected ? *expected : actual));
    pictures[prefix + "actual"] = painter.picture(part(actual));
    if (!expected) continue;
    pictures[prefix + "expected"] = painter.picture(part(*expected));
    pictures[prefix + "difference"] = painter.difference(part(*expected), part(forgiven));
  }
  return pictures;
}

}  // namespace

void prepare_dump_folder(const std::filesystem::path& folder) {
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  os::reserve_output(folder / "output.bin");
}

std::filesystem::path dump_file(const std::filesystem::path& folder, std::string case_name,
                                std::size_t resource, std::string_view kind) {
  std::ranges::replace(case_name, '/', '_');
  return folder / fmt::format("{}.{}.{}", printable(case_name), resource, kind);
}

void dump(HeldResources resources, const std::filesystem::path& folder,
          const std::string& case_name) {
  const ConformedOutputs conformed = read_conformed(resources);
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const auto save = [&](const std::string& kind, std::span<const std::byte> bytes) {
      os::replace_file(dump_file(folder, case_name, index, kind + ".bin"),
                       {view_as<char>(bytes).data(), bytes.size()});
    };
    const program::Resource& resource = resources[index].declared();
    if (resource.initial) save("input", *resource.initial->load());
    if (resource.role == program::Resource::Role::output) save("output", resources[index].read());
    if (resource.answer) save("expected", *resource.answer->expected.load());
    if (resource.image() == nullptr) continue;
    for (const auto& [kind, png] : pictures_of(resources[index], conformed.find(resource)))
      os::replace_file(dump_file(folder, case_name, index, kind + ".png"), png);
  }
}

}  // namespace vkbench::harness
