#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "harness/timing/governor.hpp"
#include "harness/timing/sample.hpp"

namespace vkbench::harness {

struct SamplingRules {
  Nanoseconds budget;
  std::optional<std::uint64_t> iterations{};
  std::optional<std::uint64_t> warmups{};
  std::uint32_t min_warmups = 1;
  std::uint32_t min_samples = 1;
  const std::atomic<bool>* interrupted = nullptr;
  bool in_turns = false;  ///< Rounds are brief, none is retaken, and the caller says how many
};

struct Measurement {
  Time time;
  bool clock_sagged = false;  ///< Some of the kept rounds ran below the working clock
};

/// Takes one case's samples a round at a time, so that other cases' rounds can come between.
class Sampler {
 public:
  using Take = std::function<Sample()>;
  /// Only `main` is needed. Each gives the time of one operation.
  struct Sources {
    Take main;
    Take round_trip{};
    Take wait_idle{};
  };

  static constexpr double target_interval = 0.005;

  /// `governor` is null for a CPU case.
  Sampler(const SamplingRules& rules, Sources sources, Stopwatch& stopwatch,
          ClockGovernor* governor)
      : rules_(rules), sources_(std::move(sources)), stopwatch_(&stopwatch), governor_(governor) {}

  bool wants_round() const;
  void take_round();
  /// The median of every round so far, kept or not.
  std::vector<double> round_medians_ns() const;
  /// The measurement from all the rounds; empty if there is no sample.
  std::optional<Measurement> finish();

 private:
  struct Taken {
    Round round;
    Nanoseconds duration{};
    std::vector<Sample> samples;
    std::vector<double> round_trips_ns;
    std::vector<double> wait_idles_ns;
  };

  bool interrupted() const { return rules_.interrupted != nullptr && *rules_.interrupted; }
  bool sagged(const Taken& taken) const;
  std::optional<std::size_t> round_to_retake() const;
  std::optional<Stop> reason_to_stop() const;
  std::optional<std::uint64_t> exact_quota();
  Nanoseconds round_length() const;
  void warm_up();
  std::vector<Sample> take_turn() const;
  std::vector<Sample> take_exactly(std::uint64_t count) const;
  std::vector<Sample> take_while_useful() const;
  std::vector<double> take_aside(const Take& take, std::size_t most) const;

  std::vector<const Taken*> kept() const;
  Clock clock() const;
  std::vector<double> kept_samples_ns() const;
  void add_companions(Time& time) const;

  SamplingRules rules_;
  Sources sources_;
  Stopwatch* stopwatch_;
  ClockGovernor* governor_;
  std::vector<Taken> taken_;
  Nanoseconds wasted_{};  ///< Time spent on recovering the clock, and on retaken rounds
  std::uint64_t warmups_ = 0;
};

}  // namespace vkbench::harness
