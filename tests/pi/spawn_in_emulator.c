// Preloaded under the emulator. The host cannot run an aarch64 program by itself, so when vkbench
// starts a worker, this starts it through the script that started vkbench.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

// The host's own programs could not load these libraries.
__attribute__((constructor)) static void hide_preloads(void) { unsetenv("LD_PRELOAD"); }

int posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* files,
                const posix_spawnattr_t* attributes, char* const arguments[],
                char* const environment[]) {
  char program[PATH_MAX] = {0};
  if (readlink(path, program, sizeof program - 1) < 0) abort();
  char* words[256] = {getenv("EMULATOR"), getenv("EMULATED_DRIVER"), program};
  for (int index = 1; arguments[index] != NULL; ++index) words[2 + index] = arguments[index];
  __typeof__(posix_spawn)* real = dlsym(RTLD_NEXT, "posix_spawn");
  return real(id, words[0], files, attributes, words, environment);
}
