#include "harness/verify/reference_runner.hpp"

#include <fmt/core.h>

#include "harness/device_choice.hpp"
#include "harness/execute/standalone_run.hpp"
#include "harness/safety/answers.hpp"
#include "harness/verify/inspection.hpp"
#include "harness/verify/start.hpp"
#include "interpreter/device.hpp"
#include "os/activity.hpp"
#include "os/host_limits.hpp"
#include "os/signals.hpp"
#include "program/limits.hpp"

namespace vkbench::harness {
namespace {

/// While it lives, a crash is not put down to the kernel.
struct BlameReference {
  BlameReference() { os::activity().for_reference = true; }
  BlameReference(const BlameReference&) = delete;
  BlameReference& operator=(const BlameReference&) = delete;
  ~BlameReference() { os::activity().for_reference = false; }
};

}  // namespace

std::vector<Bytes> interpret_once(const DeviceInfo& device, const Prepare& prepare,
                                  Nanoseconds timeout) {
  const program::Program program = program::build(prepare, device);
  const auto in_time = [timeout,
                        start = std::chrono::steady_clock::now()](std::uint64_t /*finished*/) {
    return !os::interruption() && std::chrono::steady_clock::now() - start < timeout;
  };
  const interpreter::Report report = interpreter::interpret(
      program, {.subgroup_size = device.subgroup_size, .is_sampling = false, .may_go_on = in_time});
  if (report.read) return outputs_of(program, report);
  if (!report.was_cut_short) throw Unsupported(report.not_checked);
  if (os::interruption()) throw Unsupported("interrupted");
  throw Unsupported(fmt::format(
      "it had finished {} of {} workgroups after {}; raise --timeout, or use a smaller size",
      report.finished, report.workgroups, format_duration(timeout.count())));
}

vulkan::Instance& ReferenceRunner::instance() {
  if (!instance_) instance_ = load_();
  return *instance_;
}

DeviceInfo ReferenceRunner::find_device(const std::string& wanted) {
  if (wanted == interpreter::device_name) return interpreter::device_info();
  const std::vector<DeviceInfo>& devices = instance().devices();
  try {
    return select_device(devices, wanted);
  } catch (const DeviceError&) {
    throw DeviceError(fmt::format(
        "the reference's device, '{}', is not here or cannot be used; see `vkbench devices`",
        wanted));
  }
}

std::vector<Bytes> ReferenceRunner::run_once(const DeviceInfo& device, const Prepare& prepare) {
  const auto blame = [&](const std::exception& error) {
    return fmt::format("the reference, on {}: {}", device.name, error.what());
  };
  const BlameReference for_crashes;
  try {
    if (interpreter::is_interpreter(device)) return interpret_once(device, prepare, timeout_);
    program::Program program = program::build(prepare, device);
    require_fit(program, device, os::available_host_bytes());
    if (!device_ || device_->info().index != device.index)
      device_ = instance().open(device.index, timeout_);
    return run_trusted(std::move(program));
  } catch (const Unsupported& error) {
    throw Unsupported(blame(error));
  } catch (const vulkan::DeviceLost& error) {
    throw vulkan::DeviceLost(blame(error), error.hung);
  } catch (const DeviceError& error) {
    throw DeviceError(blame(error));
  } catch (const UsageError& error) {
    throw UsageError(blame(error));
  }
}

std::vector<Bytes> ReferenceRunner::run_trusted(program::Program program) {
  const auto require_none_dropped = [this, before = device_->dropped_submissions()] {
    if (device_->dropped_submissions() > before) throw DeviceError(vulkan::dropped_work_text);
  };
  std::vector<Bytes> outputs;
  try {
    outputs = run(std::move(program));
  } catch (const UsageError&) {
    require_none_dropped();  // The user's reference is then not to blame
    throw;
  }
  require_none_dropped();
  return outputs;
}

std::vector<Bytes> ReferenceRunner::run(program::Program program) {
  DeviceClock clock(device_->info());
  SharedContents shared(*device_);
  StandaloneRun reference(std::move(program), {device_.get(), &clock, &shared, timeout_});
  write_start(reference.job().resources(), {});
  reference.job().send_images();
  reference.job().restore();
  reference.recorded().run();
  reference.job().fetch_images();
  const Inspection inspection = inspect(reference.job().resources(), {});
  if (!inspection.fault.empty()) throw UsageError(inspection.fault);

  std::vector<Bytes> outputs;
  for (const HeldResource& resource : reference.job().resources())
    if (resource.declared().role == program::Resource::Role::output)
      outputs.push_back(resource.read());
  return outputs;
}

}  // namespace vkbench::harness
