vkbench_library(os
  SOURCES
    activity.cpp board.cpp date.cpp files.cpp git.cpp host.cpp host_limits.cpp memory.cpp
    process.cpp read_scope.cpp signals.cpp spawn.cpp spread_threads.cpp terminal.cpp
    worker_process.cpp
  USES base)
