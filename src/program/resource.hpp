#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "base/overloaded.hpp"
#include "data/leeway.hpp"
#include "shader/texels.hpp"
#include "vkbench/bench.hpp"

namespace vkbench::program {

/// The size of the guard before and after every buffer: a page, so the content keeps any alignment.
inline constexpr std::uint64_t guard_bytes = 4096;

/// Devices allow each of these for some formats only.
enum class TexelUse : std::uint8_t {
  sampled,
  filtered,  ///< Linearly
  reduced,   ///< To a minimum or a maximum
  storage,
  formatless_read,  ///< By a shader that does not declare the format, like the next
  formatless_write,
};
using TexelUses = std::set<TexelUse>;

struct BufferType {
  std::uint64_t bytes = 0;
  Memory memory = Memory::device;
  bool addressed = false;                       ///< A shader reaches it by its address
  bool holds_grid = false;                      ///< An indirect dispatch reads its grid here
  std::optional<shader::TexelFormat> format{};  ///< Set for a texel buffer
  TexelUses uses{};

  bool is_plain() const { return !addressed && !holds_grid && uses.empty(); }
  bool operator==(const BufferType&) const = default;
};

/// An image is stored as a buffer of texels, so it is filled and checked like any other. ImageCopy
/// moves them between there and the image that shaders see.
struct ImageType {
  shader::ImageShape shape;
  TexelUses uses{};

  bool operator==(const ImageType&) const = default;
};

/// What a device must make to hold a resource.
using ResourceType = std::variant<BufferType, ImageType>;

inline std::uint64_t bytes_of(const ResourceType& type) {
  return std::visit(Overloaded{[](const BufferType& buffer) { return buffer.bytes; },
                               [](const ImageType& image) { return image.shape.bytes(); }},
                    type);
}

/// Eight bytes that hold an offset into a buffer, to which linking adds that buffer's address.
struct AddressSlot {
  std::uint64_t at = 0;
  std::uint32_t resource = 0;
};

struct MismatchAccount {
  std::string detail;   ///< Lines for a person to read
  std::string cause{};  ///< Sentences with the cause and its remedy, if the values show them
};
/// `actual` has been conformed to `expected`, but no tolerance has been applied to it.
using DescribeMismatch = std::function<MismatchAccount(std::span<const std::byte> expected,
                                                       std::span<std::byte> actual)>;

/// Something that work reads or writes, with what it must hold before and after.
struct Resource {
  enum class Role : std::uint8_t { input, output, scratch, state };

  ResourceType type;
  Role role = Role::scratch;
  std::string description{};  ///< Its name in messages, such as "output 'sums'"
  std::optional<Data> initial{};
  std::optional<Output> answer{};
  DescribeMismatch describe_mismatch{};
  std::vector<AddressSlot> addresses{};  ///< Slots in its initial content
  std::string shown_as{};                ///< See Bench::show_memory
  std::function<RealMap()> real_map{};   ///< For a user's output, whatever its tolerance
  Leeway leeway{};

  /// The size of the content, as the host sees it.
  std::uint64_t bytes() const { return bytes_of(type); }
  /// Null if the resource is a buffer.
  const ImageType* image() const { return std::get_if<ImageType>(&type); }
  Memory memory() const {
    return image() != nullptr ? Memory::device : std::get<BufferType>(type).memory;
  }
  /// True if cases with the same input can read one copy of it.
  bool shareable() const {
    return role == Role::input && addresses.empty() && image() == nullptr &&
           std::get<BufferType>(type).is_plain();
  }
  /// True if it must be given its initial content before each run.
  bool in_place() const { return initial && (role == Role::output || role == Role::scratch); }
  /// True if the work must be right whatever it holds before a run.
  bool starts_undefined() const {
    return !initial && (role == Role::output || role == Role::scratch);
  }
  bool unverified() const { return role == Role::output && !answer; }
};

constexpr auto names_of(Resource::Role /*tag*/) {
  return std::array{"input", "output", "scratch", "state"};
}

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
  bool integer_border = false;      ///< The border is zeros, of the image's own kind of number
  Filter mipmap = Filter::nearest;  ///< Between two levels

  auto operator<=>(const Sampler&) const = default;
};

constexpr auto names_of(Sampler::Filter /*tag*/) { return std::array{"nearest", "linear"}; }
constexpr auto names_of(Sampler::Address /*tag*/) {
  return std::array{"repeat", "mirror", "clamp", "border"};
}
constexpr auto names_of(Sampler::Reduction /*tag*/) { return std::array{"average", "min", "max"}; }
constexpr auto names_of(Sampler::Coordinates /*tag*/) { return std::array{"normalised", "texels"}; }

// The ways in which a shader can be given a resource, besides a plain Buffer.
struct TexelBuffer {
  std::uint32_t resource = 0;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> size{};  ///< In bytes; empty for all that follows the offset
};
struct Image {
  std::uint32_t resource = 0;
  std::optional<Sampler> sampler{};
  std::optional<std::uint32_t> level{};  ///< If set, the shader sees only this one
};
using Descriptor = std::variant<Buffer, TexelBuffer, Image, Sampler>;

}  // namespace vkbench::program
