#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

namespace vkbench::os {

/// Code that is not ours, and so may crash or never return.
enum class ExternalCode : std::uint8_t { none, shader_compiler, driver_compiler, driver };

/// What a thread of a worker process is doing. The parent sees the same memory, even once the
/// worker is dead.
struct Activity {
  using Text = std::array<char, 512>;

  std::atomic<std::uint64_t> changes = 0;
  std::atomic<ExternalCode> external = ExternalCode::none;
  Text text{};  ///< Words to follow "while", such as "compiling 'a.comp'"
  std::optional<std::size_t> case_index{};
  bool for_reference = false;  ///< The work is that case's reference, and not its kernel
};

/// Threads that compile ahead, each with an Activity of its own.
inline constexpr std::size_t most_helpers = 32;

/// The Activity of the calling thread.
Activity& activity();
/// Gives the calling thread the Activity of helper `number`, from 0.
void become_helper(std::size_t number);

/// While it lives, the parent ends this process if it takes too long, and blames `external` if it
/// dies. It makes no system call.
class Watched {
 public:
  Watched(ExternalCode external, std::string_view text);
  Watched(const Watched&) = delete;
  Watched& operator=(const Watched&) = delete;
  ~Watched();

 private:
  Activity* activity_ = &activity();
  ExternalCode outer_;
  Activity::Text outer_text_;
};

}  // namespace vkbench::os
