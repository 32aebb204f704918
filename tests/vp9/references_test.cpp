// The references, against libvpx's plain C.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "probes/vp9/decoder/libvpx/internals.hpp"
#include "probes/vp9/decoder/reference/reference.hpp"
#include "random_work.hpp"

namespace vkbench::vp9 {

using AddBlock = void(const std::int32_t* coefficients, std::uint8_t* pixels, int pitch);
using AddTyped = void(const std::int32_t* coefficients, std::uint8_t* pixels, int pitch, int type);
extern "C" {
AddBlock vpx_iwht4x4_16_add_c, vpx_idct32x32_1024_add_c;
AddTyped vp9_iht4x4_16_add_c, vp9_iht8x8_64_add_c, vp9_iht16x16_256_add_c;
FilterEdge vpx_lpf_horizontal_4_c, vpx_lpf_horizontal_8_c, vpx_lpf_horizontal_16_c;
FilterEdge vpx_lpf_vertical_4_c, vpx_lpf_vertical_8_c, vpx_lpf_vertical_16_c;
Convolve vpx_convolve_copy_c, vpx_convolve8_vert_c, vpx_convolve8_horiz_c, vpx_convolve8_c;
Convolve vpx_convolve_avg_c, vpx_convolve8_avg_vert_c, vpx_convolve8_avg_horiz_c,
    vpx_convolve8_avg_c;
}

namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr int many_items = 2'000;  // That build is hardly optimised
#else
constexpr int many_items = 1'000'000;
#endif

void apply_libvpx(const Transform& item, Input input, Pixels pixels) {
  std::array<std::int16_t, 1024> narrow;
  std::array<std::int32_t, 1024> wide;
  std::memcpy(narrow.data(), input.first, item.input().bytes());
  std::copy_n(narrow.begin(), item.pixels().bytes(), wide.begin());
  if (item.lossless) return vpx_iwht4x4_16_add_c(wide.data(), pixels.first, item.side);
  if (item.side == 32) return vpx_idct32x32_1024_add_c(wide.data(), pixels.first, item.side);
  const std::array by_size{vp9_iht4x4_16_add_c, vp9_iht8x8_64_add_c, vp9_iht16x16_256_add_c};
  by_size.at(item.side / 8)(wide.data(), pixels.first, item.side, static_cast<int>(item.type));
}

void apply_libvpx(const Edge& item, Input /*none*/, Pixels pixels) {
  const bool is_vertical = item.direction == Edge::Direction::vertical;
  const std::array by_kind{vpx_lpf_horizontal_4_c, vpx_lpf_horizontal_8_c, vpx_lpf_horizontal_16_c,
                           vpx_lpf_vertical_4_c,   vpx_lpf_vertical_8_c,   vpx_lpf_vertical_16_c};
  by_kind.at((is_vertical ? 3 : 0) + item.width / 8)(
      pixels.first + item.across() / 2 * (is_vertical ? 1 : pixels.pitch),
      static_cast<int>(pixels.pitch), &item.edge_limit, &item.inner_limit, &item.variance_limit);
}

void apply_libvpx(const Prediction& item, Input window, Pixels pixels) {
  const std::array by_slot{vpx_convolve_copy_c,   vpx_convolve_avg_c,
                           vpx_convolve8_vert_c,  vpx_convolve8_avg_vert_c,
                           vpx_convolve8_horiz_c, vpx_convolve8_avg_horiz_c,
                           vpx_convolve8_c,       vpx_convolve8_avg_c};
  by_slot.at(ScaleFactors::slot(item.x != 0, item.y != 0, item.averages))(
      window.first + item.lead(window.pitch), window.pitch, pixels.first, pixels.pitch,
      filter_kernels.at(static_cast<std::size_t>(item.filter)), item.x, 16, item.y, 16, item.width,
      item.height);
}

/// One body for every stage and size. `add` gives a frame one random item.
template <class Item>
void expect_equal_to_libvpx(auto add) {
  RandomWork random;
  FrameWork<Item> frame;
  std::vector<std::uint8_t> before;
  std::vector<std::uint8_t> ours;
  std::vector<std::uint8_t> theirs;
  int changed = 0;
  for (int done = 0; done < many_items; ++done) {
    frame.entries.clear();
    frame.bytes.clear();
    add(random, frame);
    const Item& item = frame.entries.front().item;
    const Input input{frame.bytes.data(), item.input().row_bytes};
    before.assign(frame.bytes.begin() + item.input().bytes(), frame.bytes.end());
    before.resize(item.pixels().bytes());
    ours = theirs = before;
    apply(item, input, {ours.data(), item.pixels().row_bytes});
    apply_libvpx(item, input, {theirs.data(), item.pixels().row_bytes});
    ASSERT_EQ(ours, theirs) << "item " << done << ": " << testing::PrintToString(item);
    changed += ours != before ? 1 : 0;
  }
  EXPECT_GT(changed, many_items / 2);
}

TEST(Vp9Reference, TransformsEqualLibvpx) {
  for (const auto& kind :
       {std::pair<std::uint8_t, bool>{4, true}, {4, false}, {8, false}, {16, false}, {32, false}})
    expect_equal_to_libvpx<Transform>([&](RandomWork& random, FrameWork<Transform>& frame) {
      random.add_transform(frame, kind.first, kind.second);
    });
}

TEST(Vp9Reference, LoopFiltersEqualLibvpx) {
  for (const auto direction : {Edge::Direction::horizontal, Edge::Direction::vertical})
    for (const std::uint8_t width : std::array<std::uint8_t, 3>{4, 8, 16})
      expect_equal_to_libvpx<Edge>([&](RandomWork& random, FrameWork<Edge>& frame) {
        random.add_edge(frame, width, direction);
      });
}

TEST(Vp9Reference, PredictionsEqualLibvpx) {
  expect_equal_to_libvpx<Prediction>(std::mem_fn(&RandomWork::add_prediction));
}

}  // namespace
}  // namespace vkbench::vp9
