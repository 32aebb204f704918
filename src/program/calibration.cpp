#include "program/calibration.hpp"

#include <algorithm>

namespace vkbench::program {
namespace {

/// A busy host can hold a tiny piece up for tens of milliseconds, which would predict minutes.
/// So a prediction is settled only by this many pieces in a row that are each this long.
constexpr int settling_pieces = 3;
constexpr Nanoseconds long_piece = longest_submission / 2;
constexpr Nanoseconds overlong_piece = longest_submission * 1.5;
/// A piece that is quicker than this says nothing about the units after it.
constexpr Nanoseconds idle_piece = std::chrono::milliseconds(2);
constexpr std::uint64_t least_uneven_pieces = 64;

/// True if a unit of one step may be taken to cost what a unit of the other does.
bool are_alike(const Step& one, const Step& other) {
  const auto* first = std::get_if<Dispatch>(&one.command);
  const auto* second = std::get_if<Dispatch>(&other.command);
  if (first == nullptr || second == nullptr) return one.command.index() == other.command.index();
  return first->pipeline == second->pipeline && first->push == second->push && !second->indirect;
}

/// Chooses the size of each piece from the times of those before.
class Pacer {
 public:
  /// A piece grows past `cautious_units` only to fill the device.
  explicit Pacer(std::uint64_t cautious_units) : cautious_units_(cautious_units) {}

  std::uint64_t next_units() const { return next_units_; }
  /// True if long pieces bear out the rate of the last one.
  bool settled() const { return long_pieces_ >= settling_pieces; }

  void note(Stretch piece) {
    // Until the device is full, more work takes no longer, and a prediction is far too high.
    const bool slower = piece.time / 1.5 > before_.time;
    const bool is_full = long_pieces_ > 0 || slower;
    const bool is_long =
        piece.time > 2 * longest_submission || (is_full && piece.time > long_piece);
    long_pieces_ = is_long ? long_pieces_ + 1 : 0;
    filled_ = filled_ || (slower && piece.units > before_.units && before_.time > idle_piece);
    before_ = piece;

    if (is_long && piece.time > overlong_piece && next_units_ > cautious_units_)
      next_units_ = std::max(next_units_ / 4, cautious_units_);
    if (is_long) return;
    next_units_ *= piece.time > longest_submission / 4 ? 2 : 4;
    if (filled_ || piece.time < idle_piece)
      next_units_ = std::min(next_units_, std::max(cautious_units_, filled_ ? piece.units : 1));
  }

 private:
  std::uint64_t cautious_units_;
  std::uint64_t next_units_ = 1;
  Stretch before_{0, Nanoseconds::max()};
  int long_pieces_ = 0;
  bool filled_ = false;
};

/// A piece that took about as long as the larger one after it did not fill the device, and will
/// cost less among its neighbours.
void discount_small_pieces(Costs& pieces) {
  const Costs measured = pieces;
  for (std::size_t next = pieces.size(); next-- > 1;) {
    Stretch& piece = pieces[next - 1];
    if (piece.units < pieces[next].units && measured[next].time < 1.5 * piece.time)
      piece.time = std::min(piece.time, pieces[next].time * static_cast<double>(piece.units) /
                                            static_cast<double>(pieces[next].units));
  }
}

/// Calibrates steps that are alike. `enough` is given each prediction, and whether it is settled;
/// it says whether the rest may be left unrun.
Costs calibrate_alike(std::span<const Step> steps, const CalibrationDevice& device, bool uneven,
                      const std::function<bool(Nanoseconds predicted, bool settled)>& enough) {
  Cutter cutter(steps);
  const std::uint64_t all = cutter.units_left();
  const auto run = [&](std::uint64_t units) {
    const Steps piece = cutter.take(units);
    return Stretch{work_units(piece), device.time(piece)};
  };
  if (all == 0) return {};
  // The first piece may include compiling the shader, so it predicts nothing.
  Costs pieces{{run(1).units, {}}};

  for (Pacer pacer(uneven ? ceil_div(all, least_uneven_pieces) : all); cutter.units_left() > 0;) {
    const Stretch piece = pieces.emplace_back(run(pacer.next_units()));
    pacer.note(piece);
    const Nanoseconds whole = total(pieces) + piece.time *
                                                  static_cast<double>(cutter.units_left()) /
                                                  static_cast<double>(piece.units);
    if (enough(whole, pacer.settled())) return {{all, whole}};
  }
  if (!uneven) return {{all, total(pieces)}};
  discount_small_pieces(pieces);
  return pieces;
}

/// Runs the work as it would be cut, until the cut needs no correcting.
Costs try_cuts(std::span<const Step> steps, const CalibrationDevice& device, Costs costs) {
  constexpr int most_tries = 4;
  std::vector<Steps> submissions = cut_into_submissions(steps, costs);
  for (int tries = 0; tries < most_tries && submissions.size() > 1; ++tries) {
    device.restore();
    Costs measured;
    for (const Steps& submission : submissions)
      measured.push_back({work_units(submission), device.time(submission)});
    std::vector<Steps> better = cut_into_submissions(steps, measured);
    if (std::ranges::max(measured, {}, &Stretch::time).time <= overlong_piece &&
        5 * better.size() >= 4 * submissions.size())
      break;
    costs = std::move(measured);
    submissions = std::move(better);
  }
  return costs;
}

void learn_grid(Step& step, const CalibrationDevice& device) {
  auto* dispatch = std::get_if<Dispatch>(&step.command);
  if (dispatch == nullptr || !dispatch->indirect) return;
  dispatch->grid = device.read_grid(*dispatch->indirect);
  // An empty grid is still submitted, as one unit of work.
  if (std::ranges::count(dispatch->grid, 0) > 0) dispatch->grid = {1, 1, 1};
  dispatch->groups = dispatch->groups_in_grid();
}

}  // namespace

Costs calibrate(std::span<Step> steps, const CalibrationDevice& device, Nanoseconds limit) {
  const bool uneven = has_users_shader(steps);
  Costs costs;
  for (auto first = steps.begin(); first != steps.end() && total(costs) <= limit;) {
    learn_grid(*first, device);
    const auto last = std::find_if_not(first + 1, steps.end(),
                                       [&](const Step& step) { return are_alike(*first, step); });
    const auto enough = [&, before = total(costs)](Nanoseconds these, bool settled) {
      // Later steps read what these write, so these must finish unless the whole run is given up.
      if (uneven || last != steps.end()) return settled && before + these > limit;
      return settled || before + these <= longest_submission;
    };
    std::ranges::copy(calibrate_alike({first, last}, device, uneven, enough),
                      std::back_inserter(costs));
    first = last;
  }
  return uneven && total(costs) <= limit ? try_cuts(steps, device, std::move(costs)) : costs;
}

}  // namespace vkbench::program
