#include <utility>

#include "probes/vp9/decoder/libvpx/hooks.hpp"
#include "probes/vp9/decoder/libvpx/internals.hpp"

#ifdef __aarch64__
#define VKBENCH_SIMD "_neon"
#else
#define VKBENCH_SIMD "_sse2"
#endif

namespace vkbench::vp9 {

void choose_simd_functions() asm("vpx_dsp_rtcd");

namespace {

using enum Edge::Direction;

/// The fastest filters that this CPU has, for one direction. A pair is two edges end to end.
struct LoopFilters {
  FilterEdge* single_4;
  FilterEdge* single_8;
  FilterEdge* single_16;
  FilterEdges* pair_4;
  FilterEdges* pair_8;
  FilterEdge* pair_16;  ///< The two edges share their limits
};
std::array<LoopFilters, 2> real_loop_filters;  ///< By direction

LoopFilters& filters_for(Edge::Direction direction) {
  return real_loop_filters[static_cast<std::size_t>(direction)];
}

/// The offset from the corner of an edge's area to its first pixel after the edge.
std::ptrdiff_t lead_of(const Edge& edge, std::ptrdiff_t pitch) {
  return edge.across() / 2 * (edge.direction == horizontal ? pitch : 1);
}

/// The offset from one edge of a pair to the other.
std::ptrdiff_t along(Edge::Direction direction, std::ptrdiff_t pitch) {
  return Edge::length * (direction == horizontal ? 1 : pitch);
}

template <std::size_t count>
[[gnu::noinline]] void count_edges(const std::array<Edge, count>& edges, std::uint8_t* after_edge,
                                   int pitch, auto filter) {
  FrameWork<Edge>* frame = nullptr;
  std::array<Call<Edge>, count> calls;
  for (std::size_t index = 0; index < count; ++index) {
    frame = note(edges[index], hooks.tally->counts.edges);
    calls[index] = {edges[index], {}, {after_edge - lead_of(edges[index], pitch), pitch}};
    after_edge += along(edges[index].direction, pitch);
  }
  // Some vertical filters turn the pixels round, and call a horizontal one.
  Tally* const tally = std::exchange(hooks.tally, nullptr);
  frame != nullptr ? record(*frame, calls, filter) : filter();
  hooks.tally = tally;
}

template <Edge::Direction direction, std::uint8_t width, std::size_t count, auto real>
void on_call(std::uint8_t* after_edge, int pitch, auto... limits) {
  const auto filter = [=] { (filters_for(direction).*real)(after_edge, pitch, limits...); };
  if (hooks.tally == nullptr) return filter();
  const std::array values{*limits...};
  std::array<Edge, count> edges;
  for (std::size_t index = 0; index < count; ++index) {
    const std::size_t at = 3 * index % values.size();
    edges[index] = {width, direction, values[at], values[at + 1], values[at + 2]};
  }
  count_edges(edges, after_edge, pitch, filter);
}

/// Where libvpx chooses a function at run time, it calls through a pointer of that name.
template <class Function>
Function* take_over(Function** pointer, Function* baseline, Function* hook) {
  Function* const chosen = pointer != nullptr ? std::exchange(*pointer, hook) : hook;
  return chosen == hook ? baseline : chosen;
}

/// Each value of a limit as libvpx wants it: 16 copies.
alignas(16) constexpr auto repeated_bytes = [] {
  std::array<std::array<std::uint8_t, 16>, 256> table{};
  for (std::size_t value = 0; value < table.size(); ++value)
    table[value].fill(static_cast<std::uint8_t>(value));
  return table;
}();

auto limits_of(const Edge& edge) {
  return std::tuple(repeated_bytes[edge.edge_limit].data(), repeated_bytes[edge.inner_limit].data(),
                    repeated_bytes[edge.variance_limit].data());
}

/// True if libvpx can filter both edges in one call, which is quicker.
bool make_a_pair(const Placed<Edge>& first, const Placed<Edge>& second) {
  return second.pixels_at == first.pixels_at + along(first.item.direction, first.pixels_pitch) &&
         (first.item.width < 16 || limits_of(first.item) == limits_of(second.item));
}

}  // namespace

#define VKBENCH_ONE_LIMITS(X) X(Limit, edge), X(Limit, inner), X(Limit, variance)
#define VKBENCH_TWO_LIMITS(X) \
  VKBENCH_ONE_LIMITS(X), X(Limit, edge_1), X(Limit, inner_1), X(Limit, variance_1)
#define VKBENCH_PARAMETER(type, name) type name
#define VKBENCH_ARGUMENT(type, name) name

// clang-format off
#define VKBENCH_LOOP_FILTERS(X, direction) \
  X(direction, 4,       4,  1, single_4,  VKBENCH_ONE_LIMITS) \
  X(direction, 8,       8,  1, single_8,  VKBENCH_ONE_LIMITS) \
  X(direction, 16,      16, 1, single_16, VKBENCH_ONE_LIMITS) \
  X(direction, 4_dual,  4,  2, pair_4,    VKBENCH_TWO_LIMITS) \
  X(direction, 8_dual,  8,  2, pair_8,    VKBENCH_TWO_LIMITS) \
  X(direction, 16_dual, 16, 2, pair_16,   VKBENCH_ONE_LIMITS)

#define VKBENCH_HOOK(direction, name, width, count, member, LIMITS) \
  void hook_##direction##_##member(std::uint8_t* after_edge, int pitch, LIMITS(VKBENCH_PARAMETER)) \
      VKBENCH_WRAP("vpx_lpf_" #direction "_" #name VKBENCH_SIMD); \
  void hook_##direction##_##member(std::uint8_t* after_edge, int pitch, LIMITS(VKBENCH_PARAMETER)) { \
    on_call<direction, width, count, &LoopFilters::member>(after_edge, pitch, LIMITS(VKBENCH_ARGUMENT)); \
  } \
  decltype(hook_##direction##_##member) baseline_##direction##_##member \
      VKBENCH_REAL("vpx_lpf_" #direction "_" #name VKBENCH_SIMD); \
  [[gnu::weak]] extern decltype(LoopFilters::member) pointer_##direction##_##member \
      asm("vpx_lpf_" #direction "_" #name);

#define VKBENCH_TAKE_OVER(direction, name, width, count, member, LIMITS) \
  filters_for(direction).member = take_over( \
      &pointer_##direction##_##member, baseline_##direction##_##member, hook_##direction##_##member);
// clang-format on

VKBENCH_LOOP_FILTERS(VKBENCH_HOOK, horizontal)
VKBENCH_LOOP_FILTERS(VKBENCH_HOOK, vertical)

void hook_loop_filters() {
  if (real_loop_filters.front().single_4 != nullptr) return;
  choose_simd_functions();
  VKBENCH_LOOP_FILTERS(VKBENCH_TAKE_OVER, horizontal)
  VKBENCH_LOOP_FILTERS(VKBENCH_TAKE_OVER, vertical)
}

void replay_by_libvpx(std::span<const Placed<Edge>> items, const std::uint8_t* /*inputs*/,
                      std::uint8_t* pixels) {
  for (std::size_t index = 0; index < items.size(); ++index) {
    const Placed<Edge>& placed = items[index];
    const Edge& edge = placed.item;
    const LoopFilters& filters = filters_for(edge.direction);
    const auto first =
        std::tuple_cat(std::tuple(pixels + placed.pixels_at + lead_of(edge, placed.pixels_pitch),
                                  placed.pixels_pitch),
                       limits_of(edge));
    if (index + 1 == items.size() || !make_a_pair(placed, items[index + 1])) {
      std::apply(edge.width == 4   ? filters.single_4
                 : edge.width == 8 ? filters.single_8
                                   : filters.single_16,
                 first);
      continue;
    }
    const Edge& second = items[++index].item;
    if (edge.width == 16)
      std::apply(filters.pair_16, first);
    else
      std::apply(edge.width == 4 ? filters.pair_4 : filters.pair_8,
                 std::tuple_cat(first, limits_of(second)));
  }
}

}  // namespace vkbench::vp9
