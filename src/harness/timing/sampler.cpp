#include "harness/timing/sampler.hpp"

#include <algorithm>

#include "stats/statistics.hpp"

namespace vkbench::harness {
namespace {

constexpr std::size_t least_rounds = 5;  // Whatever the budget: `compare` judges by rounds
constexpr std::size_t usual_rounds = 10;
constexpr std::size_t most_rounds = 40;
constexpr double rounds_in_budget = 20;
constexpr std::size_t most_in_round = 250;
constexpr std::uint64_t usual_warmups = 8;
constexpr std::chrono::milliseconds turn_length(2);  // The shorter, the less can drift in a pair
constexpr std::size_t most_in_turn = 15;
constexpr double longest_warmed_turn_ns = 20e6;

std::vector<double> values_ns(std::span<const Sample> samples, Clock clock) {
  std::vector<double> values(samples.size());
  std::ranges::transform(samples, values.begin(), [clock](const Sample& sample) {
    return clock == Clock::device ? sample.device_ns.value_or(sample.host_ns) : sample.host_ns;
  });
  return values;
}

}  // namespace

bool Sampler::wants_round() const {
  if (rules_.in_turns) return !interrupted() && taken_.size() != rules_.iterations;
  return !interrupted() && (round_to_retake() || !reason_to_stop());
}

bool Sampler::sagged(const Taken& taken) const {
  // Judged afresh each time, since a faster clock seen later condemns earlier rounds.
  return governor_ != nullptr &&
         !governor_->steady(std::max(taken.round.canary_before_ns.value_or(0),
                                     taken.round.canary_after_ns.value_or(0)));
}

std::optional<std::size_t> Sampler::round_to_retake() const {
  if (wasted_ >= rules_.budget) return std::nullopt;
  for (std::size_t index = 0; index < taken_.size(); ++index)
    if (taken_[index].round.kept && sagged(taken_[index])) return index;
  return std::nullopt;
}

std::optional<Stop> Sampler::reason_to_stop() const {
  const std::vector<const Taken*> rounds = kept();
  const std::vector<double> samples = kept_samples_ns();
  if (rules_.iterations)
    return samples.size() >= *rules_.iterations ? std::optional(Stop::iterations) : std::nullopt;
  if (rules_.in_turns) return interrupted() ? std::nullopt : std::optional(Stop::interval);
  if (rounds.size() < least_rounds) return std::nullopt;

  Nanoseconds spent{};
  for (const Taken* taken : rounds) spent += taken->duration;
  const bool out_of_budget = spent >= rules_.budget || rounds.size() >= most_rounds;
  const bool enough = rounds.size() >= usual_rounds && samples.size() >= rules_.min_samples;
  if ((enough || out_of_budget) && summarize(samples).relative_interval() <= target_interval)
    return Stop::interval;
  return out_of_budget ? std::optional(Stop::budget) : std::nullopt;
}

/// Drops a round that is to be retaken. Under --iters, gives the size of the next round.
std::optional<std::uint64_t> Sampler::exact_quota() {
  if (const std::optional<std::size_t> index = round_to_retake()) {
    taken_[*index].round.kept = false;
    wasted_ += taken_[*index].duration;
  }
  if (!rules_.iterations) return std::nullopt;
  const std::uint64_t rounds = std::min<std::uint64_t>(*rules_.iterations, usual_rounds);
  return ceil_div(*rules_.iterations - kept_samples_ns().size(), rounds - kept().size());
}

Nanoseconds Sampler::round_length() const {
  return rules_.in_turns ? turn_length : rules_.budget / rounds_in_budget;
}

void Sampler::warm_up() {
  std::uint64_t least = rules_.warmups.value_or(rules_.min_warmups);
  std::uint64_t most = rules_.warmups.value_or(std::max(least, usual_warmups));
  if (!taken_.empty()) {
    // Other cases have had the caches since. Long work would not notice.
    least = 0;
    const std::vector<Sample>& last = taken_.back().samples;
    const bool is_short =
        rules_.in_turns ? last.front().host_ns < longest_warmed_turn_ns : last.size() >= 3;
    most = !rules_.warmups && is_short ? 1 : 0;
  }
  const Nanoseconds end = stopwatch_->now() + round_length();
  for (std::uint64_t done = 0;
       !interrupted() && (done < least || (done < most && stopwatch_->now() < end)); ++done) {
    sources_.main();
    ++warmups_;
  }
}

std::vector<Sample> Sampler::take_exactly(std::uint64_t count) const {
  std::vector<Sample> samples{sources_.main()};
  while (!interrupted() && samples.size() < count) samples.push_back(sources_.main());
  return samples;
}

std::vector<Sample> Sampler::take_turn() const {
  const Nanoseconds end = stopwatch_->now() + round_length();
  std::vector<Sample> samples = take_exactly(1);
  while (!rules_.iterations && samples.size() < most_in_turn && stopwatch_->now() < end)
    samples.push_back(sources_.main());
  return samples;
}

std::vector<Sample> Sampler::take_while_useful() const {
  const auto is_tight = [](const std::vector<double>& values) {
    return summarize(values).relative_interval() <= target_interval / 2;
  };
  // More samples would add nothing if the round is tight already, or the earlier ones are together,
  // as they often are on a GPU.
  const bool tight_so_far = !kept().empty() && is_tight(kept_samples_ns());
  const Nanoseconds start = stopwatch_->now();
  const Nanoseconds length = round_length();
  std::vector<Sample> samples = take_exactly(1);
  const auto fill_until = [&](Nanoseconds end) {
    while (!interrupted() && samples.size() < most_in_round && stopwatch_->now() < end)
      samples.push_back(sources_.main());
  };
  fill_until(start + length / 4);
  if (samples.size() < 3 || (!tight_so_far && !is_tight(values_ns(samples, Clock::device))))
    fill_until(start + length);
  return samples;
}

void Sampler::take_round() {
  const std::optional<std::uint64_t> quota = rules_.in_turns ? std::nullopt : exact_quota();
  Taken taken;
  const Nanoseconds arrived = stopwatch_->now();
  if (governor_ != nullptr) taken.round.canary_before_ns = governor_->settle();
  const Nanoseconds settled = stopwatch_->now();
  wasted_ += settled - arrived;

  warm_up();
  const Nanoseconds start = stopwatch_->now();
  taken.samples = rules_.in_turns ? take_turn()
                  : quota         ? take_exactly(*quota)
                                  : take_while_useful();
  double busy_ns = 0;
  for (const Sample& sample : taken.samples) busy_ns += sample.device_ns.value_or(0);
  const Nanoseconds sampling = stopwatch_->now() - start;
  taken.round_trips_ns = take_aside(sources_.round_trip, taken.samples.size());
  taken.wait_idles_ns = take_aside(sources_.wait_idle, taken.samples.size());

  taken.round.start_ns = start.count();
  taken.round.count = taken.samples.size();
  taken.duration = stopwatch_->now() - settled;
  if (governor_ != nullptr)
    taken.round.canary_after_ns = governor_->read_after(busy_ns / sampling.count());
  taken_.push_back(std::move(taken));
}

std::vector<double> Sampler::take_aside(const Take& take, std::size_t most) const {
  std::vector<double> samples_ns;
  const Nanoseconds end = stopwatch_->now() + round_length() / 8;
  while (take && samples_ns.size() < std::min(most, most_in_round / 4) &&
         (samples_ns.empty() || stopwatch_->now() < end))
    samples_ns.push_back(take().host_ns);
  return samples_ns;
}

std::vector<const Sampler::Taken*> Sampler::kept() const {
  std::vector<const Taken*> rounds;
  for (const Taken& taken : taken_)
    if (taken.round.kept) rounds.push_back(&taken);
  return rounds;
}

/// One row never mixes clocks, so a single sample with no device time decides it.
Clock Sampler::clock() const {
  for (const Taken& taken : taken_)
    for (const Sample& sample : taken.samples)
      if (!sample.device_ns) return Clock::host;
  return Clock::device;
}

std::vector<double> Sampler::kept_samples_ns() const {
  const Clock used = clock();
  std::vector<double> samples_ns;
  for (const Taken* taken : kept())
    std::ranges::copy(values_ns(taken->samples, used), std::back_inserter(samples_ns));
  return samples_ns;
}

std::vector<double> Sampler::round_medians_ns() const {
  const Clock used = clock();
  std::vector<double> medians_ns;
  medians_ns.reserve(taken_.size());
  for (const Taken& taken : taken_) medians_ns.push_back(median(values_ns(taken.samples, used)));
  return medians_ns;
}

std::optional<Measurement> Sampler::finish() {
  if (taken_.empty()) return std::nullopt;
  Measurement measurement;
  Time& time = measurement.time;
  const std::optional<Stop> stop = reason_to_stop();

  const auto is_steady = [&](const Taken* taken) { return !sagged(*taken); };
  const auto steady_rounds = static_cast<std::size_t>(std::ranges::count_if(kept(), is_steady));
  if (!rules_.iterations && steady_rounds >= least_rounds)
    for (Taken& taken : taken_) taken.round.kept = taken.round.kept && !sagged(taken);
  measurement.clock_sagged = !std::ranges::all_of(kept(), is_steady);

  time.clock = clock();
  time.samples_ns = kept_samples_ns();
  time.summary = summarize(time.samples_ns);
  time.stop = stop.value_or(Stop::interrupted);
  if (time.stop == Stop::interval && time.summary.relative_interval() > target_interval)
    time.stop = Stop::budget;
  time.warmups = warmups_;
  if (governor_ != nullptr) time.canary_best_ns = governor_->best_ns();
  for (const Taken& taken : taken_) {
    time.rounds.push_back(taken.round);
    time.rounds.back().median_ns = median(values_ns(taken.samples, time.clock));
  }
  add_companions(time);
  return measurement;
}

/// Adds the figures that are shown beside the median: round trip, queue idle and passes.
void Sampler::add_companions(Time& time) const {
  std::vector<double> round_trips_ns;
  std::vector<double> wait_idles_ns;
  std::vector<const Sample*> samples;
  for (const Taken* taken : kept()) {
    std::ranges::copy(taken->round_trips_ns, std::back_inserter(round_trips_ns));
    std::ranges::copy(taken->wait_idles_ns, std::back_inserter(wait_idles_ns));
    for (const Sample& sample : taken->samples) {
      samples.push_back(&sample);
      if (!sources_.round_trip) round_trips_ns.push_back(sample.host_ns);
    }
  }
  if (!wait_idles_ns.empty()) time.wait_idle_median_ns = median(std::move(wait_idles_ns));
  if (time.clock == Clock::device || sources_.round_trip)
    time.round_trip_median_ns = median(std::move(round_trips_ns));
  if (time.clock == Clock::host) return;
  time.passes = samples.front()->passes;
  for (std::size_t pass = 0; pass < time.passes.size(); ++pass) {
    std::vector<double> pass_ns;
    pass_ns.reserve(samples.size());
    for (const Sample* sample : samples) pass_ns.push_back(sample->passes[pass].median_ns);
    time.passes[pass].median_ns = median(std::move(pass_ns));
  }
}

}  // namespace vkbench::harness
