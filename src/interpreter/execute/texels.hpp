#pragma once

#include "interpreter/execute/group.hpp"

namespace vkbench::interpreter {

using TexelPosition = std::array<std::int64_t, 3>;

/// A texel's red, green, blue and alpha. A double holds any channel exactly.
struct Texel {
  std::array<double, 4> channels{};
  std::array<std::optional<Origin>, 4> undefined{};
};

/// Null if the row holds no image in this lane, which has been reported where it was chosen.
const View* image_in(Group& group, Row row, Lane lane);
/// Zeros, with an alpha of 1 if the format has none.
Texel blank_texel(const View& image);
/// The position must be inside the image.
Texel read_texel(Group& group, const Op& op, Lane lane, const View& image, const TexelPosition& at);
/// Sets the op's results to the first few channels.
void give_texel(Group& group, const Op& op, Lane lane, const Texel& texel, shader::Scalar type);

}  // namespace vkbench::interpreter
