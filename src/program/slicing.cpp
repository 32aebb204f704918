#include "program/slicing.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/overloaded.hpp"

namespace vkbench::program {
namespace {

constexpr std::uint64_t copy_unit = 16 * KiB;

bool is_divisible(const Step& step) {
  const auto* dispatch = std::get_if<Dispatch>(&step.command);
  return dispatch == nullptr || dispatch->divisible;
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

/// How many of the first units take `time`.
std::uint64_t units_within(const Costs& costs, Nanoseconds time) {
  std::uint64_t units = 0;
  for (const Stretch& stretch : costs) {
    if (time < stretch.time)
      return units + std::llround(static_cast<double>(stretch.units) * (time / stretch.time));
    units += stretch.units;
    time -= stretch.time;
  }
  return units;
}

void add_with_indirect_pieces_apart(const Steps& steps, std::vector<Steps>& submissions) {
  std::string pass;
  bool starts_another = true;
  for (const Step& step : steps) {
    if (!step.pass.empty()) pass = step.pass;
    const bool is_apart = indirect_piece(step) != nullptr;
    if (std::exchange(starts_another, is_apart) || is_apart) submissions.emplace_back();
    submissions.back().push_back(step);
    if (submissions.back().size() == 1) submissions.back().front().pass = pass;
  }
}

}  // namespace

const Dispatch* indirect_piece(const Step& step) {
  const auto* dispatch = std::get_if<Dispatch>(&step.command);
  return dispatch != nullptr && dispatch->indirect && dispatch->groups < dispatch->groups_in_grid()
             ? dispatch
             : nullptr;
}

std::uint64_t work_units(const Step& step) {
  return std::visit(Overloaded{[](const Dispatch& dispatch) { return dispatch.groups; },
                               [](const Copy& copy) { return ceil_div(copy.from.size, copy_unit); },
                               [](const auto& /*indivisible*/) { return std::uint64_t{1}; }},
                    step.command);
}

std::uint64_t work_units(std::span<const Step> steps) {
  std::uint64_t units = 0;
  for (const Step& step : steps) units += work_units(step);
  return units;
}

Nanoseconds total(const Costs& costs) {
  Nanoseconds time{};
  for (const Stretch& stretch : costs) time += stretch.time;
  return time;
}

Steps Cutter::take(std::uint64_t units) {
  Steps piece;
  while (units > 0 && left_ > 0) {
    const Step& step = steps_.front();
    if (!step.pass.empty()) pass_ = step.pass;
    const std::uint64_t rest = work_units(step) - done_;
    const std::uint64_t count = is_divisible(step) ? std::min(units, rest) : rest;
    if (count > 0) piece.push_back(part_of(step, done_, count));
    if (count > 0 && piece.size() == 1) piece.front().pass = pass_;
    units -= std::min(units, count);
    left_ -= count;
    done_ = count == rest ? 0 : done_ + count;
    if (count == rest) steps_ = steps_.subspan(1);
  }
  return piece;
}

std::vector<Steps> cut_into_submissions(std::span<const Step> steps, const Costs& costs) {
  Cutter cutter(steps);
  const std::uint64_t all = cutter.units_left();
  const auto pieces = static_cast<std::uint64_t>(std::ceil(total(costs) / longest_submission));
  std::vector<Steps> submissions;
  for (std::uint64_t piece = 1; piece < pieces && cutter.units_left() > 0; ++piece) {
    const std::uint64_t end = units_within(
        costs, total(costs) * static_cast<double>(piece) / static_cast<double>(pieces));
    if (const std::uint64_t done = all - cutter.units_left(); end > done)
      add_with_indirect_pieces_apart(cutter.take(end - done), submissions);
  }
  if (cutter.units_left() > 0)
    add_with_indirect_pieces_apart(cutter.take(cutter.units_left()), submissions);
  return submissions;
}

}  // namespace vkbench::program
