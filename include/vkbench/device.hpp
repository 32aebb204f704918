#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace vkbench {

namespace program {
struct Abilities;
}

/// In order of preference for the default device.
enum class DeviceType : std::uint8_t { discrete, integrated, virtual_gpu, other, cpu };

struct Limits {
  std::uint32_t workgroup_invocations = 0;
  std::array<std::uint32_t, 3> workgroup_size{};
  std::array<std::uint32_t, 3> workgroup_count{};
  std::uint32_t shared_memory_bytes = 0;
  std::uint32_t push_constant_bytes = 0;
  std::uint32_t storage_buffers = 0;
  std::uint64_t storage_buffer_bytes = 0;  ///< In one binding
  std::uint64_t allocation_bytes = 0;
  std::uint32_t uniform_buffers = 0;
  std::uint64_t uniform_buffer_bytes = 0;  ///< In one binding
  std::uint32_t descriptor_sets = 0;
};

/// What a Vulkan device is and offers, as plain data.
struct DeviceInfo {
  std::uint32_t index = 0;
  std::string name;
  DeviceType type = DeviceType::other;
  std::uint32_t vendor_id = 0;
  std::uint32_t device_id = 0;
  std::string driver;
  std::string driver_id;  ///< Such as MesaV3DV or NvidiaProprietary
  std::string driver_version;
  std::string api_version;
  std::uint64_t memory_bytes = 0;  ///< The largest device-local heap
  bool unified_memory = false;
  Limits limits;
  std::uint32_t subgroup_size = 0;
  std::vector<std::string> subgroup_operations;  ///< Such as basic or arithmetic
  std::uint32_t timestamp_bits = 0;              ///< 0 without timestamps
  double timestamp_period_ns = 0;
  std::vector<std::string> features;  ///< Optional features that are enabled, by their Vulkan names
  std::string unusable;               ///< Why vkbench cannot run on it; empty if it can
  std::shared_ptr<const program::Abilities> abilities{};  ///< For vkbench's own use; never saved

  bool is_software() const { return type == DeviceType::cpu; }
  bool has(std::string_view feature) const {
    return std::find(features.begin(), features.end(), feature) != features.end();
  }
  bool has_subgroup(std::string_view operation) const {
    return std::find(subgroup_operations.begin(), subgroup_operations.end(), operation) !=
           subgroup_operations.end();
  }
  /// `wanted`, or the widest one-dimensional workgroup that fits if that is less.
  std::uint32_t fit_workgroup(std::uint32_t wanted) const {
    return std::min({wanted, limits.workgroup_invocations, limits.workgroup_size[0]});
  }
};

/// A hardware counter that a device offers.
struct CounterInfo {
  std::string name;
  std::string category;
  std::string unit;
  std::string description;
  bool accumulates = true;  ///< False for a rate or a level, such as a temperature
  bool disturbs_performance = false;
};

}  // namespace vkbench
