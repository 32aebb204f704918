#include "worker/supervisor.hpp"

#include <thread>
#include <utility>

#include "os/signals.hpp"

namespace vkbench::worker {
namespace {

using namespace std::chrono_literals;
using os::ExternalCode;
using Heard = os::Channel::Heard;

/// No more than this is counted at a time, so that a pause with Ctrl-Z does not look like a hang.
constexpr std::chrono::milliseconds tick(100);

/// Measures how long an Activity has not changed.
class IdleTimer {
 public:
  Nanoseconds after(Nanoseconds passed, const os::Activity& doing) {
    const std::uint64_t now = doing.changes;
    return idle_ = std::exchange(changes_, now) == now ? idle_ + passed : Nanoseconds{};
  }

 private:
  std::uint64_t changes_ = 0;
  Nanoseconds idle_{};
};

/// How long that code may go without a sign of life.
Nanoseconds deadline_for(ExternalCode external, Nanoseconds timeout) {
  if (external == ExternalCode::none) return Nanoseconds::max();
  if (external == ExternalCode::shader_compiler) return std::max<Nanoseconds>(timeout, 1s);
  // A right shader that is unrolled can take a driver a minute to compile.
  if (external == ExternalCode::driver_compiler && !os::interruption())
    return timeouts_to_compile * timeout;
  return timeout + 5s;  // A wait for a submission ends sooner, and with a better message
}

std::optional<Failure> watch(os::WorkerProcess& process,
                             const std::function<void(std::string_view)>& receive,
                             Nanoseconds timeout) {
  const std::span activities = os::shared_state().activities;
  std::vector<IdleTimer> threads(activities.size());
  for (auto looked = std::chrono::steady_clock::now();;) {
    const std::optional<os::ExitStatus> status = process.status();  // First, to miss no message
    const Heard heard = process.channel().listen(receive, tick);
    if (status && heard == Heard::something) continue;
    if (status) return failure_by_status(*status);
    if (heard == Heard::end) std::this_thread::sleep_for(100us);

    const auto before = std::exchange(looked, std::chrono::steady_clock::now());
    for (std::size_t index = 0; index < threads.size(); ++index) {
      os::Activity& doing = activities[index];
      const Nanoseconds idle =
          threads[index].after(std::min<Nanoseconds>(looked - before, tick), doing);
      const ExternalCode external = doing.external;
      if (idle >= deadline_for(external, timeout)) return failure_by_hanging(doing, idle);
      if (os::interruption() && external == ExternalCode::shader_compiler)
        return Failure{"interrupted", true};
    }
  }
}

std::optional<Failure> run_worker(Job job, Assignment& assignment, Nanoseconds timeout) {
  os::WorkerProcess process;
  process.channel().send(encode_request({std::move(job), os::file_notes()}));
  std::optional<Failure> thrown;
  const auto receive = [&](std::string_view bytes) {
    Message message = decode(bytes);
    if (const auto* error = std::get_if<Thrown>(&message))
      thrown = {error->what, error->usage_error, Failure::Kind::exception};
    else
      assignment.receive(message);
  };
  const std::optional<Failure> death = watch(process, receive, timeout);
  return thrown ? thrown : death;
}

struct Question final : Assignment {
  std::optional<std::string> answer;

  std::optional<Job> next_job() override { return answer ? std::nullopt : std::optional(Job{}); }
  void receive(Message& message) override { answer = std::get<std::string>(message); }
  void worker_ended(const std::optional<Failure>& failure) override {
    if (failure || !answer) failure.value_or(Failure{}).raise();
  }
};

struct Gathering final : Assignment {
  RunReport report;
  bool is_over = false;

  std::optional<Job> next_job() override { return is_over ? std::nullopt : std::optional(Job{}); }
  void receive(Message& message) override {
    auto& finished = std::get<harness::FinishedCase>(message);
    report.usage_error |= finished.usage_error;
    report.run.results.push_back(std::move(finished.result));
  }
  void worker_ended(const std::optional<Failure>& failure) override {
    if (failure && !os::interruption()) failure->raise();
    is_over = true;
  }
};

}  // namespace

void supervise(Assignment& assignment, Nanoseconds timeout) {
  while (std::optional<Job> job = assignment.next_job())
    assignment.worker_ended(run_worker(*std::move(job), assignment, timeout));
}

std::string ask_worker(Nanoseconds timeout) {
  Question question;
  supervise(question, timeout);
  return *question.answer;
}

RunReport gather_cases(Nanoseconds timeout) {
  Gathering gathering;
  supervise(gathering, timeout);
  return std::move(gathering.report);
}

}  // namespace vkbench::worker
