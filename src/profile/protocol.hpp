#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/encoding.hpp"

// What the layer, inside the profiled program, tells vkbench. The layer only observes and copies;
// vkbench does all that needs judgement or a library. Handles mean something only to the layer.
namespace vkbench::profile {

inline constexpr const char* address_variable = "VKBENCH_PROFILE_ADDRESS";
// These two are not empty if that is wanted.
inline constexpr const char* capture_variable = "VKBENCH_PROFILE_CAPTURE";
inline constexpr const char* every_call_variable = "VKBENCH_PROFILE_EVERY_CALL";

/// The host's clock, which every process shares.
inline std::int64_t host_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A structure that is marked `is_plain` travels as its bytes.
template <class Plain>
  requires(Plain::is_plain && std::is_trivially_copyable_v<Plain>)
void serialize(auto& archive, Plain& plain) {
  archive(cereal::binary_data(&plain, sizeof plain));
}

/// A hash of the content, so that it is the same in every process and in every run.
using Hash = std::uint64_t;
using CaptureId = std::uint64_t;  ///< 0 for none
using Grid = std::array<std::uint32_t, 3>;
/// Stands for the grid of an indirect dispatch, which only the device knows.
inline constexpr Grid indirect_grid{UINT32_MAX, UINT32_MAX, UINT32_MAX};

/// A kernel gets a row for each grid and label, up to this many, and then one row for the rest.
inline constexpr std::size_t most_rows_of_a_kernel = 64;

/// A label less any number at its end, since "frame 12" and "frame 13" are one part of a program.
inline std::string without_count(const std::string& label) {
  const std::size_t digits = label.find_last_not_of("0123456789") + 1;
  const std::size_t end = label.find_last_not_of(" #", digits - 1) + 1;
  return digits < label.size() && 0 < end && end < digits ? label.substr(0, end) : label;
}

/// A process has made a Vulkan instance.
struct Started {
  std::string name;

  void serialize(auto& archive) { archive(name); }
};

struct Warning {
  std::string text;

  void serialize(auto& archive) { archive(text); }
};

/// A physical device, sent when the program opens it.
struct DeviceFacts {
  static constexpr bool is_plain = true;
  Hash id = 0;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  std::optional<VkPhysicalDeviceDriverProperties> driver{};
  std::uint32_t subgroup_size = 0;
  std::uint32_t timestamp_bits = 0;
};

/// A compute pipeline, sent before its first use.
struct KernelFacts {
  Hash id = 0;  ///< Covers all the rest
  Hash code = 0;
  std::vector<std::uint32_t> words{};  ///< Empty if the program gave the driver no SPIR-V
  std::string entry{};
  std::map<std::uint32_t, std::uint64_t> constants{};  ///< Bits, by constant id
  std::uint32_t subgroup_size = 0;                     ///< 0 if the driver chooses
  bool robust = false;
  std::string name{};  ///< What the program called the pipeline, or else its module

  void serialize(auto& archive) {
    archive(id, code, words, entry, constants, subgroup_size, robust, name);
  }
};

/// What a queue did between two timestamps.
enum class Work : std::uint8_t { waiting, kernel, copy, drawing, other, overhead };

/// The end of one piece of work, which began at the end of the one before.
struct Span {
  static constexpr bool is_plain = true;
  std::uint64_t end_ticks = 0;
  Hash kernel = 0;
  CaptureId capture = 0;  ///< If set, that capture's file is now whole
  Grid grid{};
  std::uint32_t label = 0;  ///< An index into the execution's labels
  Work work = Work::waiting;
  /// It has no timestamp of its own, and ended somewhere before that of a later span.
  bool is_untimed = false;
};

/// One run of a command buffer. Its first span only marks its start.
struct Execution {
  Hash device = 0;
  int process = 0;
  std::uint32_t queue = 0;  ///< Counts the queues of its process
  std::uint32_t timestamp_bits = 0;
  std::int64_t submitted_ns = 0;
  std::int64_t seen_ns = 0;   ///< It had ended by then
  std::int64_t stall_ns = 0;  ///< How long capturing held up the host, since the last submission
  std::vector<std::string> labels{""};
  std::vector<Span> spans{};

  void serialize(auto& archive) {
    archive(device, process, queue, timestamp_bits, submitted_ns, seen_ns, stall_ns, labels, spans);
  }
};

struct BufferRange {
  static constexpr bool is_plain = true;
  VkBuffer buffer = VK_NULL_HANDLE;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct ImageFacts {
  VkImage image = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageType type = VK_IMAGE_TYPE_2D;
  VkExtent3D extent{};
  std::uint32_t levels = 0;
  std::uint32_t layers = 0;
  bool is_disjoint = false;
  bool can_be_copied = false;
};

struct ViewFacts {
  ImageFacts of{};
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkComponentMapping components{};
  VkImageSubresourceRange range{};
};

struct SamplerFacts {
  VkSamplerCreateInfo info{};
  VkSamplerReductionMode reduction = VK_SAMPLER_REDUCTION_MODE_WEIGHTED_AVERAGE;
  bool converts_colours = false;
};

/// One descriptor. It has a buffer, an image, a sampler, or the last two.
struct DescriptorFacts {
  static constexpr bool is_plain = true;
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  std::uint32_t element = 0;
  VkDescriptorBindingFlags flags = 0;
  BufferRange range{};
  VkFormat texel_format = VK_FORMAT_UNDEFINED;
  ViewFacts view{};
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  SamplerFacts sampler{};
};

struct AddressedBuffer {
  static constexpr bool is_plain = true;
  VkBuffer buffer = VK_NULL_HANDLE;
  std::uint64_t address = 0;
  std::uint64_t size = 0;
};

/// All that is bound for a dispatch that is being recorded. vkbench answers with a CopyPlan.
struct DispatchState {
  Hash kernel = 0;
  std::string label{};
  Grid grid{};
  bool has_base = false;  ///< Its workgroups are not numbered from 0
  BufferRange indirect{};
  std::vector<std::byte> push{};
  std::vector<DescriptorFacts> descriptors{};
  std::vector<AddressedBuffer> addressed{};
  /// The layer can still call the copies off, if a resource changes before the dispatch runs.
  bool is_revocable = false;

  void serialize(auto& archive) {
    archive(kernel, label, grid, has_base, indirect, push, descriptors, addressed, is_revocable);
  }
};

struct BufferCopy {
  static constexpr bool is_plain = true;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkBufferCopy region{};
};

struct ImageCopy {
  static constexpr bool is_plain = true;
  VkImage image = VK_NULL_HANDLE;
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  VkImageAspectFlags barrier_aspects = 0;
  VkBufferImageCopy region{};
};

struct Copies {
  std::vector<BufferCopy> buffers{};
  std::vector<ImageCopy> images{};

  void serialize(auto& archive) { archive(buffers, images); }
};

/// What to copy around a dispatch. It all goes into one buffer, and from there into a file.
struct CopyPlan {
  CaptureId id = 0;  ///< 0 if the dispatch is not wanted
  std::string file{};
  std::uint64_t bytes = 0;
  Copies before{};
  Copies after{};

  void serialize(auto& archive) { archive(id, file, bytes, before, after); }
};

/// A planned capture that will not come.
struct Abandoned {
  CaptureId id = 0;
  std::string reason;

  void serialize(auto& archive) { archive(id, reason); }
};

using Message = std::variant<Started, Warning, DeviceFacts, KernelFacts, std::vector<Execution>,
                             DispatchState, Abandoned>;

}  // namespace vkbench::profile
