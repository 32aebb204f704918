#pragma once

#include "gpu/encoder.hpp"
#include "gpu/memory.hpp"

namespace vkbench::gpu {

class VulkanRecording final : public Recording {
 public:
  VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                  std::span<const Step> steps, const Bindings& bindings, Wait wait,
                  bool timestamps);

  Completion run() override;
  std::string wait_name() const override;

 private:
  void encode_with_timestamps(std::span<const Step> steps);
  void encode_completion_word();
  Completion submit();

  Context* context_;
  Wait wait_;
  std::unique_ptr<Allocation> word_;
  vk::raii::QueryPool stamps_{nullptr};
  std::uint32_t stamp_count_ = 0;
  Encoder encoder_;
};

}  // namespace vkbench::gpu
