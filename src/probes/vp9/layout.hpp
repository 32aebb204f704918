#pragma once

#include "probes/vp9/decoder/work.hpp"
#include "vkbench/commands.hpp"

// How each stage's items are shared out among shaders, and where those look for them. The CPU works
// on the same buffers.
namespace vkbench::probes {

/// The items that one shader does.
struct Kind {
  const char* name;
  const Shader* shader;
  const Shader* for_large_gpus = shader;  ///< Used if the GPU has the features for it
};

struct BatchLaunch {
  std::uint64_t groups = 0;  ///< 0 if the batch has none of this kind
  std::vector<std::uint32_t> push{};
};

/// One kind's items, in its buffers.
template <class Item>
struct Layout {
  std::vector<vp9::Placed<Item>> items;
  std::uint32_t input_bytes = 0;
  std::uint32_t pixel_bytes = 0;
  std::vector<std::vector<std::uint32_t>> tables;  ///< Bound after the input, and before the pixels
  std::vector<BatchLaunch> launches;               ///< One for each batch
};

// Each stage has three functions. kinds_of lists its kinds, and kind_of gives an item's index among
// them. place_batch lays out a new batch: the layout's items from `first` on.

std::span<const Kind> kinds_of(const vp9::Transform& /*tag*/);
std::size_t kind_of(const vp9::Transform& transform);
void place_batch(Layout<vp9::Transform>& layout, std::size_t first);

std::span<const Kind> kinds_of(const vp9::Edge& /*tag*/);
std::size_t kind_of(const vp9::Edge& edge);
void place_batch(Layout<vp9::Edge>& layout, std::size_t first);

std::span<const Kind> kinds_of(const vp9::Prediction& /*tag*/);
std::size_t kind_of(const vp9::Prediction& prediction);
void place_batch(Layout<vp9::Prediction>& layout, std::size_t first);

}  // namespace vkbench::probes
