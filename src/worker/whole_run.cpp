
#include <algorithm>
#include <utility>

#include "base/overloaded.hpp"
#include "os/signals.hpp"
#include "stats/pooling.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::worker {
namespace {

/// Pieces each of a run's processes together, from its worker and any replacements.
class WholeRun final : public Assignment {
 public:
  WholeRun(const harness::Settings& settings, std::string details)
      : settings_(&settings), job_{std::move(details)} {}

  std::optional<RunReport> report() const {
    if (!planned_) return std::nullopt;
    return RunReport{pool_processes(job_.earlier.processes), usage_error_};
  }

  std::optional<Job> next_job() override {
    finished_before_ = finished().size();
    return is_over_ ? std::nullopt : std::optional(job_);
  }

  void receive(Message& message) override {
    const auto take_plan = [&](Planned& planned) {
      if (job_.earlier.after_death || !job_.earlier.processes.empty()) return;
      planned_ = std::move(planned.run);
      os::set_file_notes(std::move(planned.files));
    };
    std::visit(Overloaded{take_plan,
                          [&](harness::FinishedCase& one) { finished().push_back(std::move(one)); },
                          [&](vulkan::ValidationLog& log) { validation_.back() = std::move(log); },
                          [&](Concluded& concluded) { concluded_ = std::move(concluded.run); },
                          [](auto& /*not_of_a_run*/) {}},
               message);
  }

  void worker_ended(const std::optional<Failure>& reported) override {
    if (concluded_) return end_process(*std::exchange(concluded_, std::nullopt));
    const Failure failure = reported.value_or(Failure{});
    if (!planned_) {
      is_over_ = true;
      if (!os::interruption()) failure.raise();
      return;
    }

    if (const std::optional<std::size_t> index = os::activity().case_index)
      fail(*index, failure.cause, failure.usage_error);
    validation_.emplace_back();
    // The first worker compiles shaders together. The next takes them one by one, to find the
    // cause.
    if (!std::exchange(job_.earlier.after_death, true) || finished().size() > finished_before_)
      return;
    Run run = *planned_;
    run.warnings.push_back("the run has no verdicts, because " + failure.cause);
    for (std::size_t index = 0; index < run.results.size(); ++index)
      fail(index, "not run: " + failure.cause, failure.usage_error);
    end_process(std::move(run));
  }

 private:
  std::vector<harness::FinishedCase>& finished() { return job_.earlier.cases; }

  /// Gives a case an error, unless it is finished already.
  void fail(std::size_t index, const std::string& reason, bool usage_error) {
    if (std::ranges::count(finished(), index, &harness::FinishedCase::index) > 0) return;
    Result result = planned_->results.at(index);
    result.status = Status::error;
    result.reason = reason;
    finished().push_back({index, std::move(result), usage_error});
  }

  void end_process(Run run) {
    run.started = planned_->started;
    run.interrupted = os::interruption();
    for (harness::FinishedCase& one : std::exchange(finished(), {})) {
      run.results.at(one.index) = std::move(one.result);
      usage_error_ = usage_error_ || one.usage_error;
    }
    for (const vulkan::ValidationLog& log : std::exchange(validation_, Logs(1))) {
      if (settings_->validate)
        run.validation_errors = run.validation_errors.value_or(0) + log.errors;
      for (const std::string& message : log.first_messages)
        run.warnings.push_back("validation: " + message);
    }
    // The next process does not try a case again that has not passed.
    for (std::size_t index = 0; index < run.results.size(); ++index)
      if (!run.results[index].passed()) finished().push_back({index, run.results[index]});
    is_over_ = job_.earlier.processes.size() + 1 == settings_->processes || run.interrupted ||
               finished().size() == run.results.size();
    job_.earlier.processes.push_back(std::move(run));
    job_.earlier.after_death = false;
  }

  using Logs = std::vector<vulkan::ValidationLog>;

  const harness::Settings* settings_;
  Job job_;
  std::optional<Run> planned_;  ///< The run as the first worker planned it
  std::optional<Run> concluded_;
  Logs validation_ = Logs(1);        ///< One for each worker of this process
  std::size_t finished_before_ = 0;  ///< Cases that were finished when this worker started
  bool usage_error_ = false;
  bool is_over_ = false;
};

}  // namespace

std::optional<RunReport> make_run(const harness::Settings& settings, std::string details) {
  WholeRun run(settings, std::move(details));
  supervise(run, settings.timeout);
  return run.report();
}

}  // namespace vkbench::worker
