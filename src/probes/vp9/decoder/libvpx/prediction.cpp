#include <utility>

#include "probes/vp9/decoder/libvpx/hooks.hpp"
#include "probes/vp9/decoder/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

/// libvpx's own functions from ScaleFactors::predict, for a frame of the same size.
std::array<Convolve*, 8> real_convolves;

template <bool averages>
void count_prediction(const std::uint8_t* block, std::ptrdiff_t block_pitch, std::uint8_t* pixels,
                      std::ptrdiff_t pitch, Kernels kernels, int x, int x_step, int y, int y_step,
                      int width, int height) {
  const auto predict = [&] {
    real_convolves[ScaleFactors::slot(x != 0, y != 0, averages)](
        block, block_pitch, pixels, pitch, kernels, x, x_step, y, y_step, width, height);
  };
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  const auto filter = static_cast<Prediction::Filter>(std::ranges::find(filter_kernels, kernels) -
                                                      filter_kernels.begin());
  const Prediction item{byte(width), byte(height), byte(x), byte(y), filter, averages};
  FrameWork<Prediction>* const frame = note(item, hooks.tally->counts.predictions);
  if (frame == nullptr) return predict();
  const Input window{block - item.lead(block_pitch), block_pitch};
  record(*frame, std::array{Call<Prediction>{item, window, {pixels, pitch}}}, predict);
}

}  // namespace

SetUpScale set_up_scale VKBENCH_WRAP("vp9_setup_scale_factors_for_frame");
void set_up_scale(ScaleFactors* factors, int other_width, int other_height, int width, int height,
                  int is_high_depth) {
  factors->step = {};  // libvpx leaves the steps alone for an unusable reference frame
  real_set_up_scale(factors, other_width, other_height, width, height, is_high_depth);
  if (hooks.tally == nullptr || factors->step[0] == 0) return;
  if (std::ranges::count(factors->step, ScaleFactors::unscaled_step) < 2) {
    hooks.tally->counts.has_scaled_references = true;
    return;
  }
  for (std::size_t slot = 0; slot < real_convolves.size(); ++slot)
    real_convolves[slot] = std::exchange(
        factors->predict[slot], slot % 2 == 0 ? count_prediction<false> : count_prediction<true>);
}

void replay_by_libvpx(std::span<const Placed<Prediction>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels) {
  constexpr int step = ScaleFactors::unscaled_step;
  for (const Placed<Prediction>& placed : items) {
    const Prediction& item = placed.item;
    real_convolves[ScaleFactors::slot(item.x != 0, item.y != 0, item.averages)](
        inputs + placed.input_at + item.lead(placed.input_pitch), placed.input_pitch,
        pixels + placed.pixels_at, placed.pixels_pitch,
        filter_kernels[static_cast<std::size_t>(item.filter)], item.x, step, item.y, step,
        item.width, item.height);
  }
}

}  // namespace vkbench::vp9
