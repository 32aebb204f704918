#include "probes/vp9/replay.hpp"

#include "data/parallel.hpp"
#include "probes/vp9/decoder/reference/reference.hpp"

namespace vkbench::probes {
namespace {

using vp9::Placed;

/// A layout that keeps alive the study that its items point into.
template <class Item>
struct HeldLayout : Layout<Item> {
  std::shared_ptr<const vp9::Study> study;
};
template <class Item>
using SharedLayout = std::shared_ptr<const HeldLayout<Item>>;

template <class Item>
void for_each_placed(const Layout<Item>& layout, auto body) {
  for_each_chunk(
      layout.items.size(),
      [&](std::uint64_t first, std::uint64_t count) {
        std::ranges::for_each(std::span(layout.items).subspan(first, count), body);
      },
      4096);
}

template <class Item>
Data inputs_of(const SharedLayout<Item>& layout) {
  constexpr std::size_t slack = 8 * KiB;  // Shaders and libvpx read a few rows past a window
  return Data::of<std::uint8_t>(layout->input_bytes + slack,
                                [layout](std::span<std::uint8_t> buffer) {
                                  for_each_placed(*layout, [&](const Placed<Item>& placed) {
                                    const vp9::Area area = placed.item.input();
                                    vp9::copy_area(area, {placed.captured, area.row_bytes},
                                                   {&buffer[placed.input_at], placed.input_pitch});
                                  });
                                });
}

template <class Item>
Output pixels_of(const SharedLayout<Item>& layout) {
  const auto fill = [layout](std::span<std::uint8_t> buffer, bool is_done) {
    for_each_placed(*layout, [&](const Placed<Item>& placed) {
      const Item& item = placed.item;
      const vp9::Pixels pixels = placed.pixels(buffer.data());
      if (item.reads_pixels())
        vp9::copy_area(item.pixels(),
                       {placed.captured + item.input().bytes(), item.pixels().row_bytes}, pixels);
      if (is_done) vp9::apply(item, {placed.captured, item.input().row_bytes}, pixels);
    });
  };
  return {.expected = Data::of<std::uint8_t>(layout->pixel_bytes,
                                             [fill](auto buffer) { fill(buffer, true); }),
          .in_place = Data::of<std::uint8_t>(layout->pixel_bytes,
                                             [fill](auto buffer) { fill(buffer, false); })};
}

Data widened(const Data& coefficients) {
  return Data::of<std::int32_t>(coefficients.size() / 2, [=](std::span<std::int32_t> wide) {
    std::ranges::copy(view_as<std::int16_t>(*coefficients.load()), wide.begin());
  });
}

template <class Item>
Replay replay_of(const SharedLayout<Item>& layout, const Kind& kind,
                 vp9::Replayer<Item> by_libvpx) {
  Replay replay{
      .kind = kind,
      .items = layout->items.size(),
      .inputs = layout->input_bytes > 0 ? std::optional(inputs_of(layout)) : std::nullopt,
      .tables = {},
      .pixels = pixels_of(layout),
      .batches = layout->launches,
      .libvpx_inputs = {},
      .by_libvpx = [layout, by_libvpx](auto... buffers) { by_libvpx(layout->items, buffers...); }};
  replay.libvpx_inputs =
      Item::stage == vp9::Stage::transforms ? widened(*replay.inputs) : replay.inputs;
  for (const Placed<Item>& placed : layout->items) replay.moved_bytes += placed.item.moved_bytes();
  for (const std::vector<std::uint32_t>& table : layout->tables)
    replay.tables.push_back(Data::of<std::uint32_t>(
        table.size(), [layout, &table](auto words) { std::ranges::copy(table, words.begin()); }));
  return replay;
}

template <class Item>
class StageReplays {
 public:
  StageReplays(std::shared_ptr<const vp9::Study> study, const vp9::StageSample<Item>& sample)
      : study_(std::move(study)), sample_(&sample), totals_(kinds_of(Item{}).size()) {
    for (const vp9::FrameWork<Item>& frame : sample.frames)
      for (const auto& [item, at] : frame.entries) {
        ++totals_[kind_of(item)].items;
        totals_[kind_of(item)].bytes += item.moved_bytes();
      }
  }

  void add_to(std::vector<ReplayGroup>& groups, const Grouping& grouping) const {
    std::uint64_t stage_bytes = 0;
    for (const Total& total : totals_) stage_bytes += total.bytes;
    for (std::size_t kind = 0; kind < totals_.size(); ++kind) {
      if (totals_[kind].items == 0) continue;
      if (grouping.by_kind || groups.empty() || groups.back().stage != Item::stage)
        groups.push_back({Item::stage, {}});
      std::optional<std::uint64_t> repeats;
      if (grouping.least_bytes)
        repeats =
            ceil_div(*grouping.least_bytes, grouping.by_kind ? totals_[kind].bytes : stage_bytes);
      groups.back().replays.push_back(
          replay_of(lay_out(kind, repeats), kinds_of(Item{})[kind], sample_->by_libvpx));
    }
  }

 private:
  struct Total {
    std::uint64_t items = 0;
    std::uint64_t bytes = 0;
  };

  SharedLayout<Item> lay_out(std::size_t kind, std::optional<std::uint64_t> repeats) const {
    const auto layout = std::make_shared<HeldLayout<Item>>();
    layout->study = study_;
    layout->items.reserve(totals_[kind].items * repeats.value_or(1));
    const auto add_batch = [&](std::span<const vp9::FrameWork<Item>> frames) {
      const std::size_t first = layout->items.size();
      for (std::uint64_t repeat = 0; repeat < repeats.value_or(1); ++repeat)
        for (const vp9::FrameWork<Item>& frame : frames)
          for (const auto& [item, at] : frame.entries)
            if (kind_of(item) == kind)
              layout->items.push_back({.item = item, .captured = &frame.bytes[at]});
      layout->launches.emplace_back();
      if (layout->items.size() > first) place_batch(*layout, first);
    };
    if (repeats)
      add_batch(sample_->frames);
    else
      for (const vp9::FrameWork<Item>& frame : sample_->frames) add_batch({&frame, 1});
    return layout;
  }

  std::shared_ptr<const vp9::Study> study_;
  const vp9::StageSample<Item>* sample_;
  std::vector<Total> totals_;  ///< By kind
};

}  // namespace

std::vector<ReplayGroup> replays_of(const std::shared_ptr<const vp9::Study>& study,
                                    const Grouping& grouping) {
  std::vector<ReplayGroup> groups;
  StageReplays(study, study->transforms).add_to(groups, grouping);
  StageReplays(study, study->edges).add_to(groups, grouping);
  StageReplays(study, study->predictions).add_to(groups, grouping);
  return groups;
}

}  // namespace vkbench::probes
