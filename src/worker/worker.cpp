#include "worker/worker.hpp"

#include <fmt/core.h>

#include "os/host_limits.hpp"

namespace vkbench::worker {

void work_on(const Assignment& assignment, const harness::Progress& earlier, const Send& send) {
  const std::vector<harness::Request> requests = assignment.make_requests();
  const std::shared_ptr<vulkan::Instance> vulkan =
      vulkan::load_vulkan(assignment.settings.instance_options());
  harness::SteadyStopwatch stopwatch = assignment.stopwatch;
  std::vector<std::string> names;
  std::size_t done = earlier.cases.size();

  const auto on_planned = [&](const Run& run) {
    names.resize(run.results.size());
    std::ranges::transform(run.results, names.begin(), &Result::name);
    send(encode(Planned{run}));
    os::activity().case_index.reset();
  };
  const auto on_working = [&](harness::Stage stage, std::size_t index) {
    constexpr std::array verbs{"planning", "verifying", "timing", "checking"};
    os::activity().case_index = index;
    assignment.show_progress(
        earlier.processes.size() * names.size() + done,
        assignment.settings.processes * names.size(),
        fmt::format("{} {}", verbs.at(static_cast<std::size_t>(stage)), names[index]));
  };
  const auto on_finished = [&](const harness::FinishedCase& one) {
    ++done;
    send(encode(vulkan->validation()));
    send(encode(one));
    os::activity().case_index.reset();
  };
  try {
    Run run = harness::run({vulkan.get(), &stopwatch, [] { return os::available_host_bytes(); }},
                           requests, assignment.settings,
                           {assignment.interrupted, on_planned, on_working, on_finished}, earlier);
    // The device is closed by now, so that errors in closing it count.
    send(encode(vulkan->validation()));
    send(encode(Concluded{std::move(run)}));
  } catch (const vulkan::DeviceLost& error) {
    send(encode(Thrown{error.what()}));
    std::_Exit(EXIT_SUCCESS);
  }
}

void passing_on_errors(const std::function<void()>& body, const Send& send) {
  try {
    body();
  } catch (const UsageError& error) {
    send(encode(Thrown{error.what(), true}));
  } catch (const std::bad_alloc&) {
    send(encode(Thrown{"out of host memory; try a smaller size"}));
  } catch (const std::exception& error) {
    send(encode(Thrown{error.what()}));
  }
}

}  // namespace vkbench::worker
