#include "os/board.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <sstream>

#include "os/process.hpp"
#include "vkbench/error.hpp"

namespace vkbench::os {
namespace {

std::optional<std::int64_t> sysfs_number(const std::filesystem::path& path,
                                         decltype(std::dec) base) {
  std::int64_t number = 0;
  if (std::ifstream(path) >> base >> number) return number;
  return std::nullopt;
}

/// These tell of all that has happened since the board booted.
std::optional<std::int64_t> firmware_flags() {
  try {
    const std::string answer =
        ProgramRunner{std::chrono::seconds(2)}.output_of({"vcgencmd", "get_throttled"}, {});
    std::int64_t flags = 0;
    if (std::istringstream(answer).ignore(static_cast<std::streamsize>(answer.size()), '=') >>
        std::hex >> flags)
      return flags;
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): it is absent, or not allowed
  }
  return std::nullopt;
}

/// The kernel's copy, which it clears every 2 s. Its device is soc or soc@ADDRESS, by the board.
std::optional<std::int64_t> recent_flags(const std::filesystem::path& sysfs) {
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
  const std::optional<std::int64_t> since_boot = firmware_flags();
  const std::optional<std::int64_t> flags = since_boot ? since_boot : recent_flags(sysfs);
  if (!flags) return state;
  const std::string causes = describe_throttling(*flags);
  state.facts.emplace_back("throttled", fmt::format("{:#x}", *flags));
  state.facts.emplace_back("throttling", causes.empty() ? "none" : causes);
  if (!causes.empty())
    state.warning = fmt::format(
        "the board's firmware reports {}, so the figures may be slow; check its cooling and power "
        "supply, and reboot to clear what it remembers from earlier",
        causes);
  else if (!since_boot)
    state.warning =
        "only throttling in the last 2 s of the run could be seen; to see all of it, install "
        "vcgencmd and join the group video";
  return state;
}

}  // namespace vkbench::os
