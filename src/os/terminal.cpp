#include "os/terminal.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "os/environment.hpp"

namespace vkbench::os {

std::optional<unsigned> terminal_columns(std::FILE* stream) {
  if (isatty(fileno(stream)) == 0 || environment("TERM") == "dumb") return std::nullopt;
  winsize window{};
  ioctl(fileno(stream), TIOCGWINSZ, &window);
  return window.ws_col > 0 ? window.ws_col : 80;
}

}  // namespace vkbench::os
