#pragma once

#include <vulkan/vulkan_raii.hpp>

#include <initializer_list>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "vkbench/device.hpp"

namespace vkbench::gpu {

/// A physical device, described, with every optional feature that a kernel might use picked out.
class PhysicalDevice {
 public:
  PhysicalDevice(vk::raii::PhysicalDevice handle, std::uint32_t index);

  const vk::raii::PhysicalDevice& handle() const { return handle_; }
  const DeviceInfo& info() const { return info_; }
  std::uint32_t queue_family() const { return queue_family_; }
  bool has_cheap_events() const;
  /// With one queue, and the features that info() lists.
  vk::raii::Device create_device() const;

 private:
  template <class Struct>
  using Members = std::initializer_list<std::pair<const char*, vk::Bool32 Struct::*>>;

  void describe_basics();
  void describe_details();
  void choose_queue();
  void choose_features();
  bool enable_extension(const char* name);
  template <class Struct>
  Struct keep_offered(const Struct& offered, Members<Struct> members);
  /// `extension` is null for a structure of Vulkan 1.1.
  template <class Struct>
  void enable_features(const char* extension, Members<Struct> members);

  vk::raii::PhysicalDevice handle_;
  DeviceInfo info_;
  std::uint32_t queue_family_ = 0;
  std::set<std::string> offered_extensions_;
  std::vector<const char*> extensions_;
  vk::PhysicalDeviceFeatures2 features_;
  std::vector<std::shared_ptr<void>> feature_chain_;
};

}  // namespace vkbench::gpu
