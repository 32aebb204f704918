#include "harness/verify/dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/plain_text.hpp"
#include "harness/verify/pictures.hpp"
#include "os/files.hpp"

namespace vkbench::harness {

void prepare_dump_folder(const std::filesystem::path& folder) {
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  os::reserve_output(folder / "output.bin");
}

void dump(HeldResources resources, const std::filesystem::path& folder, std::string case_name) {
  case_name = printable(case_name);
  std::ranges::replace(case_name, '/', '_');
  for (std::size_t index = 0; index < resources.size(); ++index) {
    const auto save = [&](std::string_view kind, std::span<const std::byte> bytes) {
      os::replace_file(folder / fmt::format("{}.{}.{}.bin", case_name, index, kind),
                       {view_as<char>(bytes).data(), bytes.size()});
    };
    const program::Resource& resource = resources[index].declared();
    if (resource.initial) save("input", *resource.initial->load());
    if (resource.role == program::Resource::Role::output) save("output", resources[index].read());
    if (resource.answer) save("expected", *resource.answer->expected.load());
    if (resource.image() == nullptr) continue;
    for (const auto& [kind, png] : pictures_of(resources[index]))
      os::replace_file(folder / fmt::format("{}.{}.{}.png", case_name, index, kind), png);
  }
}

}  // namespace vkbench::harness
