#pragma once

#include <sys/mman.h>

#include <new>

namespace vkbench::os {

/// The process's one T, in memory that it shares with the children that it forks from now on.
template <class T>
T& shared_with_children() {
  static T& shared = []() -> T& {
    void* page =
        mmap(nullptr, sizeof(T), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) throw std::bad_alloc();
    return *new (page) T{};
  }();
  return shared;
}

}  // namespace vkbench::os
