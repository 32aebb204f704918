#include "probes/vp9/decoder/study.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <numeric>

#include "base/names.hpp"
#include "os/signals.hpp"
#include "probes/vp9/decoder/libvpx/decoder.hpp"
#include "probes/vp9/decoder/libvpx/hooks.hpp"

namespace vkbench::vp9 {
namespace {

/// How often the decoder was found at each Part.
std::array<std::atomic<std::uint64_t>, part_count> profile;

void take_sample(int /*signal*/) {
  if (hooks.is_decoding) ++profile[static_cast<std::size_t>(hooks.part.load())];
}

/// While the returned timer lives, it fills `profile`. Reading a clock round each of the decoder's
/// calls would take longer than many of them do.
std::shared_ptr<void> start_profiler(Nanoseconds period) {
  std::ranges::fill(profile, 0);
  return os::call_periodically(take_sample, period);
}

Nanoseconds sum_of(const std::vector<Nanoseconds>& times) {
  return std::reduce(times.begin(), times.end());
}

/// Decodes a clip from its start, again and again.
class Player {
 public:
  /// Reads the file through, so that a clip that is cut short is refused at once.
  Player(const Clip& clip, const StudyOptions& options)
      : clip_(&clip), options_(&options), decoder_(clip) {
    clip.for_each_packet([&](Packet /*unread*/) { ++packets_; });
    if (packets_ == 0) clip.refuse("has no frames in it; give a clip that has");
  }

  Tally count() {
    const FrameChoice choice(packets_, options_->sample);
    Tally tally{.captures = {{choice}, {choice}, {choice}}};
    first_pass_ = sum_of(play("counting and sampling", &tally));
    return tally;
  }
  Nanoseconds first_pass() const { return first_pass_; }
  /// Decodes the clip once, and returns the time that each packet took.
  std::vector<Nanoseconds> time() { return play("timing libvpx", nullptr); }

 private:
  std::vector<Nanoseconds> play(std::string_view activity, Tally* tally) {
    std::vector<Nanoseconds> times;
    clip_->for_each_packet([&](Packet packet) {
      if (tally != nullptr) tally->packet = times.size();
      const auto start = std::chrono::steady_clock::now();
      decoder_.decode(packet, times.size() + 1, tally);
      times.emplace_back(std::chrono::steady_clock::now() - start);
      options_->progress(times.size(), packets_, activity);
    });
    if (times.size() != packets_) clip_->refuse("changed while vkbench ran; try again");
    return times;
  }

  const Clip* clip_;
  const StudyOptions* options_;
  Decoder decoder_;
  std::uint64_t packets_ = 0;
  Nanoseconds first_pass_{};
};

/// Each packet is given its least time, which leaves out what interrupted it.
DecodingTime time_decoding(Player& player, std::uint64_t frames, Nanoseconds wanted) {
  constexpr double wanted_samples = 3000;  // Enough for shares good to about a point
  constexpr Nanoseconds shortest_period =
      std::chrono::microseconds(200);  // Each sample takes time too
  const Nanoseconds least = std::max(wanted, wanted_samples / 2 * shortest_period);
  const std::shared_ptr<void> profiler = start_profiler(
      std::max(std::max(least, player.first_pass()) / wanted_samples, shortest_period));
  std::vector<Nanoseconds> fastest = player.time();
  for (Nanoseconds spent = sum_of(fastest); spent < least;) {
    const std::vector<Nanoseconds> times = player.time();
    std::ranges::transform(fastest, times, fastest.begin(), std::ranges::min);
    spent += sum_of(times);
  }
  std::array<std::uint64_t, part_count> samples{};
  std::ranges::copy(profile, samples.begin());
  const double all = std::accumulate(samples.begin(), samples.end(), 0.0);
  DecodingTime time{1e9 * static_cast<double>(frames) / sum_of(fastest).count()};
  std::ranges::transform(samples, time.shares.begin(), [all](std::uint64_t count) {
    return static_cast<double>(count) / std::max(all, 1.0);
  });
  return time;
}

/// A few disputed items come of an encoder that breaks the 16-bit rule. Many show a fault.
template <class Item>
StageSample<Item> sample_in(Tally& tally, const Clip& clip) {
  StageSample<Item> sample{std::move(std::get<Capture<Item>>(tally.captures).kept),
                           replay_by_libvpx};
  if (const SampleSize size = sample.size(); size.disputed > size.items / 20)
    clip.refuse(
        fmt::format("is not decoded as the VP9 specification says: libvpx's output differs in {} "
                    "of the {} items sampled for {}; the clip is probably damaged, so try another",
                    size.disputed, size.disputed + size.items, name_of(Item::stage)));
  return sample;
}

}  // namespace

Study study(const Clip& clip, const StudyOptions& options) {
  Player player(clip, options);
  Tally tally = player.count();  // This also takes the page faults, so the timing is warm
  if (tally.counts.shown_frames == 0)
    clip.refuse("has no frame that can be shown; give a clip that starts with a key frame");
  Study found{.name = clip.name(),
              .decoder = Decoder::version(),
              .counts = tally.counts,
              .time = std::nullopt,
              .transforms = sample_in<Transform>(tally, clip),
              .edges = sample_in<Edge>(tally, clip),
              .predictions = sample_in<Prediction>(tally, clip)};
  if (options.timing > Nanoseconds{})
    found.time = time_decoding(player, found.counts.shown_frames, options.timing);
  return found;
}

}  // namespace vkbench::vp9
