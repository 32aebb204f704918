// The hooks that tell the profiler what the decoder is doing. Much of its code is private to one
// file, where no call can be wrapped. That code is told from the hooked call that comes before it.
#include "probes/vp9/decoder/libvpx/hooks.hpp"
#include "probes/vp9/decoder/libvpx/internals.hpp"

// Declares real_NAME, and begins the hook that takes its place.
#define VKBENCH_HOOK_PART(Result, name, ...)           \
  Result real_##name(__VA_ARGS__) VKBENCH_REAL(#name); \
  Result hook_##name(__VA_ARGS__) VKBENCH_WRAP(#name); \
  Result hook_##name(__VA_ARGS__)

namespace vkbench::vp9 {

VKBENCH_HOOK_PART(void, vp9_read_mode_info, void* tile, void* decoder, int row, int column,
                  int across, int down) {
  enter(Part::parsing);
  real_vp9_read_mode_info(tile, decoder, row, column, across, down);
  enter(Part::other);
}

VKBENCH_HOOK_PART(int, vp9_decode_block_tokens, void* tile, int plane, const void* order, int x,
                  int y, std::uint8_t size, int segment) {
  enter(Part::parsing);
  const int coded = real_vp9_decode_block_tokens(tile, plane, order, x, y, size, segment);
  enter(Part::other);
  return coded;
}

VKBENCH_HOOK_PART(void, vp9_predict_intra_block, const void* block, int log_width,
                  std::uint8_t size, std::uint8_t mode, const void* from, int from_pitch, void* to,
                  int to_pitch, int x, int y, int plane) {
  enter(Part::intra_prediction);
  real_vp9_predict_intra_block(block, log_width, size, mode, from, from_pitch, to, to_pitch, x, y,
                               plane);
  enter(Part::other);
}

VKBENCH_HOOK_PART(void, vp9_setup_pre_planes, void* block, int which, const void* frame, int row,
                  int column, const ScaleFactors* scaling) {
  enter(scaling == nullptr ? Part::inter_prediction : Part::scaled_prediction);
  real_vp9_setup_pre_planes(block, which, frame, row, column, scaling);
}

VKBENCH_HOOK_PART(void, vp9_build_mask, void* frame, const void* block, int row, int column,
                  int across, int down) {
  enter(Part::loop_filter);
  real_vp9_build_mask(frame, block, row, column, across, down);
  enter(Part::parsing);  // That ends a block, and the next one's partition is read
}

VKBENCH_HOOK_PART(int, vp9_loop_filter_worker, void* rows, void* unused) {
  enter(Part::loop_filter);
  const int succeeded = real_vp9_loop_filter_worker(rows, unused);
  enter(Part::other);
  return succeeded;
}

}  // namespace vkbench::vp9
