// The hook that follows the decoder from frame to frame.
#include "vp9/libvpx/hooks.hpp"
#include "vp9/libvpx/internals.hpp"

namespace vkbench::vp9 {
namespace {

template <class Item>
void begin_frame(const Wanted<Item>* wanted) {
  std::vector<std::uint64_t>& bytes = hooks.moved_bytes[Item::stage];
  const bool is_wanted = wanted != nullptr && wanted->frames.contains(bytes.size());
  if (is_wanted)
    wanted->sample->frames.emplace_back().bytes.reserve(wanted->frames.at(bytes.size()));
  std::get<StageSample<Item>*>(hooks.recording) = is_wanted ? wanted->sample : nullptr;
  bytes.push_back(0);
}

}  // namespace

using DecodeFrame = void(void* decoder, const std::uint8_t* data, const void* end, void* next);
DecodeFrame real_decode_frame VKBENCH_REAL("vp9_decode_frame");
DecodeFrame decode_frame VKBENCH_WRAP("vp9_decode_frame");
void decode_frame(void* decoder, const std::uint8_t* data, const void* end, void* next) {
  if (hooks.is_counting)
    std::apply([](const auto*... wanted) { (begin_frame(wanted), ...); }, hooks.wanted);
  real_decode_frame(decoder, data, end, next);
}

}  // namespace vkbench::vp9
