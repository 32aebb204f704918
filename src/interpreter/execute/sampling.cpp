// Reads an image through a sampler, as the Vulkan specification's chapter on textures says.

#include <algorithm>
#include <cmath>

#include "interpreter/execute/addresses.hpp"
#include "interpreter/execute/texels.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

using program::Sampler;
using shader::ImageKind;
using Point = std::array<double, 3>;

/// Empty for the border.
std::optional<std::int64_t> wrapped(std::int64_t at, std::int64_t size, Sampler::Address mode) {
  const auto modulo = [at](std::int64_t period) { return (at % period + period) % period; };
  switch (mode) {
    case Sampler::Address::repeat: return modulo(size);
    case Sampler::Address::mirror:
      return std::min(modulo(2 * size), 2 * size - 1 - modulo(2 * size));
    case Sampler::Address::clamp: return std::clamp<std::int64_t>(at, 0, size - 1);
    case Sampler::Address::border: break;
  }
  return at >= 0 && at < size ? std::optional(at) : std::nullopt;
}

/// For each face of a cube, the directions in which s and t grow, and that of the face itself.
constexpr std::array<std::array<Point, 3>, 6> cube_faces{{{{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}},
                                                          {{{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}}},
                                                          {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
                                                          {{{1, 0, 0}, {0, 0, -1}, {0, -1, 0}}},
                                                          {{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}},
                                                          {{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}}}};

/// Where a direction meets the cube: s and t from 0 to 1, and the face.
Point on_cube(const Point& direction) {
  const auto along = [&](const Point& axis) {
    return axis[0] * direction[0] + axis[1] * direction[1] + axis[2] * direction[2];
  };
  std::size_t face = 0;
  for (std::size_t other = 1; other < cube_faces.size(); ++other)
    if (along(cube_faces[other][2]) >= along(cube_faces[face][2])) face = other;
  const auto& [s, t, normal] = cube_faces[face];
  return {along(s) / along(normal) / 2 + 0.5, along(t) / along(normal) / 2 + 0.5,
          static_cast<double>(face)};
}

std::int64_t floor_of(double value) {
  return std::isnan(value) ? 0
                           : static_cast<std::int64_t>(std::floor(std::clamp(value, -1e15, 1e15)));
}

const Sampler& sampler_of(Group& group, const Op& op, Lane lane) {
  return split_pointer(group, group.registers[op.in[1]][lane]).first->sampler;
}

Texel combined(Sampler::Reduction reduction, Texel sum, const Texel& texel) {
  for (std::size_t at = 0; at < sum.channels.size(); ++at) {
    const auto [least, greatest] = std::minmax({sum.channels[at], texel.channels[at]});
    const std::array by_reduction{least + greatest, least, greatest};
    sum.channels[at] = by_reduction.at(static_cast<std::size_t>(reduction));
    if (!sum.undefined[at]) sum.undefined[at] = texel.undefined[at];
  }
  return sum;
}

Texel weighted(Sampler::Reduction reduction, Texel texel, double weight) {
  if (reduction == Sampler::Reduction::average)
    for (double& channel : texel.channels) channel *= weight;
  return texel;
}

/// One lane's use of a sampler, on one level.
class Sampling {
 public:
  Sampling(Group& group, const Op& op, Lane lane, const View& image, bool gathers)
      : group_(&group),
        op_(&op),
        lane_(lane),
        image_(&image),
        sampler_(sampler_of(group, op, lane)),
        is_linear_(gathers || sampler_.filter == Sampler::Filter::linear),
        axes_(dimensions_of(image.texels->kind)) {
    const ImageKind kind = image.texels->kind;
    Point point{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      point[axis] = Real{group.registers[op.in[2 + axis]][lane]}.value();
    if (kind == ImageKind::cube) point = on_cube(point);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const bool is_scaled = sampler_.coordinates == Sampler::Coordinates::normalised;
      // A device scales in floats, so a coordinate that rounds to a texel's edge is on it.
      const double scaled = static_cast<float>(point[axis] * (is_scaled ? side(axis) : 1));
      const double at = is_linear_ ? scaled - 0.5 : scaled;
      first_[axis] = floor_of(at) + sign_extended(group.registers[op.in[5 + axis]][lane], 32);
      if (is_linear_ && std::isfinite(at)) fractions_[axis] = at - std::floor(at);
    }
    if (axes_ < shader::sides_of(kind))
      first_[axes_] = floor_of(
          std::clamp(point[axes_] - std::remainder(point[axes_], 1), 0.0, side(axes_) - 1));
  }

  Texel gather(std::uint32_t channel) {
    Texel four;
    constexpr std::array corners{2U, 3U, 1U, 0U};
    for (std::size_t at = 0; at < corners.size(); ++at) {
      const Texel texel = corner(corners[at]);
      four.channels[at] = texel.channels[channel];
      four.undefined[at] = texel.undefined[channel];
    }
    return four;
  }

  Texel filter() {
    std::optional<Texel> result;
    for (std::uint32_t number = 0; number < (is_linear_ ? 1U << axes_ : 1); ++number) {
      double weight = 1;
      for (std::size_t axis = 0; axis < axes_; ++axis)
        weight *= (number >> axis & 1) != 0 ? fractions_[axis] : 1 - fractions_[axis];
      if (weight == 0) continue;
      const Texel texel = weighted(sampler_.reduction, corner(number), weight);
      result = result ? combined(sampler_.reduction, *result, texel) : texel;
    }
    return result.value_or(Texel{});
  }

 private:
  double side(std::size_t axis) const { return static_cast<double>(image_->texels->size[axis]); }

  /// A texel of the footprint, with a bit of `number` for each axis.
  Texel corner(std::uint32_t number) {
    TexelPosition at = first_;
    for (std::size_t axis = 0; axis < axes_; ++axis) at[axis] += number >> axis & 1;
    if (image_->texels->kind == ImageKind::cube) return cube_texel(at);
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const auto inside = wrapped(at[axis], floor_of(side(axis)), sampler_.address);
      if (!inside) return blank_texel(*image_);
      at[axis] = *inside;
    }
    return read_texel(*group_, *op_, lane_, *image_, at);
  }

  /// Past a face's edge is the next face, and past its corner the mean of the three that meet
  /// there.
  Texel cube_texel(const TexelPosition& at) {
    const std::int64_t last = floor_of(side(0)) - 1;
    const auto inside = [last](std::int64_t index) {
      return std::clamp<std::int64_t>(index, 0, last);
    };
    const TexelPosition nearest{inside(at[0]), inside(at[1]), at[2]};
    if (!is_linear_ || nearest == at) return read_texel(*group_, *op_, lane_, *image_, nearest);
    if (nearest[0] != at[0] && nearest[1] != at[1]) {
      Texel sum = cube_texel(nearest);
      for (const TexelPosition& next :
           {TexelPosition{at[0], nearest[1], at[2]}, TexelPosition{nearest[0], at[1], at[2]}})
        sum = combined(sampler_.reduction, sum, cube_texel(next));
      return weighted(sampler_.reduction, sum, 1.0 / 3);
    }
    const auto& [s, t, normal] = cube_faces.at(at[2]);
    const auto across = [&](std::int64_t index) {
      return std::clamp(static_cast<double>(2 * index + 1) / side(0) - 1, -1.000001, 1.000001);
    };
    Point direction{};
    for (std::size_t axis = 0; axis < 3; ++axis)
      direction[axis] = normal[axis] + s[axis] * across(at[0]) + t[axis] * across(at[1]);
    const Point next = on_cube(direction);
    return read_texel(*group_, *op_, lane_, *image_,
                      {inside(floor_of(next[0] * side(0))), inside(floor_of(next[1] * side(0))),
                       floor_of(next[2])});
  }

  Group* group_;
  const Op* op_;
  Lane lane_;
  const View* image_;
  Sampler sampler_;
  bool is_linear_;
  std::size_t axes_;  ///< Those that are filtered, and so not a layer's
  TexelPosition first_{};
  Point fractions_{};
};

