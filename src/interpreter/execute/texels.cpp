// Reads and writes single texels.

#include "interpreter/execute/texels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "interpreter/execute/addresses.hpp"
#include "interpreter/execute/scalars.hpp"

namespace vkbench::interpreter {
namespace {

/// A texel's bytes as words. One of under four bytes has a short word.
using TexelWords = std::array<Datum, 4>;

/// Which bits of a texel's words hold a channel.
struct ChannelPlace {
  explicit ChannelPlace(const shader::Field& field)
      : word(field.offset / 4),
        shift(8 * (field.offset % 4) +
              (field.type.is_real() ? traits_of(field.type.format).first_bit : 0)),
        mask(field.type.is_real() ? traits_of(field.type.format).mask()
                                  : low_bits(8 * field.type.bytes)) {}

  std::uint64_t word;
  std::uint64_t shift;
  std::uint64_t mask;
};

double value_of(std::uint64_t bits, shader::Scalar type) {
  if (type.is_real()) return Real{bits, type.format}.value();
  return type.kind == shader::Scalar::Kind::signed_integer
             ? static_cast<double>(sign_extended(bits, bits_of(type)))
             : static_cast<double>(bits);
}

std::uint64_t bits_for(double value, shader::Scalar type) {
  if (!type.is_real())
    return std::abs(value) < 0x1p63 ? static_cast<std::int64_t>(value) & low_bits(bits_of(type))
                                    : 0;
  if (traits_of(type.format).kind != RealTraits::Kind::floating) {
    const auto [least, greatest] = range_of(type.format);
    value = std::isnan(value) ? 0 : std::clamp(value, least, greatest);
  }
  return Real::nearest(value, type.format).bits;
}

double linear_from_srgb(double value) {
  return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

bool is_inside(const View& image, const TexelPosition& at) {
  for (std::size_t axis = 0; axis < at.size(); ++axis)
    if (static_cast<std::uint64_t>(at[axis]) >= image.texels->size[axis]) return false;
  return true;
}

std::uint64_t offset_of(const View& image, const TexelPosition& at) {
  const Extent& size = image.texels->size;
  return ((at[2] * size[1] + at[1]) * size[0] + at[0]) * info_of(image.texels->format).bytes();
}

/// Calls `visit(touch, number)` for each word of a texel.
template <class Visit>
void for_each_word(const Op& op, Lane lane, const View& image, const TexelPosition& at,
                   const Visit& visit) {
  const auto bytes = static_cast<std::uint32_t>(info_of(image.texels->format).bytes());
  for (std::uint32_t done = 0; done < bytes; done += 4)
    visit(Touch{&op, lane, &image, image.start + offset_of(image, at) + done, std::min(bytes, 4U)},
          done / 4);
}

TexelPosition coordinates_of(Group& group, const Op& op, const View& image, Lane lane) {
  TexelPosition at{};
  for (std::size_t axis = 0; axis < shader::sides_of(image.texels->kind); ++axis)
    at[axis] = sign_extended(group.registers[op.in[1 + axis]][lane], 32);
  return at;
}

void require_coordinates(Group& group, const Op& op) {
  for (const Row row : std::span(op.in).first(4))
    group.require_defined(row, DefectLog::Sink::address, op);
}

/// The level that a row names; empty if the image lacks it.
std::optional<View> level_in(Group& group, const Op& op, Row row, Lane lane, const View& image) {
  const auto number = static_cast<std::uint32_t>(group.registers[row][lane]);
  if (number < image.texels->levels) return image.level(number);
  if (image.lacks_levels) group.log->note_missing_level(op, number, image.texels->levels);
  return std::nullopt;
}

/// Outside an image a write is dropped, but a texel buffer's bounds are those of any buffer.
void report_if_texel_buffer(Group& group, const Op& op, Lane lane, const View& image,
                            const TexelPosition& at) {
  if (!image.is_texel_buffer || image.is_robust) return;
  group.log->add(DefectKind::out_of_bounds, op, [&] {
    return fmt::format("{} uses texel {} of {}, which has {}. Test the index first, or clamp it",
                       group.log->who(group.access(lane, op), true), at[0], variable_text(op),
                       image.texels->size[0]);
  });
}

}  // namespace

const View* image_in(Group& group, Row row, Lane lane) {
  const View* view = split_pointer(group, group.registers[row][lane]).first;
  return view->texels ? view : nullptr;
}

Texel blank_texel(const View& image) {
  return {{0, 0, 0, info_of(image.texels->format).layout.fields.size() < 4 ? 1.0 : 0.0}};
}

Texel read_texel(Group& group, const Op& op, Lane lane, const View& image,
                 const TexelPosition& at) {
  TexelWords words;
  for_each_word(op, lane, image, at, [&](const Touch& touch, std::size_t number) {
    words[number].value =
        load_scalar(group, touch, [&](const Datum& datum) { words[number] = datum; });
  });
  Texel texel = blank_texel(image);
  const std::vector<shader::Field>& fields = info_of(image.texels->format).layout.fields;
  for (std::size_t channel = 0; channel < fields.size(); ++channel) {
    const ChannelPlace place(fields[channel]);
    const Datum& holder = words[place.word];
    const double value = value_of(holder.value >> place.shift & place.mask, fields[channel].type);
    const bool is_encoded =
        image.texels->format == shader::TexelFormat::srgb8_alpha8 && channel < 3;
    texel.channels[channel] = is_encoded ? linear_from_srgb(value) : value;
    if ((holder.undefined.bits >> place.shift & place.mask) != 0)
      texel.undefined[channel] = holder.undefined.origin;
  }
  return texel;
}

void give_texel(Group& group, const Op& op, Lane lane, const Texel& texel, shader::Scalar type) {
  for (std::size_t channel = 0; channel < op.out.size(); ++channel) {
    Datum datum{bits_for(texel.channels[channel], type)};
    if (texel.undefined[channel]) datum.undefined = {low_bits(64), *texel.undefined[channel]};
    group.registers.set(op.out[channel], lane, datum);
  }
}

void execute(Group& group, const Op& op, const ops::ReadTexel& read) {
  require_coordinates(group, op);
  for (const Lane lane : group.active) {
    Texel texel;
    if (const View* image = image_in(group, op.in[0], lane)) {
      const TexelPosition at = coordinates_of(group, op, *image, lane);
      const std::optional<View> level = level_in(group, op, op.in[4], lane, *image);
      if (level && is_inside(*level, at))
        texel = read_texel(group, op, lane, *level, at);
      else if (image->is_robust)
        texel = blank_texel(*image);
      else if (image->is_texel_buffer)
        report_if_texel_buffer(group, op, lane, *image, at);
      else
        texel.undefined.fill(Origin{op.id, Cause::outside_image, true});
    }
    give_texel(group, op, lane, texel, read.type);
  }
}

void execute(Group& group, const Op& op, const ops::WriteTexel& write) {
  require_coordinates(group, op);
  for (const Lane lane : group.active) {
    const View* image = image_in(group, op.in[0], lane);
    if (image == nullptr) continue;
    const TexelPosition at = coordinates_of(group, op, *image, lane);
    if (!is_inside(*image, at)) {
      report_if_texel_buffer(group, op, lane, *image, at);
      continue;
    }
    TexelWords words;
    const std::vector<shader::Field>& fields = info_of(image->texels->format).layout.fields;
    for (std::size_t channel = 0; channel < fields.size(); ++channel) {
      const ChannelPlace place(fields[channel]);
      const Datum given = group.registers.get(op.in[4 + channel], lane);
      Datum& holder = words[place.word];
      holder.value |=
          (bits_for(value_of(given.value, write.type), fields[channel].type) & place.mask)
          << place.shift;
      if (given.undefined)
        holder.undefined = {holder.undefined.bits | place.mask << place.shift,
                            given.undefined.origin};
    }
    for_each_word(op, lane, *image, at, [&](const Touch& touch, std::size_t number) {
      store_scalar(group, touch, words[number]);
    });
  }
}

void execute(Group& group, const Op& op, const ops::LocateTexel& /*locate*/) {
  require_coordinates(group, op);
  for (const Lane lane : group.active) {
    std::uint64_t pointer = dropped;
    if (const View* image = image_in(group, op.in[0], lane)) {
      if (const TexelPosition at = coordinates_of(group, op, *image, lane); is_inside(*image, at))
        pointer = group.registers[op.in[0]][lane] + offset_of(*image, at);
      else
        report_if_texel_buffer(group, op, lane, *image, at);
    }
    group.registers.set(op.out[0], lane, {pointer});
  }
}

void execute(Group& group, const Op& op, const ops::ImageSize& /*size*/) {
  for (const Lane lane : group.active) {
    const View* image = image_in(group, op.in[0], lane);
    const std::optional<View> level =
        image != nullptr ? level_in(group, op, op.in[1], lane, *image) : std::nullopt;
    for (std::size_t axis = 0; axis < op.out.size(); ++axis)
      group.registers.set(op.out[axis], lane, {level ? level->texels->size[axis] : 0});
  }
}

void execute(Group& group, const Op& op, const ops::ImageLevels& /*levels*/) {
  for (const Lane lane : group.active) {
    const View* image = image_in(group, op.in[0], lane);
    group.registers.set(op.out[0], lane, {image != nullptr ? image->texels->levels : 0});
  }
}

}  // namespace vkbench::interpreter
