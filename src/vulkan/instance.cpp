#include <fmt/core.h>

#include <map>
#include <mutex>

#include "os/activity.hpp"
#include "os/environment.hpp"
#include "vulkan/counters.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {
namespace {

constexpr const char* validation_layer = "VK_LAYER_KHRONOS_validation";
constexpr std::size_t validation_messages_kept = 5;

[[noreturn]] void no_driver() {
  throw DeviceError(
      "no Vulkan driver found. Install one: mesa-vulkan-drivers covers AMD, Intel, the Raspberry "
      "Pi and software rendering. For NVIDIA in a container, start it with `--gpus all`, add "
      "graphics to NVIDIA_DRIVER_CAPABILITIES, install libegl1, and see that the EGL driver file "
      "10_nvidia.json is present");
}

[[noreturn]] void no_device() {
  throw DeviceError(
      "a Vulkan driver loaded, but it found no device. Check that it is the driver for your GPU, "
      "and "
      "that you may open /dev/dri or /dev/nvidia0. A container must be given the GPU: `--gpus all` "
      "for NVIDIA, or `--device /dev/dri` for others");
}

vk::raii::Context open_loader() {
  try {
    return {};
  } catch (const std::runtime_error&) {
    throw DeviceError(
        "the Vulkan loader (libvulkan.so.1) could not be opened; install the package libvulkan1");
  }
}

class VulkanInstance final : public Instance, public std::enable_shared_from_this<VulkanInstance> {
 public:
  explicit VulkanInstance(InstanceOptions options) {
    try {
      create(options.validate);
      for (vk::raii::PhysicalDevice& handle : vk::raii::PhysicalDevices(instance_)) {
        physical_.emplace_back(std::move(handle), static_cast<std::uint32_t>(devices_.size()),
                               options);
        devices_.push_back(physical_.back().info());
      }
    } catch (const vk::LayerNotPresentError&) {
      throw DeviceError(
          "--validate needs the Khronos validation layer; install vulkan-validationlayers");
    } catch (const vk::IncompatibleDriverError&) {
      no_driver();
    } catch (const vk::InitializationFailedError&) {
      no_device();
    } catch (const vk::SystemError& error) {
      throw DeviceError(describe_failure(error));
    }
    if (devices_.empty()) no_device();
  }

  const std::vector<DeviceInfo>& devices() const override { return devices_; }

  std::vector<CounterInfo> counters(std::uint32_t device) const override {
    return list_counters(physical_.at(device));
  }

  std::shared_ptr<Device> open(std::uint32_t index, Nanoseconds timeout) override {
    std::shared_ptr<Device> device = opened_[index].lock();
    // The device shares ownership of the instance, which must outlive it.
    if (!device)
      opened_[index] = device = open_device({shared_from_this(), &physical_.at(index)}, timeout);
    return device;
  }

  ValidationLog validation() const override {
    const std::scoped_lock lock(log_mutex_);
    return log_;
  }

 private:
  void create(bool validate) {
    const vk::ApplicationInfo application("vkbench", 0, nullptr, 0, VK_API_VERSION_1_3);
    vk::InstanceCreateInfo info({}, &application);
    std::vector<const char*> extensions;
    for (const vk::ExtensionProperties& offered : loader_.enumerateInstanceExtensionProperties()) {
      if (std::string_view(offered.extensionName.data()) !=
          VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)
        continue;
      extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
      info.flags |= vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR;
    }
    const auto synchronization = vk::ValidationFeatureEnableEXT::eSynchronizationValidation;
    const vk::ValidationFeaturesEXT checks(1, &synchronization);
    if (validate) {
      extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                                           VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
      info.setPEnabledLayerNames(validation_layer).setPNext(&checks);
      // Debian 12's layer looks across submissions only when asked this way.
      os::set_default_environment(
          "VK_LAYER_ENABLES", "VALIDATION_CHECK_ENABLE_SYNCHRONIZATION_VALIDATION_QUEUE_SUBMIT");
      // Debian 13's leaves out what shaders read and write, unless it is asked.
      os::set_default_environment("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC",
                                  "true");
    }
    instance_ = vk::raii::Instance(loader_, info.setPEnabledExtensionNames(extensions));
    if (validate) listen();
  }

  void listen() {
    // The C structure, because the C++ callback's type differs between header versions.
    VkDebugUtilsMessengerCreateInfoEXT info{};
    info.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT;
    info.messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
    info.messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
    info.pfnUserCallback = &on_message;
    info.pUserData = this;
    messenger_ = vk::raii::DebugUtilsMessengerEXT(instance_, info);
  }

  static VKAPI_ATTR VkBool32 VKAPI_CALL on_message(
      VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
      const VkDebugUtilsMessengerCallbackDataEXT* data, void* user) {
    auto& self = *static_cast<VulkanInstance*>(user);
    const std::scoped_lock lock(self.log_mutex_);
    if (self.log_.errors++ < validation_messages_kept)
      self.log_.first_messages.emplace_back(data->pMessage);
    return VK_FALSE;
  }

  mutable std::mutex log_mutex_;
  ValidationLog log_;
  vk::raii::Context loader_ = open_loader();
  vk::raii::Instance instance_{nullptr};
  vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
  std::vector<PhysicalDevice> physical_;
  std::vector<DeviceInfo> devices_;
  std::map<std::uint32_t, std::weak_ptr<Device>> opened_;
};

}  // namespace

std::string headers_version() {
  return fmt::format("Vulkan headers 1.{}.{}", VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE),
                     VK_HEADER_VERSION);
}

std::shared_ptr<Instance> load_vulkan(InstanceOptions options) {
  const os::Watched watched(os::ExternalCode::driver, "loading the Vulkan driver");
  static std::weak_ptr<Instance> loaded;
  std::shared_ptr<Instance> instance = loaded.lock();
  const auto unload = [](VulkanInstance* last) {
    const os::Watched unloading(os::ExternalCode::driver, "unloading the Vulkan driver");
    delete last;
  };
  if (!instance) loaded = instance = {new VulkanInstance(options), unload};
  return instance;
}

void bypass_shader_disk_cache() { os::set_default_environment("__GL_SHADER_DISK_CACHE", "0"); }

}  // namespace vkbench::vulkan