/// The level of detail that a lane asks for, before the image's own levels limit it.
double detail_of(Group& group, const Op& op, Lane lane, const View& image) {
  const std::span operands = std::span(op.in).subspan(8);
  const auto real = [&](std::size_t at) {
    return Real{group.registers[operands[at]][lane]}.value();
  };
  if (operands.size() == 2) return std::fmax(real(0), real(1));
  const shader::ImageShape& shape = *image.texels;
  if (shape.kind == ImageKind::cube && shape.levels > 1)
    throw Unsupported("derivatives on a cube that has several levels");
  std::array<double, 2> squares{};
  for (std::size_t axis = 0; axis < dimensions_of(shape.kind); ++axis)
    for (std::size_t along = 0; along < squares.size(); ++along)
      squares[along] +=
          std::pow(real(1 + 3 * along + axis) * static_cast<double>(shape.size[axis]), 2);
  return std::fmax(real(0), std::log2(std::ranges::max(squares)) / 2);
}

Texel filter_levels(Group& group, const Op& op, Lane lane, const View& image) {
  constexpr double finest = 0, coarsest = 64;
  const Sampler& sampler = sampler_of(group, op, lane);
  double detail =
      std::clamp(std::fmax(detail_of(group, op, lane, image), finest), finest, coarsest);
  if (sampler.mipmap == Sampler::Filter::nearest) detail = std::ceil(detail + 0.5) - 1;
  const std::uint32_t last = image.texels->levels - 1;
  if (detail > last && image.lacks_levels)
    group.log->note_missing_level(op, static_cast<std::uint32_t>(std::ceil(detail)), last + 1);
  const std::uint32_t level = std::min(static_cast<std::uint32_t>(detail), last);
  const auto filtered = [&](std::uint32_t number) {
    const View one = image.level(number);
    return Sampling(group, op, lane, one, false).filter();
  };
  if (level == last || detail == level) return filtered(level);
  return combined(sampler.reduction,
                  weighted(sampler.reduction, filtered(level), level + 1 - detail),
                  weighted(sampler.reduction, filtered(level + 1), detail - level));
}

}  // namespace

void execute(Group& group, const Op& op, const ops::Sample& sample) {
  for (const Row row : op.in) group.require_defined(row, DefectLog::Sink::address, op);
  for (const Lane lane : group.active) {
    Texel texel;
    if (const View* image = image_in(group, op.in[0], lane))
      texel = sample.gathered ? Sampling(group, op, lane, *image, true).gather(*sample.gathered)
                              : filter_levels(group, op, lane, *image);
    give_texel(group, op, lane, texel, sample.type);
  }
}

}  // namespace vkbench::interpreter
