#include "worker/death.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace vkbench::worker {
namespace {

std::string crash_remedy(const os::Activity& last, int status) {
  const os::ExternalCode external = last.external;
  if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
    return fmt::format(
        "it may have run out of memory, which `ulimit -v` holds to {}, so raise that, "
        "or use a smaller size or fewer threads",
        format_size(limit.rlim_cur));
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    return "the system does that when it is out of memory, so try a smaller size";
  if (external == os::ExternalCode::shader_compiler)
    return "look for a very long expression or very deep nesting, and break it up";
  if (external == os::ExternalCode::driver_compiler ||
      (external == os::ExternalCode::driver && !last.case_index))
    return "update the driver, or try another device";
  if (external == os::ExternalCode::driver)
    return "look in the shader for an index outside an array, or try --validate or another driver";
  return "try a smaller size or fewer threads";
}

std::string hang_remedy(os::ExternalCode external) {
  if (external == os::ExternalCode::shader_compiler)
    return "look for macros that expand without end, or raise --timeout";
  if (external == os::ExternalCode::driver_compiler)
    return fmt::format("unroll less, or raise --timeout, since compiling may take {} times that",
                       timeouts_to_compile);
  return "the driver may have hung, so try another one, or raise --timeout";
}

Death death(os::Activity& last, std::string_view what, std::string_view remedy) {
  const os::ExternalCode external = last.external;
  last.text.back() = '\0';
  const char* who =
      external == os::ExternalCode::shader_compiler ? "the shader compiler" : "the worker process";
  return {external, fmt::format("{}{} {}{}{}; {}", last.for_reference ? "the reference: " : "", who,
                                what, external == os::ExternalCode::none ? "" : " while ",
                                last.text.data(), remedy)};
}

}  // namespace

std::optional<Death> death_by_status(int status) {
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return std::nullopt;
  std::string what = fmt::format("crashed (exit code {})", WEXITSTATUS(status));
  if (WIFSIGNALED(status))
    what = WTERMSIG(status) == SIGKILL ? "was killed"
                                       : fmt::format("crashed ({})", strsignal(WTERMSIG(status)));
  // Nothing tells which thread crashed.
  os::Activity* last = &os::activity();
  std::vector<std::size_t> suspects;
  for (os::Activity& each : os::activities()) {
    if (!each.case_index) continue;
    if (suspects.empty()) last = &each;
    suspects.push_back(*each.case_index);
  }
  Death crash = death(*last, what, crash_remedy(*last, status));
  crash.suspects = std::move(suspects);
  return crash;
}

Death death_by_hanging(os::Activity& stuck, Nanoseconds waited) {
  Death hang = death(stuck, fmt::format("timed out after {}", format_duration(waited.count())),
                     hang_remedy(stuck.external));
  hang.hung = true;
  if (stuck.case_index) hang.suspects = {*stuck.case_index};
  return hang;
}

}  // namespace vkbench::worker
