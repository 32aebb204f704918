#include "vp9/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "core/names.hpp"
#include "vp9/libvpx/decoder.hpp"
#include "vp9/libvpx/hooks.hpp"
#include "vp9/profiler.hpp"
#include "vp9/sampling.hpp"

namespace vkbench::vp9 {
namespace {

Nanoseconds sum_of(const std::vector<Nanoseconds>& times) {
  return std::reduce(times.begin(), times.end());
}

/// Decodes a clip from its start, again and again.
class Player {
 public:
  /// It reads the file through, so that one that is cut short is refused at once.
  Player(const Clip& clip, const StudyWishes& wishes)
      : clip_(&clip), wishes_(&wishes), decoder_(clip) {
    clip.for_each_packet([&](Packet /*unread*/) { ++packets_; });
  }

  bool is_empty() const { return packets_ == 0; }

  /// Fills the hooks' census, and any samples that they want.
  Nanoseconds count(std::string_view activity) {
    hooks.census = {};
    hooks.moved_bytes = {};
    return sum_of(play(activity, true));
  }
  /// What each packet took.
  std::vector<Nanoseconds> time() { return play("timing libvpx", false); }

 private:
  std::vector<Nanoseconds> play(std::string_view activity, bool counts) {
    hooks.is_counting = counts;
    std::vector<Nanoseconds> times;
    clip_->for_each_packet([&](Packet packet) {
      const auto start = std::chrono::steady_clock::now();
      decoder_.decode(packet, times.size() + 1);
      times.emplace_back(std::chrono::steady_clock::now() - start);
      wishes_->progress(times.size(), packets_, activity);
    });
    if (times.size() != packets_) clip_->refuse("changed while vkbench ran; try again");
    hooks.is_counting = false;
    return times;
  }

  const Clip* clip_;
  const StudyWishes* wishes_;
  Decoder decoder_;
  std::uint64_t packets_ = 0;
};

/// Each packet is given its least time, which leaves out what interrupted it.
DecodingTime time_decoding(Player& player, std::uint64_t frames, Nanoseconds least,
                           Nanoseconds one_pass) {
  constexpr double looks = 3000;  // For shares that are good to about a point
  const Profiler profiler(
      std::max<Nanoseconds>(std::max(least, one_pass) / looks, std::chrono::microseconds(200)));
  std::vector<Nanoseconds> fastest = player.time();
  for (Nanoseconds spent = sum_of(fastest); spent < least;) {
    const std::vector<Nanoseconds> times = player.time();
    std::ranges::transform(fastest, times, fastest.begin(), std::ranges::min);
    spent += sum_of(times);
  }
  const Sightings sightings = Profiler::sightings();
  const double all = std::accumulate(sightings.begin(), sightings.end(), 0.0);
  DecodingTime time{1e9 * static_cast<double>(frames) / sum_of(fastest).count()};
  std::ranges::transform(sightings, time.shares.begin(), [all](std::uint64_t count) {
    return static_cast<double>(count) / std::max(all, 1.0);
  });
  return time;
}

/// While it lives, the hooks add the chosen frames to a sample.
template <class Item>
class Capture {
 public:
  Capture(StageSample<Item>& sample, const StudyWishes& wishes) : wanted_{&sample, {}} {
    const std::vector<std::uint64_t>& bytes = hooks.moved_bytes[Item::stage];
    for (const std::size_t frame : choose_frames(bytes, wishes.sample_bytes, wishes.sample_frames))
      wanted_.frames[frame] = bytes[frame];
    std::get<Wanted<Item>*>(hooks.wanted) = &wanted_;
  }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() {
    std::get<Wanted<Item>*>(hooks.wanted) = nullptr;
    std::get<StageSample<Item>*>(hooks.recording) = nullptr;
  }

 private:
  Wanted<Item> wanted_;
};

/// A few disputed items come of an encoder that breaks the 16-bit rule. Many show a fault.
template <class Item>
void settle(StageSample<Item>& sample, const Clip& clip) {
  std::uint64_t agreed = 0;
  for (FrameWork<Item>& frame : sample.frames) {
    frame.entries.shrink_to_fit();
    agreed += frame.entries.size();
  }
  if (sample.disputed > agreed / 20)
    clip.refuse(
        fmt::format("is not decoded as the VP9 specification says: libvpx's output differs in {} "
                    "of the {} items sampled for {}; the clip is probably damaged, so try another",
                    sample.disputed, sample.disputed + agreed, name_of(Item::stage)));
  sample.by_libvpx = replay_by_libvpx;
}

}  // namespace

Study study(const Clip& clip, const StudyWishes& wishes) {
  Player player(clip, wishes);
  Study found;
  found.name = clip.name();
  found.decoder = Decoder::version();
  if (player.is_empty()) clip.refuse("has no frames in it; give a clip that has");
  const Nanoseconds one_pass = player.count("counting blocks");  // This also takes the page faults
  found.census = hooks.census;
  if (found.census.shown_frames == 0)
    clip.refuse("has no frame that can be shown; give a clip that starts with a key frame");
  if (wishes.timing > Nanoseconds{})
    found.time = time_decoding(player, found.census.shown_frames, wishes.timing, one_pass);
  for (const Stage stage : stages)
    found.frames_with_work[stage] = static_cast<std::uint64_t>(std::ranges::count_if(
        hooks.moved_bytes[stage], [](std::uint64_t bytes) { return bytes > 0; }));

  {
    const Capture transforms(found.transforms, wishes);
    const Capture edges(found.edges, wishes);
    const Capture predictions(found.predictions, wishes);
    player.count("sampling frames");
  }
  settle(found.transforms, clip);
  settle(found.edges, clip);
  settle(found.predictions, clip);
  return found;
}

}  // namespace vkbench::vp9
