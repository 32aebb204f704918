#include "harness/verify/reference_runner.hpp"

#include <fmt/core.h>

#include "harness/execute/device_job.hpp"
#include "harness/limits.hpp"
#include "harness/system/device_choice.hpp"
#include "harness/system/host.hpp"

namespace vkbench::harness {

gpu::Instance& ReferenceRunner::instance() {
  if (!instance_) instance_ = gpu::load_vulkan(settings_->validate);
  return *instance_;
}

DeviceInfo ReferenceRunner::find_device(const std::string& wanted) {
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
  try {
    Bench bench(device);
    prepare(bench);
    require_fit(bench.workload(), device, available_host_bytes());
    if (!device_ || device_->info().index != device.index)
      device_ = instance().open(device.index, settings_->timeout);
    return run(bench.workload());
  } catch (const Unsupported& error) {
    throw Unsupported(blame(error));
  } catch (const DeviceError& error) {
    throw DeviceError(blame(error));
  } catch (const UsageError& error) {
    throw UsageError(blame(error));
  }
}

std::vector<Bytes> ReferenceRunner::run(const Workload& workload) {
  DeviceClock clock(device_->info());
  DeviceJob job(workload, {device_.get(), &clock, settings_->timeout});
  Buffers& buffers = job.buffers();
  buffers.poison();
  job.restore();
  job.record({}).run();
  if (const std::string fault = buffers.inspect(0).fault; !fault.empty()) throw UsageError(fault);
  if (const gpu::ValidationLog log = instance().validation(); log.errors > 0)
    throw DeviceError("validation: " + log.first_messages.front());

  std::vector<Bytes> outputs;
  for (std::size_t index = 0; index < workload.buffers.size(); ++index)
    if (workload.buffers[index].role == Workload::Role::output)
      outputs.push_back(buffers.read_payload(index));
  return outputs;
}

}  // namespace vkbench::harness
