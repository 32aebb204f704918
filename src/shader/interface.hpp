#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shader/data_flow.hpp"
#include "shader/texels.hpp"

// What a shader expects of the program that runs it. Each function here takes valid SPIR-V, and
// throws UsageError for a shader that vkbench has no way to feed.
namespace vkbench::shader {

/// All the names of a binding or a constant, the most telling first.
struct Names {
  std::vector<std::string> all;

  const std::string& best() const { return all.front(); }
  bool has(std::string_view name) const { return std::ranges::find(all, name) != all.end(); }
};

/// The values are VkDescriptorType's.
enum class DescriptorType : std::uint8_t {
  sampler,
  image_with_sampler,
  sampled_image,
  storage_image,
  uniform_texel_buffer,
  storage_texel_buffer,
  uniform_buffer,
  storage_buffer,
};
/// A descriptor type in words, such as "storage image".
std::string_view name_of(DescriptorType type);

/// What a shader declares of an image or a texel buffer.
struct Texels {
  ImageKind kind = ImageKind::line;
  Scalar::Kind numbers = Scalar::Kind::real;
  std::optional<TexelFormat> format{};
};

/// One of several declarations of a buffer, each with its own types.
struct View {
  Names names;
  Layout layout;
};

/// A buffer, an image or a sampler, or an array of them.
struct Binding {
  Names names;
  std::uint32_t set = 0;
  std::uint32_t number = 0;
  DescriptorType type = DescriptorType::storage_buffer;
  std::optional<std::uint32_t> array_length{};  ///< 0 if the shader leaves it open
  Layout layout{};                              ///< Only for a storage or uniform buffer
  std::optional<Texels> texels{};
  bool writable = false;  ///< As declared, whatever the code does
  bool used = false;
  Access access{};
  Steering steering{};
  std::vector<View> views{};  ///< Empty if it is declared only once

  /// The layout of the view with this name, or else `layout`.
  const Layout& layout_named(std::string_view name) const {
    const auto view = std::ranges::find_if(views, [&](const View& v) { return v.names.has(name); });
    return view != views.end() ? view->layout : layout;
  }
  bool is_sampler() const { return type == DescriptorType::sampler; }
  bool is_image() const { return !is_sampler() && type <= DescriptorType::storage_image; }
};

/// What a buffer's address leads to.
struct Pointee {
  Layout layout;
  bool writable = true;
};

/// A specialisation constant.
struct Constant {
  Names names;
  std::uint32_t id = 0;
  Scalar type;
  std::uint64_t default_bits = 0;
};

struct Interface {
  std::vector<Binding> bindings;  ///< By set and number
  Layout push;
  std::map<std::uint32_t, Pointee> pointees;  ///< By the id of the pointer's type
  bool reads_grid_size = false;
  Steering addressed_steering{};  ///< Covers all memory that is reached by address

  /// Where an address in `field` leads. If that is a mere number, it is what all that it might
  /// lead to have in common, which may be no layout at all.
  Pointee pointee_of(const Field& field) const;
};

/// The compute entry points, in the module's order.
std::vector<std::string> entry_points(const Index& index);
/// The one of `entries` called `wanted`. If that is empty: the only one, or else main.
std::string choose_entry(const std::vector<std::string>& entries, const std::string& wanted);
std::vector<Constant> reflect_constants(const Index& index, const std::string& entry);
/// The module's specialisation constants must have been made ordinary ones.
Interface reflect_interface(const Index& index, const std::string& entry);

}  // namespace vkbench::shader
