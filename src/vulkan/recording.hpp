#pragma once

#include "vulkan/encoder.hpp"

namespace vkbench::vulkan {

class VulkanRecording final : public Recording {
 public:
  VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                  std::span<const program::Step> steps, Resources resources, RecordingMode mode);

  Completion run() override;
  std::string wait_name() const override;

 private:
  bool polls_event() const { return mode_.wait == Wait::poll && end_.exists(); }
  void encode_with_timestamps(std::span<const program::Step> steps);

  Context* context_;
  RecordingMode mode_;
  EndEvent end_;
  vk::raii::QueryPool stamps_{nullptr};
  std::uint32_t stamp_count_ = 0;
  Encoder encoder_;
};

}  // namespace vkbench::vulkan
