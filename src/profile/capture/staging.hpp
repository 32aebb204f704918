#pragma once

#include "profile/capture/reach.hpp"

// Which bytes the layer copies, and where they lie in its file.
namespace vkbench::profile {

/// Views that share a buffer keep their distance from a multiple of this, which suits any device.
inline constexpr std::uint64_t view_alignment = 256;

/// The range, lengthened to start at such a multiple.
inline BufferRange aligned(const BufferRange& range) {
  const std::uint64_t extra = range.offset % view_alignment;
  return {range.buffer, range.offset - extra, range.size + extra};
}

/// The copies for all that a dispatch may reach. Throws Unsupported if they pass `most_bytes`.
CopyPlan plan_copies(const shader::Kernel& kernel, const DispatchState& state, const Reach& reach,
                     std::uint64_t most_bytes);

/// Reads back what a plan's copies saved. Throws UsageError.
class StagedData {
 public:
  /// `plan` must outlive this.
  explicit StagedData(const CopyPlan& plan) : plan_(&plan) {}

  /// Throws Unsupported if the range was not copied.
  Bytes before(const BufferRange& range) const;
  /// What the kernel cannot have written is taken from before.
  Bytes after(const BufferRange& range) const;
  Bytes before(const ImageUse& image) const { return texels(plan_->before, image); }
  Bytes after(const ImageUse& image) const {
    return texels(image.writes ? plan_->after : plan_->before, image);
  }

 private:
  /// Reads the parts of `range` that `copies` have, and says how many bytes those were.
  std::uint64_t read(const Copies& copies, const BufferRange& range, Bytes& bytes) const;
  Bytes texels(const Copies& copies, const ImageUse& image) const;

  const CopyPlan* plan_;
};

}  // namespace vkbench::profile
