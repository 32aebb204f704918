#pragma once

#include "profile/protocol.hpp"
#include "program/resource.hpp"
#include "shader/module.hpp"

// What a dispatch reaches through its descriptors, in a manifest's terms.
namespace vkbench::profile {

/// One way in which the kernel reaches part of a buffer.
struct BufferUse {
  BufferRange range;
  shader::Layout layout{};
  bool reads = true;
  bool writes = false;
  const shader::Binding* binding = nullptr;  ///< Null if an address leads to it
  std::optional<shader::TexelFormat> format{};
};

struct ImageUse {
  ViewFacts view;
  VkImageLayout layout;
  shader::ImageShape shape;
  bool is_bgra = false;  ///< Its first and third bytes are the other way round from the shape's
  bool reads = false;
  bool writes = false;
  std::optional<program::Sampler> sampler{};
  std::optional<shader::TexelFormat> declared{};  ///< What the shader says that it is
  std::string name{};
};

/// A binding, and the index of each of its elements among the buffers, images or samplers.
struct ReachedBinding {
  const shader::Binding* binding;
  std::vector<std::size_t> elements{};
};

struct Reach {
  std::vector<ReachedBinding> bindings;
  std::vector<BufferUse> buffers;
  std::vector<ImageUse> images;
  std::vector<program::Sampler> samplers;
};

/// The result points into `kernel`. Throws Unsupported if no manifest could say the same.
Reach find_reach(const shader::Kernel& kernel, const DispatchState& state);

/// A binding's own name if it is a plain word, or else one such as binding2.
std::string resource_name(const shader::Binding& binding);

/// The least ranges that cover the same bytes, in order. Ranges that only touch stay apart.
std::vector<BufferRange> merged(std::vector<BufferRange> ranges);
bool contains(const BufferRange& outer, const BufferRange& inner);

}  // namespace vkbench::profile
