#include "stats/steps.hpp"

#include <algorithm>
#include <cmath>

// Each run starts as a level of its own. The two neighbouring levels that differ least are then
// merged, over and over, unless the gate's rule finds a real change between them.
namespace vkbench {
namespace {

class StepFinder {
 public:
  StepFinder(std::span<const Readings> runs, double threshold, double risk)
      : threshold_(threshold), risk_(risk / static_cast<double>(runs.size() - 1)) {
    const bool over_canary = std::ranges::all_of(runs, all_over_canary);
    double sum = 0;
    for (std::size_t run = 0; run < runs.size(); ++run) {
      if (run > 0 && run + 1 < runs.size() && is_spike(runs.subspan(run - 1, 3))) continue;
      starts_.push_back({run, readings_.size(), sum});
      for (const Reading& reading : runs[run]) {
        readings_.push_back(reading);
        sum += over_canary ? reading.over_canary->value : reading.time.value;
      }
    }
    starts_.push_back({runs.size(), readings_.size(), sum});
    for (std::size_t start = 0; start < starts_.size(); ++start) edges_.push_back({start});
  }

  std::vector<LevelStep> find() {
    merge_levels();
    // Merging single runs can leave an edge a run or two from its best place.
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) move_to_best_place(edge);
    merge_levels();

    std::vector<LevelStep> steps;
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      const Readings before = level(edge - 1);
      const Readings after = level(edge);
      steps.push_back({starts_[edges_[edge].start].run,
                       {before.begin(), before.end()},
                       {after.begin(), after.end()},
                       ratio_of(before, after)});
    }
    return steps;
  }

 private:
  /// Where a run begins among the readings, and the sum of the logarithms before it.
  struct Start {
    std::size_t run;
    std::size_t reading;
    double sum;
  };

  /// Where a level begins.
  struct Edge {
    std::size_t start;
    bool is_real = false;  ///< The step is known to be real, between its present neighbours
  };

  Ratio ratio_of(Readings before, Readings after) const {
    return estimate_ratio(before, after, Taken::one_after_the_other, risk_);
  }

  bool is_spike(std::span<const Readings> three) const {
    const auto sign = [&](Readings neighbour) {
      const Ratio ratio = ratio_of(neighbour, three[1]);
      return ratio.is_slower(threshold_) ? 1 : ratio.is_faster(threshold_) ? -1 : 0;
    };
    const int first = sign(three[0]);
    return first != 0 && first == sign(three[2]);
  }

  Readings level(std::size_t edge) const {
    const std::size_t first = starts_[edges_[edge].start].reading;
    return Readings(readings_).subspan(first, starts_[edges_[edge + 1].start].reading - first);
  }

  /// By how much an edge at `start` lessens the squared error between the edges either side.
  double gain(std::size_t edge, std::size_t start) const {
    const Start& left = starts_[edges_[edge - 1].start];
    const Start& middle = starts_[start];
    const Start& right = starts_[edges_[edge + 1].start];
    const auto before = static_cast<double>(middle.reading - left.reading);
    const auto after = static_cast<double>(right.reading - middle.reading);
    const double difference = (right.sum - middle.sum) / after - (middle.sum - left.sum) / before;
    return difference * difference * before * after / (before + after);
  }

  /// The edge with the least gain, among those not known to be real; 0 if there is none.
  std::size_t weakest_edge() const {
    std::size_t weakest = 0;
    double least = HUGE_VAL;
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      if (edges_[edge].is_real) continue;
      if (const double found = gain(edge, edges_[edge].start); found < least) {
        least = found;
        weakest = edge;
      }
    }
    return weakest;
  }

  void merge_levels() {
    while (const std::size_t edge = weakest_edge()) {
      const Ratio ratio = ratio_of(level(edge - 1), level(edge));
      edges_[edge].is_real = ratio.is_slower(threshold_) || ratio.is_faster(threshold_);
      if (edges_[edge].is_real) continue;
      edges_[edge - 1].is_real = edges_[edge + 1].is_real = false;
      edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(edge));
    }
  }

  void move_to_best_place(std::size_t edge) {
    std::size_t best = edges_[edge].start;
    for (std::size_t start = edges_[edge - 1].start + 1; start < edges_[edge + 1].start; ++start)
      if (gain(edge, start) > gain(edge, best)) best = start;
    edges_[edge] = {best};
  }

  double threshold_;
  double risk_;  ///< The risk at each place where a step could be
  std::vector<Reading> readings_;
  std::vector<Start> starts_;  ///< Has one more entry for the end, as has edges_
  std::vector<Edge> edges_;
};

}  // namespace

std::vector<LevelStep> find_steps(std::span<const Readings> runs, double threshold, double risk) {
  return runs.size() < 2 ? std::vector<LevelStep>{} : StepFinder(runs, threshold, risk).find();
}

}  // namespace vkbench
