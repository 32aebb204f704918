#pragma once

#include "gpu/encoder.hpp"

namespace vkbench::gpu {

class VulkanRecording final : public Recording {
 public:
  VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                  std::span<const program::Step> steps, Resources resources, RecordingMode mode);

  Completion run() override;
  std::string wait_name() const override;

 private:
  void encode_with_timestamps(std::span<const program::Step> steps);
  Completion submit();

  Context* context_;
  RecordingMode mode_;
  vk::raii::Event finished_{nullptr};
  vk::raii::QueryPool stamps_{nullptr};
  std::uint32_t stamp_count_ = 0;
  Encoder encoder_;
};

}  // namespace vkbench::gpu
