#include "worker/failure.hpp"

#include <fmt/core.h>

#include "os/memory.hpp"
#include "vkbench/error.hpp"

namespace vkbench::worker {
namespace {

std::string crash_remedy(const os::Activity& last, const os::ExitStatus& status) {
  const os::ExternalCode external = last.external;
  if (const std::optional<std::uint64_t> limit = os::address_space_limit())
    return fmt::format(
        "it may have run out of memory, which `ulimit -v` holds to {}, so raise that, "
        "or use a smaller size or fewer threads",
        format_size(*limit));
  if (status.was_killed)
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

Failure failure_in(os::Activity& last, std::string_view what, std::string_view remedy) {
  const os::ExternalCode external = last.external;
  last.text.back() = '\0';
  const char* who =
      external == os::ExternalCode::shader_compiler ? "the shader compiler" : "the worker process";
  return {
      fmt::format("{}{} {}{}{}; {}", last.for_reference ? "the reference: " : "", who, what,
                  external == os::ExternalCode::none ? "" : " while ", last.text.data(), remedy),
      external == os::ExternalCode::shader_compiler, Failure::Kind::crash, external};
}

}  // namespace

void Failure::raise() const {
  if (usage_error) throw UsageError(cause);
  throw DeviceError(cause);
}

std::optional<Failure> failure_by_status(const os::ExitStatus& status) {
  if (status.succeeded) return std::nullopt;
  const std::string what = status.was_killed ? "was killed" : "crashed (" + status.text + ')';
  // Nothing tells which thread crashed.
  os::Activity* last = &os::activity();
  std::vector<std::size_t> suspects;
  for (os::Activity& each : os::shared_state().activities) {
    if (!each.case_index) continue;
    if (suspects.empty()) last = &each;
    suspects.push_back(*each.case_index);
  }
  Failure crash = failure_in(*last, what, crash_remedy(*last, status));
  crash.suspects = std::move(suspects);
  return crash;
}

Failure failure_by_hanging(os::Activity& stuck, Nanoseconds waited) {
  Failure hang =
      failure_in(stuck, fmt::format("timed out after {}", format_duration(waited.count())),
                 hang_remedy(stuck.external));
  hang.kind = Failure::Kind::hang;
  if (stuck.case_index) hang.suspects = {*stuck.case_index};
  return hang;
}

}  // namespace vkbench::worker
