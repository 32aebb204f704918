#pragma once

#include <functional>
#include <optional>
#include <string>

#include "probes/vp9/decoder/clip/clip.hpp"
#include "probes/vp9/decoder/sampling.hpp"
#include "probes/vp9/decoder/work.hpp"
#include "vkbench/units.hpp"

// All that is learnt of a clip by decoding it with libvpx on one core.
namespace vkbench::vp9 {

/// What the decoder can be busy with.
enum class Part : std::uint8_t {
  other,
  parsing,  ///< Of coefficients and modes
  transforms,
  intra_prediction,
  inter_prediction,
  scaled_prediction,  ///< From a frame of another size, which is not replayed
  loop_filter,
};
inline constexpr std::size_t part_count = 7;

/// The work in a whole clip.
struct WorkCounts {
  std::uint64_t shown_frames = 0;
  std::uint32_t width = 0;  ///< Of the largest frame
  std::uint32_t height = 0;
  bool changes_size = false;
  std::array<std::uint64_t, 4> transforms{};  ///< From 4x4 to 32x32
  std::uint64_t lossless_transforms = 0;
  std::uint64_t edges = 0;
  std::uint64_t predictions = 0;
  ByStage<std::uint64_t> frames_with_work{};
  bool has_scaled_references = false;  ///< Predictions from such frames are not counted
};

struct DecodingTime {
  double frames_per_s = 0;
  std::array<double, part_count> shares{};

  double share(Part part) const { return shares.at(static_cast<std::size_t>(part)); }
};

struct SampleSize {
  std::uint64_t frames = 0;
  std::uint64_t items = 0;
  std::uint64_t disputed = 0;
};

/// One stage's work on some of a clip's frames.
template <class Item>
struct StageSample {
  std::vector<FrameWork<Item>> frames;
  Replayer<Item> by_libvpx = nullptr;  ///< It needs a Transform's coefficients as int32

  SampleSize size() const {
    SampleSize sum{frames.size()};
    for (const FrameWork<Item>& frame : frames) {
      sum.items += frame.entries.size();
      sum.disputed += frame.disputed;
    }
    return sum;
  }
};

struct Study {
  std::string name;
  std::string decoder;  ///< Such as libvpx v1.12.0
  WorkCounts counts;
  std::optional<DecodingTime> time;
  StageSample<Transform> transforms;
  StageSample<Edge> edges;
  StageSample<Prediction> predictions;

  SampleSize sample_size(Stage stage) const {
    if (stage == Stage::transforms) return transforms.size();
    return stage == Stage::loop_filter ? edges.size() : predictions.size();
  }
};

struct StudyOptions {
  Nanoseconds timing{};  ///< The least time to spend on timing; 0 for none
  SampleLimit sample{};
  /// Called after each packet. It may throw, to give up.
  std::function<void(std::uint64_t done, std::uint64_t total, std::string_view activity)> progress;
};

/// Throws UsageError for a bad clip, and if vkbench was built without libvpx. It takes over
/// SIGPROF, so only one thread may call it.
Study study(const Clip& clip, const StudyOptions& options);

}  // namespace vkbench::vp9
