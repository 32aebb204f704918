#pragma once

#include "profile/layer/descriptors.hpp"
#include "profile/layer/pipeline.hpp"
#include "profile/layer/supplies.hpp"

namespace vkbench::profile::layer {

/// The contents of one dispatch's resources, before and after it, on their way to a file.
class Snapshot {
 public:
  /// Asks vkbench about a dispatch that `recording` is about to hold. Null unless it is wanted.
  static std::shared_ptr<Snapshot> plan(Device& device, const std::shared_ptr<Pipeline>& pipeline,
                                        const Bindings& bindings, DispatchState state,
                                        const void* recording);

  Snapshot(Device& device, CopyPlan plan, std::shared_ptr<Usage> usage);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  void record_before(VkCommandBuffer commands) const { record(commands, plan_.before); }
  void record_after(VkCommandBuffer commands) const { record(commands, plan_.after); }

  /// False if a resource has gone since it was recorded, or a descriptor has changed.
  bool check_still_valid();
  void note_submitted();
  bool reads(const void* resource) const;
  /// Writes the file, once the dispatch has run. Gives 0 after a failure, and after the first call.
  CaptureId save();

 private:
  struct WatchedBinding {
    std::shared_ptr<const DescriptorSet> set;
    std::uint32_t binding;
    std::uint64_t updates;
  };

  void watch(const Bindings& bindings, std::span<const DescriptorFacts> descriptors);
  void record(VkCommandBuffer commands, const Copies& copies) const;

  Device* device_;
  CopyPlan plan_;
  std::shared_ptr<Usage> usage_;
  HostBuffer staging_;
  std::vector<std::weak_ptr<const void>> resources_;
  std::vector<WatchedBinding> watched_;
  std::string failure_ = "the program never ran the dispatch that was chosen";
  std::atomic<bool> is_submitted_ = false;
  bool is_done_ = false;
};

}  // namespace vkbench::profile::layer
