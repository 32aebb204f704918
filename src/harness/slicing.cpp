#include "harness/slicing.hpp"

#include <algorithm>
#include <cmath>

namespace vkbench::harness {
namespace {

constexpr std::uint64_t copy_unit = 16 * KiB;
constexpr std::uint64_t growth = 4;

std::uint64_t units_of(const Step& step) {
  if (const auto* dispatch = std::get_if<Dispatch>(&step.command)) return dispatch->groups;
  if (const auto* copy = std::get_if<Copy>(&step.command))
    return ceil_div(copy->from.size, copy_unit);
  return 1;
}

bool is_indivisible(const Step& step) {
  const auto* dispatch = std::get_if<Dispatch>(&step.command);
  return dispatch != nullptr && dispatch->shader.addressing == Addressing::whole_grid;
}

bool bears_sampling(const Step& step) {
  const auto* dispatch = std::get_if<Dispatch>(&step.command);
  return dispatch == nullptr || dispatch->shader.addressing == Addressing::group_index;
}

Step part_of(Step step, std::uint64_t first, std::uint64_t count) {
  if (auto* dispatch = std::get_if<Dispatch>(&step.command)) {
    dispatch->first_group += first;
    dispatch->groups = count;
  } else if (auto* copy = std::get_if<Copy>(&step.command)) {
    const std::uint64_t start = first * copy_unit;
    const std::uint64_t length = std::min(count * copy_unit, copy->from.size - start);
    *copy = {copy->from.slice(start, length), copy->to.slice(start, length)};
  }
  return step;
}

std::uint64_t total_units(std::span<const Step> steps) {
  std::uint64_t total = 0;
  for (const Step& step : steps) total += units_of(step);
  return total;
}

/// True if a sample that took `took`, after a smaller one took `before`, should not grow again.
bool is_large_enough(Nanoseconds took, Nanoseconds before) {
  // Until the device is full, more work takes no longer, and a prediction is far too high.
  const bool device_is_full = took / 2 > before;
  return took > longest_submission * 2 || (device_is_full && took > longest_submission / growth);
}

/// Runs `step` from its start in growing pieces, and to its end if later steps need its results.
Nanoseconds rehearse(const Step& step, bool to_the_end, const TimeSteps& time, Nanoseconds limit) {
  const std::uint64_t units = units_of(step);
  std::uint64_t done = is_indivisible(step) ? units : 1;
  // The first piece may include compiling the shader, so it predicts nothing.
  time(std::vector{part_of(step, 0, done)});

  Nanoseconds spent{};
  Nanoseconds before = Nanoseconds::max();
  bool growing = true;
  for (std::uint64_t count = 1; done < units; count *= growing ? growth : 1) {
    count = std::min(count, units - done);
    const Nanoseconds took = time(std::vector{part_of(step, done, count)});
    done += count;
    spent += took;
    // One piece may be held up, so it takes two large ones to settle the matter.
    const bool settled = !growing && took > longest_submission / growth;
    growing = !settled && !is_large_enough(took, std::exchange(before, took));
    const Nanoseconds rest = took * static_cast<double>(units - done) / static_cast<double>(count);
    const Nanoseconds whole = spent + rest;
    if (to_the_end ? settled && whole > limit : settled || whole <= longest_submission)
      return whole;
  }
  return spent;
}

}  // namespace

Nanoseconds predict_duration(std::span<const Step> steps, const TimeSteps& time,
                             Nanoseconds limit) {
  Nanoseconds predicted{};
  if (!std::ranges::all_of(steps, bears_sampling)) {
    for (const Step& step : steps)
      if (predicted <= limit) predicted += rehearse(step, &step != &steps.back(), time, limit);
    return predicted;
  }
  std::uint64_t largest = 0;
  for (const Step& step : steps) largest = std::max(largest, units_of(step));

  Nanoseconds before = Nanoseconds::max();
  for (std::uint64_t units = 1; units < largest; units *= growth) {
    std::vector<Step> sample;
    for (const Step& step : steps)
      sample.push_back(part_of(step, 0, ceil_div(units_of(step) * units, largest)));
    // The first run of anything may include compiling it, and any run may be held up.
    const Nanoseconds took = std::min(time(sample), time(sample));
    predicted = took * static_cast<double>(largest) / static_cast<double>(units);
    // A busy host can hold a tiny sample up for tens of milliseconds, which would predict minutes.
    const bool beyond_noise = took > longest_submission * 0.75;
    if (predicted <= longest_submission || (beyond_noise && is_large_enough(took, before))) break;
    before = took;
  }
  return predicted;
}

std::vector<std::vector<Step>> cut_into_submissions(std::span<const Step> steps,
                                                    Nanoseconds predicted) {
  const auto pieces = static_cast<std::uint64_t>(std::ceil(predicted / longest_submission));
  const std::uint64_t quota = ceil_div(total_units(steps), std::max<std::uint64_t>(pieces, 1));
  std::vector<std::vector<Step>> submissions;
  std::uint64_t room = 0;
  std::string pass;
  for (const Step& step : steps) {
    if (!step.pass.empty()) pass = step.pass;
    for (std::uint64_t done = 0, units = units_of(step); done < units;) {
      const bool opens = room == 0;
      if (opens) {
        submissions.emplace_back();
        room = quota;
      }
      const std::uint64_t count = is_indivisible(step) ? units : std::min(room, units - done);
      submissions.back().push_back(part_of(step, done, count));
      if (opens) submissions.back().back().pass = pass;
      done += count;
      room -= std::min(room, count);
    }
  }
  return submissions;
}

}  // namespace vkbench::harness
