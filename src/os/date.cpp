#include "os/date.hpp"

#include <cstring>

namespace vkbench::os {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::string text(32, '\0');
  text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts)));
  return text;
}

std::optional<std::time_t> parse_time(const std::string& text) {
  std::tm parts{};
  const char* rest = strptime(text.c_str(), "%F", &parts);
  if (rest == nullptr) return std::nullopt;
  if (*rest != '\0') rest = strptime(rest + 1, "%R", &parts);
  if (rest != nullptr && *rest == ':') rest = strptime(rest, ":%S", &parts);
  if (rest == nullptr) return std::nullopt;
  std::tm zone{};
  strptime(rest + std::strspn(rest, ".0123456789"), "%z", &zone);
  return timegm(&parts) - zone.tm_gmtoff;
}

}  // namespace vkbench::os
