#include "core/saved_run.hpp"

#include <cstring>

namespace vkbench {

std::optional<std::time_t> start_time(const SavedRun& saved) {
  std::tm parts{};
  const char* rest = strptime(saved.run.started.c_str(), "%F", &parts);
  if (rest == nullptr) return std::nullopt;
  if (*rest != '\0') rest = strptime(rest + 1, "%R", &parts);
  if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &parts);
  if (rest == nullptr) return std::nullopt;
  std::tm zone{};
  strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
  return timegm(&parts) - zone.tm_gmtoff;
}

}  // namespace vkbench
