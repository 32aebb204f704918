#include "os/spread_threads.hpp"

#include <unistd.h>

#include <filesystem>
#include <string>

namespace vkbench::os {

SpreadThreads::SpreadThreads() {
  std::error_code unreadable;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", unreadable)) {
    const pid_t thread = std::stoi(task.path().filename().string());
    cpu_set_t cores{};
    if (thread != gettid() && sched_getaffinity(thread, sizeof cores, &cores) == 0)
      cores_before_[thread] = cores;
  }
  // A pool's threads have neighbouring ids, so they get different cores.
  int core = 0;
  for (const auto& [thread, allowed] : cores_before_) {
    do {
      core = (core + 1) % CPU_SETSIZE;
    } while (!CPU_ISSET(core, &allowed));
    cpu_set_t one{};
    CPU_SET(core, &one);
    sched_setaffinity(thread, sizeof one, &one);
  }
}

SpreadThreads::~SpreadThreads() {
  for (const auto& [thread, cores] : cores_before_) sched_setaffinity(thread, sizeof cores, &cores);
}

}  // namespace vkbench::os
