#pragma once

#include <atomic>
#include <map>
#include <tuple>

#include "vp9/recorder.hpp"

// Our code inside libvpx's decoder. It says what the decoder is doing, counts its work, and can
// capture that. libvpx leaves a bad frame by longjmp, so a hook must hold nothing with a
// destructor.
namespace vkbench::vp9 {

template <class Item>
struct Wanted {
  StageSample<Item>* sample;
  std::map<std::size_t, std::uint64_t> frames;  ///< The bytes that each moves, by its number
};

template <template <class> class Of>
using ForEachStage = std::tuple<Of<Transform>*, Of<Edge>*, Of<Prediction>*>;

/// There is only one, since libvpx's functions take no context of ours.
inline struct Hooks {
  std::atomic<bool> is_decoding = false;
  std::atomic<Part> part = Part::other;
  bool is_counting = false;  ///< Otherwise the hooks do no more than the profiler needs
  Census census;
  ByStage<std::vector<std::uint64_t>> moved_bytes;  ///< In each frame so far
  ForEachStage<Wanted> wanted;                      ///< Null unless a capture is under way
  ForEachStage<StageSample> recording;              ///< Null unless it wants this frame
} hooks;

/// The profiler sees `part` until the next call.
inline void enter(Part part) { hooks.part.store(part, std::memory_order_relaxed); }

/// Counts the bytes of `item`, and gives the sample to record it in, or null.
template <class Item>
StageSample<Item>* note(const Item& item, std::uint64_t& count) {
  ++count;
  hooks.moved_bytes[Item::stage].back() += item.moved_bytes();
  return std::get<StageSample<Item>*>(hooks.recording);
}

/// For those that libvpx calls through pointers, which the linker cannot wrap.
void hook_loop_filters();

// Each is a Replayer, and uses the functions that the decoder does.
void replay_by_libvpx(std::span<const Placed<Transform>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);
void replay_by_libvpx(std::span<const Placed<Edge>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);
void replay_by_libvpx(std::span<const Placed<Prediction>> items, const std::uint8_t* inputs,
                      std::uint8_t* pixels);

}  // namespace vkbench::vp9
