#include <fmt/core.h>

#include "harness/schedule/screening.hpp"
#include "os/activity.hpp"
#include "os/files.hpp"
#include "os/host_limits.hpp"
#include "os/signals.hpp"
#include "results/device_text.hpp"
#include "stats/statistics.hpp"
#include "tune/journal.hpp"
#include "tune/lookahead.hpp"
#include "tune/strategy/strategy.hpp"
#include "tune/tuner.hpp"

namespace vkbench::tune {
namespace {

using Next = harness::Screening::Next;

constexpr std::size_t widest_sample = 256;
/// A driver may keep something of every shader that it has seen, until its process ends.
constexpr std::size_t most_trials_in_a_worker = 512;

/// While it lives, a crash or a hang of this thread is put down to that combination.
struct Blame {
  explicit Blame(std::optional<std::size_t> point = {}) { os::activity().case_index = point; }
  Blame(const Blame&) = delete;
  Blame& operator=(const Blame&) = delete;
  ~Blame() { os::activity().case_index.reset(); }
};

class Searcher {
 public:
  Searcher(const Task& task, const SearchJob& job, const worker::Worker& worker)
      : task_(&task),
        job_(&job),
        worker_(&worker),
        log_(job.logs[job.size]),
        vulkan_(vulkan::load_vulkan(task.settings.instance_options())),
        screening_(machine_, task.settings, os::interruption()) {
    const DeviceInfo& device = screening_.device();
    tell(Condition{"the device", fmt::format("{} with {}", device.name, driver_of(device))});
  }

  /// Checks the kernel as `run` would, on a sample. A name may only seem to be misspelt until there
  /// is a wider one.
  void check() {
    try {
      check_sample(1);
    } catch (const UsageError&) {
      check_sample(widest_sample);
    }
    tell(Checked{});
  }

  void try_singly(std::span<const Point> points) {
    for (const Point point : points)
      if (!log_.has(point) && !is_over()) try_out(prepare(point));
  }

  void explore() {
    // Only a GPU with its own memory, power and clock does not feel what the host is doing.
    const DeviceInfo& device = screening_.device();
    const std::size_t cores = os::usable_cores();
    const bool compiles_meanwhile =
        device.type == DeviceType::discrete && device.timestamp_bits > 0 && cores > 2;
    const std::size_t helpers = std::min(cores - (compiles_meanwhile ? 2 : 0), os::most_helpers);
    Strategy strategy(lattice(), log_, openers(), task_->settings.seed);
    Lookahead lookahead(helpers, std::bind_front(&Searcher::prepare, this));
    for (std::size_t trials = 0; trials < most_trials_in_a_worker && !is_over(); ++trials) {
      const bool may_order = compiles_meanwhile || lookahead.outstanding() == 0;
      for (std::optional<Point> point;
           may_order && lookahead.outstanding() < helpers + 2 && (point = strategy.next());)
        lookahead.order(*point);
      if (!compiles_meanwhile) lookahead.wait_for_all();
      try_out(lookahead.take());
    }
  }

 private:
  Space space_on_device() {
    tunable_->use_device(screening_.device());
    return {*tunable_, job_->points};
  }
  const Lattice& lattice() const { return space_.sizes()[job_->size]; }
  bool is_over() const {
    return job_->goal.reached(lattice(), log_, os::interruption()).has_value();
  }
  /// The files that have been read go first, so that no trial is saved without them.
  void tell(const Entry& entry) {
    const std::vector<std::string> inputs = os::noted_inputs();
    for (const std::string& path : std::span(inputs).subspan(inputs_told_))
      worker_->send(line_of(InputFile::read(path, tunable_->folder())));
    inputs_told_ = inputs.size();
    worker_->send(line_of(entry));
  }

  void check_sample(std::size_t count) {
    std::vector<Point> points = space_.sample(count);
    std::erase_if(points, [this](Point point) {
      const TrialLog& log = job_->logs[*space_.size_of(point)];
      return log.has(point) && !log.times_ns().at(point);
    });
    const Blame blame;
    tunable_->check(points, [&](std::size_t place) { os::activity().case_index = points[place]; });
  }

  /// The first listed, and the best of the sizes before.
  std::vector<Point> openers() const {
    std::vector<Point> points{lattice().members.front()};
    for (std::size_t size = job_->size; size-- > 0;)
      for (const TrialLog::Timed& timed : job_->logs[size].fastest(4))
        points.push_back(space_.moved_to(job_->size, timed.point));
    return points;
  }

