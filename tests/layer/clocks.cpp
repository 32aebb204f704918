// Faults in timestamps. lavapipe's own are nanoseconds.
#include <unistd.h>
#include <cmath>

#include <set>
#include <span>

#include "describe.hpp"

namespace fault {
namespace {

using Ticks = std::span<std::uint64_t>;

template <void (*edit)(Ticks)>
Hooks edit_ticks() {
  return HOOK(vkGetQueryPoolResults, [](auto handle, auto pool, auto first, auto count, auto size,
                                        auto data, auto... rest) {
    const VkResult result =
        NEXT(vkGetQueryPoolResults)(handle, pool, first, count, size, data, rest...);
    edit({static_cast<std::uint64_t*>(data), count});
    return result;
  });
}

template <std::uint32_t bits>
void set_valid_bits(VkQueueFamilyProperties& queue) {
  queue.timestampValidBits = bits;
}

void zero_ticks(Ticks ticks) {
  for (std::uint64_t& tick : ticks) tick = 0;
}

void forty_times(Ticks ticks) {
  for (std::uint64_t& tick : ticks) tick *= 40;
}

void swap_ticks(Ticks ticks) { std::swap(ticks.front(), ticks.back()); }

void repeat_first_pair(Ticks ticks) {
  static const std::uint64_t begin = ticks.front();
  ticks.front() = begin;
  ticks.back() = begin + 1000;
}

void wrap_in_first_pair(Ticks ticks) {
  static const std::uint64_t origin = ticks.front() + (ticks.back() - ticks.front()) / 2;
  for (std::uint64_t& tick : ticks) tick = (tick - origin) % (std::uint64_t{1} << 36);
}

void add_half_a_millisecond(Ticks ticks) { ticks.back() += 500'000; }

/// As on a busy host: only the submissions with timestamps are late, and truly so.
Hooks hold_up_timed_work() {
  static std::set<VkCommandBuffer> timed;
  return edit_ticks<add_half_a_millisecond>() +
         HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                timed.erase(commands);
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdWriteTimestamp,
              [](auto commands, auto... rest) {
                timed.insert(commands);
                NEXT(vkCmdWriteTimestamp)(commands, rest...);
              }) +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (timed.contains(*submit->pCommandBuffers)) usleep(1000);
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

/// A tick lasts `thousandths` / 1000 ns.
template <std::uint64_t thousandths>
struct Period {
  static void declare(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
    properties.limits.timestampPeriod = static_cast<float>(thousandths) / 1000;
  }
  static void rescale(Ticks ticks) {
    static const std::uint64_t origin = ticks.front() - 1'000'000'000;
    for (std::uint64_t& tick : ticks) tick = (tick - origin) * 1000 / thousandths;
  }
  static Hooks hooks() { return edit_properties<declare>() + edit_ticks<rescale>(); }
};

template <int power_of_ten>
void scale_period(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  properties.limits.timestampPeriod *= std::pow(10.0F, float{power_of_ten});
}

}  // namespace

Faults clock_faults() {
  return {{"timestamps-absent", edit_queue<set_valid_bits<0>>()},
          {"timestamps-zero", edit_ticks<zero_ticks>()},
          {"timestamps-40x", edit_ticks<forty_times>()},
          {"timestamps-backward", edit_ticks<swap_ticks>()},
          {"timestamps-stale", edit_ticks<repeat_first_pair>()},
          {"timestamps-wrap", edit_queue<set_valid_bits<36>>() + edit_ticks<wrap_in_first_pair>()},
          {"timestamps-held-up", hold_up_timed_work()},
          {"period-understated", edit_properties<scale_period<-3>>()},
          {"period-overstated", edit_properties<scale_period<3>>()},
          {"timestamps-fractional", Period<400>::hooks()},
          {"timestamps-coarse", Period<52'083'300>::hooks()}};
}

}  // namespace fault
