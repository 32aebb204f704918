
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/run_options.hpp"
#include "cli/saved_results.hpp"
#include "cli/terminal.hpp"
#include "harness/device_choice.hpp"
#include "program/abilities.hpp"
#include "report/file/writer.hpp"
#include "report/terminal/device_list.hpp"
#include "vulkan/gpu.hpp"

namespace vkbench::cli {
namespace {

Exit list_devices(const Invocation& invocation) {
  const std::shared_ptr<vulkan::Instance> instance = vulkan::load_vulkan({});
  const std::vector<DeviceInfo>& devices = instance->devices();
  std::optional<std::uint32_t> chosen;
  try {
    chosen = harness::select_device(devices, wanted_device(invocation)).index;
  } catch (const DeviceError& error) {
    print_error(error.what());  // The list is the remedy, so it still follows
  }
  print(invocation.value("format") == "json"
            ? report::devices_json(devices, chosen)
            : report::device_list(devices, chosen, palette_for(stdout)));
  return chosen ? Exit::ok : Exit::device;
}

Exit list_counters(const Invocation& invocation) {
  const std::shared_ptr<vulkan::Instance> instance = vulkan::load_vulkan({.counters = true});
  const DeviceInfo& device = harness::select_device(instance->devices(), wanted_device(invocation));
  const std::vector<CounterInfo> counters = instance->counters(device.index);
  print(invocation.value("format") == "json"
            ? report::counters_json(device, counters)
            : report::counter_list(device, counters, program::quirks_of(device).why_no_counters,
                                   palette_for(stdout)));
  return Exit::ok;
}

}  // namespace

Command devices_command() {
  return {"devices",
          "List the Vulkan devices and their limits",
          "This machine",
          {"vkbench devices"},
          {device_parameter(), format_choice({"table", "json"})},
          list_devices};
}

Command counters_command() {
  return {"counters",
          "List a device's hardware counters",
          "This machine",
          {"vkbench counters"},
          {device_parameter(), format_choice({"table", "json"})},
          list_counters};
}

}  // namespace vkbench::cli
