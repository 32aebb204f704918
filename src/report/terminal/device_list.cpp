#include "report/terminal/device_list.hpp"

#include <fmt/format.h>

#include "report/terminal/grid.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string device_details(const DeviceInfo& device) {
  const auto line = [](std::string_view name, const std::string& text) {
    return wrap(fmt::format("   {:<12}", name), text);
  };
  const std::string basics = line("type", kind_of(device)) + line("driver", driver_of(device));
  if (!device.unusable.empty()) return basics + line("unusable", device.unusable);
  const Limits& limits = device.limits;
  return basics +
         line("memory", fmt::format("{}{}; {} in one allocation, {} in one binding",
                                    format_size(device.memory_bytes),
                                    device.unified_memory ? ", unified" : "",
                                    format_size(limits.allocation_bytes),
                                    format_size(limits.storage_buffer_bytes))) +
         line("workgroups",
              fmt::format("{} invocations, {} shared; a grid of {}", limits.workgroup_invocations,
                          format_size(limits.shared_memory_bytes),
                          fmt::join(limits.workgroup_count, " x "))) +
         line("bindings",
              fmt::format("{} storage buffers, {} of push constants", limits.storage_buffers,
                          format_size(limits.push_constant_bytes))) +
         line("subgroups", fmt::format("{} wide: {}", device.subgroup_size,
                                       fmt::join(device.subgroup_operations, ", "))) +
         line("timestamps", device.timestamp_bits == 0
                                ? "none"
                                : fmt::format("{} bits, {:g} ns a tick", device.timestamp_bits,
                                              device.timestamp_period_ns)) +
         line("features", fmt::to_string(fmt::join(device.features, ", ")));
}

}  // namespace

std::string device_heading(const DeviceInfo& device, const Palette& palette) {
  return palette.paint(printable(device.name), Style::bold) + ": " +
         palette.paint(kind_of(device), device.is_software() ? Style::caution : Style::plain) +
         '\n' + palette.paint(wrap("", driver_of(device)), Style::dim);
}

std::string device_list(std::span<const DeviceInfo> devices, std::optional<std::uint32_t> chosen,
                        const Palette& palette) {
  std::string text;
  for (const DeviceInfo& device : devices)
    text += fmt::format("{}{}  {}{}\n{}", text.empty() ? "" : "\n", device.index,
                        palette.paint(printable(device.name), Style::bold),
                        device.index == chosen ? palette.paint("  (default)", Style::good) : "",
                        device_details(device));
  return text;
}

std::string counter_list(const DeviceInfo& device, std::span<const CounterInfo> counters,
                         const std::string& why_none, const Palette& palette) {
  const std::string heading = device_heading(device, palette) + '\n';
  if (counters.empty()) return heading + wrap("", "No counters: " + why_none + '.');
  constexpr auto left = Align::left;
  Table table{{{"name", left}, {"category", left}, {"unit", left}, {"disturbs performance", left}}};
  for (const CounterInfo& counter : counters)
    table.rows.push_back({{{counter.name},
                           {counter.category},
                           {counter.unit},
                           {counter.disturbs_performance ? "yes" : "no"}},
                          {counter.description}});
  return fmt::format("{}{}\n{} counters\n", heading, grid_text(table, palette), counters.size());
}

}  // namespace vkbench::report
