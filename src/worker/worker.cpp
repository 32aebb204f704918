#include "worker/worker.hpp"

#include <fmt/core.h>

#include "os/host_limits.hpp"
#include "os/signals.hpp"

namespace vkbench::worker {

void Worker::serve(os::Channel& parent, const std::function<void(Worker&)>& work) {
  std::optional<Request> request;
  const auto receive = [&](std::string_view bytes) { request = decode_request(bytes); };
  while (!request)
    if (parent.listen(receive, std::chrono::seconds(1)) == os::Channel::Heard::end)
      os::exit_at_once();
  os::set_file_notes(std::move(request->files));
  Worker worker(parent, std::move(request->job));
  try {
    work(worker);
  } catch (const UsageError& error) {
    worker.send(Thrown{error.what(), true});
  } catch (const std::bad_alloc&) {
    worker.send(Thrown{"out of host memory; try a smaller size"});
  } catch (const std::exception& error) {
    worker.send(Thrown{error.what()});
  }
  const os::Watched watched(os::ExternalCode::driver, "unloading the Vulkan driver");
  std::exit(EXIT_SUCCESS);
}

void Worker::send(const Message& message) const {
  if (!parent_->send(encode(message))) os::exit_at_once();
}

void Worker::run_cases(std::span<const harness::Request> requests,
                       const harness::Settings& settings, const ShowProgress& show_progress) const {
  const harness::Progress& earlier = job_.earlier;
  const std::shared_ptr<vulkan::Instance> vulkan = vulkan::load_vulkan(settings.instance_options());
  harness::SteadyStopwatch stopwatch(job_.run_start);
  std::vector<std::string> names;
  std::size_t done = earlier.cases.size();

  const auto on_planned = [&](const Run& run) {
    names.resize(run.results.size());
    std::ranges::transform(run.results, names.begin(), &Result::name);
    send(Planned{run, os::file_notes()});
    os::activity().case_index.reset();
  };
  const auto on_working = [&](harness::Stage stage, std::size_t index) {
    constexpr std::array verbs{"planning", "verifying", "timing", "checking"};
    os::activity().case_index = index;
    show_progress(earlier.processes.size() * names.size() + done, settings.processes * names.size(),
                  fmt::format("{} {}", verbs.at(static_cast<std::size_t>(stage)), names[index]));
  };
  const auto on_finished = [&](const harness::FinishedCase& one) {
    ++done;
    send(vulkan->validation());
    send(one);
    os::activity().case_index.reset();
  };
  try {
    Run run = harness::run({vulkan.get(), &stopwatch, [] { return os::available_host_bytes(); }},
                           requests, settings,
                           {&os::interruption(), on_planned, on_working, on_finished}, earlier);
    // The device is closed by now, so that errors in closing it count.
    send(vulkan->validation());
    send(Concluded{std::move(run)});
  } catch (const vulkan::DeviceLost& error) {
    send(Thrown{error.what()});
    os::exit_at_once();
  }
}

}  // namespace vkbench::worker
