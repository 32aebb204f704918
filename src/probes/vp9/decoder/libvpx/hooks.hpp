#pragma once

#include <atomic>
#include <tuple>

#include "probes/vp9/decoder/recorder.hpp"
#include "probes/vp9/decoder/study.hpp"

// Our code inside libvpx's decoder. It says what the decoder is doing, counts its work, and can
// capture that. libvpx leaves a bad frame by longjmp, so a hook must hold nothing with a
// destructor.
namespace vkbench::vp9 {

/// One stage's sample, while it is being taken.
template <class Item>
struct Capture {
  FrameChoice choice;
  std::vector<FrameWork<Item>> kept{};
  std::optional<FrameWork<Item>> frame{};  ///< The frame being decoded, if it is wanted
  std::uint64_t moved_bytes = 0;           ///< In that frame, wanted or not
};

/// What a pass that counts has found so far.
struct Tally {
  WorkCounts counts{};
  std::uint64_t packet = 0;
  std::tuple<Capture<Transform>, Capture<Edge>, Capture<Prediction>> captures;
};

/// The hooks' state is global, since libvpx's functions take no context of ours.
inline struct Hooks {
  std::atomic<bool> is_decoding = false;
  std::atomic<Part> part = Part::other;
  Tally* tally = nullptr;  ///< Without one, the hooks do no more than the profiler needs
} hooks;

/// The profiler sees `part` until the next call.
inline void enter(Part part) { hooks.part.store(part, std::memory_order_relaxed); }

/// Counts `item`, and gives the frame to record it in, or null.
template <class Item>
FrameWork<Item>* note(const Item& item, std::uint64_t& count) {
  auto& capture = std::get<Capture<Item>>(hooks.tally->captures);
  ++count;
  capture.moved_bytes += item.moved_bytes();
  return capture.frame ? &*capture.frame : nullptr;
}

/// Hooks the loop filters that libvpx calls through pointers, which the linker cannot wrap.
void hook_loop_filters();

// Each overload is a Replayer, and uses the functions that the decoder does.
void replay_by_libvpx(std::span<const Placed<Transform>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);
void replay_by_libvpx(std::span<const Placed<Edge>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);
void replay_by_libvpx(std::span<const Placed<Prediction>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);

}  // namespace vkbench::vp9
