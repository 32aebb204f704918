#include <utility>

#include "vp9/libvpx/hooks.hpp"
#include "vp9/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

constexpr std::size_t slots = 8;
/// libvpx has a table for each way of scaling: neither direction, down, across, and both.
std::array<Convolve*, 4 * slots> real_convolves;

template <std::size_t slot>
void on_prediction(const std::uint8_t* block, std::ptrdiff_t block_pitch, std::uint8_t* pixels,
                   std::ptrdiff_t pitch, Kernels kernels, int x, int x_step, int y, int y_step,
                   int width, int height) {
  const auto predict = [&] {
    real_convolves[slot](block, block_pitch, pixels, pitch, kernels, x, x_step, y, y_step, width,
                         height);
  };
  if constexpr (slot >= slots) {
    ++hooks.census.scaled_predictions;
    as_part(Part::scaled_prediction, predict);
  } else {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    Prediction item{.width = byte(width),
                    .height = byte(height),
                    .x = byte(x),
                    .y = byte(y),
                    .averages = slot % 2 == 1};
    StageSample<Prediction>* const sample = note(item, hooks.census.predictions);
    if (sample == nullptr) return as_part(Part::inter_prediction, predict);
    item.filter = static_cast<Prediction::Filter>(std::ranges::find(filter_kernels, kernels) -
                                                  filter_kernels.begin());
    const Input window{block - item.lead(block_pitch), block_pitch};
    record(*sample, std::array{Call<Prediction>{item, window, {pixels, pitch}}}, predict);
  }
}

constexpr auto prediction_hooks = []<std::size_t... slot>(std::index_sequence<slot...>) {
  return std::array<Convolve*, sizeof...(slot)>{on_prediction<slot>...};
}(std::make_index_sequence<4 * slots>());

}  // namespace

SetUpScale set_up_scale VKBENCH_WRAP("vp9_setup_scale_factors_for_frame");
void set_up_scale(ScaleFactors* factors, int other_width, int other_height, int width, int height,
                  int is_high_depth) {
  factors->predict = {};  // It leaves them alone for a reference frame that cannot be used
  real_set_up_scale(factors, other_width, other_height, width, height, is_high_depth);
  if (factors->predict.front() == nullptr) return;
  std::size_t first = 0;
  for (const int step : factors->step)
    first = 2 * first + (step == ScaleFactors::unscaled_step ? 0 : slots);
  for (std::size_t slot = 0; slot < slots; ++slot)
    real_convolves[first + slot] =
        std::exchange(factors->predict[slot], prediction_hooks[first + slot]);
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
