#include <gtest/gtest.h>

#include "fake_device.hpp"
#include "harness/counters/shader_stats.hpp"
#include "probes/probes.hpp"
#include "program/abilities.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"

namespace vkbench::program {
namespace {

Program tuned_idct(fake::Vulkan& vulkan) {
  const Probe idct = probes::idct();
  const std::vector<Case> cases = idct.cases({idct.options, {}, 1}, vulkan.info());
  const std::shared_ptr<vulkan::Device> device = vulkan.open(0, {});
  return build(std::ranges::find(cases, "tuned", &Case::variant)->prepare, vulkan.info(),
               std::bind_front(harness::fits_in_registers, std::ref(*device)));
}

TEST(TunedIdct, GivesWayToAShapeThatFitsInRegisters) {
  fake::Vulkan vulkan;
  vulkan.info().features = {"pipelineExecutableInfo"};
  vulkan.report("idct_looped", {"Spill Count", std::uint64_t{0}});
  EXPECT_EQ(tuned_idct(vulkan).note, "as looped");
  vulkan.report("idct_looped", {"Max dispatch width", std::uint64_t{8}});
  vulkan.report("idct_pairs", {"Max dispatch width", std::uint64_t{16}});
  EXPECT_EQ(tuned_idct(vulkan).note, "as pairs");
  vulkan.report("idct_pairs", {"Spills", std::uint64_t{3}});
  EXPECT_EQ(tuned_idct(vulkan).note, "as stepwise");
}

TEST(TunedIdct, DoesNotAskADriverThatNeverTellsOfSpills) {
  fake::Vulkan vulkan;
  vulkan.info().features = {"pipelineExecutableInfo"};
  auto abilities = std::make_shared<Abilities>();
  abilities->quirks.silent_on_spills = true;
  vulkan.info().abilities = abilities;
  vulkan.report("idct_looped", {"Spills", std::uint64_t{3}});
  EXPECT_EQ(tuned_idct(vulkan).note, "as looped");
}

TEST(Footprint, CountsSharedMemoryThatIsKeptInRam) {
  fake::Vulkan vulkan;
  const Program program = tuned_idct(vulkan);
  DeviceInfo device = vulkan.info();
  const std::uint64_t usual = footprint(program, device);
  auto abilities = std::make_shared<Abilities>();
  abilities->quirks.shared_memory_in_ram = true;
  device.abilities = abilities;
  constexpr std::uint64_t groups = 1920 * 1088 / 64 / 64;
  constexpr std::uint64_t shared_bytes = 8320;
  EXPECT_EQ(footprint(program, device) - usual, 2 * groups * shared_bytes);
}

}  // namespace
}  // namespace vkbench::program
