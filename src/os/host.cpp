#include "os/host.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <thread>

namespace vkbench::os {
namespace {

/// The value on the first line that starts with `key`, in a file of keys and values.
std::string system_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t first = line.find_first_not_of(" \t:=\"", key.size());
    if (first == std::string::npos) break;
    return line.substr(first, line.find_last_not_of(" \"") + 1 - first);
  }
  return {};
}

}  // namespace

Params describe_host() {
  utsname system{};
  uname(&system);
  const std::string model = system_value("/proc/cpuinfo", "model name");
#ifdef __clang__
  const std::string compiler = __VERSION__;
#else
  const std::string compiler = "GCC " __VERSION__;
#endif
  return {{"cpu", model.empty() ? std::string(system.machine) : model},
          {"cores", std::uint64_t{std::thread::hardware_concurrency()}},
          {"architecture", std::string(system.machine)},
          {"os", system_value("/etc/os-release", "PRETTY_NAME")},
          {"kernel", std::string(system.release)},
          {"compiler", compiler}};
}

HostLoad::Seconds HostLoad::read() {
  Seconds seconds{.own = static_cast<double>(std::clock()) / CLOCKS_PER_SEC};
  std::ifstream stat("/proc/stat");
  std::string label;
  stat >> label;
  constexpr int idle = 3;
  constexpr int waiting_for_io = 4;
  double ticks = 0;
  for (int column = 0; column < 8 && stat >> ticks; ++column) {
    const double time = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
    seconds.all += time;
    if (column != idle && column != waiting_for_io) seconds.busy += time;
  }
  return seconds;
}

double HostLoad::others_share() const {
  const Seconds now = read();
  const double all = now.all - start_.all;
  if (all < 0.2 * std::thread::hardware_concurrency()) return 0;  // The counts step by 10 ms
  return std::clamp((now.busy - start_.busy - (now.own - start_.own)) / all, 0.0, 1.0);
}

}  // namespace vkbench::os
