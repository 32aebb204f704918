#include "program/slicing.hpp"

#include <algorithm>
#include <cmath>

#include "core/overloaded.hpp"

namespace vkbench::program {
namespace {

constexpr std::uint64_t copy_unit = 16 * KiB;
/// A busy host can hold a tiny piece up for tens of milliseconds, which would predict minutes.
/// So a prediction is settled only by this many pieces in a row that are each this long.
constexpr int settling_pieces = 3;
constexpr Nanoseconds long_piece = longest_submission / 2;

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
    const std::uint64_t length = std::min(count * copy_unit, copy->from.bytes - start);
    *copy = {copy->from.slice(start, length), copy->to.slice(start, length)};
  }
  return step;
}

/// Hands out work in order, a piece at a time.
class Cutter {
 public:
  explicit Cutter(std::span<const Step> steps) : steps_(steps) {
    for (const Step& step : steps) left_ += work_units(step);
  }

  std::uint64_t units_left() const { return left_; }

  /// Fewer at the end, and more if a step cannot be divided.
  Steps take(std::uint64_t units) {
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

 private:
  std::span<const Step> steps_;
  std::uint64_t done_ = 0;  ///< Of the first of those
  std::uint64_t left_ = 0;
  std::string pass_;
};

/// True if a unit of one may be taken to cost what a unit of the other does.
bool are_alike(const Step& one, const Step& other) {
  const auto* first = std::get_if<Dispatch>(&one.command);
  const auto* second = std::get_if<Dispatch>(&other.command);
  if (first == nullptr || second == nullptr) return one.command.index() == other.command.index();
  return first->pipeline == second->pipeline && first->push == second->push;
}

/// Predicts the time of steps that are alike. `enough` is given each prediction, and whether long
/// pieces bear it out; it says whether the rest may be left unrun.
Nanoseconds rehearse(std::span<const Step> steps, const TimeSteps& time,
                     const std::function<bool(Nanoseconds predicted, bool settled)>& enough) {
  Cutter cutter(steps);
  // The first piece may include compiling the shader, so it predicts nothing.
  if (cutter.units_left() > 0) time(cutter.take(1));

  Nanoseconds spent{};
  Nanoseconds before = Nanoseconds::max();
  int long_pieces = 0;
  for (std::uint64_t count = 1; cutter.units_left() > 0;) {
    const std::uint64_t left_before = cutter.units_left();
    const Nanoseconds took = time(cutter.take(count));
    const auto done = static_cast<double>(left_before - cutter.units_left());
    spent += took;
    // Until the device is full, more work takes no longer, and a prediction is far too high.
    const bool is_full = long_pieces > 0 || took / 1.5 > before;
    const bool is_long = took > 2 * longest_submission || (is_full && took > long_piece);
    long_pieces = is_long ? long_pieces + 1 : 0;
    const Nanoseconds whole = spent + took * static_cast<double>(cutter.units_left()) / done;
    if (enough(whole, long_pieces >= settling_pieces)) return whole;
    if (!is_long) count *= took > longest_submission / 4 ? 2 : 4;
    before = took;
  }
  return spent;
}

}  // namespace

std::uint64_t work_units(const Step& step) {
  return std::visit(
      Overloaded{[](const Dispatch& dispatch) { return dispatch.groups; },
                 [](const Copy& copy) { return ceil_div(copy.from.bytes, copy_unit); },
                 [](const Fill& /*fill*/) { return std::uint64_t{1}; }},
      step.command);
}

Nanoseconds predict_duration(std::span<const Step> steps, const TimeSteps& time,
                             Nanoseconds limit) {
  Nanoseconds predicted{};
  for (auto first = steps.begin(); first != steps.end() && predicted <= limit;) {
    const auto last = std::find_if_not(first, steps.end(),
                                       [&](const Step& step) { return are_alike(*first, step); });
    predicted += rehearse({first, last}, time, [&](Nanoseconds these, bool settled) {
      const Nanoseconds so_far = predicted + these;
      // Later steps read what these write, so these must finish unless the whole run is given up.
      return last == steps.end() ? settled || so_far <= longest_submission
                                 : settled && so_far > limit;
    });
    first = last;
  }
  return predicted;
}

std::vector<Steps> cut_into_submissions(std::span<const Step> steps, Nanoseconds predicted) {
  Cutter cutter(steps);
  const auto pieces = static_cast<std::uint64_t>(std::ceil(predicted / longest_submission));
  const std::uint64_t quota = ceil_div(cutter.units_left(), std::max<std::uint64_t>(pieces, 1));
  std::vector<Steps> submissions;
  while (cutter.units_left() > 0) submissions.push_back(cutter.take(quota));
  return submissions;
}

}  // namespace vkbench::program
