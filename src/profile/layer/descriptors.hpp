#pragma once

#include <memory>
#include <mutex>
#include <set>
#include <span>

#include "profile/protocol.hpp"

// What descriptors hold. The layer follows this only while it captures.
namespace vkbench::profile::layer {

struct Device;

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  std::uint64_t size = 0;
};

struct BufferView {
  std::weak_ptr<const Buffer> buffer;
  BufferRange range;
  VkFormat format;
};

struct ImageView {
  std::weak_ptr<const ImageFacts> image;
  ViewFacts facts;
};

struct SetLayout {
  struct Binding {
    VkDescriptorType type;
    std::uint32_t count;
    VkDescriptorBindingFlags flags;
    std::vector<SamplerFacts> immutable_samplers;
  };

  std::map<std::uint32_t, Binding> bindings;
};
using PipelineLayout = std::vector<std::shared_ptr<const SetLayout>>;

struct UpdateTemplate {
  std::vector<VkDescriptorUpdateTemplateEntry> entries;
  bool pushes_for_compute = false;
};

class DescriptorSet {
 public:
  explicit DescriptorSet(std::shared_ptr<const SetLayout> layout) : layout_(std::move(layout)) {}

  const SetLayout& layout() const { return *layout_; }
  /// How many times a binding has been updated.
  std::uint64_t updates(std::uint32_t binding) const;

  void write(const Device& device, const VkWriteDescriptorSet& given);
  void write(const Device& device, const UpdateTemplate& entries, const void* data);
  void copy_from(const DescriptorSet& source, const VkCopyDescriptorSet& copy);

  /// How many dynamic offsets binding it takes.
  std::size_t dynamic_count() const;
  /// Adds each descriptor whose resource still exists.
  void describe(std::uint32_t set, std::span<const std::uint32_t> dynamic_offsets,
                std::vector<DescriptorFacts>& all) const;

 private:
  using Place = std::pair<std::uint32_t, std::uint32_t>;  ///< A binding and an element
  struct Descriptor {
    DescriptorFacts facts{};
    std::weak_ptr<const void> resource{};
  };

  /// An update that runs past a binding's end goes on in the next.
  std::vector<Place> places(Place first, std::uint32_t count) const;
  void write(const Device& device, const VkDescriptorUpdateTemplateEntry& entry, const void* data);
  static Descriptor read_descriptor(const Device& device, VkDescriptorType type, const void* data);

  std::shared_ptr<const SetLayout> layout_;
  mutable std::mutex mutex_;  ///< One thread may update a set while another records with it
  std::map<Place, Descriptor> descriptors_;
  std::map<std::uint32_t, std::uint64_t> updates_;
};

/// What a command buffer has bound for compute.
struct Bindings {
  struct Set {
    std::shared_ptr<DescriptorSet> descriptors;
    std::vector<std::uint32_t> dynamic_offsets{};
    bool is_pushed = false;
  };

  std::map<std::uint32_t, Set> sets;
  std::vector<std::byte> push;
};

}  // namespace vkbench::profile::layer
