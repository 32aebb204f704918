#pragma once

#include <memory>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

namespace vkbench::profile::layer {

/// What the layer knows of each Vulkan object of one kind. Any thread may use it.
template <class Handle, class Known>
class Registry {
 public:
  void add(Handle handle, std::shared_ptr<Known> known) {
    const std::unique_lock lock(mutex_);
    all_[handle].swap(known);
  }
  /// Null for a handle that is not here.
  std::shared_ptr<Known> find(Handle handle) const {
    const std::shared_lock lock(mutex_);
    const auto found = all_.find(handle);
    return found != all_.end() ? found->second : nullptr;
  }
  std::shared_ptr<Known> remove(Handle handle) {
    const std::unique_lock lock(mutex_);
    const auto node = all_.extract(handle);
    return node ? node.mapped() : nullptr;
  }
  std::vector<std::shared_ptr<Known>> all() const {
    const std::shared_lock lock(mutex_);
    std::vector<std::shared_ptr<Known>> values;
    values.reserve(all_.size());
    for (const auto& [handle, known] : all_) values.push_back(known);
    return values;
  }

 private:
  mutable std::shared_mutex mutex_;
  std::unordered_map<Handle, std::shared_ptr<Known>> all_;
};

/// The process's one object of a type. It is never destroyed, because a program may call Vulkan
/// from its own static destructors.
template <class Object>
Object& immortal() {
  static auto* const object = new Object;
  return *object;
}

/// The loader starts an instance and its physical devices with one pointer, and a device, its
/// queues and its command buffers with another.
inline void* dispatch_key(void* handle) { return *static_cast<void**>(handle); }

}  // namespace vkbench::profile::layer
