#include <bit>
#include <numeric>

#include "probes/memory/streams.hpp"
#include "program/build.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

using program::Resource;
using shader::DescriptorType;

constexpr std::uint32_t log_tile_side = 5;
constexpr std::uint64_t tile_bytes = 16 << 2 * log_tile_side;

/// How the workgroups of memory_image.comp cover its image.
struct Tiling {
  std::uint32_t workgroup_size;
  std::uint32_t log_across;
  std::uint32_t down;
  std::uint32_t rounds;
  std::uint64_t groups;

  std::uint32_t tiles() const { return down << log_across; }
  Receipts receipts() const { return {groups, rounds, tiles()}; }
  shader::ImageShape shape() const {
    return {.format = shader::TexelFormat::rgba32ui,
            .size = {1U << (log_across + log_tile_side), down << log_tile_side, 1}};
  }
  std::uint32_t sum_of_tile(std::span<const std::uint32_t> image, std::size_t tile) const {
    constexpr std::size_t tile_words = 4 << log_tile_side;  // In one row of a tile
    const std::size_t top = tile >> log_across << log_tile_side;
    std::uint32_t sum = 0;
    for (std::size_t y = top; y < top + (1U << log_tile_side); ++y) {
      const auto row =
          image.subspan(((y << log_across) + tile % (1U << log_across)) * tile_words, tile_words);
      sum += std::reduce(row.begin(), row.end());
    }
    return sum;
  }
};

/// Makes the image nearly square, since devices limit an image's sides.
Tiling plan_tiling(std::uint64_t size, const DeviceInfo& device) {
  const auto tiles = static_cast<std::uint32_t>(size / tile_bytes);
  const auto log_across = static_cast<std::uint32_t>(std::bit_width(tiles) - 1) / 2;
  const std::uint32_t rounds = size <= largest_set_for_long_runs ? 8 : 1;
  return {std::bit_floor(device.fit_workgroup(128)), log_across, tiles >> log_across, rounds,
          ceil_div(std::max(size, least_traffic.on(device)), rounds * tile_bytes)};
}

/// `image` lacks only its type.
Case image_case(const char* variant, const Shader& shader, const Tiling& tiling,
                const Data& receipts, Resource image,
                const std::optional<program::Sampler>& sampler = std::nullopt) {
  image.type = program::ImageType{
      tiling.shape(), {sampler ? program::TexelUse::sampled : program::TexelUse::storage}};
  const auto prepare = [=](Bench& bench) {
    const Buffer sums = bench.add({.type = program::BufferType{receipts.size()},
                                   .role = Resource::Role::output,
                                   .description = "the receipts",
                                   .answer = Output{.expected = receipts}});
    const program::Binding texels{
        0,
        1,
        sampler ? DescriptorType::image_with_sampler : DescriptorType::storage_image,
        {program::Image{bench.add(image).index, sampler}}};
    bench.commands().dispatch(
        {.shader = shader,
         .groups = tiling.groups,
         .workgroup_size = tiling.workgroup_size,
         .buffers = {sums},
         .push = {tiling.tiles(), tiling.log_across, tiling.rounds, stream_factor}},
        {.bindings = {texels}});
  };
  return {.variant = variant,
          .bytes = tiling.groups * tiling.rounds * tile_bytes,
          .prepare = prepare,
          .role = CaseRole::image_ceiling};
}

}  // namespace

std::vector<Case> image_cases(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device) {
  const Tiling tiling = plan_tiling(size, device);
  const Data texels = Data::random(tiling.shape().bytes(), seed);
  const Data sums = tiling.receipts().sums(texels, std::bind_front(&Tiling::sum_of_tile, tiling));
  const Resource read{
      .type = {}, .role = Resource::Role::input, .description = "the image", .initial = texels};
  const Resource written{.type = {},
                         .role = Resource::Role::output,
                         .description = "the image",
                         .answer = Output{.expected = hashed_indices(texels.size())}};
  const program::Sampler nearest{.coordinates = program::Sampler::Coordinates::texels};
  return {image_case("image-sample", shaders::memory_image_sample, tiling, sums, read, nearest),
          image_case("image-load", shaders::memory_image_load, tiling, sums, read),
          image_case("image-write", shaders::memory_image_write, tiling,
                     tiling.receipts().next_pieces(), written)};
}

}  // namespace vkbench::probes
