#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace vkbench::program {

/// How a shader reads between and beyond an image's texels. The choices are in Vulkan's order.
struct Sampler {
  enum class Filter : std::uint8_t { nearest, linear };
  enum class Address : std::uint8_t { repeat, mirror, clamp, border };
  enum class Reduction : std::uint8_t { average, min, max };
  enum class Coordinates : std::uint8_t { normalised, texels };

  Filter filter = Filter::nearest;
  Address address = Address::clamp;
  Reduction reduction = Reduction::average;
  Coordinates coordinates = Coordinates::normalised;
  bool integer_border = false;  ///< The border is zeros, of the image's own kind of number

  auto operator<=>(const Sampler&) const = default;
};

constexpr auto names_of(Sampler::Filter /*tag*/) { return std::array{"nearest", "linear"}; }
constexpr auto names_of(Sampler::Address /*tag*/) {
  return std::array{"repeat", "mirror", "clamp", "border"};
}
constexpr auto names_of(Sampler::Reduction /*tag*/) { return std::array{"average", "min", "max"}; }
constexpr auto names_of(Sampler::Coordinates /*tag*/) { return std::array{"normalised", "texels"}; }

}  // namespace vkbench::program
