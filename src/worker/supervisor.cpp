#include "worker/supervisor.hpp"

#include <algorithm>
#include <future>
#include <utility>

#include "base/overloaded.hpp"
#include "stats/pooling.hpp"

namespace vkbench::worker {
namespace {

/// All that one worker said, and how it ended.
struct Shift {
  std::optional<Run> planned;
  std::vector<harness::FinishedCase> finished;
  vulkan::ValidationLog validation;
  std::optional<Run> concluded;
  std::optional<Thrown> failure;
};

Thrown thrown_for(const Death& death) {
  return {death.cause, death.external == os::ExternalCode::shader_compiler};
}

Shift run_shift(const std::function<void(const Send&)>& body, Nanoseconds timeout,
                const std::atomic<bool>& interrupted) {
  Shift shift;
  const Overloaded note{
      [&](Planned& planned) { shift.planned = std::move(planned.run); },
      [&](harness::FinishedCase& one) { shift.finished.push_back(std::move(one)); },
      [&](vulkan::ValidationLog& log) { shift.validation = std::move(log); },
      [&](Concluded& concluded) { shift.concluded = std::move(concluded.run); },
      [&](Thrown& thrown) { shift.failure = std::move(thrown); },
      [](Text& /*for_a_listener*/) {}};
  const std::optional<Death> death =
      run_child([&](const Send& send) { passing_on_errors([&] { body(send); }, send); },
                [&](std::string_view bytes) {
                  Message message = decode(bytes);
                  std::visit(note, message);
                },
                timeout, interrupted);
  if (death && !shift.failure) shift.failure = thrown_for(*death);
  if (!shift.concluded && !shift.failure)
    shift.failure = {"the driver ended the worker process; try --validate or another driver"};
  return shift;
}

[[noreturn]] void rethrow(const Thrown& thrown) {
  if (thrown.usage_error) throw UsageError(thrown.what);
  throw DeviceError(thrown.what);
}

/// Puts one of a run's processes together from the shifts of its worker and any replacements.
class Tally {
 public:
  /// A case that did not pass `before` is not tried again.
  Tally(Run planned, std::span<const Run> before) : run_(std::move(planned)) {
    for (std::size_t index = 0; !before.empty() && index < run_.results.size(); ++index)
      if (const Result& result = before.back().results[index]; !result.passed())
        finished_.push_back({index, result});
  }

  harness::Progress progress(std::span<const Run> processes) const {
    return {processes, finished_, deaths_ > 0};
  }

  /// True if another worker is needed, and has a chance of getting further.
  bool add(Shift shift) {
    const std::size_t before = finished_.size();
    std::ranges::move(shift.finished, std::back_inserter(finished_));
    validation_.errors += shift.validation.errors;
    std::ranges::move(shift.validation.first_messages,
                      std::back_inserter(validation_.first_messages));
    if (shift.concluded) {
      shift.concluded->started = run_.started;
      run_ = *std::move(shift.concluded);
      return false;
    }
    if (const std::optional<std::size_t> index = os::activity().case_index)
      fail(*index, *shift.failure);
    // The first worker compiles shaders together. The next takes them one by one, to find the
    // cause.
    if (++deaths_ == 1 || finished_.size() > before) return true;

    run_.warnings.push_back("the run has no verdicts, because " + shift.failure->what);
    for (std::size_t index = 0; index < run_.results.size(); ++index)
      fail(index, {"not run: " + shift.failure->what, shift.failure->usage_error});
    return false;
  }

  RunReport report(const Assignment& assignment) && {
    for (harness::FinishedCase& one : finished_) run_.results.at(one.index) = std::move(one.result);
    run_.interrupted = *assignment.interrupted;
    if (assignment.settings.validate) run_.validation_errors = validation_.errors;
    for (const std::string& message : validation_.first_messages)
      run_.warnings.push_back("validation: " + message);
    return {std::move(run_), std::ranges::any_of(finished_, &harness::FinishedCase::usage_error)};
  }

 private:
  /// Unless it is finished already.
  void fail(std::size_t index, const Thrown& cause) {
    if (std::ranges::count(finished_, index, &harness::FinishedCase::index) > 0) return;
    Result result = run_.results.at(index);
    result.status = Status::error;
    result.reason = cause.what;
    finished_.push_back({index, std::move(result), cause.usage_error});
  }

  Run run_;
  std::vector<harness::FinishedCase> finished_;
  vulkan::ValidationLog validation_;
  int deaths_ = 0;
};

}  // namespace

std::optional<RunReport> supervise(Assignment assignment) {
  std::vector<Run> processes;
  const auto shift_after = [&](const harness::Progress& earlier) {
    return run_shift([&](const Send& send) { work_on(assignment, earlier, send); },
                     assignment.settings.timeout, *assignment.interrupted);
  };
  std::optional<Shift> first = shift_after({});
  if (!first->planned && *assignment.interrupted) return std::nullopt;
  if (!first->planned) rethrow(*first->failure);
  const Run planned = *first->planned;

  // A worker has survived compiling these, so it can be done here, once for all later workers. If a
  // file has gone meanwhile, the future hands that error to them.
  std::future<std::vector<harness::Request>> requests =
      std::async(std::launch::deferred, assignment.make_requests);
  assignment.make_requests = [&] { return requests.get(); };
  const auto next_shift = [&](const Tally& tally) {
    if (first) return *std::exchange(first, std::nullopt);
    requests.wait();
    return shift_after(tally.progress(processes));
  };

  bool usage_error = false;
  do {
    Tally tally(planned, processes);
    while (tally.add(next_shift(tally))) {
    }
    RunReport report = std::move(tally).report(assignment);
    usage_error = usage_error || report.usage_error;
    processes.push_back(std::move(report.run));
  } while (processes.size() < assignment.settings.processes && !*assignment.interrupted &&
           std::ranges::any_of(processes.back().results, &Result::passed));
  return RunReport{pool_processes(processes), usage_error};
}

std::optional<Death> listen_to_worker(const std::function<void(const Send&)>& job,
                                      const Send& receive, Nanoseconds timeout,
                                      const std::atomic<bool>& interrupted) {
  const auto body = [&](const Send& send) {
    passing_on_errors(
        [&] { job([&](std::string_view text) { send(encode(Text{std::string(text)})); }); }, send);
  };
  const auto listen = [&](std::string_view bytes) {
    const Message message = decode(bytes);
    if (const auto* thrown = std::get_if<Thrown>(&message)) rethrow(*thrown);
    receive(std::get<Text>(message).text);
  };
  return run_child(body, listen, timeout, interrupted);
}

std::string in_worker(const std::function<std::string()>& job, Nanoseconds timeout) {
  std::string answer;
  if (const std::optional<Death> death =
          listen_to_worker([&](const Send& send) { send(job()); },
                           [&](std::string_view text) { answer = text; }, timeout, false))
    rethrow(thrown_for(*death));
  return answer;
}

}  // namespace vkbench::worker
