#include "harness/system/board.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace vkbench::harness {
namespace {

std::optional<std::int64_t> sysfs_number(const std::filesystem::path& path,
                                         decltype(std::dec) base) {
  std::int64_t number = 0;
  if (std::ifstream(path) >> base >> number) return number;
  return std::nullopt;
}

/// The word that `vcgencmd get_throttled` prints. Its device is soc or soc@ADDRESS, by the board.
std::optional<std::int64_t> firmware_flags(const std::filesystem::path& sysfs) {
  std::error_code absent;
  for (const auto& device : std::filesystem::directory_iterator(sysfs / "devices/platform", absent))
    if (const auto flags = sysfs_number(
            device.path() / (device.path().filename() += ":firmware") / "get_throttled", std::hex))
      return flags;
  return std::nullopt;
}

/// The low bits say what is so now, and the same bits 16 higher what has been so.
std::string describe_throttling(std::int64_t flags) {
  constexpr std::array causes{"under-voltage", "frequency capped", "throttled",
                              "soft temperature limit"};
  std::vector<std::string> parts;
  for (std::size_t bit = 0; bit < causes.size(); ++bit) {
    if ((flags >> bit & 1) != 0)
      parts.push_back(fmt::format("{} now", causes[bit]));
    else if ((flags >> (bit + 16) & 1) != 0)
      parts.push_back(fmt::format("{} earlier", causes[bit]));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

BoardState read_board(const std::filesystem::path& sysfs) {
  BoardState state;
  std::string model;
  if (!std::getline(std::ifstream(sysfs / "firmware/devicetree/base/model"), model, '\0'))
    return state;
  state.facts.emplace_back("board", model);
  if (const auto milli = sysfs_number(sysfs / "class/thermal/thermal_zone0/temp", std::dec))
    state.facts.emplace_back("temperature_c", static_cast<double>(*milli) / 1000);
  if (const auto flags = firmware_flags(sysfs)) {
    const std::string causes = describe_throttling(*flags);
    state.facts.emplace_back("throttled", fmt::format("{:#x}", *flags));
    state.facts.emplace_back("throttling", causes.empty() ? "none" : causes);
    if (!causes.empty())
      state.warning = fmt::format(
          "the board's firmware reports {}, so the figures may be slow; check its cooling and "
          "power supply",
          causes);
  }
  return state;
}

}  // namespace vkbench::harness
