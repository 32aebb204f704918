#include "manifest/files/content_file.hpp"

#include <fmt/format.h>

#include "os/files.hpp"
#include "vkbench/error.hpp"

namespace vkbench::manifest {
namespace {

/// The length of the axis that a file gives to a texel.
std::uint64_t numbers_in_texel(const shader::FormatInfo& format) {
  return format.bytes() / format.channel_type().bytes;
}

ArrayShape without_ones(ArrayShape shape) {
  std::erase(shape, 1);
  return shape;
}

void store_pixel(const PngFile& png, const shader::FormatInfo& format, PngFile::Pixel pixel,
                 std::span<std::byte> texel) {
  const std::vector<shader::Field>& channels = format.layout.fields;
  if (channels.size() == 2) pixel[1] = pixel[3];  // Grey and alpha
  for (std::size_t index = 0; index < channels.size(); ++index) {
    const shader::Scalar type = channels[index].type;
    const std::uint16_t level = pixel.at(index);
    type.store(
        texel, channels[index].offset,
        type.is_real() ? type.encode(level / 65535.0) : level >> (png.has_16_bits() ? 0 : 8));
  }
}

}  // namespace

ArrayForm ArrayForm::of(const program::ResourceType& type, const shader::Layout& layout) {
  const bool is_packed = layout.fields.front().type.is_packed();
  const shader::Scalar held =
      npy_type_for(is_packed ? layout.fields.front().type
                             : layout.sole_type().value_or(shader::Scalar{.bytes = 1}));
  const auto* image = std::get_if<program::ImageType>(&type);
  if (image == nullptr) return {held, {ceil_div(bytes_of(type), held.bytes)}};
  const auto sides = std::span(image->shape.size).first(sides_of(image->shape.kind));
  ArrayForm form{held, {sides.rbegin(), sides.rend()}};
  if (image->shape.levels > 1) form.shape = {image->shape.texels()};
  if (const std::uint64_t numbers = numbers_in_texel(shader::info_of(image->shape.format));
      numbers > 1)
    form.shape.push_back(numbers);
  return form;
}

ContentFile::ContentFile(std::filesystem::path path, Pictures pictures)
    : path_(std::move(path)), file_(Data::file(path_)), kind_(path_) {
  if (const std::string_view cause = kind_.why_unusable(); !cause.empty()) refuse(cause);
  if (pictures == Pictures::decoded && (os::has_extension(path_, ".png") || kind_.is_png()) &&
      !kind_.is_npy())
    file_ = Picture{PngFile(path_)};
  else if (os::has_extension(path_, ".npy") || kind_.is_npy())
    file_ = NpyFile::open(path_);
}

ContentFile ContentFile::part(std::uint64_t offset, std::optional<std::uint64_t> size) const {
  const auto* whole = std::get_if<Data>(&file_);
  if (whole == nullptr)
    refuse("is read by its own header, and 'file_offset' is for raw bytes; remove that key");
  if (offset >= whole->size() || size > whole->size() - offset)
    refuse(fmt::format(
        "has {} bytes, too few for {} from byte {} on; check 'file_offset' and the size",
        whole->size(), size ? std::to_string(*size) : "any", offset));
  ContentFile part = *this;
  part.file_ =
      Data(size.value_or(whole->size() - offset), std::bind_front(os::read_into, path_, offset));
  part.is_part_ = true;
  return part;
}

ContentFile ContentFile::kept_in(std::shared_ptr<const void> folder) const {
  ContentFile kept = *this;
  Data& values = std::get<NpyFile>(kept.file_).values;
  values = Data(values.size(), [values, folder = std::move(folder)](std::span<std::byte> bytes) {
    std::ranges::copy(*values.load(), bytes.begin());
  });
  return kept;
}

std::optional<std::uint64_t> ContentFile::bytes() const {
  if (const auto* raw = std::get_if<Data>(&file_)) return raw->size();
  return array() != nullptr ? std::optional(array()->values.size()) : std::nullopt;
}

std::optional<shader::TexelFormat> ContentFile::format(const shader::Texels& texels) const {
  shader::Scalar held;
  std::uint64_t channels = 4;
  if (const auto* picture = std::get_if<Picture>(&file_)) {
    held.bytes = picture->png.has_16_bits() ? 2 : 1;
  } else if (array() != nullptr) {
    held = array()->type;
    channels = array()->shape.size() > sides_of(texels.kind) ? array()->shape.back() : 1;
  } else {
    return std::nullopt;
  }
  for (const shader::FormatInfo& each : shader::texel_formats())
    if (const shader::Scalar type = each.channel_type();
        type.kind == texels.numbers && !type.is_packed() && npy_type_for(type) == held &&
        each.layout.fields.size() == channels)
      return each.format;
  return std::nullopt;
}

std::optional<Extent> ContentFile::sides(shader::ImageKind kind, shader::TexelFormat format) const {
  const std::size_t count = sides_of(kind);
  if (const auto* picture = std::get_if<Picture>(&file_))
    return Extent{picture->png.width(), count > 1 ? picture->png.height() : 1, 1};
  if (array() == nullptr) return std::nullopt;
  const ArrayShape& shape = array()->shape;
  if (shape.size() != count + 1 &&
      (shape.size() != count || numbers_in_texel(shader::info_of(format)) > 1))
    refuse(
        fmt::format("has the shape {}, which is not {} sides and then the channels of {}; reshape "
                    "it, or give the image a `size`",
                    shape_text(shape), count, shader::info_of(format).name));
  Extent sides{1, 1, 1};
  std::reverse_copy(shape.begin(), shape.begin() + static_cast<std::ptrdiff_t>(count),
                    sides.begin());
  return sides;
}

Data ContentFile::content_for(const std::string& name, const program::ResourceType& type,
                              const shader::Layout& layout) const {
  if (const auto* raw = std::get_if<Data>(&file_)) {
    const std::string cause =
        kind_.why_not_raw(layout, std::holds_alternative<program::ImageType>(type));
    if (!cause.empty() && !is_part_) refuse(cause);
    return *raw;
  }
  if (array() != nullptr) {
    require_fit(*array(), name, type, layout);
    return array()->values;
  }
  const auto* image = std::get_if<program::ImageType>(&type);
  if (image == nullptr)
    refuse(fmt::format("is a picture, and '{}' is no image; use a .npy file", name));
  const auto& picture = std::get<Picture>(file_);
  require_fit(picture, name, image->shape);
  return {image->shape.bytes(), [png = picture.png, &format = shader::info_of(image->shape.format)](
                                    std::span<std::byte> bytes) {
            png.read([&](std::uint64_t index, const PngFile::Pixel& pixel) {
              store_pixel(png, format, pixel, bytes.subspan(index * format.bytes()));
            });
          }};
}

void ContentFile::require_fit(const NpyFile& array, const std::string& name,
                              const program::ResourceType& type,
                              const shader::Layout& layout) const {
  const ArrayForm form = ArrayForm::of(type, layout);
  const bool is_image = std::holds_alternative<program::ImageType>(type);
  const auto is_held = [&](const shader::Field& field) {
    return npy_type_for(field.type) == array.type;
  };
  if (array.type != form.type && std::ranges::none_of(layout.fields, is_held)) {
    const shader::Scalar first = layout.fields.front().type;
    if (!is_image && !layout.sole_type())
      refuse(
          fmt::format("holds {}, but '{}' has members of other types; save its bytes, with "
                      ".view(numpy.uint8)",
                      numpy_name(array.type), name));
    refuse(fmt::format("holds {0}, but '{1}' takes {2}{3}; convert it with .astype(numpy.{2})",
                       numpy_name(array.type), name, numpy_name(form.type),
                       first == form.type ? "" : fmt::format(", as the bits of {}", first.name())));
  }
  const std::uint64_t wanted = bytes_of(type) / array.type.bytes;
  if (is_image && (array.count() != wanted || array.shape.size() > 1) &&
      without_ones(array.shape) != without_ones(form.shape))
    refuse(
        fmt::format("has the shape {}, but '{}' takes {}, with the width after the height; check "
                    "its size and format",
                    shape_text(array.shape), name, shape_text(form.shape)));
  const std::uint64_t in_element = layout.element_bytes / array.type.bytes;
  if (!is_image && layout.is_padded() && array.shape.size() > 1 && layout.fixed_bytes == 0 &&
      array.shape.back() < in_element)
    refuse(
        fmt::format("has rows of {} values, but with its padding each element of '{}' takes {}; "
                    "pad the rows to that",
                    array.shape.back(), name, in_element));
  if (array.values.size() != bytes_of(type))
    refuse(fmt::format("has {} values, but '{}' takes {}{}; make the two agree", array.count(),
                       name, wanted, layout.is_padded() ? ", counting its padding" : ""));
}

void ContentFile::require_fit(const Picture& picture, const std::string& name,
                              const shader::ImageShape& shape) const {
  const PngFile& png = picture.png;
  const shader::FormatInfo& format = shader::info_of(shape.format);
  if (png.width() != shape.size[0] || png.height() != shape.size[1] * shape.size[2])
    refuse(fmt::format("is {}x{}, but '{}' takes {}x{}; make the two agree, or remove `size`",
                       png.width(), png.height(), name, shape.size[0],
                       shape.size[1] * shape.size[2]));
  const shader::Scalar channel = format.channel_type();
  if (channel.kind == shader::Scalar::Kind::signed_integer &&
      !channel.holds(png.has_16_bits() ? 65535.0 : 255.0))
    refuse(
        fmt::format("has levels that {} cannot hold; use a .npy file for '{}'", format.name, name));
  if (png.has_16_bits() && channel.bytes == 1)
    refuse(
        fmt::format("has 16 bits a channel, but '{}' is {}; save it with 8, or use a wider format",
                    name, format.name));
  if (!*picture.has_colour) {
    bool has_colour = false;
    png.read([&](std::uint64_t /*index*/, const PngFile::Pixel& pixel) {
      has_colour |= pixel[0] != pixel[1] || pixel[0] != pixel[2];
    });
    *picture.has_colour = has_colour;
  }
  if (**picture.has_colour && format.layout.fields.size() < 3)
    refuse(fmt::format("is in colour, but '{}' is {}; save it in grey, or use a .npy file", name,
                       format.name));
}

void ContentFile::refuse(std::string_view fault) const {
  throw UsageError(fmt::format("'{}' {}", path_.string(), fault));
}

}  // namespace vkbench::manifest
