#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vulkan/vulkan_raii.hpp>

#include "program/abilities.hpp"
#include "vkbench/device.hpp"
#include "vulkan/gpu.hpp"

namespace vkbench::vulkan {

inline constexpr const char* portability_subset = "VK_KHR_portability_subset";

/// A physical device, described, with every optional feature that a kernel might use picked out.
class PhysicalDevice {
 public:
  PhysicalDevice(vk::raii::PhysicalDevice handle, std::uint32_t index, InstanceOptions options);

  const vk::raii::PhysicalDevice& handle() const { return handle_; }
  const DeviceInfo& info() const { return info_; }
  std::uint32_t queue_family() const { return queue_family_; }
  std::uint32_t api_version() const { return api_version_; }
  VkDriverId driver() const { return driver_; }
  bool offers(const std::string& extension) const {
    return offered_extensions_.contains(extension);
  }
  bool enables(const std::string& extension) const { return extensions_.contains(extension); }
  template <class Struct>
  Struct properties() const {
    return handle_.getProperties2<vk::PhysicalDeviceProperties2, Struct>().template get<Struct>();
  }
  /// Creates a logical device with one queue, and the features that info() lists.
  vk::raii::Device create_device() const;

 private:
  void describe_details();
  void choose_queue(bool for_counters);
  void choose_features();
  void enable_robust_access();
  // These two give false if the device does not offer the extension or the feature.
  bool enable_extension(const std::string& name);
  template <class Struct, class Member>
  bool enable_feature(Member member, const std::string& extension);
  template <class Struct>
  Struct& requested();

  vk::raii::PhysicalDevice handle_;
  DeviceInfo info_;
  std::uint32_t queue_family_ = 0;
  std::uint32_t api_version_ = 0;
  VkDriverId driver_ = VK_DRIVER_ID_MAX_ENUM;
  std::set<std::string> offered_extensions_;
  std::set<std::string> extensions_;
  vk::PhysicalDeviceFeatures2 features_;
  std::map<vk::StructureType, std::shared_ptr<void>> feature_chain_;
};

std::unique_ptr<Device> open_device(std::shared_ptr<const PhysicalDevice> physical,
                                    Nanoseconds timeout);

vk::Format vulkan_format(shader::TexelFormat format);

/// The device's features and extensions must have been chosen.
program::Abilities find_abilities(const PhysicalDevice& physical);

}  // namespace vkbench::vulkan
