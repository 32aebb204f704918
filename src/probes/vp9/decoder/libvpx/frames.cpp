// The hook that follows the decoder from frame to frame.
#include <utility>

#include "probes/vp9/decoder/libvpx/hooks.hpp"
#include "probes/vp9/decoder/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

template <class Item>
void begin_frame(Capture<Item>& capture) {
  capture.moved_bytes = 0;
  if (capture.choice.wants(hooks.tally->packet)) capture.frame.emplace();
}

template <class Item>
void end_frame(Capture<Item>& capture) {
  std::optional<FrameWork<Item>> frame = std::exchange(capture.frame, std::nullopt);
  if (capture.moved_bytes == 0) return;
  ++hooks.tally->counts.frames_with_work[Item::stage];
  if (!frame) return;
  frame->entries.shrink_to_fit();
  frame->bytes.shrink_to_fit();
  capture.kept.push_back(*std::move(frame));
  capture.choice.add(capture.moved_bytes);
  while (const std::optional<std::size_t> surplus = capture.choice.take_surplus())
    capture.kept.erase(capture.kept.begin() + static_cast<std::ptrdiff_t>(*surplus));
}

}  // namespace

using DecodeFrame = void(void* decoder, const std::uint8_t* data, const void* end, void* next);
DecodeFrame real_decode_frame VKBENCH_REAL("vp9_decode_frame");
DecodeFrame decode_frame VKBENCH_WRAP("vp9_decode_frame");
void decode_frame(void* decoder, const std::uint8_t* data, const void* end, void* next) {
  if (hooks.tally == nullptr) return real_decode_frame(decoder, data, end, next);
  std::apply([](auto&... each) { (begin_frame(each), ...); }, hooks.tally->captures);
  real_decode_frame(decoder, data, end, next);
  std::apply([](auto&... each) { (end_frame(each), ...); }, hooks.tally->captures);
}

}  // namespace vkbench::vp9
