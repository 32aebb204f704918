#include "harness/device_choice.hpp"

#include <fmt/core.h>

#include <cctype>
#include <tuple>

#include "vkbench/error.hpp"

namespace vkbench::harness {
namespace {

bool is_named(const DeviceInfo& device, std::string_view wanted) {
  if (wanted.empty()) return true;
  if (wanted == std::to_string(device.index)) return true;
  // One digit is an index; more may be a model, such as 4090.
  if (wanted.size() == 1 && std::isdigit(static_cast<unsigned char>(wanted[0])) != 0) return false;
  const auto fold = [](unsigned char c) { return std::tolower(c); };
  return !std::ranges::search(device.name, wanted, {}, fold, fold).empty();
}

}  // namespace

const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted,
                                bool require_gpu) {
  const auto rank = [&](const DeviceInfo& device) {
    return std::tuple(wanted != std::to_string(device.index), !device.unusable.empty(),
                      device.type);
  };
  const DeviceInfo* best = nullptr;
  std::string names;
  for (const DeviceInfo& device : devices) {
    names += fmt::format("{}{}: {}", names.empty() ? "" : "; ", device.index, device.name);
    if (is_named(device, wanted) && (best == nullptr || rank(device) < rank(*best))) best = &device;
  }
  if (best == nullptr)
    throw DeviceError(
        fmt::format("no device matches '{}'; give --device or VKBENCH_DEVICE an index or part of a "
                    "name from {}",
                    wanted, names));
  if (!best->unusable.empty())
    throw DeviceError(fmt::format("cannot use {}: {}; update the driver, or choose from {}",
                                  best->name, best->unusable, names));
  if (require_gpu && best->is_software())
    throw DeviceError(fmt::format(
        "{} is a software device, and --require-gpu was given; install your GPU's Vulkan driver, "
        "or see `vkbench devices`",
        best->name));
  return *best;
}

}  // namespace vkbench::harness