  /// Compiles a combination. Any thread may call it.
  Prepared prepare(Point point) {
    const Blame blame(point);
    try {
      Tunable::Candidate candidate = tunable_->candidate_at(point);
      if (!candidate.compile_error.empty())
        return {point, Trial{point, Fate::uncompiled, 0, candidate.compile_error}};
      screening_.compile_ahead(candidate.work);
      return {point, std::move(candidate)};
    } catch (const std::exception& error) {
      return {point, Trial{point, Fate::failed, 0, error.what()}};
    }
  }

  /// The margin for a clear loser narrows with each round.
  Next judge(std::span<const double> medians_ns) const {
    const bool is_software = screening_.device().is_software();
    const std::size_t most_rounds = is_software ? 5 : 3;
    const double slowness =
        log_.best() ? median({medians_ns.begin(), medians_ns.end()}) / log_.best()->ns : 0;
    const double margin = is_software ? clear_loser - 1 : 0.15;
    if (slowness > 1 + margin / static_cast<double>(medians_ns.size())) return Next::stop;
    if (medians_ns.size() < most_rounds) return Next::another_round;
    return slowness < 1 ? Next::check_in_full_and_stop : Next::stop;
  }

  void try_out(const Prepared& prepared) {
    if (const auto* failure = std::get_if<Trial>(&prepared.outcome)) return record(*failure);
    using enum harness::CaseRun::Loss;
    const Blame blame(prepared.point);
    Case made = std::get<Tunable::Candidate>(prepared.outcome).make_case();
    const auto [result, loss] = screening_.screen(harness::name_case(probe_name, std::move(made)),
                                                  std::bind_front(&Searcher::judge, this));
    if (loss == none) {
      Trial trial = trial_of(prepared.point, result);
      if (result.time && result.work->answer_group && !os::interruption())
        trial.differs_from = differing_from(prepared.point, *result.work->answer_group);
      return record(trial);
    }
    record({prepared.point, loss == device_hung ? Fate::hung : Fate::crashed, 0, result.reason});
    os::exit_at_once();
  }

  /// A timed combination with another right answer than this one, even from an earlier worker.
  std::optional<Point> differing_from(Point point, std::uint32_t group) {
    if (const std::optional<TrialLog::Timed> best = log_.best(); best && !first_answer_)
      first_answer_ = {best->point, tunable_->answer_group_at(best->point).value_or(group)};
    if (!first_answer_) first_answer_ = {point, group};
    return first_answer_->second != group ? std::optional(first_answer_->first) : std::nullopt;
  }

  void record(const Trial& trial) {
    if (os::interruption()) return;  // It may have been cut short
    log_.add(trial);
    tell(trial);
  }

  const Task* task_;
  const SearchJob* job_;
  const worker::Worker* worker_;
  Tunable* tunable_ = task_->tunable.get();
  TrialLog log_;
  std::size_t inputs_told_ = 0;
  std::shared_ptr<vulkan::Instance> vulkan_;
  harness::SteadyStopwatch stopwatch_{worker_->job().run_start};
  harness::Machine machine_{vulkan_.get(), &stopwatch_, [] { return os::available_host_bytes(); }};
  harness::Screening screening_;
  Space space_ = space_on_device();
  std::optional<std::pair<Point, std::uint32_t>> first_answer_;  ///< A timed point, and its group
};

}  // namespace

std::optional<Search::End> Goal::reached(const Lattice& lattice, const TrialLog& log,
                                         bool is_interrupted) const {
  using enum Search::End;
  if (log.tried() == lattice.members.size()) return complete;
  if (!only.empty() && std::ranges::all_of(only, std::bind_front(&TrialLog::has, &log)))
    return complete;
  if (is_interrupted) return interrupted;
  if (!log.unrankable().empty()) return unranked;
  if (!log.best()) {
    // A crash or a hang takes far longer than any other failure.
    std::uint64_t deaths = 0;
    for (const auto& [fate, failures] : log.failures())
      if (fate == Fate::crashed || fate == Fate::hung) deaths += failures.count;
    if (may_converge && (deaths >= 30 || log.tried() >= 1000)) return hopeless;
  }
  if (deadline && std::chrono::steady_clock::now() >= *deadline && log.tried() > 0) return budget;
  return may_converge && has_converged(lattice, log) ? std::optional(converged) : std::nullopt;
}

void search(const Task& task, const SearchJob& job, const worker::Worker& worker) {
  vulkan::bypass_shader_disk_cache();
  Searcher searcher(task, job, worker);
  if (job.needs_check) searcher.check();
  searcher.try_singly(job.suspects);
  if (!job.goal.only.empty()) return searcher.try_singly(job.goal.only);
  searcher.explore();
}

}  // namespace vkbench::tune
